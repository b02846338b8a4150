; RUN: not toyc run %s
; CHECK: error: the program reached code marked `unreachable`
; CHECK: from unreachable.ll:5
define i32 @main() {
  unreachable
}
