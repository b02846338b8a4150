; This is the whole program, and nothing in it reads `errno`.
; RUN: toyc --run-pass=inline-sqrt --verify-each %s
; CHECK: call float @llvm.sqrt.f32(float %x)
declare float @sqrtf(float)
define i32 @main() {
entry:
  ret i32 0
}
define float @f(float %x) {
entry:
  %root = call float @sqrtf(float %x)
  ret float %root
}
