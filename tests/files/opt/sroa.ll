; One array becomes a value and one a table.
; RUN: toyc --run-pass=sroa,adce --verify-each %s
; CHECK:      @table.0 = constant [2 x i32] [i32 0, i32 31]
; CHECK-NOT:  alloca
; CHECK-NOT:  store
; CHECK:      %day = load
; CHECK-NEXT: %sum = add i32 %i, %day
define i32 @f(i32 %i) {
entry:
  %pair = alloca [2 x i32]
  %days = alloca [2 x i32]
  %p = getelementptr [2 x i32], [2 x i32]* %pair, i32 0, i32 1
  store i32 %i, i32* %p
  %q = getelementptr [2 x i32], [2 x i32]* %days, i32 0, i32 1
  store i32 31, i32* %q
  %r = getelementptr [2 x i32], [2 x i32]* %days, i32 0, i32 %i
  %day = load i32, i32* %r
  %v = load i32, i32* %p
  %sum = add i32 %v, %day
  ret i32 %sum
}
