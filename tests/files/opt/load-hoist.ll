; %y passes a branch and a store to its neighbour, and %through follows in a second wave. What is
; conditional, may have been written, or comes after an exit stays.
; RUN: toyc --run-pass=load-hoist --verify-each %s
; CHECK:      %x = load
; CHECK:      %y = load
; CHECK:      %through = load
; CHECK:      then:
; CHECK-NEXT: %conditional = load
; CHECK:      join:
; CHECK-NEXT: %written = load
; CHECK:      latch:
; CHECK-NEXT: %late = load
@a = global [99 x i32] zeroinitializer
@b = global [99 x i32] zeroinitializer
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr [99 x i32], [99 x i32]* @a, i32 0, i32 %i
  %x = load i32, i32* %p
  %r = getelementptr [99 x i32], [99 x i32]* @b, i32 0, i32 %x
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %join
then:
  %conditional = load i32, i32* %r
  store i32 %conditional, i32* %p
  br label %join
join:
  %through = load i32, i32* %r
  %written = load i32, i32* %p
  %next = add i32 %i, 1
  %q = getelementptr [99 x i32], [99 x i32]* @a, i32 0, i32 %next
  %y = load i32, i32* %q
  %more = icmp slt i32 %y, %through
  br i1 %more, label %latch, label %done
latch:
  %late = load i32, i32* %q
  br label %loop
done:
  ret void
}
