; What clang makes of `x * 0.1`. Passes on the IR work, but the back end has no 64-bit registers.
; RUN: toyc -O1 -emit-llvm %s
; CHECK: %product = fmul double %wide, 0x3fb999999999999a
; RUN: not toyc -S %s
; CHECK: error[E0702]: toyc cannot compile `double` for the GPU
; CHECK: -cl-single-precision-constant
define float @f(float %x) {
  %wide = fpext float %x to double
  %product = fmul double %wide, 1.000000e-01
  %narrow = fptrunc double %product to float
  ret float %narrow
}
