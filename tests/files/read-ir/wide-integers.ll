; (2^64 - 1) * (2^64 - 3) = 2^128 - 2^66 + 3, whose high half is -4.
; RUN: toyc run %s && toyc run --engine ir -O2 %s
; CHECK: 3 -4 -1 1 1
; CHECK: 3 -4 -1 1 1
@format = constant [20 x i8] c"%ld %ld %ld %d %ld\0A\00"
@ones = global i64 -1
declare i32 @printf(ptr, ...)

define i32 @main() {
  %ones = load i64, ptr @ones
  %a = zext i64 %ones to i128
  %b = add i128 %a, -2
  %product = mul i128 %a, %b
  %low = trunc i128 %product to i64
  %shifted = lshr i128 %product, 64
  %high = trunc i128 %shifted to i64
  %signs = ashr i128 %product, 100
  %sign = trunc i128 %signs to i64
  %is_less = icmp slt i128 %product, %a
  %less = zext i1 %is_less to i32
  %narrow = trunc i128 %a to i65
  %next = add i65 %narrow, 1
  %top = lshr i65 %next, 64
  %carry = trunc i65 %top to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %low, i64 %high, i64 %sign, i32 %less, i64 %carry)
  ret i32 0
}
