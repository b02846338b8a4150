; A union as clang -O2 may leave it: the same variable is accessed as a number and as a pointer.
; RUN: toyc run %s
; CHECK: -5000000000

@format = constant [5 x i8] c"%ld\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
  %from = alloca ptr
  %to = alloca i64
  store i64 -5000000000, ptr %from
  %pointer = load ptr, ptr %from
  store ptr %pointer, ptr %to
  %number = load i64, ptr %to
  call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  ret i32 0
}
