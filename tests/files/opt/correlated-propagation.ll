; Below `n` the counter cannot wrap. Up to `n` it can, and so may be negative.
; RUN: toyc --run-pass=correlated-propagation --verify-each %s
; CHECK:      define i32 @below
; CHECK:      %half = lshr i32 %i, 1
; CHECK:      define i32 @up_to
; CHECK:      %half = sdiv i32 %i, 2
; CHECK:      define i1 @twice
; CHECK:      ret i1 false
define i32 @below(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %half = sdiv i32 %i, 2
  %t = add i32 %s, %half
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %s
}
define i32 @up_to(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp sle i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %half = sdiv i32 %i, 2
  %t = add i32 %s, %half
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %s
}
define i1 @twice(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %yes, label %no
yes:
  %same = icmp eq i32 %b, %a
  ret i1 %same
no:
  ret i1 true
}
