; Eight stores of one constant become two. With few registers they stay as they are.
; RUN: toyc %s --verify-each
; CHECK:      global_store_b128
; CHECK-NOT:  global_store_b32
; CHECK:      global_store_b128
; CHECK-NOT:  global_store_b32
; RUN: toyc %s --verify-each --max-vgprs 8
; CHECK:      global_store_b32
; CHECK:      global_store_b32
; CHECK:      global_store_b32
; CHECK:      global_store_b32
; CHECK:      global_store_b32
; CHECK:      global_store_b32
; CHECK:      global_store_b32
; CHECK:      global_store_b32
define void @fill(i32* %p0) {
  store i32 -1, i32* %p0
  %p1 = getelementptr i32, i32* %p0, i32 1
  store i32 -1, i32* %p1
  %p2 = getelementptr i32, i32* %p0, i32 2
  store i32 -1, i32* %p2
  %p3 = getelementptr i32, i32* %p0, i32 3
  store i32 -1, i32* %p3
  %p4 = getelementptr i32, i32* %p0, i32 4
  store i32 -1, i32* %p4
  %p5 = getelementptr i32, i32* %p0, i32 5
  store i32 -1, i32* %p5
  %p6 = getelementptr i32, i32* %p0, i32 6
  store i32 -1, i32* %p6
  %p7 = getelementptr i32, i32* %p0, i32 7
  store i32 -1, i32* %p7
  ret void
}
