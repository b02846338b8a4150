; %top and %middle form a cycle with two ways in, so %count is loaded many times in one trip.
; RUN: toyc --run-pass=load-hoist --verify-each %s
; CHECK:      middle:
; CHECK-NEXT: %count = load
@count = global i32 0
@choice = global i1 false
define void @f(i1 %again) {
entry:
  br label %loop
loop:
  %skips = load i1, i1* @choice
  br i1 %skips, label %middle, label %top
top:
  br label %middle
middle:
  %count = load i32, i32* @count
  %more = add i32 %count, 1
  store i32 %more, i32* @count
  %is_low = icmp slt i32 %more, 9
  br i1 %is_low, label %top, label %latch
latch:
  br i1 %again, label %loop, label %done
done:
  ret void
}
