; The callee goes, and the arrays of both end up in the entry block.
; RUN: toyc --run-pass=inline --verify-each %s
; CHECK-NOT:  @sign
; CHECK:      define i32 @main
; CHECK-NEXT: entry:
; CHECK-NEXT: alloca [3 x i32]
; CHECK-NEXT: alloca [2 x i32]
; CHECK-NOT:  call i32 @sign
; CHECK:      phi i32
declare i32 @getint()
define i32 @sign(i32 %x) {
entry:
  %a = alloca [2 x i32]
  %less = icmp slt i32 %x, 0
  br i1 %less, label %yes, label %no
yes:
  ret i32 -1
no:
  ret i32 1
}
define i32 @main() {
entry:
  %x = call i32 @getint()
  %s = call i32 @sign(i32 %x)
  %b = alloca [3 x i32]
  ret i32 %s
}
