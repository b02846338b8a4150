; %old's phi has one predecessor. Its copy must not be made on the other edge too, where %i lives on.
; RUN: toyc run --verify-each %s; echo "status $?"
; CHECK: status 43
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, 4
  br i1 %again, label %latch, label %done
latch:
  %new = phi i32 [ %next, %loop ]
  br label %loop
done:
  %old = phi i32 [ %i, %loop ]
  %tens = mul i32 %next, 10
  %sum = add i32 %tens, %old
  ret i32 %sum
}
