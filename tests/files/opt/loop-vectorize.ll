; A lane that is off neither divides by zero nor stores. The original loop stays, for short runs.
; RUN: toyc --run-pass=loop-vectorize,adce --verify-each %s
; CHECK:      %x = load i32, i32* %p
; CHECK:      call <32 x i32> @llvm.masked.gather.v32i32.v32p0i32
; CHECK:      icmp ne <32 x i32>
; CHECK:      select <32 x i1>
; CHECK:      sdiv <32 x i32>
; CHECK:      call void @llvm.masked.scatter.v32i32.v32p0i32
@a = global [1000 x i32] zeroinitializer
define void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr [1000 x i32], [1000 x i32]* @a, i32 0, i32 %i
  %x = load i32, i32* %p
  %safe = icmp ne i32 %x, 0
  br i1 %safe, label %divide, label %latch
divide:
  %q = sdiv i32 1000, %x
  store i32 %q, i32* %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
