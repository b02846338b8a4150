; In SSA form only the entry may read the return address. In the end, the base case never does.
; RUN: toyc --stop-after=isel --verify-each %s
; CHECK:     V_MOV_B32_e32 killed $sgpr30
; CHECK:     bb.1
; CHECK:     SCRATCH_STORE
; RUN: toyc --stop-after=postra-machine-sink --verify-each %s
; CHECK:     bb.0
; CHECK-NOT: V_MOV_B32_e32 killed $sgpr30
; CHECK:     bb.2:
; CHECK:     V_MOV_B32_e32 killed $sgpr30
; CHECK-NEXT: SCRATCH_STORE
define void @down(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %again
base:
  ret void
again:
  %next = sub i32 %n, 1
  call void @down(i32 %next)
  ret void
}
