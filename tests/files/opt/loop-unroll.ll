; Four trips share a test, whose limit cannot wrap. The original loop does the rest.
; RUN: toyc --run-pass=loop-unroll,simplifycfg --verify-each %s
; CHECK:      , i32 %n, i32 0
; CHECK:      icmp ugt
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
; 22 trips are two rounds of 11, and none is left for the original loop.
; CHECK:      define i32 @known
; CHECK-NOT:  %x = load
; CHECK:      icmp ne
; CHECK-NOT:  load
define i32 @known(i32* %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %p = getelementptr i32, i32* %a, i32 %i
  %x = load i32, i32* %p
  %t = add i32 %s, %x
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 22
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}
