; Another file's function may keep the pointer that it is given, so the array cannot be reused.
; RUN: toyc --run-pass=tailcallelim --verify-each %s
; CHECK:      define void @again
; CHECK:      call void @again
declare void @remember(ptr)
define void @again(i1 %goes_on) {
entry:
  %own = alloca [2 x i32]
  call void @remember(ptr %own)
  br i1 %goes_on, label %more, label %end
more:
  call void @again(i1 false)
  ret void
end:
  ret void
}
