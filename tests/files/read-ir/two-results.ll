; The intrinsics that give two values, and one that ends the program.
; RUN: not toyc run %s
; CHECK: 0.75 3 0.9375 2 1000
; CHECK: the program called `abort`
; RUN: not toyc run --engine ir %s
; CHECK: 0.75 3 0.9375 2 1000
; CHECK: the program called `abort`
@format = constant [16 x i8] c"%g %g %g %d %g\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %parts = call { float, float } @llvm.modf.f32(float 3.75)
  %fraction = extractvalue { float, float } %parts, 0
  %whole = extractvalue { float, float } %parts, 1
  %a = fpext float %fraction to double
  %b = fpext float %whole to double
  %scaled = call { double, i32 } @llvm.frexp.f64.i32(double 3.75)
  %c = extractvalue { double, i32 } %scaled, 0
  %d = extractvalue { double, i32 } %scaled, 1
  %e = call double @llvm.exp10.f64(double %b)
  call i32 (ptr, ...) @printf(ptr @format, double %a, double %b, double %c, i32 %d, double %e)
  call void @llvm.trap()
  ret i32 0
}
