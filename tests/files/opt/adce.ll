; A loop without an effect goes, with its call. One without an exit stays.
; RUN: toyc --run-pass=adce,simplifycfg --verify-each %s
; CHECK:      define i32 @dead
; CHECK-NEXT: entry:
; CHECK-NEXT: ret i32 5
; CHECK:      define void @endless
; CHECK:      br label %loop
define i32 @square(i32 %x) {
entry:
  %y = mul i32 %x, %x
  ret i32 %y
}
define i32 @dead(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %t = call i32 @square(i32 %s)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 5
}
define void @endless() {
entry:
  br label %loop
loop:
  br label %loop
}
