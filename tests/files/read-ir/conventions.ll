; clang passes `struct { int x, y; }` as an `i64`, and a larger structure by the address of a copy.
; RUN: not toyc run %s <(echo 'struct s { int x, y; }; int small(struct s); int main() { return small((struct s){0}); }')
; CHECK: two files disagree on how `small` passes a structure
; RUN: toyc run %s <(echo 'struct s { long a[3]; }; int large(struct s); int main() { putint(large((struct s){{4, 5, 6}})); }')
; CHECK: 4
; RUN: toyc -emit-llvm %s | toyc -emit-llvm -x ir -
; CHECK: declare void @narrow(i8 signext, i16 zeroext)
; CHECK: define i32 @small(
; CHECK: define i32 @large.byaddress1(
declare void @narrow(i8 noundef signext, i16 zeroext)

define i32 @small(i64 %both) {
  %x = trunc i64 %both to i32
  ret i32 %x
}

define i32 @large(ptr byval([3 x i64]) %copy) {
  %first = load i32, ptr %copy
  ret i32 %first
}
