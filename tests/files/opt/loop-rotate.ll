; The test is made once before the loop, and then at its bottom.
; RUN: toyc --run-pass=loop-rotate,adce,instcombine,simplifycfg --verify-each %s
; CHECK:      icmp sgt i32 %n, 0
; CHECK:      body:
; CHECK:      icmp slt i32 %next, %n
; CHECK-NEXT: br i1 %more, label %body, label %done
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %half = sdiv i32 %i, 2
  %t = add i32 %s, %half
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %s
}
