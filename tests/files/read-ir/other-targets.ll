; A program that cannot tell the size of a pointer may name a 32-bit target.
; RUN: toyc run %s
; CHECK: 7
; RUN: not sed 's/^; TELLS//' %s | toyc run -x ir -
; CHECK: a target with pointers of 32 bits
; RUN: not sed 's/^; TELLS//; s/-p:32:32-i64:64//' %s | toyc run -x ir -
; CHECK: a target with `i64` aligned to 32 bits
; RUN: not sed 's/"e-/"E-/' %s | toyc run -x ir -
; CHECK: a big-endian target
target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
@seven = global i32 7
; TELLS @pair = global { ptr, i64 } zeroinitializer
declare void @putint(i32)

define i32 @main() {
  %pointer = alloca ptr
  store ptr @seven, ptr %pointer
  %address = load ptr, ptr %pointer
  %value = load i32, ptr %address
  call void @putint(i32 %value)
  ret i32 0
}
