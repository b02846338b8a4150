; Only the pointers that may hold more than an address become integers.
; RUN: toyc --run-pass=legalize %s

%node = type { i64, ptr, [20 x i8] }

@first = global %node zeroinitializer
@box = global i64 0

; Neither the number nor the name in a node overlaps its pointer.
; CHECK: define i1 @is_last(ptr
; CHECK: load ptr
; CHECK: icmp eq ptr
define i1 @is_last(ptr %node, i64 %key) {
  store i64 %key, ptr %node
  %letter = getelementptr %node, ptr %node, i32 0, i32 2, i64 %key
  store i8 65, ptr %letter
  %link = getelementptr %node, ptr %node, i32 0, i32 1
  %next = load ptr, ptr %link
  store ptr %next, ptr getelementptr (%node, ptr @first, i32 0, i32 1)
  %last = icmp eq ptr %next, null
  ret i1 %last
}

; CHECK: define i1 @is_empty(
; CHECK: load i32
; CHECK: load i32
; CHECK: or i32
; CHECK: icmp eq i32
define i1 @is_empty(i64 %key) {
  store i64 %key, ptr @box
  %item = load ptr, ptr @box
  %empty = icmp eq ptr %item, null
  ret i1 %empty
}
