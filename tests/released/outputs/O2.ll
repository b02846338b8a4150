@weights = constant [4 x i32] [i32 3, i32 1, i32 4, i32 1]
@scale = constant float 0x3fe0000000000000
declare i32 @get_int()

declare void @put_int(i32)

declare void @put_float(float)

declare void @put_char(i32)

define i32 @depth(i32 %arg0) {
label_entry:
  %op4 = icmp slt i32 %arg0, 2
  br i1 %op4, label %label19, label %label9
label19:                                                ; preds = %label_entry
  ret i32 1
label9:                                                ; preds = %label_entry
  %op11 = lshr i32 %arg0, 1
  %op20 = icmp slt i32 %op11, 2
  br i1 %op20, label %label46, label %label21
label21:                                                ; preds = %label9
  %op22 = lshr i32 %arg0, 2
  %op23 = icmp slt i32 %op22, 2
  br i1 %op23, label %label31, label %label24
label24:                                                ; preds = %label21
  %op25 = lshr i32 %arg0, 3
  %op26 = call i32 @depth(i32 %op25)
  %op27 = add i32 %op22, -1
  %op28 = call i32 @depth(i32 %op27)
  %op29 = srem i32 %op28, 7
  %op30 = add i32 %op26, %op29
  br label %label31
label31:                                                ; preds = %label21, %label24
  %op32 = phi i32 [ 1, %label21 ], [ %op30, %label24 ]
  %op33 = add i32 %op11, -1
  %op34 = icmp slt i32 %op33, 2
  br i1 %op34, label %label42, label %label35
label35:                                                ; preds = %label31
  %op36 = lshr i32 %op33, 1
  %op37 = call i32 @depth(i32 %op36)
  %op38 = add i32 %op11, -2
  %op39 = call i32 @depth(i32 %op38)
  %op40 = srem i32 %op39, 7
  %op41 = add i32 %op37, %op40
  br label %label42
label42:                                                ; preds = %label31, %label35
  %op43 = phi i32 [ 1, %label31 ], [ %op41, %label35 ]
  %op44 = srem i32 %op43, 7
  %op45 = add i32 %op32, %op44
  br label %label46
label46:                                                ; preds = %label9, %label42
  %op47 = phi i32 [ 1, %label9 ], [ %op45, %label42 ]
  %op14 = add i32 %arg0, -1
  %op48 = icmp slt i32 %op14, 2
  br i1 %op48, label %label74, label %label49
label49:                                                ; preds = %label46
  %op50 = lshr i32 %op14, 1
  %op51 = icmp slt i32 %op50, 2
  br i1 %op51, label %label59, label %label52
label52:                                                ; preds = %label49
  %op53 = lshr i32 %op14, 2
  %op54 = call i32 @depth(i32 %op53)
  %op55 = add i32 %op50, -1
  %op56 = call i32 @depth(i32 %op55)
  %op57 = srem i32 %op56, 7
  %op58 = add i32 %op54, %op57
  br label %label59
label59:                                                ; preds = %label49, %label52
  %op60 = phi i32 [ 1, %label49 ], [ %op58, %label52 ]
  %op61 = add i32 %arg0, -2
  %op62 = icmp slt i32 %op61, 2
  br i1 %op62, label %label70, label %label63
label63:                                                ; preds = %label59
  %op64 = lshr i32 %op61, 1
  %op65 = call i32 @depth(i32 %op64)
  %op66 = add i32 %arg0, -3
  %op67 = call i32 @depth(i32 %op66)
  %op68 = srem i32 %op67, 7
  %op69 = add i32 %op65, %op68
  br label %label70
label70:                                                ; preds = %label59, %label63
  %op71 = phi i32 [ 1, %label59 ], [ %op69, %label63 ]
  %op72 = srem i32 %op71, 7
  %op73 = add i32 %op60, %op72
  br label %label74
label74:                                                ; preds = %label46, %label70
  %op75 = phi i32 [ 1, %label46 ], [ %op73, %label70 ]
  %op16 = srem i32 %op75, 7
  %op17 = add i32 %op47, %op16
  ret i32 %op17
}
define i32 @main() {
label_entry:
  %op2 = call i32 @get_int()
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
  %op12 = add i32 %op2, 1
  %op15 = mul i32 %op2, 3
  %op18 = add i32 %op2, -5
  %op22 = mul i32 %op2, %op2
  %op25 = sdiv i32 %op2, 2
  %op28 = srem i32 %op2, 4
  %op31 = sub i32 9, %op2
  %op124 = icmp sgt i32 %op2, 0
  br i1 %op124, label %label145, label %label56
label145:                                                ; preds = %label_entry
  %op146 = icmp slt i32 %op2, -2147483645
  %op147 = select i1 %op146, i32 -2147483645, i32 %op2
  %op148 = add i32 %op147, -3
  %op149 = icmp sgt i32 %op148, 0
  br i1 %op149, label %label150, label %label40
label150:                                                ; preds = %label145, %label244
  %op261 = phi i32 [ 0, %label145 ], [ %op247, %label244 ]
  %op262 = phi i32 [ %op12, %label145 ], [ %op246, %label244 ]
  %op263 = phi i32 [ %op22, %label145 ], [ %op245, %label244 ]
  %op154 = srem i32 %op261, 6
  %op155 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op154
  %op156 = load i32, i32* %op155
  %op157 = and i32 %op261, 3
  %op158 = getelementptr [4 x i32], [4 x i32]* @weights, i32 0, i32 %op157
  %op159 = load i32, i32* %op158
  %op160 = add i32 %op156, %op159
  store i32 %op160, i32* %op155
  %op161 = and i32 %op261, 1
  %op162 = icmp ne i32 %op161, 0
  br i1 %op162, label %label163, label %label167
label163:                                                ; preds = %label150
  %op164 = icmp sgt i32 %op262, %op18
  br i1 %op164, label %label165, label %label167
label165:                                                ; preds = %label163
  %op166 = add i32 %op262, %op15
  br label %label169
label167:                                                ; preds = %label150, %label163
  %op168 = sub i32 %op263, %op25
  br label %label169
label169:                                                ; preds = %label165, %label167
  %op170 = phi i32 [ %op168, %label167 ], [ %op263, %label165 ]
  %op171 = phi i32 [ %op262, %label167 ], [ %op166, %label165 ]
  %op172 = add i32 %op261, 1
  %op179 = srem i32 %op172, 6
  %op180 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op179
  %op181 = load i32, i32* %op180
  %op182 = and i32 %op172, 3
  %op183 = getelementptr [4 x i32], [4 x i32]* @weights, i32 0, i32 %op182
  %op184 = load i32, i32* %op183
  %op185 = add i32 %op181, %op184
  store i32 %op185, i32* %op180
  %op186 = and i32 %op172, 1
  %op187 = icmp ne i32 %op186, 0
  br i1 %op187, label %label188, label %label192
label188:                                                ; preds = %label169
  %op189 = icmp sgt i32 %op171, %op18
  br i1 %op189, label %label190, label %label192
label190:                                                ; preds = %label188
  %op191 = add i32 %op171, %op15
  br label %label194
label192:                                                ; preds = %label169, %label188
  %op193 = sub i32 %op170, %op25
  br label %label194
label194:                                                ; preds = %label190, %label192
  %op195 = phi i32 [ %op193, %label192 ], [ %op170, %label190 ]
  %op196 = phi i32 [ %op171, %label192 ], [ %op191, %label190 ]
  %op197 = add i32 %op261, 2
  %op204 = srem i32 %op197, 6
  %op205 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op204
  %op206 = load i32, i32* %op205
  %op207 = and i32 %op197, 3
  %op208 = getelementptr [4 x i32], [4 x i32]* @weights, i32 0, i32 %op207
  %op209 = load i32, i32* %op208
  %op210 = add i32 %op206, %op209
  store i32 %op210, i32* %op205
  %op211 = and i32 %op197, 1
  %op212 = icmp ne i32 %op211, 0
  br i1 %op212, label %label213, label %label217
label213:                                                ; preds = %label194
  %op214 = icmp sgt i32 %op196, %op18
  br i1 %op214, label %label215, label %label217
label215:                                                ; preds = %label213
  %op216 = add i32 %op196, %op15
  br label %label219
label217:                                                ; preds = %label194, %label213
  %op218 = sub i32 %op195, %op25
  br label %label219
label219:                                                ; preds = %label215, %label217
  %op220 = phi i32 [ %op218, %label217 ], [ %op195, %label215 ]
  %op221 = phi i32 [ %op196, %label217 ], [ %op216, %label215 ]
  %op222 = add i32 %op261, 3
  %op229 = srem i32 %op222, 6
  %op230 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op229
  %op231 = load i32, i32* %op230
  %op232 = and i32 %op222, 3
  %op233 = getelementptr [4 x i32], [4 x i32]* @weights, i32 0, i32 %op232
  %op234 = load i32, i32* %op233
  %op235 = add i32 %op231, %op234
  store i32 %op235, i32* %op230
  %op236 = and i32 %op222, 1
  %op237 = icmp ne i32 %op236, 0
  br i1 %op237, label %label238, label %label242
label238:                                                ; preds = %label219
  %op239 = icmp sgt i32 %op221, %op18
  br i1 %op239, label %label240, label %label242
label240:                                                ; preds = %label238
  %op241 = add i32 %op221, %op15
  br label %label244
label242:                                                ; preds = %label219, %label238
  %op243 = sub i32 %op220, %op25
  br label %label244
label244:                                                ; preds = %label240, %label242
  %op245 = phi i32 [ %op243, %label242 ], [ %op220, %label240 ]
  %op246 = phi i32 [ %op221, %label242 ], [ %op241, %label240 ]
  %op247 = add i32 %op261, 4
  %op248 = icmp slt i32 %op247, %op2
  %op249 = icmp slt i32 %op247, %op148
  br i1 %op249, label %label150, label %label250
label250:                                                ; preds = %label244
  br i1 %op248, label %label40, label %label56
label40:                                                ; preds = %label145, %label250, %label94
  %op251 = phi i32 [ 0, %label145 ], [ %op96, %label94 ], [ %op247, %label250 ]
  %op252 = phi i32 [ %op12, %label145 ], [ %op101, %label94 ], [ %op246, %label250 ]
  %op253 = phi i32 [ %op22, %label145 ], [ %op100, %label94 ], [ %op245, %label250 ]
  %op42 = srem i32 %op251, 6
  %op43 = getelementptr [6 x i32], [6 x i32]* %op3, i32 0, i32 %op42
  %op44 = load i32, i32* %op43
  %op46 = and i32 %op251, 3
  %op47 = getelementptr [4 x i32], [4 x i32]* @weights, i32 0, i32 %op46
  %op48 = load i32, i32* %op47
  %op49 = add i32 %op44, %op48
  store i32 %op49, i32* %op43
  %op102 = and i32 %op251, 1
  %op55 = icmp ne i32 %op102, 0
  br i1 %op55, label %label80, label %label90
label80:                                                ; preds = %label40
  %op83 = icmp sgt i32 %op252, %op18
  br i1 %op83, label %label86, label %label90
label86:                                                ; preds = %label80
  %op89 = add i32 %op252, %op15
  br label %label94
label90:                                                ; preds = %label40, %label80
  %op93 = sub i32 %op253, %op25
  br label %label94
label94:                                                ; preds = %label86, %label90
  %op100 = phi i32 [ %op93, %label90 ], [ %op253, %label86 ]
  %op101 = phi i32 [ %op252, %label90 ], [ %op89, %label86 ]
  %op96 = add i32 %op251, 1
  %op37 = icmp slt i32 %op96, %op2
  br i1 %op37, label %label40, label %label56
label56:                                                ; preds = %label_entry, %label250, %label94
  %op259 = phi i32 [ %op12, %label_entry ], [ %op101, %label94 ], [ %op246, %label250 ]
  %op260 = phi i32 [ %op22, %label_entry ], [ %op100, %label94 ], [ %op245, %label250 ]
  %op58 = call i32 @depth(i32 %op2)
  %op60 = load i32, i32* %op6
  %op61 = add i32 %op58, %op60
  call void @put_int(i32 %op61)
  call void @put_char(i32 10)
  %op65 = add i32 %op259, %op15
  %op67 = add i32 %op65, %op18
  %op69 = add i32 %op67, %op260
  %op71 = add i32 %op69, %op25
  %op73 = add i32 %op71, %op28
  %op75 = add i32 %op73, %op31
  %op76 = sitofp i32 %op75 to float
  %op77 = fmul float 0x3fe0000000000000, %op76
  call void @put_float(float %op77)
  %op79 = load i32, i32* %op5
  ret i32 %op79
}
