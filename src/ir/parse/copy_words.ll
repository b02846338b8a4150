; Stands in for memcpy.
define void @toyc.copy_words(ptr %to, ptr %from, i32 %count) {
entry:
  br label %test
test:
  %index = phi i32 [ 0, %entry ], [ %next, %body ]
  %has_more = icmp slt i32 %index, %count
  br i1 %has_more, label %body, label %done
body:
  %source = getelementptr i32, ptr %from, i32 %index
  %word = load i32, ptr %source
  %target = getelementptr i32, ptr %to, i32 %index
  store i32 %word, ptr %target
  %next = add i32 %index, 1
  br label %test
done:
  ret void
}
