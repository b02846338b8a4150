; The path that brings 0 goes straight to `no`.
; RUN: toyc --run-pass=jump-threading,adce,simplifycfg --verify-each %s
; CHECK:      br i1 %c, label %no, label
; CHECK-NOT:  phi
; CHECK:      icmp ne i32 %x, 0
define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %x, %other ]
  %set = icmp ne i32 %r, 0
  br i1 %set, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
