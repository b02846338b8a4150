; Only the parameter that is read and that varies stays.
; RUN: toyc --run-pass=deadargelim --verify-each %s
; CHECK:      define i32 @f(i32 %x)
; CHECK:      add i32 %x, 7
; CHECK:      call i32 @f(i32 1)
define i32 @f(i32 %unused, i32 %x, i32 %same) {
entry:
  %y = add i32 %x, %same
  ret i32 %y
}
define i32 @main() {
entry:
  %a = call i32 @f(i32 0, i32 1, i32 7)
  %b = call i32 @f(i32 %a, i32 %a, i32 7)
  ret i32 %b
}
