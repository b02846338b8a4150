%struct.entry = type { [6 x i8], i64, %struct.entry* }
@toyc.string.0 = internal constant [5 x i8] c"rent\00"
@toyc.string.1 = internal constant [4 x i8] c"pay\00"
@toyc.string.2 = internal constant [4 x i8] c"%ld\00"
@toyc.string.3 = internal constant [13 x i8] c"%s %zu %.2f\0A\00"
define i32 @main() {
label_entry:
  %op1 = alloca %struct.entry
  %op7 = alloca %struct.entry
  %op2 = bitcast %struct.entry* %op1 to i8*
  store i8 0, i8* %op2
  %op66 = getelementptr i8, i8* %op2, i32 1
  store i8 0, i8* %op66
  %op67 = getelementptr i8, i8* %op2, i32 2
  store i8 0, i8* %op67
  %op68 = getelementptr i8, i8* %op2, i32 3
  store i8 0, i8* %op68
  %op69 = getelementptr i8, i8* %op2, i32 4
  store i8 0, i8* %op69
  %op70 = getelementptr i8, i8* %op2, i32 5
  store i8 0, i8* %op70
  %op71 = getelementptr i8, i8* %op2, i32 6
  %op72 = bitcast i8* %op71 to i16*
  store i16 0, i16* %op72
  %op73 = getelementptr i8, i8* %op2, i32 8
  %op74 = bitcast i8* %op73 to i64*
  store i64 0, i64* %op74
  %op75 = getelementptr i8, i8* %op2, i32 16
  %op76 = bitcast i8* %op75 to %struct.entry**
  store %struct.entry* null, %struct.entry** %op76
  %op4 = getelementptr %struct.entry, %struct.entry* %op1, i32 0, i32 0
  %op5 = bitcast [6 x i8]* %op4 to i8*
  store i8 114, i8* %op5
  %op88 = getelementptr i8, i8* %op5, i32 1
  store i8 101, i8* %op88
  %op89 = getelementptr i8, i8* %op5, i32 2
  store i8 110, i8* %op89
  %op90 = getelementptr i8, i8* %op5, i32 3
  store i8 116, i8* %op90
  %op6 = getelementptr %struct.entry, %struct.entry* %op1, i32 0, i32 1
  store i64 -4294967296, i64* %op6
  %op8 = bitcast %struct.entry* %op7 to i8*
  store i8 0, i8* %op8
  %op93 = getelementptr i8, i8* %op8, i32 1
  store i8 0, i8* %op93
  %op94 = getelementptr i8, i8* %op8, i32 2
  store i8 0, i8* %op94
  %op95 = getelementptr i8, i8* %op8, i32 3
  store i8 0, i8* %op95
  %op96 = getelementptr i8, i8* %op8, i32 4
  store i8 0, i8* %op96
  %op97 = getelementptr i8, i8* %op8, i32 5
  store i8 0, i8* %op97
  %op98 = getelementptr i8, i8* %op8, i32 6
  %op99 = bitcast i8* %op98 to i16*
  store i16 0, i16* %op99
  %op100 = getelementptr i8, i8* %op8, i32 8
  %op101 = bitcast i8* %op100 to i64*
  store i64 0, i64* %op101
  %op102 = getelementptr i8, i8* %op8, i32 16
  %op103 = bitcast i8* %op102 to %struct.entry**
  store %struct.entry* null, %struct.entry** %op103
  %op10 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 0
  %op11 = bitcast [6 x i8]* %op10 to i8*
  store i8 112, i8* %op11
  %op113 = getelementptr i8, i8* %op11, i32 1
  store i8 97, i8* %op113
  %op114 = getelementptr i8, i8* %op11, i32 2
  store i8 121, i8* %op114
  %op12 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 1
  %op13 = getelementptr %struct.entry, %struct.entry* %op7, i32 0, i32 2
  store %struct.entry* %op1, %struct.entry** %op13
  %op15 = getelementptr [4 x i8], [4 x i8]* @toyc.string.2, i32 0, i32 0
  %op17 = call i32 (i8*, ...) @scanf(i8* %op15, i64* %op12)
  %op18 = getelementptr [13 x i8], [13 x i8]* @toyc.string.3, i32 0, i32 0
  %op20 = load %struct.entry*, %struct.entry** %op13
  %op21 = getelementptr %struct.entry, %struct.entry* %op20, i32 0, i32 0
  %op22 = getelementptr [6 x i8], [6 x i8]* %op21, i32 0, i32 0
  %op24 = getelementptr [6 x i8], [6 x i8]* %op10, i32 0, i32 0
  %op25 = call i64 @strlen(i8* %op24)
  %op55 = icmp ne %struct.entry* %op7, null
  br i1 %op55, label %label36, label %label42
label36:                                                ; preds = %label_entry, %label36
  %op56 = phi i64 [ 0, %label_entry ], [ %op41, %label36 ]
  %op57 = phi %struct.entry* [ %op7, %label_entry ], [ %op40, %label36 ]
  %op37 = getelementptr %struct.entry, %struct.entry* %op57, i32 0, i32 1
  %op38 = load i64, i64* %op37
  %op39 = getelementptr %struct.entry, %struct.entry* %op57, i32 0, i32 2
  %op40 = load %struct.entry*, %struct.entry** %op39
  %op41 = add i64 %op56, %op38
  %op35 = icmp ne %struct.entry* %op40, null
  br i1 %op35, label %label36, label %label42
label42:                                                ; preds = %label_entry, %label36
  %op60 = phi i64 [ 0, %label_entry ], [ %op41, %label36 ]
  %op28 = sitofp i64 %op60 to double
  %op29 = fdiv double %op28, 0x4059000000000000
  %op30 = call i32 (i8*, ...) @printf(i8* %op18, i8* %op22, i64 %op25, double %op29)
  ret i32 3
}
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

declare void @llvm.memmove.p0i8.p0i8.i64(i8*, i8*, i64, i1)

declare i32 @scanf(i8*, ...)

declare i32 @printf(i8*, ...)

declare i64 @strlen(i8*)

