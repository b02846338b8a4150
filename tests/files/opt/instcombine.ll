; Integer algebra is free. Of float algebra only what is exact is done: `x + 0.0` is not `x` for -0.0.
; RUN: toyc --run-pass=instcombine --verify-each %s
; CHECK:      %b = add i32 %x, 2
; CHECK:      and i32 %b, -2147483645
; CHECK:      %odd = icmp eq
; CHECK:      %half = fmul float %y, 0x3fe0000000000000
; CHECK-NEXT: %third = fdiv float %half
; CHECK-NEXT: %sum = fadd float %third
; CHECK-NEXT: %trap = sdiv i32 1, 0
; CHECK-NEXT: %pick = select i1 %odd
define float @f(i32 %x, float %y) {
entry:
  %a = sub i32 %x, 1
  %b = add i32 3, %a
  %rest = srem i32 %b, 4
  %odd = icmp eq i32 %rest, 1
  %wide = zext i1 %odd to i32
  %again = icmp ne i32 %wide, 0
  %half = fdiv float %y, 2.0
  %third = fdiv float %half, 3.0
  %sum = fadd float %third, 0.0
  %trap = sdiv i32 1, 0
  %pick = select i1 %again, float %sum, float %y
  ret float %pick
}
