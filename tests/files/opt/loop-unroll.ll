; Four trips share a test, whose limit cannot wrap. The original loop does the rest.
; RUN: toyc --run-pass=loop-unroll,simplifycfg --verify-each %s
; CHECK:      icmp slt i32 %n, -2147483645
; CHECK:      , -3
; CHECK:      xor
; CHECK-NOT:  br
; CHECK:      xor
; CHECK-NOT:  br
; CHECK:      xor
; CHECK-NOT:  br
; CHECK:      xor
; CHECK:      br i1
; CHECK:      %t = xor
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = xor i32 %s, %i
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}
