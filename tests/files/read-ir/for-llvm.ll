; What LLVM must be told: the layout of structures, how arguments are passed, and that this
; `atoi` is not the library's. It knows no `read` of this type.
; RUN: sed -n 's/^; C: //p' %s | toyc --dialect c -emit-llvm -w -
; CHECK: target datalayout = "e-i64:64"
; CHECK: define i32 @atoi(i32* %arg0) "no-builtin-atoi" {
; CHECK: define i32 @read() "no-builtin-atoi" {
; CHECK: declare i32 @elsewhere.byaddress4(i8 signext, i16 zeroext, %struct.point*)
; C: struct point { int x; long y; };
; C: int elsewhere(char, unsigned short, struct point);
; C: int atoi(int *digits) { return *digits; }
; C: int read(void) { return elsewhere(1, 2, (struct point){3, 4}); }
