; Of two empty arms one must stay, for the phi to tell them apart.
; RUN: toyc --run-pass=simplifycfg --verify-each %s
; CHECK:      entry:
; CHECK-NEXT: br i1 %c, label %join, label %no
; CHECK-NOT:  dead:
; CHECK:      %r = phi i32 [ 1, %entry ], [ 2, %no ]
define i32 @f(i1 %c) {
entry:
  br i1 true, label %test, label %dead
dead:
  ret i32 0
test:
  br i1 %c, label %yes, label %no
yes:
  br label %join
no:
  br label %join
join:
  %r = phi i32 [ 1, %yes ], [ 2, %no ]
  ret i32 %r
}
