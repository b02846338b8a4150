; One global is never written, one never read, one used by `main` alone, and one shared.
; RUN: toyc --run-pass=globalopt --verify-each %s
; CHECK:      @fixed = constant i32 3
; CHECK:      define i32 @main
; CHECK-NOT:  @unread
; CHECK-NOT:  @own
; CHECK:      store i32 4, i32* @shared
@fixed = global i32 3
@unread = global i32 0
@own = global i32 4
@shared = global i32 0
define i32 @get() {
entry:
  %v = load i32, i32* @shared
  ret i32 %v
}
define i32 @main() {
entry:
  %a = load i32, i32* @fixed
  store i32 %a, i32* @unread
  %b = load i32, i32* @own
  store i32 %a, i32* @own
  store i32 %b, i32* @shared
  %c = call i32 @get()
  ret i32 %c
}
