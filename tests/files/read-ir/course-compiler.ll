; Habits of students' compilers: an alloca in a loop, code after a terminator, a stored array, a
; use above its definition, a pointer of the wrong type, and names that need quotes.
; RUN: toyc run %s && toyc run -O1 --max-vgprs 8 --verify-each %s
; CHECK: 3: 0 5 2
; CHECK-NEXT: 3: 0 5 2
; RUN: toyc -emit-llvm %s
; CHECK: @sym._the_count_.1 = global i32
; CHECK: entry:
; CHECK-NEXT: %a = alloca [3 x i32]
; CHECK: %"in loop" = alloca i32
; CHECK-NEXT: br label %loop
@"the count" = global i32 0

declare void @put_int_array(i32, i32*)

define i32 @main() {
entry:
  %a = alloca [3 x i32]
  store [3 x i32] [i32 0, i32 5, i32 0], [3 x i32]* %a
  br label %loop
  ret i32 1
done:
  %last = getelementptr i32, i32* %a, i64 %wide
  store i32 %next, i32* %last
  call void @put_int_array(i32 3, i32* %a)
  ret i32 0
loop:
  %"in loop" = alloca i32
  %count = load i32, i32* @"the count"
  %next = add i32 %count, 1
  %wide = zext i32 %next to i64
  store i32 %next, i32* @"the count"
  %again = icmp ult i32 %next, 2
  %retested = icmp ne i1 %again, 0
  br i1 %retested, label %loop, label %done
}
