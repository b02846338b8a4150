	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 5
	.file 1 "tally.c"
	.hidden get_int
	.hidden put_int
	.hidden put_float
	.hidden put_char
	.hidden __toyc_exit

	.text
	.type depth,@function
depth:
	.loc 1 6
	s_wait_loadcnt_dscnt 0
	v_cmp_gt_i32_e32 vcc_lo, 2, v0
	s_wait_alu 0xff9e
	s_cbranch_vccz .LBB4_2
.LBB4_1:
	.loc 1 8
	v_mov_b32_e32 v0, 1
	s_setpc_b64 s[30:31]
.LBB4_2:
	.loc 1 7
	v_lshrrev_b32_e32 v3, 1, v0
	.loc 1 5
	v_mov_b32_e32 v1, s30
	scratch_store_b32 off, v1, s32 ; return address
	v_mov_b32_e32 v2, s31
	scratch_store_b32 off, v2, s32 offset:4 ; return address
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v3
	s_cbranch_vccz .LBB4_4
.LBB4_3:
	v_mov_b32_e32 v1, 1
	scratch_store_b32 off, v0, s32 offset:8 ; spill
	.loc 1 7
	v_add_nc_u32_e32 v2, -1, v0
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v2
	s_cbranch_vccz .LBB4_13
	s_branch .LBB4_12
.LBB4_4:
	.loc 1 7
	v_lshrrev_b32_e32 v2, 2, v0
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v2
	s_cbranch_vccz .LBB4_6
.LBB4_5:
	v_mov_b32_e32 v4, 1
	scratch_store_b32 off, v0, s32 offset:8 ; spill
	scratch_store_b32 off, v3, s32 offset:12 ; spill
	.loc 1 7
	v_add_nc_u32_e32 v2, -1, v3
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v2
	s_cbranch_vccz .LBB4_9
	s_branch .LBB4_8
.LBB4_6:
	.loc 1 7
	scratch_store_b32 off, v0, s32 offset:8 ; spill
	scratch_store_b32 off, v3, s32 offset:12 ; spill
	scratch_store_b32 off, v2, s32 offset:16 ; spill
	v_lshrrev_b32_e32 v0, 3, v0
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	s_add_co_i32 s32, s32, -24
	scratch_store_b32 off, v0, s32 offset:20 ; spill
	scratch_load_b32 v2, off, s32 offset:16 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, -1, v2
	s_wait_alu 0xff9e
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mul_hi_i32 v2, v0, 0x92492493
	v_lshrrev_b32_e32 v5, 31, v0
	v_add_nc_u32_e32 v2, v2, v0
	v_ashrrev_i32_e32 v2, 2, v2
	v_add_nc_u32_e32 v2, v2, v5
	v_mul_lo_u32 v2, v2, 7
	v_sub_nc_u32_e32 v2, v0, v2
	s_add_co_i32 s32, s32, -24
	scratch_load_b32 v0, off, s32 offset:20 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v4, v0, v2
	scratch_load_b32 v0, off, s32 offset:8 ; reload
	scratch_load_b32 v3, off, s32 offset:12 ; reload
	s_wait_loadcnt 0
	s_wait_alu 0xff9e
.LBB4_7:
	v_add_nc_u32_e32 v2, -1, v3
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v2
	s_cbranch_vccz .LBB4_9
.LBB4_8:
	v_mov_b32_e32 v2, 1
	s_branch .LBB4_10
.LBB4_9:
	.loc 1 7
	scratch_store_b32 off, v4, s32 offset:16 ; spill
	v_lshrrev_b32_e32 v0, 1, v2
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	s_add_co_i32 s32, s32, -24
	scratch_store_b32 off, v0, s32 offset:20 ; spill
	scratch_load_b32 v3, off, s32 offset:12 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, -2, v3
	s_wait_alu 0xff9e
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mul_hi_i32 v3, v0, 0x92492493
	v_lshrrev_b32_e32 v5, 31, v0
	v_add_nc_u32_e32 v3, v3, v0
	v_ashrrev_i32_e32 v3, 2, v3
	v_add_nc_u32_e32 v3, v3, v5
	v_mul_lo_u32 v3, v3, 7
	v_sub_nc_u32_e32 v3, v0, v3
	s_add_co_i32 s32, s32, -24
	scratch_load_b32 v0, off, s32 offset:20 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v2, v0, v3
	scratch_load_b32 v0, off, s32 offset:8 ; reload
	scratch_load_b32 v4, off, s32 offset:16 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	s_wait_alu 0xff9e
.LBB4_10:
	v_mul_hi_i32 v3, v2, 0x92492493
	v_lshrrev_b32_e32 v5, 31, v2
	v_add_nc_u32_e32 v3, v3, v2
	v_ashrrev_i32_e32 v3, 2, v3
	v_add_nc_u32_e32 v3, v3, v5
	v_mul_lo_u32 v3, v3, 7
	v_sub_nc_u32_e32 v2, v2, v3
	v_add_nc_u32_e32 v1, v4, v2
.LBB4_11:
	v_add_nc_u32_e32 v2, -1, v0
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v2
	s_cbranch_vccz .LBB4_13
.LBB4_12:
	v_mov_b32_e32 v0, 1
	s_branch .LBB4_20
.LBB4_13:
	.loc 1 7
	v_lshrrev_b32_e32 v3, 1, v2
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v3
	s_cbranch_vccz .LBB4_15
.LBB4_14:
	v_mov_b32_e32 v2, 1
	scratch_store_b32 off, v1, s32 offset:12 ; spill
	.loc 1 7
	v_add_nc_u32_e32 v0, -2, v0
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v0
	s_cbranch_vccz .LBB4_18
	s_branch .LBB4_17
.LBB4_15:
	.loc 1 7
	scratch_store_b32 off, v1, s32 offset:12 ; spill
	scratch_store_b32 off, v3, s32 offset:20 ; spill
	v_lshrrev_b32_e32 v0, 2, v2
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	s_add_co_i32 s32, s32, -24
	scratch_store_b32 off, v0, s32 offset:16 ; spill
	scratch_load_b32 v3, off, s32 offset:20 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, -1, v3
	s_wait_alu 0xff9e
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mul_hi_i32 v3, v0, 0x92492493
	v_lshrrev_b32_e32 v4, 31, v0
	v_add_nc_u32_e32 v3, v3, v0
	v_ashrrev_i32_e32 v3, 2, v3
	v_add_nc_u32_e32 v3, v3, v4
	v_mul_lo_u32 v3, v3, 7
	v_sub_nc_u32_e32 v3, v0, v3
	s_add_co_i32 s32, s32, -24
	scratch_load_b32 v0, off, s32 offset:16 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v2, v0, v3
	scratch_load_b32 v0, off, s32 offset:8 ; reload
	scratch_load_b32 v1, off, s32 offset:12 ; reload
	s_wait_loadcnt 0
	s_wait_alu 0xff9e
.LBB4_16:
	v_add_nc_u32_e32 v0, -2, v0
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v0
	s_cbranch_vccz .LBB4_18
.LBB4_17:
	v_mov_b32_e32 v0, 1
	s_branch .LBB4_19
.LBB4_18:
	.loc 1 7
	scratch_store_b32 off, v2, s32 offset:20 ; spill
	v_lshrrev_b32_e32 v0, 1, v0
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	s_add_co_i32 s32, s32, -24
	scratch_store_b32 off, v0, s32 offset:16 ; spill
	scratch_load_b32 v0, off, s32 offset:8 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, -3, v0
	s_wait_alu 0xff9e
	s_add_co_i32 s32, s32, 24
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mul_hi_i32 v3, v0, 0x92492493
	v_lshrrev_b32_e32 v4, 31, v0
	v_add_nc_u32_e32 v3, v3, v0
	v_ashrrev_i32_e32 v3, 2, v3
	v_add_nc_u32_e32 v3, v3, v4
	v_mul_lo_u32 v3, v3, 7
	v_sub_nc_u32_e32 v0, v0, v3
	s_add_co_i32 s32, s32, -24
	scratch_load_b32 v3, off, s32 offset:16 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, v3, v0
	scratch_load_b32 v1, off, s32 offset:12 th:TH_LOAD_LU ; reload
	scratch_load_b32 v2, off, s32 offset:20 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	s_wait_alu 0xff9e
.LBB4_19:
	v_mul_hi_i32 v3, v0, 0x92492493
	v_lshrrev_b32_e32 v4, 31, v0
	v_add_nc_u32_e32 v3, v3, v0
	v_ashrrev_i32_e32 v3, 2, v3
	v_add_nc_u32_e32 v3, v3, v4
	v_mul_lo_u32 v3, v3, 7
	v_sub_nc_u32_e32 v0, v0, v3
	v_add_nc_u32_e32 v0, v2, v0
.LBB4_20:
	scratch_load_b32 v2, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v3, off, s32 offset:4 th:TH_LOAD_LU ; return address
	v_mul_hi_i32 v4, v0, 0x92492493
	v_lshrrev_b32_e32 v5, 31, v0
	v_add_nc_u32_e32 v4, v4, v0
	v_ashrrev_i32_e32 v4, 2, v4
	v_add_nc_u32_e32 v4, v4, v5
	v_mul_lo_u32 v4, v4, 7
	v_sub_nc_u32_e32 v0, v0, v4
	v_add_nc_u32_e32 v0, v1, v0
	s_wait_loadcnt 1
	v_readfirstlane_b32 s30, v2
	s_wait_loadcnt 0
	v_readfirstlane_b32 s31, v3
	s_wait_alu 0xf19f
	s_setpc_b64 s[30:31]
	.size depth, .-depth

	.type main,@function
main:
	.loc 1 10
	s_wait_loadcnt_dscnt 0
	s_wait_alu 0xff9e
	v_dual_mov_b32 v0, s30 :: v_dual_mov_b32 v1, s31
	scratch_store_b32 off, v0, s32 ; return address
	scratch_store_b32 off, v1, s32 offset:4 ; return address
	.loc 1 11
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, get_int@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, get_int@rel32@hi+24
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 12
	v_lshrrev_b32_e32 v1, 31, v0
	.loc 1 11
	v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, s38
	.loc 1 12
	v_mul_lo_u32 v40, v0, v0
	v_add_nc_u32_e32 v41, 1, v0
	v_mad_i32_i24 v4, v1, 3, v0
	v_add_nc_u32_e32 v1, v0, v1
	v_and_b32_e32 v4, -4, v4
	.loc 1 11
	global_store_b32 v3, v2, s[36:37]
	global_store_b32 v3, v2, s[36:37] offset:4
	global_store_b32 v3, v2, s[36:37] offset:8
	global_store_b32 v3, v2, s[36:37] offset:12
	global_store_b32 v3, v2, s[36:37] offset:16
	global_store_b32 v3, v2, s[36:37] offset:20
	.loc 1 12
	v_lshl_add_u32 v42, v0, 1, v0
	v_add_nc_u32_e32 v43, -5, v0
	v_ashrrev_i32_e32 v44, 1, v1
	v_sub_nc_u32_e32 v45, v0, v4
	v_sub_nc_u32_e32 v46, 9, v0
	.loc 1 13
	v_cmp_lt_i32_e32 vcc_lo, 0, v0
	s_add_co_i32 s32, s32, -16
	s_wait_alu 0xff9e
	s_cbranch_vccz .LBB5_27
.LBB5_1:
	v_max_i32_e32 v1, 0x80000003, v0
	v_add_nc_u32_e32 v1, -3, v1
	v_cmp_lt_i32_e32 vcc_lo, 0, v1
	s_cbranch_vccz .LBB5_21
.LBB5_2:
	v_mov_b32_e32 v2, 0
.LBB5_3:
	.loc 1 14
	v_mul_hi_u32 v3, v2, 0x2aaaaaab
	v_and_b32_e32 v4, 3, v2
	.loc 1 15
	v_and_b32_e32 v5, 1, v2
	.loc 1 14
	v_lshl_add_u32 v4, v4, 2, 4096
	.loc 1 15
	v_cmp_ne_u32_e32 vcc_lo, 0, v5
	.loc 1 14
	v_mul_lo_u32 v3, v3, 6
	global_load_b32 v4, v4, s[36:37] offset:4 ; weights
	v_sub_nc_u32_e32 v3, v2, v3
	v_lshl_add_u32 v3, v3, 2, s38
	global_load_b32 v5, v3, s[36:37]
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v4, v5, v4
	global_store_b32 v3, v4, s[36:37]
	.loc 1 15
	s_cbranch_vccz .LBB5_6
.LBB5_4:
	v_cmp_gt_i32_e32 vcc_lo, v41, v43
	s_cbranch_vccz .LBB5_6
.LBB5_5:
	v_add_nc_u32_e32 v41, v41, v42
	s_branch .LBB5_7
.LBB5_6:
	v_sub_nc_u32_e32 v40, v40, v44
.LBB5_7:
	.loc 1 16
	v_add_nc_u32_e32 v3, 1, v2
	.loc 1 14
	v_mul_hi_u32 v4, v3, 0x2aaaaaab
	v_and_b32_e32 v5, 3, v3
	.loc 1 15
	v_and_b32_e32 v6, 1, v3
	.loc 1 14
	v_lshl_add_u32 v5, v5, 2, 4096
	.loc 1 15
	v_cmp_ne_u32_e32 vcc_lo, 0, v6
	.loc 1 14
	v_mul_lo_u32 v4, v4, 6
	global_load_b32 v5, v5, s[36:37] offset:4 ; weights
	v_sub_nc_u32_e32 v3, v3, v4
	v_lshl_add_u32 v3, v3, 2, s38
	global_load_b32 v4, v3, s[36:37]
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v4, v4, v5
	global_store_b32 v3, v4, s[36:37]
	.loc 1 15
	s_cbranch_vccz .LBB5_10
.LBB5_8:
	v_cmp_gt_i32_e32 vcc_lo, v41, v43
	s_cbranch_vccz .LBB5_10
.LBB5_9:
	v_add_nc_u32_e32 v41, v41, v42
	s_branch .LBB5_11
.LBB5_10:
	v_sub_nc_u32_e32 v40, v40, v44
.LBB5_11:
	.loc 1 16
	v_add_nc_u32_e32 v3, 2, v2
	.loc 1 14
	v_mul_hi_u32 v4, v3, 0x2aaaaaab
	v_and_b32_e32 v5, 3, v3
	.loc 1 15
	v_and_b32_e32 v6, 1, v3
	.loc 1 14
	v_lshl_add_u32 v5, v5, 2, 4096
	.loc 1 15
	v_cmp_ne_u32_e32 vcc_lo, 0, v6
	.loc 1 14
	v_mul_lo_u32 v4, v4, 6
	global_load_b32 v5, v5, s[36:37] offset:4 ; weights
	v_sub_nc_u32_e32 v3, v3, v4
	v_lshl_add_u32 v3, v3, 2, s38
	global_load_b32 v4, v3, s[36:37]
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v4, v4, v5
	global_store_b32 v3, v4, s[36:37]
	.loc 1 15
	s_cbranch_vccz .LBB5_14
.LBB5_12:
	v_cmp_gt_i32_e32 vcc_lo, v41, v43
	s_cbranch_vccz .LBB5_14
.LBB5_13:
	v_add_nc_u32_e32 v41, v41, v42
	s_branch .LBB5_15
.LBB5_14:
	v_sub_nc_u32_e32 v40, v40, v44
.LBB5_15:
	.loc 1 16
	v_add_nc_u32_e32 v3, 3, v2
	.loc 1 14
	v_mul_hi_u32 v4, v3, 0x2aaaaaab
	v_and_b32_e32 v5, 3, v3
	.loc 1 15
	v_and_b32_e32 v6, 1, v3
	.loc 1 14
	v_lshl_add_u32 v5, v5, 2, 4096
	.loc 1 15
	v_cmp_ne_u32_e32 vcc_lo, 0, v6
	.loc 1 14
	v_mul_lo_u32 v4, v4, 6
	global_load_b32 v5, v5, s[36:37] offset:4 ; weights
	v_sub_nc_u32_e32 v3, v3, v4
	v_lshl_add_u32 v3, v3, 2, s38
	global_load_b32 v4, v3, s[36:37]
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v4, v4, v5
	global_store_b32 v3, v4, s[36:37]
	.loc 1 15
	s_cbranch_vccz .LBB5_18
.LBB5_16:
	v_cmp_gt_i32_e32 vcc_lo, v41, v43
	s_cbranch_vccz .LBB5_18
.LBB5_17:
	v_add_nc_u32_e32 v41, v41, v42
	.loc 1 16
	v_add_nc_u32_e32 v2, 4, v2
	.loc 1 13
	v_cmp_lt_i32_e32 vcc_lo, v2, v1
	s_cbranch_vccnz .LBB5_3
	s_branch .LBB5_20
.LBB5_18:
	.loc 1 15
	v_sub_nc_u32_e32 v40, v40, v44
.LBB5_19:
	.loc 1 16
	v_add_nc_u32_e32 v2, 4, v2
	.loc 1 13
	v_cmp_lt_i32_e32 vcc_lo, v2, v1
	s_cbranch_vccnz .LBB5_3
.LBB5_20:
	v_cmp_lt_i32_e32 vcc_lo, v2, v0
	s_cbranch_vccnz .LBB5_22
	s_branch .LBB5_27
.LBB5_21:
	v_mov_b32_e32 v2, 0
.LBB5_22:
	.loc 1 14
	v_mul_hi_u32 v1, v2, 0x2aaaaaab
	v_and_b32_e32 v3, 3, v2
	.loc 1 15
	v_and_b32_e32 v4, 1, v2
	.loc 1 14
	v_lshl_add_u32 v3, v3, 2, 4096
	.loc 1 15
	v_cmp_ne_u32_e32 vcc_lo, 0, v4
	.loc 1 14
	v_mul_lo_u32 v1, v1, 6
	global_load_b32 v3, v3, s[36:37] offset:4 ; weights
	v_sub_nc_u32_e32 v1, v2, v1
	v_lshl_add_u32 v1, v1, 2, s38
	global_load_b32 v4, v1, s[36:37]
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v3, v4, v3
	global_store_b32 v1, v3, s[36:37]
	.loc 1 15
	s_cbranch_vccz .LBB5_25
.LBB5_23:
	v_cmp_gt_i32_e32 vcc_lo, v41, v43
	s_cbranch_vccz .LBB5_25
.LBB5_24:
	v_add_nc_u32_e32 v41, v41, v42
	.loc 1 16
	v_add_nc_u32_e32 v2, 1, v2
	.loc 1 13
	v_cmp_lt_i32_e32 vcc_lo, v2, v0
	s_cbranch_vccnz .LBB5_22
	s_branch .LBB5_27
.LBB5_25:
	.loc 1 15
	v_sub_nc_u32_e32 v40, v40, v44
.LBB5_26:
	.loc 1 16
	v_add_nc_u32_e32 v2, 1, v2
	.loc 1 13
	v_cmp_lt_i32_e32 vcc_lo, v2, v0
	s_cbranch_vccnz .LBB5_22
.LBB5_27:
	.loc 1 18
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mov_b32_e32 v47, s38
	global_load_b32 v1, v47, s[36:37] offset:8
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, v0, v1
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, put_int@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, put_int@rel32@hi+24
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 19
	v_mov_b32_e32 v0, 10
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, put_char@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, put_char@rel32@hi+24
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 20
	v_add3_u32 v0, v41, v42, v43
	v_add3_u32 v0, v0, v40, v44
	v_add3_u32 v0, v0, v45, v46
	v_cvt_f32_i32_e32 v0, v0
	v_mul_f32_e32 v0, 0.5, v0
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, put_float@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, put_float@rel32@hi+24
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 22
	s_add_co_i32 s32, s32, -16
	scratch_load_b32 v0, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v1, off, s32 offset:4 th:TH_LOAD_LU ; return address
	.loc 1 21
	global_load_b32 v2, v47, s[36:37] offset:4
	.loc 1 22
	s_wait_loadcnt 2
	v_readfirstlane_b32 s30, v0
	s_wait_loadcnt 1
	v_readfirstlane_b32 s31, v1
	s_wait_loadcnt 0
	v_mov_b32_e32 v0, v2
	s_wait_alu 0xf19e
	s_setpc_b64 s[30:31]
	.size main, .-main

	.globl __toyc_start
	.protected __toyc_start
	.p2align 8
	.loc 1 0
	.type __toyc_start,@function
__toyc_start:
	s_mov_b32 s32, 0
	s_mov_b32 s38, 4116
	s_getpc_b64 s[36:37]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s37, s37
	s_add_co_u32 s36, s36, __toyc_data@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s37, s37, __toyc_data@rel32@hi+24
	s_getpc_b64 s[2:3]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s3, s3
	s_add_co_u32 s2, s2, __toyc_initial_values@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s3, s3, __toyc_initial_values@rel32@hi+24
	v_mov_b32_e32 v0, 0
	s_wait_alu 0xff9e
.LBB7_1:
	global_load_b64 v[1:2], v0, s[2:3]
	v_add_nc_u32_e32 v0, 8, v0
	s_wait_loadcnt 0
	global_store_b32 v1, v2, s[36:37]
	v_cmp_ne_u32_e32 vcc_lo, 40, v0
	s_cbranch_vccnz .LBB7_1
.LBB7_2:
	s_call_b64 s[30:31], main
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_exit@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, __toyc_exit@rel32@hi+24
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	s_wait_alu 0xff9e
	s_endpgm
	.size __toyc_start, .-__toyc_start

	.p2alignl 7, 0xbf9f0000
	.fill 96, 4, 0xbf9f0000

	.bss
	.p2align 8
__toyc_data:
	.zero 4096
scale: ; at 4096 = 0x1000
	.zero 4
weights: ; at 4100 = 0x1004
	.zero 16
__toyc_array_stack: ; at 4116 = 0x1014
	.zero 268439576

	.section .rodata,"a",@progbits
	.p2align 2
__toyc_initial_values: ; address, value
	.long 4096, 1056964608
	.long 4100, 3
	.long 4104, 1
	.long 4108, 4
	.long 4112, 1
	.p2align 6
	.amdhsa_kernel __toyc_start
		.amdhsa_next_free_vgpr 48
		.amdhsa_next_free_sgpr 106
		.amdhsa_wavefront_size32 1
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_enable_private_segment 1
		.amdhsa_private_segment_fixed_size 2097144
	.end_amdhsa_kernel

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1200
amdhsa.kernels:
  - .name: __toyc_start
    .symbol: __toyc_start.kd
    .kernarg_segment_size: 0
    .kernarg_segment_align: 4
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 2097144
    .wavefront_size: 32
    .sgpr_count: 106
    .vgpr_count: 48
    .max_flat_workgroup_size: 1
...
	.end_amdgpu_metadata
