; The product moves into an accumulator. A call that is given a local array stays a call.
; RUN: toyc --run-pass=tailcallelim --verify-each %s
; CHECK:      define i32 @factorial
; CHECK-NOT:  call
; CHECK:      phi i32 [ %n, %entry ]
; CHECK-NEXT: phi i32 [ 1, %entry ]
; CHECK-NOT:  call
; CHECK:      define void @nested
; CHECK:      call void @nested
define i32 @factorial(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %n, %rest
  br label %end
end:
  %result = phi i32 [ 1, %entry ], [ %product, %more ]
  ret i32 %result
}
define void @nested(i32* %outer, i1 %again) {
entry:
  %own = alloca [2 x i32]
  br i1 %again, label %more, label %end
more:
  %p = getelementptr [2 x i32], [2 x i32]* %own, i32 0, i32 0
  call void @nested(i32* %p, i1 false)
  ret void
end:
  ret void
}
