; An arm that could fault is not run on the other path.
; RUN: toyc --run-pass=if-convert --verify-each %s
; CHECK:      %y = add
; CHECK-NEXT: select i1 %c, i32 %y, i32 %x
; CHECK:      define i32 @risky
; CHECK:      br i1 %c
define i32 @cheap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %y = add i32 %x, 1
  br label %join
join:
  %z = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %z
}
define i32 @risky(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %y = sdiv i32 1, %x
  br label %join
join:
  %z = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %z
}
