; An opaque pointer says nothing of its function, so only the call's own types pick the guesses.
; RUN: toyc --run-pass=call-promotion --verify-each %s
; CHECK:     icmp eq ptr %p, @fits
; CHECK-NOT: @other
@known = global [2 x ptr] [ptr @fits, ptr @other]
define void @other() {
entry:
  ret void
}
define i32 @fits(i32 %x) {
entry:
  ret i32 %x
}
define i32 @f(ptr %p) {
entry:
  %r = call i32 %p(i32 3)
  ret i32 %r
}
