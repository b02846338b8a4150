; A block that no path leads to loses its loads and stores too. There the variable is undef.
; RUN: toyc --run-pass=mem2reg --verify-each %s
; CHECK:      define i32 @main
; CHECK-NOT:  alloca
; CHECK-NOT:  store
; CHECK-NOT:  load
; CHECK:      add i32 undef, 1
; CHECK-NOT:  store
; CHECK-NOT:  load
; CHECK:      ret i32 5
define i32 @main() {
entry:
  %x = alloca i32
  store i32 5, i32* %x
  br label %end
lost:
  %old = load i32, i32* %x
  %new = add i32 %old, 1
  store i32 %new, i32* %x
  br label %end
end:
  %result = load i32, i32* %x
  ret i32 %result
}
