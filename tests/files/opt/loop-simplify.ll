; Two back edges, each with its own step, become one.
; RUN: toyc --run-pass=loop-simplify --verify-each %s
; CHECK:      loop:
; CHECK-NEXT: %i = phi i32 [ 0, %entry ], [ %op1, %label0 ]
; CHECK:      label0:
; CHECK-NEXT: %op1 = add i32 %i, 1
; CHECK-NEXT: br label %loop
define void @f(i1 %c, i1 %d) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %a, %skip ], [ %b, %rest ]
  br i1 %c, label %skip, label %rest
skip:
  %a = add i32 %i, 1
  br label %loop
rest:
  %b = add i32 %i, 1
  br i1 %d, label %loop, label %done
done:
  ret void
}
