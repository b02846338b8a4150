; The forms that clang -O0 uses, and declarations that nothing needs.
; RUN: toyc run %s
; CHECK: 4: 1 2 0 0
; CHECK-NEXT: 6: -1 -1 -1 1 2 7
; RUN: toyc -O1 -emit-llvm %s
; CHECK: @g = global <{ i32, i32, [4 x i32] }> <{ i32 1, i32 2, [4 x i32] zeroinitializer }>, align 16
; CHECK: define i32 @main()
; CHECK-NEXT: label0:
; CHECK: call void @llvm.memset.p0.i64(ptr %op2, i8 -1, i64 24, i1 false)
; CHECK: getelementptr [3 x i32], ptr %op2, i32 1
; CHECK: declare void @putarray(i32, ptr)
source_filename = "prog.c"
target triple = "x86_64-pc-linux-gnu"

%struct.timeval = type { i64, i64 }

@start = dso_local global %struct.timeval zeroinitializer, align 8
@g = dso_local global <{ i32, i32, [4 x i32] }> <{ i32 1, i32 2, [4 x i32] zeroinitializer }>, align 16

define dso_local noundef i32 @main() #0 !dbg !1 {
  %1 = alloca i32, align 4
  %2 = alloca [2 x [3 x i32]], align 16
    #dbg_declare(ptr %1, !1, !DIExpression(), !1)
  store i32 1, ptr %1, align 4, !dbg !1
  call void (i32, ptr, ...) @putarray(i32 noundef 4, ptr noundef @g) #1
  call void @llvm.memset.p0.i64(ptr align 16 %2, i8 -1, i64 24, i1 false)
  %3 = load i32, ptr %1, align 4
  %4 = sext i32 %3 to i64
  %5 = getelementptr inbounds nuw [3 x i32], ptr %2, i64 %4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %5, ptr align 16 @g, i64 8, i1 false)
  %6 = load i32, ptr getelementptr inbounds (i8, ptr @g, i64 4), align 4
  %7 = add nsw i32 %6, 5
  %8 = getelementptr inbounds <{ [3 x i32], <{ i32, [2 x i32] }> }>, ptr %2, i32 0, i32 1, i32 1, i32 1
  store i32 %7, ptr %8, align 4
  br label %9, !llvm.loop !2

9:
  call void (i32, ptr, ...) @putarray(i32 noundef 6, ptr noundef %2)
  ret i32 0
}

declare void @putarray(...) #1
declare void @putf(ptr noundef, ...) #1
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1
declare void @llvm.memcpy.p0.p0.i64(ptr noalias, ptr noalias readonly, i64, i1 immarg) #1

attributes #0 = { noinline nounwind optnone "frame-pointer"="all" }
attributes #1 = { memory(argmem: write) }

!1 = distinct !DISubprogram(name: "main", flags: DIFlagPrototyped | DIFlagPublic)
!2 = distinct !{!2, !{!"llvm.loop.mustprogress"}}
