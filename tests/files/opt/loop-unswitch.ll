; The first test is made once, before two loops. The second may never be reached, and stays.
; RUN: toyc --run-pass=loop-unswitch,simplifycfg --verify-each %s
; CHECK:      entry:
; CHECK-NEXT: br i1 %first
; CHECK-NOT:  br i1 %first
; CHECK:      br i1 %rare
; CHECK:      br i1 %second
; CHECK-NOT:  br i1 %first
define void @f(i32* %p, i32 %n, i1 %first, i1 %second) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %first, label %then, label %latch
then:
  %rare = icmp eq i32 %i, 9
  br i1 %rare, label %inner, label %latch
inner:
  br i1 %second, label %write, label %latch
write:
  store i32 %i, i32* %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
