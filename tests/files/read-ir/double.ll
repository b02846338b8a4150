; What clang makes of `x * 0.1`: the product is a `double`, in a pair of registers.
; RUN: toyc -O1 -emit-llvm %s
; CHECK: %product = fmul double %wide, 0x3fb999999999999a
; RUN: toyc -S %s
; CHECK: v_cvt_f64_f32
; CHECK: v_mul_f64
; CHECK: v_cvt_f32_f64
define float @f(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 1.000000e-01
  %narrow = fptrunc double %product to float
  ret float %narrow
}
