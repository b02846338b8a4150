; Only the store that nothing can have read goes.
; RUN: toyc --run-pass=dse --verify-each %s
; CHECK-NOT:  store i32 1
; CHECK:      store i32 2
; CHECK:      store i32 3
define i32 @f(i32* %p, i32* %q) {
entry:
  store i32 1, i32* %p
  store i32 2, i32* %p
  %v = load i32, i32* %q
  store i32 3, i32* %p
  ret i32 %v
}
