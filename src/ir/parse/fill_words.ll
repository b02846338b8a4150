; Stands in for memset.
define void @toyc.fill_words(ptr %to, i32 %word, i32 %count) {
entry:
  br label %test
test:
  %index = phi i32 [ 0, %entry ], [ %next, %body ]
  %has_more = icmp slt i32 %index, %count
  br i1 %has_more, label %body, label %done
body:
  %target = getelementptr i32, ptr %to, i32 %index
  store i32 %word, ptr %target
  %next = add i32 %index, 1
  br label %test
done:
  ret void
}
