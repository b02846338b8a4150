; Only what is used comes from the library, and a wrong idea of a function is put right.
; RUN: toyc --run-pass=link-library --verify-each %s
; CHECK-NOT: @strcpy
; CHECK:     call i64 @strlen
; CHECK:     trunc i64
; CHECK:     define internal i64 @strlen
; CHECK-NOT: @strcpy
declare i32 @strlen(i8*)

define i32 @length(i8* %text) {
  %length = call i32 @strlen(i8* %text)
  ret i32 %length
}
