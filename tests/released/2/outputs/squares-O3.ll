@squares = global [100 x i32] zeroinitializer
declare i32 @get_int()

declare void @put_int(i32)

define i32 @main() {
label_entry:
  %op2 = call i32 @get_int()
  %op55 = icmp sgt i32 %op2, 0
  br i1 %op55, label %label66, label %label19
label66:                                                ; preds = %label_entry
  %op75 = add i32 %op2, -5
  %op76 = icmp ult i32 %op75, 67108860
  br i1 %op76, label %label85, label %label77
label85:                                                ; preds = %label66
  %op92 = insertelement <32 x i32> undef, i32 0, i32 0
  %op93 = shufflevector <32 x i32> %op92, <32 x i32> undef, <32 x i32> zeroinitializer
  %op108 = insertelement <32 x i32> undef, i32 3, i32 0
  %op109 = shufflevector <32 x i32> %op108, <32 x i32> undef, <32 x i32> zeroinitializer
  %op134 = insertelement <32 x i32> undef, i32 32, i32 0
  %op135 = shufflevector <32 x i32> %op134, <32 x i32> undef, <32 x i32> zeroinitializer
  %op166 = icmp sgt i32 %op2, 1
  %op167 = select i1 %op166, i32 1, i32 %op2
  %op174 = add i32 %op167, 63
  %op176 = sub i32 %op2, %op167
  %op177 = icmp ugt i32 %op176, 63
  br i1 %op177, label %label181, label %label327
label181:                                                ; preds = %label85, %label181
  %op320 = phi <32 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>, %label85 ], [ %op232, %label181 ]
  %op321 = phi <32 x i32> [ %op93, %label85 ], [ %op231, %label181 ]
  %op322 = phi i32 [ %op2, %label85 ], [ %op233, %label181 ]
  %op185 = insertelement <32 x i32> undef, i32 %op322, i32 0
  %op186 = shufflevector <32 x i32> %op185, <32 x i32> undef, <32 x i32> zeroinitializer
  %op187 = icmp ugt <32 x i32> %op186, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>
  %op188 = srem <32 x i32> %op320, %op109
  %op189 = icmp ne <32 x i32> %op188, %op93
  %op190 = select <32 x i1> %op187, <32 x i1> %op189, <32 x i1> zeroinitializer
  %op191 = mul <32 x i32> %op320, %op320
  %op192 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, <32 x i32> %op320
  call void @llvm.masked.scatter.v32i32.v32p0i32(<32 x i32> %op191, <32 x i32*> %op192, i32 4, <32 x i1> %op190)
  %op193 = call <32 x i32> @llvm.masked.gather.v32i32.v32p0i32(<32 x i32*> %op192, i32 4, <32 x i1> %op187, <32 x i32> undef)
  %op194 = add <32 x i32> %op321, %op193
  %op195 = select <32 x i1> %op187, <32 x i32> %op194, <32 x i32> %op321
  %op196 = add <32 x i32> %op320, %op135
  %op197 = add i32 %op322, -32
  %op203 = insertelement <32 x i32> undef, i32 %op197, i32 0
  %op204 = shufflevector <32 x i32> %op203, <32 x i32> undef, <32 x i32> zeroinitializer
  %op205 = icmp ugt <32 x i32> %op204, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>
  %op206 = srem <32 x i32> %op196, %op109
  %op207 = icmp ne <32 x i32> %op206, %op93
  %op208 = select <32 x i1> %op205, <32 x i1> %op207, <32 x i1> zeroinitializer
  %op209 = mul <32 x i32> %op196, %op196
  %op210 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, <32 x i32> %op196
  call void @llvm.masked.scatter.v32i32.v32p0i32(<32 x i32> %op209, <32 x i32*> %op210, i32 4, <32 x i1> %op208)
  %op211 = call <32 x i32> @llvm.masked.gather.v32i32.v32p0i32(<32 x i32*> %op210, i32 4, <32 x i1> %op205, <32 x i32> undef)
  %op212 = add <32 x i32> %op195, %op211
  %op213 = select <32 x i1> %op205, <32 x i32> %op212, <32 x i32> %op195
  %op214 = add <32 x i32> %op196, %op135
  %op215 = add i32 %op322, -64
  %op221 = insertelement <32 x i32> undef, i32 %op215, i32 0
  %op222 = shufflevector <32 x i32> %op221, <32 x i32> undef, <32 x i32> zeroinitializer
  %op223 = icmp ugt <32 x i32> %op222, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>
  %op224 = srem <32 x i32> %op214, %op109
  %op225 = icmp ne <32 x i32> %op224, %op93
  %op226 = select <32 x i1> %op223, <32 x i1> %op225, <32 x i1> zeroinitializer
  %op227 = mul <32 x i32> %op214, %op214
  %op228 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, <32 x i32> %op214
  call void @llvm.masked.scatter.v32i32.v32p0i32(<32 x i32> %op227, <32 x i32*> %op228, i32 4, <32 x i1> %op226)
  %op229 = call <32 x i32> @llvm.masked.gather.v32i32.v32p0i32(<32 x i32*> %op228, i32 4, <32 x i1> %op223, <32 x i32> undef)
  %op230 = add <32 x i32> %op213, %op229
  %op231 = select <32 x i1> %op223, <32 x i32> %op230, <32 x i32> %op213
  %op232 = add <32 x i32> %op214, %op135
  %op233 = add i32 %op322, -96
  %op235 = icmp sgt i32 %op233, %op174
  br i1 %op235, label %label181, label %label178
label178:                                                ; preds = %label181
  %op234 = icmp sge i32 %op233, 1
  br i1 %op234, label %label327, label %label80
label327:                                                ; preds = %label85, %label178
  %op328 = phi <32 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>, %label85 ], [ %op232, %label178 ]
  %op329 = phi <32 x i32> [ %op93, %label85 ], [ %op231, %label178 ]
  %op330 = phi i32 [ %op2, %label85 ], [ %op233, %label178 ]
  br label %label94
label94:                                                ; preds = %label327, %label94
  %op302 = phi <32 x i32> [ %op136, %label94 ], [ %op328, %label327 ]
  %op303 = phi <32 x i32> [ %op133, %label94 ], [ %op329, %label327 ]
  %op304 = phi i32 [ %op137, %label94 ], [ %op330, %label327 ]
  %op103 = insertelement <32 x i32> undef, i32 %op304, i32 0
  %op104 = shufflevector <32 x i32> %op103, <32 x i32> undef, <32 x i32> zeroinitializer
  %op105 = icmp ugt <32 x i32> %op104, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>
  %op110 = srem <32 x i32> %op302, %op109
  %op113 = icmp ne <32 x i32> %op110, %op93
  %op114 = select <32 x i1> %op105, <32 x i1> %op113, <32 x i1> zeroinitializer
  %op119 = mul <32 x i32> %op302, %op302
  %op120 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, <32 x i32> %op302
  call void @llvm.masked.scatter.v32i32.v32p0i32(<32 x i32> %op119, <32 x i32*> %op120, i32 4, <32 x i1> %op114)
  %op123 = call <32 x i32> @llvm.masked.gather.v32i32.v32p0i32(<32 x i32*> %op120, i32 4, <32 x i1> %op105, <32 x i32> undef)
  %op124 = add <32 x i32> %op303, %op123
  %op133 = select <32 x i1> %op105, <32 x i32> %op124, <32 x i32> %op303
  %op136 = add <32 x i32> %op302, %op135
  %op137 = add i32 %op304, -32
  %op138 = icmp sge i32 %op137, 1
  br i1 %op138, label %label94, label %label80
label80:                                                ; preds = %label178, %label94
  %op305 = phi <32 x i32> [ %op133, %label94 ], [ %op231, %label178 ]
  %op83 = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %op305)
  br label %label19
label77:                                                ; preds = %label66
  %op172 = select i1 %op55, i32 %op2, i32 0
  %op237 = add i32 %op172, -3
  %op240 = icmp ugt i32 %op172, 3
  br i1 %op240, label %label244, label %label332
label244:                                                ; preds = %label77, %label294
  %op323 = phi i32 [ 0, %label77 ], [ %op298, %label294 ]
  %op324 = phi i32 [ 0, %label77 ], [ %op297, %label294 ]
  %op247 = srem i32 %op323, 3
  %op248 = icmp ne i32 %op247, 0
  br i1 %op248, label %label249, label %label252
label249:                                                ; preds = %label244
  %op250 = mul i32 %op323, %op323
  %op251 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op323
  store i32 %op250, i32* %op251
  br label %label252
label252:                                                ; preds = %label244, %label249
  %op253 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op323
  %op254 = load i32, i32* %op253
  %op255 = add i32 %op324, %op254
  %op256 = add i32 %op323, 1
  %op261 = srem i32 %op256, 3
  %op262 = icmp ne i32 %op261, 0
  br i1 %op262, label %label263, label %label266
label263:                                                ; preds = %label252
  %op264 = mul i32 %op256, %op256
  %op265 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op256
  store i32 %op264, i32* %op265
  br label %label266
label266:                                                ; preds = %label252, %label263
  %op267 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op256
  %op268 = load i32, i32* %op267
  %op269 = add i32 %op255, %op268
  %op270 = add i32 %op323, 2
  %op275 = srem i32 %op270, 3
  %op276 = icmp ne i32 %op275, 0
  br i1 %op276, label %label277, label %label280
label277:                                                ; preds = %label266
  %op278 = mul i32 %op270, %op270
  %op279 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op270
  store i32 %op278, i32* %op279
  br label %label280
label280:                                                ; preds = %label266, %label277
  %op281 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op270
  %op282 = load i32, i32* %op281
  %op283 = add i32 %op269, %op282
  %op284 = add i32 %op323, 3
  %op289 = srem i32 %op284, 3
  %op290 = icmp ne i32 %op289, 0
  br i1 %op290, label %label291, label %label294
label291:                                                ; preds = %label280
  %op292 = mul i32 %op284, %op284
  %op293 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op284
  store i32 %op292, i32* %op293
  br label %label294
label294:                                                ; preds = %label280, %label291
  %op295 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op284
  %op296 = load i32, i32* %op295
  %op297 = add i32 %op283, %op296
  %op298 = add i32 %op323, 4
  %op300 = icmp slt i32 %op298, %op237
  br i1 %op300, label %label244, label %label241
label241:                                                ; preds = %label294
  %op299 = icmp slt i32 %op298, %op2
  br i1 %op299, label %label332, label %label19
label332:                                                ; preds = %label77, %label241
  %op333 = phi i32 [ 0, %label77 ], [ %op298, %label241 ]
  %op334 = phi i32 [ 0, %label77 ], [ %op297, %label241 ]
  br label %label12
label12:                                                ; preds = %label332, %label32
  %op309 = phi i32 [ %op18, %label32 ], [ %op333, %label332 ]
  %op310 = phi i32 [ %op37, %label32 ], [ %op334, %label332 ]
  %op14 = srem i32 %op309, 3
  %op15 = icmp ne i32 %op14, 0
  br i1 %op15, label %label26, label %label32
label26:                                                ; preds = %label12
  %op29 = mul i32 %op309, %op309
  %op31 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op309
  store i32 %op29, i32* %op31
  br label %label32
label32:                                                ; preds = %label12, %label26
  %op34 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op309
  %op35 = load i32, i32* %op34
  %op37 = add i32 %op310, %op35
  %op18 = add i32 %op309, 1
  %op9 = icmp slt i32 %op18, %op2
  br i1 %op9, label %label12, label %label19
label19:                                                ; preds = %label_entry, %label80, %label241, %label32
  %op315 = phi i32 [ 0, %label_entry ], [ %op37, %label32 ], [ %op297, %label241 ], [ %op83, %label80 ]
  call void @put_int(i32 %op315)
  %op22 = add i32 %op2, -2
  %op23 = getelementptr [100 x i32], [100 x i32]* @squares, i32 0, i32 %op22
  %op24 = load i32, i32* %op23
  %op25 = srem i32 %op24, 256
  ret i32 %op25
}
declare void @llvm.masked.scatter.v32i32.v32p0i32(<32 x i32>, <32 x i32*>, i32, <32 x i1>)
declare <32 x i32> @llvm.masked.gather.v32i32.v32p0i32(<32 x i32*>, i32, <32 x i1>, <32 x i32>)
declare i32 @llvm.vector.reduce.add.v32i32(<32 x i32>)
