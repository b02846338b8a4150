; A call that touches no memory is reused. What a loop writes is unknown at its head.
; RUN: toyc --run-pass=gvn --verify-each %s
; CHECK:      define i32 @f
; CHECK:      %a = call
; CHECK-NOT:  call
; CHECK:      %now = load i32, i32* @g
; CHECK:      add i32 %now, %a
@g = global i32 0
define i32 @square(i32 %x) {
entry:
  %y = mul i32 %x, %x
  ret i32 %y
}
define i32 @f(i32 %n) {
entry:
  store i32 1, i32* @g
  %a = call i32 @square(i32 %n)
  br label %loop
loop:
  %b = call i32 @square(i32 %n)
  %now = load i32, i32* @g
  %next = add i32 %now, %b
  store i32 %next, i32* @g
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
