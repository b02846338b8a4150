; The one function of the pointer's type is tried first, and the old call stays for any other.
; RUN: toyc --run-pass=call-promotion --verify-each %s
; CHECK:      icmp eq i32 (i32)* %p, @twice
; CHECK:      call i32 @twice(i32 3)
; CHECK:      call i32 %p(i32 3)
; CHECK:      phi i32
; CHECK-NOT:  call
@known = global i32 (i32)* @twice
define i32 @twice(i32 %x) {
entry:
  %y = add i32 %x, %x
  ret i32 %y
}
define i32 @f(i32 (i32)* %p) {
entry:
  %r = call i32 %p(i32 3)
  br label %end
end:
  %result = phi i32 [ %r, %entry ]
  ret i32 %result
}
