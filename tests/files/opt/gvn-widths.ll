; A byte inside a word changes it, and the byte after it does not.
; RUN: toyc --run-pass=gvn --verify-each %s
; CHECK:      define i32 @inside
; CHECK:      %word = load
; CHECK:      define i32 @after
; CHECK-NOT:  load
; CHECK:      ret i32 1
define i32 @inside(ptr %p) {
  store i32 1, ptr %p
  %byte = getelementptr i8, ptr %p, i32 3
  store i8 2, ptr %byte
  %word = load i32, ptr %p
  ret i32 %word
}

define i32 @after(ptr %p) {
  store i32 1, ptr %p
  %byte = getelementptr i8, ptr %p, i32 4
  store i8 2, ptr %byte
  %word = load i32, ptr %p
  ret i32 %word
}
