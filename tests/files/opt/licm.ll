; The product moves out, and `g` is stored once. A division that may not be reached stays.
; RUN: toyc --run-pass=licm --verify-each %s
; CHECK:      %row = mul
; CHECK:      load i32, i32* @g
; CHECK:      loop:
; CHECK-NOT:  @g
; CHECK:      %q = sdiv
; CHECK-NOT:  load
; CHECK:      store i32 %new, i32* @g
@g = global i32 0
define void @f(i32 %n, i32 %d) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %row = mul i32 %n, %n
  %safe = icmp ne i32 %d, 0
  br i1 %safe, label %divide, label %latch
divide:
  %q = sdiv i32 %row, %d
  br label %latch
latch:
  %step = phi i32 [ %q, %divide ], [ 1, %loop ]
  %old = load i32, i32* @g
  %new = add i32 %old, %step
  store i32 %new, i32* @g
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; The loop may end without storing, so only the loads go.
; CHECK:      define i32 @guarded
; CHECK:      load i32, i32* %p
; CHECK:      loop:
; CHECK-NOT:  load
; CHECK:      store i32 %i, i32* %p
; CHECK-NOT:  store
define i32 @guarded(i32* %p, i1 %writes) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load i32, i32* %p
  br i1 %writes, label %write, label %latch
write:
  store i32 %i, i32* %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %x
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}
