; The product goes to the arm that uses it. The load, and what both arms use, stay.
; RUN: toyc --run-pass=sink --verify-each %s
; CHECK:      entry:
; CHECK-NEXT: %x = load
; CHECK-NEXT: %both = add
; CHECK-NEXT: br i1
; CHECK:      rare:
; CHECK-NEXT: %square = mul
; CHECK-NEXT: %product = mul
; CHECK-NEXT: br label %loop
define i32 @f(i32* %p, i32 %a, i1 %c) {
entry:
  %x = load i32, i32* %p
  %square = mul i32 %x, %x
  %both = add i32 %a, 1
  %product = mul i32 %square, %both
  br i1 %c, label %rare, label %done
rare:
  br label %loop
loop:
  store i32 %product, i32* %p
  br i1 %c, label %loop, label %done
done:
  ret i32 %both
}
