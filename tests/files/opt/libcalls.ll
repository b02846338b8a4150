; A square root stays a call until lanes may share it.
; RUN: toyc --run-pass=libcalls --verify-each %s
; CHECK:      call double @llvm.fabs.f64(double %x)
; CHECK-NEXT: call double @sqrt(
; CHECK:      select i1
; CHECK-NOT:  call i32 @abs
declare double @fabs(double)
declare double @sqrt(double)
declare i32 @abs(i32)
define i32 @main() {
entry:
  ret i32 0
}
define i32 @f(double %x) {
entry:
  %size = call double @fabs(double %x)
  %root = call double @sqrt(double %size)
  %n = fptosi double %root to i32
  %result = call i32 @abs(i32 %n)
  ret i32 %result
}
