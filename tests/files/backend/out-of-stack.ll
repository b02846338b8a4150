; An `alloca` of variable length ends with its call, and one that is too large is a fault.
; RUN: echo 1000000 | toyc run -O2 %s && echo 1000000 | toyc run --engine ir %s
; CHECK: 7070
; RUN: not echo 100000000 | toyc run %s
; CHECK: out of stack
; RUN: not echo -1 | toyc run --engine ir %s
; CHECK: out of stack
declare i32 @getint()
declare void @putint(i32)

define i32 @through_memory(i32 %length, i32 %value) {
  %array = alloca i32, i32 %length
  store i32 %value, i32* %array
  %result = load i32, i32* %array
  ret i32 %result
}

define i32 @main() {
entry:
  %length = call i32 @getint()
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %same = call i32 @through_memory(i32 %length, i32 %trip)
  %next = add i32 %same, 1
  %has_more = icmp slt i32 %next, 70
  br i1 %has_more, label %loop, label %done
done:
  call void @putint(i32 %next)
  ret i32 0
}
