; The counter, and the hash that depends only on it, go to the scalar unit. The sum waits for a
; load, and stays in a VGPR.
; RUN: toyc -O2 --start-before=isel --verify-each %s
; CHECK: v_readfirstlane_b32
; CHECK: .LBB0_1:
; CHECK: s_mul_i32
; CHECK: s_cmp_lt_i32
; CHECK: v_add_nc_u32
; CHECK: s_cbranch_scc1 .LBB0_1
;
; Below -O2 there is one kind of register for values, and one for conditions.
; RUN: toyc -O1 --verify-each %s
; CHECK-NOT: s_cmp
; CHECK: s_cbranch_vccnz
@a = global [100 x i32] zeroinitializer

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %mixed, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %scaled = mul i32 %hash, 1000003
  %mixed = xor i32 %scaled, %i
  %p = getelementptr [100 x i32], [100 x i32]* @a, i32 0, i32 %i
  %v = load i32, i32* %p
  %more = add i32 %sum, %v
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %result = xor i32 %more, %mixed
  ret i32 %result
}
