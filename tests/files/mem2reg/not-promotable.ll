; %passed escapes, and %punned is read as another type than it has.
; RUN: toyc --run-pass=mem2reg %s
; CHECK: %passed = alloca i32
; CHECK-NEXT: %punned = alloca float
; CHECK-NOT: alloca
; RUN: toyc run -O1 %s
; CHECK: 1: 1065353216
declare void @putarray(i32, ptr)

define i32 @main() {
  %passed = alloca i32
  %punned = alloca float
  %plain = alloca ptr
  store float 1.0, ptr %punned
  %bits = load i32, ptr %punned
  store ptr %passed, ptr %plain
  %p = load ptr, ptr %plain
  store i32 %bits, ptr %p
  call void @putarray(i32 1, ptr %passed)
  ret i32 0
}
