@weights = constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]
@scale = global float 0x3fe0000000000000
declare i32 @get_int()

declare float @get_float()

declare i32 @get_char()

declare i32 @get_int_array(i32*)

declare i32 @get_float_array(float*)

declare void @put_int(i32)

declare void @put_float(float)

declare void @put_char(i32)

declare void @put_int_array(i32, i32*)

declare void @put_float_array(i32, float*)

define i32 @depth(i32 %arg0) {
label_entry:
  %op1 = alloca i32
  %op2 = alloca i32
  store i32 %arg0, i32* %op2
  %op3 = load i32, i32* %op2
  %op4 = icmp slt i32 %op3, 2
  %op5 = zext i1 %op4 to i32
  %op6 = icmp ne i32 %op5, 0
  br i1 %op6, label %label8, label %label9
label_ret:                                                ; preds = %label8, %label9
  %op7 = load i32, i32* %op1
  ret i32 %op7
label8:                                                ; preds = %label_entry
  store i32 1, i32* %op1
  br label %label_ret
label9:                                                ; preds = %label_entry
  %op10 = load i32, i32* %op2
  %op11 = sdiv i32 %op10, 2
  %op12 = call i32 @depth(i32 %op11)
  %op13 = load i32, i32* %op2
  %op14 = sub i32 %op13, 1
  %op15 = call i32 @depth(i32 %op14)
  %op16 = srem i32 %op15, 7
  %op17 = add i32 %op12, %op16
  store i32 %op17, i32* %op1
  br label %label_ret
}
define i32 @main() {
label_entry:
  %op0 = alloca i32
  %op1 = alloca i32
  %op2 = call i32 @get_int()
  store i32 %op2, i32* %op1
  %op3 = alloca [6 x i32]
  %op4 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 0
  store i32 0, i32* %op4
  %op5 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 1
  store i32 0, i32* %op5
  %op6 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 2
  store i32 0, i32* %op6
  %op7 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 3
  store i32 0, i32* %op7
  %op8 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 4
  store i32 0, i32* %op8
  %op9 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 5
  store i32 0, i32* %op9
  %op10 = alloca i32
  %op11 = load i32, i32* %op1
  %op12 = add i32 %op11, 1
  store i32 %op12, i32* %op10
  %op13 = alloca i32
  %op14 = load i32, i32* %op1
  %op15 = mul i32 %op14, 3
  store i32 %op15, i32* %op13
  %op16 = alloca i32
  %op17 = load i32, i32* %op1
  %op18 = sub i32 %op17, 5
  store i32 %op18, i32* %op16
  %op19 = alloca i32
  %op20 = load i32, i32* %op1
  %op21 = load i32, i32* %op1
  %op22 = mul i32 %op20, %op21
  store i32 %op22, i32* %op19
  %op23 = alloca i32
  %op24 = load i32, i32* %op1
  %op25 = sdiv i32 %op24, 2
  store i32 %op25, i32* %op23
  %op26 = alloca i32
  %op27 = load i32, i32* %op1
  %op28 = srem i32 %op27, 4
  store i32 %op28, i32* %op26
  %op29 = alloca i32
  %op30 = load i32, i32* %op1
  %op31 = sub i32 9, %op30
  store i32 %op31, i32* %op29
  %op32 = alloca i32
  store i32 0, i32* %op32
  br label %label34
label_ret:                                                ; preds = %label56
  %op33 = load i32, i32* %op0
  ret i32 %op33
label34:                                                ; preds = %label_entry, %label94
  %op35 = load i32, i32* %op32
  %op36 = load i32, i32* %op1
  %op37 = icmp slt i32 %op35, %op36
  %op38 = zext i1 %op37 to i32
  %op39 = icmp ne i32 %op38, 0
  br i1 %op39, label %label40, label %label56
label40:                                                ; preds = %label34
  %op41 = load i32, i32* %op32
  %op42 = srem i32 %op41, 6
  %op43 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op42
  %op44 = load i32, i32* %op43
  %op45 = load i32, i32* %op32
  %op46 = srem i32 %op45, 4
  %op47 = getelementptr [4 x i32], [4 x i32]* @weights, i32 0, i32 %op46
  %op48 = load i32, i32* %op47
  %op49 = add i32 %op44, %op48
  %op50 = load i32, i32* %op32
  %op51 = srem i32 %op50, 6
  %op52 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op51
  store i32 %op49, i32* %op52
  %op53 = load i32, i32* %op32
  %op54 = srem i32 %op53, 2
  %op55 = icmp ne i32 %op54, 0
  br i1 %op55, label %label80, label %label90
label56:                                                ; preds = %label34
  %op57 = load i32, i32* %op1
  %op58 = call i32 @depth(i32 %op57)
  %op59 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 2
  %op60 = load i32, i32* %op59
  %op61 = add i32 %op58, %op60
  call void @put_int(i32 %op61)
  call void @put_char(i32 10)
  %op62 = load float, float* @scale
  %op63 = load i32, i32* %op10
  %op64 = load i32, i32* %op13
  %op65 = add i32 %op63, %op64
  %op66 = load i32, i32* %op16
  %op67 = add i32 %op65, %op66
  %op68 = load i32, i32* %op19
  %op69 = add i32 %op67, %op68
  %op70 = load i32, i32* %op23
  %op71 = add i32 %op69, %op70
  %op72 = load i32, i32* %op26
  %op73 = add i32 %op71, %op72
  %op74 = load i32, i32* %op29
  %op75 = add i32 %op73, %op74
  %op76 = sitofp i32 %op75 to float
  %op77 = fmul float %op62, %op76
  call void @put_float(float %op77)
  %op78 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 1
  %op79 = load i32, i32* %op78
  store i32 %op79, i32* %op0
  br label %label_ret
label80:                                                ; preds = %label40
  %op81 = load i32, i32* %op10
  %op82 = load i32, i32* %op16
  %op83 = icmp sgt i32 %op81, %op82
  %op84 = zext i1 %op83 to i32
  %op85 = icmp ne i32 %op84, 0
  br i1 %op85, label %label86, label %label90
label86:                                                ; preds = %label80
  %op87 = load i32, i32* %op10
  %op88 = load i32, i32* %op13
  %op89 = add i32 %op87, %op88
  store i32 %op89, i32* %op10
  br label %label94
label90:                                                ; preds = %label40, %label80
  %op91 = load i32, i32* %op19
  %op92 = load i32, i32* %op23
  %op93 = sub i32 %op91, %op92
  store i32 %op93, i32* %op19
  br label %label94
label94:                                                ; preds = %label86, %label90
  %op95 = load i32, i32* %op32
  %op96 = add i32 %op95, 1
  store i32 %op96, i32* %op32
  br label %label34
}
