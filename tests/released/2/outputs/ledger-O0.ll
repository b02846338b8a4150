%struct.entry = type { [6 x i8], i64, %struct.entry* }
@toyc.string.0 = internal constant [5 x i8] c"rent\00"
@toyc.string.1 = internal constant [4 x i8] c"pay\00"
@toyc.string.2 = internal constant [4 x i8] c"%ld\00"
@toyc.string.3 = internal constant [13 x i8] c"%s %zu %.2f\0A\00"
define internal i64 @total(%struct.entry* %arg0) {
label_entry:
  %op1 = alloca i64
  %op2 = alloca %struct.entry*
  store %struct.entry* %arg0, %struct.entry** %op2
  %op3 = alloca i64
  %op4 = load %struct.entry*, %struct.entry** %op2
  %op5 = icmp ne %struct.entry* %op4, null
  br i1 %op5, label %label7, label %label16
label_ret:                                                ; preds = %label17
  %op6 = load i64, i64* %op1
  ret i64 %op6
label7:                                                ; preds = %label_entry
  %op8 = load %struct.entry*, %struct.entry** %op2
  %op9 = getelementptr %struct.entry, %struct.entry* %op8, i32 0, i32 1
  %op10 = load i64, i64* %op9
  %op11 = load %struct.entry*, %struct.entry** %op2
  %op12 = getelementptr %struct.entry, %struct.entry* %op11, i32 0, i32 2
  %op13 = load %struct.entry*, %struct.entry** %op12
  %op14 = call i64 @total(%struct.entry* %op13)
  %op15 = add i64 %op10, %op14
  store i64 %op15, i64* %op3
  br label %label17
label16:                                                ; preds = %label_entry
  store i64 0, i64* %op3
  br label %label17
label17:                                                ; preds = %label7, %label16
  %op18 = load i64, i64* %op3
  store i64 %op18, i64* %op1
  br label %label_ret
}
define i32 @main() {
label_entry:
  %op0 = alloca i32
  %op1 = alloca %struct.entry
  %op2 = bitcast %struct.entry* %op1 to i8*
  call void @llvm.memset.p0i8.i64(i8* %op2, i8 0, i64 24, i1 false)
  %op3 = getelementptr [5 x i8], [5 x i8]* @toyc.string.0, i32 0, i32 0
  %op4 = getelementptr %struct.entry, %struct.entry* %op1, i32 0, i32 0
  %op5 = bitcast [6 x i8]* %op4 to i8*
  call void @llvm.memmove.p0i8.p0i8.i64(i8* %op5, i8* %op3, i64 5, i1 false)
  %op6 = getelementptr %struct.entry, %struct.entry* %op1, i32 0, i32 1
  store i64 -4294967296, i64* %op6
  %op7 = alloca %struct.entry
  %op8 = bitcast %struct.entry* %op7 to i8*
  call void @llvm.memset.p0i8.i64(i8* %op8, i8 0, i64 24, i1 false)
  %op9 = getelementptr [4 x i8], [4 x i8]* @toyc.string.1, i32 0, i32 0
  %op10 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 0
  %op11 = bitcast [6 x i8]* %op10 to i8*
  call void @llvm.memmove.p0i8.p0i8.i64(i8* %op11, i8* %op9, i64 4, i1 false)
  %op12 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 1
  store i64 0, i64* %op12
  %op13 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 2
  store %struct.entry* %op1, %struct.entry** %op13
  %op14 = alloca i64 (%struct.entry*)*
  store i64 (%struct.entry*)* @total, i64 (%struct.entry*)** %op14
  %op15 = getelementptr [4 x i8], [4 x i8]* @toyc.string.2, i32 0, i32 0
  %op16 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 1
  %op17 = call i32 (i8*, ...) @scanf(i8* %op15, i64* %op16)
  %op18 = getelementptr [13 x i8], [13 x i8]* @toyc.string.3, i32 0, i32 0
  %op19 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 2
  %op20 = load %struct.entry*, %struct.entry** %op19
  %op21 = getelementptr %struct.entry, %struct.entry* %op20, i32 0, i32 0
  %op22 = getelementptr [6 x i8], [6 x i8]* %op21, i32 0, i32 0
  %op23 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 0
  %op24 = getelementptr [6 x i8], [6 x i8]* %op23, i32 0, i32 0
  %op25 = call i64 @strlen(i8* %op24)
  %op26 = load i64 (%struct.entry*)*, i64 (%struct.entry*)** %op14
  %op27 = call i64 %op26(%struct.entry* %op7)
  %op28 = sitofp i64 %op27 to double
  %op29 = fdiv double %op28, 0x4059000000000000
  %op30 = call i32 (i8*, ...) @printf(i8* %op18, i8* %op22, i64 %op25, double %op29)
  store i32 3, i32* %op0
  br label %label_ret
label_ret:                                                ; preds = %label_entry
  %op31 = load i32, i32* %op0
  ret i32 %op31
}
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

declare void @llvm.memmove.p0i8.p0i8.i64(i8*, i8*, i64, i1)

declare i32 @scanf(i8*, ...)

declare i32 @printf(i8*, ...)

declare i64 @strlen(i8*)

