define i32 @main() {
  %x = fadd half 1.0, 2.0
  %y = fptosi half %x to i32
  ret i32 %y
}
