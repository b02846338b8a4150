; A loop that only counts becomes a multiplication.
; RUN: toyc --run-pass=indvars,adce,simplifycfg --verify-each %s
; CHECK-NOT:  phi
; CHECK:      select
; CHECK-NEXT: mul
; CHECK-NOT:  phi
define i32 @f(i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = add i32 %s, %k
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}
