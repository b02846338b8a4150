; A rotation is one instruction, and the carry of a long sum is never put in a register.
; RUN: toyc -O2 -S --verify-each %s
; CHECK:     rotate:
; CHECK:     v_alignbit_b32 v0, v0, v0, 25
; CHECK:     sum:
; CHECK-NOT: v_cndmask
; CHECK:     v_add_co_ci_u32
; CHECK:     reduce:
; CHECK-NOT: f64
; CHECK:     v_min_u32
define i32 @rotate(i32 %x) {
entry:
  %up = shl i32 %x, 7
  %down = lshr i32 %x, 25
  %both = or i32 %up, %down
  ret i32 %both
}
define i64 @sum(i64 %a, i64 %b) {
entry:
  %s = add i64 %a, %b
  ret i64 %s
}
define i64 @reduce(i64 %a) {
entry:
  %r = urem i64 %a, 1000000007
  ret i64 %r
}
