; The invariant terms come first, and the constants last.
; RUN: toyc --run-pass=reassociate,adce --verify-each %s
; CHECK:      %op0 = mul i32 %a, 2
; CHECK-NEXT: %op1 = add i32 %op0, %n
; CHECK-NEXT: %op2 = add i32 %op1, %s
; CHECK-NEXT: %op3 = add i32 %op2, 3
define i32 @f(i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %u = add i32 %s, %a
  %v = add i32 %u, 1
  %w = add i32 %v, %a
  %x = add i32 %w, %n
  %t = add i32 %x, 2
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %t
}
