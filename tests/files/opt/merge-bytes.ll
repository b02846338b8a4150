; Four bytes are copied as a word if no store can change a byte that is still to be loaded.
; RUN: toyc --run-pass=merge-bytes,adce --verify-each %s
; CHECK:      @apart
; CHECK:      load i32
; CHECK-NOT:  store i8
; CHECK:      store i32
; CHECK:      @overlapping
; CHECK-NOT:  store i32
; CHECK:      @combined
; CHECK-NOT:  load i8
; CHECK:      load i32
; CHECK-NOT:  load i8
; CHECK:      @constants
; CHECK:      store i32 67305985
@from = global [8 x i8] zeroinitializer
@to = global [8 x i8] zeroinitializer
define void @apart() {
entry:
  %a0 = getelementptr i8, ptr @from, i32 0
  %b0 = getelementptr i8, ptr @to, i32 0
  %x0 = load i8, ptr %a0
  store i8 %x0, ptr %b0
  %a1 = getelementptr i8, ptr @from, i32 1
  %b1 = getelementptr i8, ptr @to, i32 1
  %x1 = load i8, ptr %a1
  store i8 %x1, ptr %b1
  %a2 = getelementptr i8, ptr @from, i32 2
  %b2 = getelementptr i8, ptr @to, i32 2
  %x2 = load i8, ptr %a2
  store i8 %x2, ptr %b2
  %a3 = getelementptr i8, ptr @from, i32 3
  %b3 = getelementptr i8, ptr @to, i32 3
  %x3 = load i8, ptr %a3
  store i8 %x3, ptr %b3
  ret void
}
define void @overlapping() {
entry:
  %a0 = getelementptr i8, ptr @from, i32 0
  %b0 = getelementptr i8, ptr @from, i32 1
  %x0 = load i8, ptr %a0
  store i8 %x0, ptr %b0
  %a1 = getelementptr i8, ptr @from, i32 1
  %b1 = getelementptr i8, ptr @from, i32 2
  %x1 = load i8, ptr %a1
  store i8 %x1, ptr %b1
  %a2 = getelementptr i8, ptr @from, i32 2
  %b2 = getelementptr i8, ptr @from, i32 3
  %x2 = load i8, ptr %a2
  store i8 %x2, ptr %b2
  %a3 = getelementptr i8, ptr @from, i32 3
  %b3 = getelementptr i8, ptr @from, i32 4
  %x3 = load i8, ptr %a3
  store i8 %x3, ptr %b3
  ret void
}
define i32 @combined(ptr %p) {
entry:
  %a0 = getelementptr i8, ptr %p, i32 0
  %x0 = load i8, ptr %a0
  %w0 = zext i8 %x0 to i32
  %a1 = getelementptr i8, ptr %p, i32 1
  %x1 = load i8, ptr %a1
  %w1 = zext i8 %x1 to i32
  %s1 = mul i32 %w1, 256
  %o1 = or i32 %s1, %w0
  %a2 = getelementptr i8, ptr %p, i32 2
  %x2 = load i8, ptr %a2
  %w2 = zext i8 %x2 to i32
  %s2 = mul i32 %w2, 65536
  %o2 = or i32 %s2, %o1
  %a3 = getelementptr i8, ptr %p, i32 3
  %x3 = load i8, ptr %a3
  %w3 = zext i8 %x3 to i32
  %s3 = mul i32 %w3, 16777216
  %o3 = or i32 %s3, %o2
  ret i32 %o3
}
define void @constants(ptr %p) {
entry:
  %a0 = getelementptr i8, ptr %p, i32 0
  store i8 1, ptr %a0
  %a1 = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %a1
  %a2 = getelementptr i8, ptr %p, i32 2
  store i8 3, ptr %a2
  %a3 = getelementptr i8, ptr %p, i32 3
  store i8 4, ptr %a3
  ret void
}
