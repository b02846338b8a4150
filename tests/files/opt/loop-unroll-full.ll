; The counter may step in any way.
; RUN: toyc --run-pass=loop-unroll-full,simplifycfg,instcombine --verify-each %s
; CHECK-NOT:  phi
; CHECK:      sdiv i32 %x, 3
; CHECK:      sdiv i32 %x, 9
; CHECK-NOT:  sdiv
; CHECK:      ret
define i32 @f(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %q = sdiv i32 %x, %i
  %t = add i32 %s, %q
  %next = mul i32 %i, 3
  %more = icmp slt i32 %next, 27
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}
