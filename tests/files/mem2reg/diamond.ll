; Two definitions meet in the frontier of `then`. The array stays in memory.
; RUN: toyc --run-pass=mem2reg %s
; CHECK-NOT: alloca i32
; CHECK: %a = alloca [2 x i32]
; CHECK-NOT: store
; CHECK: join:
; CHECK-NEXT: %op0 = phi i32 [ 1, %entry ], [ 2, %then ]
; CHECK-NEXT: ret i32 %op0
;
; RUN: toyc run -O1 %s; echo "status $?"
; CHECK: status 2
;
; RUN: toyc --run-pass=mem2reg --print=dominators,frontiers,liveness %s -o /dev/null
; CHECK: *** Dominator tree of main ***
; CHECK-NEXT: [1] %entry
; CHECK-NEXT: [2] %then
; CHECK-NEXT: [2] %join
; CHECK: %then: %join
; CHECK: *** Liveness of main ***
;
; RUN: toyc -O1 --print-changed --stop-after=init-stack-slots %s -o /dev/null
; CHECK: *** IR Dump At Start ***
; CHECK: *** IR Dump After mem2reg ***
; CHECK: - %x = alloca i32
; CHECK: + %op0 = phi
; CHECK: # *** IR Dump After init-stack-slots omitted because no change ***:
;
; RUN: toyc -O1 --print-before=isel --print-after=isel --time-passes %s -o /dev/null
; CHECK: *** IR Dump Before isel ***
; CHECK-NEXT: define i32 @main()
; CHECK: # *** IR Dump After isel ***:
; CHECK-NEXT: # Machine code for function main: IsSSA, TracksLiveness
; CHECK: # End machine code for function main.
; CHECK-NOT: IR Dump Before
; CHECK: % regalloc
; CHECK: 100.0% Total
define i32 @main() {
entry:
  %x = alloca i32
  %a = alloca [2 x i32]
  store i32 1, i32* %x
  br i1 true, label %then, label %join
then:
  store i32 2, i32* %x
  br label %join
join:
  %v = load i32, i32* %x
  ret i32 %v
}
