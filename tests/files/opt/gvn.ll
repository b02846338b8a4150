; A store to another element, or to another array, keeps what is known. One that may be to the same does not.
; RUN: toyc --run-pass=gvn --verify-each %s
; CHECK:      %first = mul
; CHECK-NOT:  %second
; CHECK-NOT:  %kept = load
; CHECK:      %lost = load
; CHECK-NEXT: %sum = add i32 %lost, 7
@a = global [9 x i32] zeroinitializer
@g = global i32 0
define i32 @f(i32 %i, i32 %j) {
entry:
  %first = mul i32 %i, %j
  %second = mul i32 %j, %i
  %p = getelementptr [9 x i32], [9 x i32]* @a, i32 0, i32 %first
  store i32 7, i32* %p
  %after = add i32 %second, 1
  %q = getelementptr [9 x i32], [9 x i32]* @a, i32 0, i32 %after
  store i32 8, i32* %q
  store i32 9, i32* @g
  %kept = load i32, i32* %p
  %r = getelementptr [9 x i32], [9 x i32]* @a, i32 0, i32 %j
  store i32 1, i32* %r
  %lost = load i32, i32* %p
  %sum = add i32 %kept, %lost
  ret i32 %sum
}
