@memory = global [8 x i8] zeroinitializer, align 8
@hashes = global [300 x i64] zeroinitializer
@format = constant [8 x i8] c"%d %lx\0A\00"

declare i32 @printf(ptr, ...)

define void @mix(i32 %index, i64 %value) {
  %place = getelementptr i64, ptr @hashes, i32 %index
  %old = load i64, ptr %place
  %scaled = mul i64 %old, 1099511628211
  %new = add i64 %scaled, %value
  store i64 %new, ptr %place
  ret void
}

define void @apply(i64 %p, i64 %q) {
; BODY
  ret void
}

define i32 @main() {
entry:
; CALLS
  br label %print
print:
  %index = phi i32 [ 1, %entry ], [ %next, %print ]
  %place = getelementptr i64, ptr @hashes, i32 %index
  %hash = load i64, ptr %place
  call i32 (ptr, ...) @printf(ptr @format, i32 %index, i64 %hash)
  %next = add i32 %index, 1
  switch i32 %next, label %print [ i32 300, label %done ]
done:
  ret i32 0
}
