; `x` is 1 only because `other` never runs, and the reverse. `i` does vary.
; RUN: toyc --run-pass=sccp --verify-each %s
; CHECK:      %i = phi
; CHECK-NOT:  other:
; CHECK:      ret i32 1
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %join ]
  %i = phi i32 [ undef, %entry ], [ %next, %join ]
  %same = icmp eq i32 %x, 1
  br i1 %same, label %join, label %other
other:
  br label %join
join:
  %y = phi i32 [ %x, %loop ], [ 2, %other ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}
