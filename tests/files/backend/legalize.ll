; A narrow integer is promoted, and a wide one expanded. Only carriers keep their types.
; RUN: toyc --run-pass=legalize,adce --verify-each %s
; CHECK:      define i8 @narrow
; CHECK:      add i32
; CHECK-NEXT: and i32
; CHECK-NEXT: trunc i32
; CHECK:      define i32 @wide
; CHECK-NOT:  add i64
; CHECK:      icmp ult i32
; CHECK:      define i32 @through
; CHECK:      call i32 @dispatch
; CHECK:      define internal i32 @dispatch
; CHECK:      call i32 @wide
@pointer = global ptr @wide

define i8 @narrow(i8 %a) {
  %sum = add i8 %a, 100
  ret i8 %sum
}

define i32 @wide(i64 %a) {
  %sum = add i64 %a, 5
  %high = lshr i64 %sum, 32
  %result = trunc i64 %high to i32
  ret i32 %result
}

define i32 @through(ptr %f) {
  %result = call i32 %f(i64 1)
  ret i32 %result
}
