; The two parameters may be the same array, so neither access moves.
; RUN: toyc --run-pass=licm --verify-each %s
; CHECK:      loop:
; CHECK:      %v = load
; CHECK:      store
define i32 @f(i32* %a, i32* %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = load i32, i32* %a
  %t = add i32 %s, %v
  store i32 %t, i32* %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}
