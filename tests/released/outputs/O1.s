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
	.loc 1 5
	s_wait_loadcnt_dscnt 0
	s_wait_alu 0xff9e
	v_dual_mov_b32 v1, s30 :: v_dual_mov_b32 v2, s31
	scratch_store_b32 off, v1, s32 ; return address
	scratch_store_b32 off, v2, s32 offset:4 ; return address
	.loc 1 6
	v_cmp_gt_i32_e32 vcc_lo, 2, v0
	s_cbranch_vccz .LBB10_2
.LBB10_1:
	v_mov_b32_e32 v0, 1
	.loc 1 8
	scratch_load_b32 v1, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v2, off, s32 offset:4 th:TH_LOAD_LU ; return address
	s_wait_loadcnt 1
	v_readfirstlane_b32 s30, v1
	s_wait_loadcnt 0
	v_readfirstlane_b32 s31, v2
	s_wait_alu 0xf19f
	s_setpc_b64 s[30:31]
.LBB10_2:
	.loc 1 7
	scratch_store_b32 off, v0, s32 offset:8 ; spill
	v_ashrrev_i32_e32 v0, 1, v0
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	s_add_co_i32 s32, s32, -16
	scratch_store_b32 off, v0, s32 offset:12 ; spill
	scratch_load_b32 v0, off, s32 offset:8 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_subrev_nc_u32_e32 v0, 1, v0
	s_wait_alu 0xff9e
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mul_hi_i32 v1, v0, 0x92492493
	v_add_nc_u32_e32 v1, v1, v0
	v_ashrrev_i32_e32 v1, 2, v1
	v_lshrrev_b32_e32 v2, 31, v0
	v_add_nc_u32_e32 v1, v1, v2
	v_mul_lo_u32 v1, v1, 7
	v_sub_nc_u32_e32 v0, v0, v1
	s_add_co_i32 s32, s32, -16
	scratch_load_b32 v1, off, s32 offset:12 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, v1, v0
	s_wait_alu 0xff9e
.LBB10_3:
	.loc 1 8
	scratch_load_b32 v1, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v2, off, s32 offset:4 th:TH_LOAD_LU ; return address
	s_wait_loadcnt 1
	v_readfirstlane_b32 s30, v1
	s_wait_loadcnt 0
	v_readfirstlane_b32 s31, v2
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
	s_add_co_i32 s32, s32, 48
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, s38
	global_store_b32 v2, v1, s[36:37]
	global_store_b32 v2, v1, s[36:37] offset:4
	global_store_b32 v2, v1, s[36:37] offset:8
	global_store_b32 v2, v1, s[36:37] offset:12
	global_store_b32 v2, v1, s[36:37] offset:16
	global_store_b32 v2, v1, s[36:37] offset:20
	.loc 1 12
	v_add_nc_u32_e32 v1, 1, v0
	v_lshl_add_u32 v2, v0, 1, v0
	v_subrev_nc_u32_e32 v3, 5, v0
	v_mul_lo_u32 v4, v0, v0
	v_lshrrev_b32_e32 v5, 31, v0
	v_add_nc_u32_e32 v6, v0, v5
	v_ashrrev_i32_e32 v6, 1, v6
	v_mad_i32_i24 v5, v5, 3, v0
	v_and_b32_e32 v5, -4, v5
	v_sub_nc_u32_e32 v5, v0, v5
	v_sub_nc_u32_e32 v7, 9, v0
	s_add_co_i32 s32, s32, -48
	scratch_store_b32 off, v7, s32 offset:8 ; spill
	.loc 1 11
	v_mov_b32_e32 v7, 0
	.loc 1 13
	scratch_store_b32 off, v0, s32 offset:12 ; spill
	scratch_store_b32 off, v2, s32 offset:16 ; spill
	scratch_store_b32 off, v3, s32 offset:20 ; spill
	scratch_store_b32 off, v6, s32 offset:24 ; spill
	scratch_store_b32 off, v5, s32 offset:28 ; spill
	s_wait_alu 0xff9e
.LBB11_1:
	v_cmp_lt_i32_e32 vcc_lo, v7, v0
	s_cbranch_vccz .LBB11_7
.LBB11_2:
	.loc 1 14
	v_mul_hi_u32 v0, v7, 0x2aaaaaab
	v_mul_lo_u32 v0, v0, 6
	v_sub_nc_u32_e32 v0, v7, v0
	v_lshl_add_u32 v0, v0, 2, s38
	global_load_b32 v5, v0, s[36:37]
	v_and_b32_e32 v6, 3, v7
	v_lshl_add_u32 v6, v6, 2, 4096
	global_load_b32 v6, v6, s[36:37] offset:4 ; weights
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v5, v5, v6
	global_store_b32 v0, v5, s[36:37]
	.loc 1 15
	v_and_b32_e32 v0, 1, v7
	v_cmp_ne_u32_e32 vcc_lo, 0, v0
	s_cbranch_vccz .LBB11_5
.LBB11_3:
	v_cmp_gt_i32_e32 vcc_lo, v1, v3
	s_cbranch_vccz .LBB11_5
.LBB11_4:
	v_add_nc_u32_e32 v1, v1, v2
	.loc 1 16
	v_add_nc_u32_e32 v7, 1, v7
	.loc 1 17
	scratch_load_b32 v0, off, s32 offset:12 ; reload
	.loc 1 13
	s_wait_loadcnt 0
	v_cmp_lt_i32_e32 vcc_lo, v7, v0
	s_cbranch_vccnz .LBB11_2
	s_branch .LBB11_7
.LBB11_5:
	.loc 1 15
	scratch_load_b32 v6, off, s32 offset:24 ; reload
	s_wait_loadcnt 0
	v_sub_nc_u32_e32 v4, v4, v6
.LBB11_6:
	.loc 1 16
	v_add_nc_u32_e32 v7, 1, v7
	.loc 1 17
	scratch_load_b32 v0, off, s32 offset:12 ; reload
	.loc 1 13
	s_wait_loadcnt 0
	v_cmp_lt_i32_e32 vcc_lo, v7, v0
	s_cbranch_vccnz .LBB11_2
.LBB11_7:
	.loc 1 18
	scratch_store_b32 off, v4, s32 offset:12 ; spill
	scratch_store_b32 off, v1, s32 offset:32 ; spill
	s_add_co_i32 s32, s32, 48
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], depth
	v_mov_b32_e32 v7, s38
	global_load_b32 v1, v7, s[36:37] offset:8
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
	v_mov_b32_e32 v0, 0
	global_load_b32 v0, v0, s[36:37] offset:4096 ; scale
	s_add_co_i32 s32, s32, -48
	scratch_load_b32 v1, off, s32 offset:32 th:TH_LOAD_LU ; reload
	scratch_load_b32 v2, off, s32 offset:16 th:TH_LOAD_LU ; reload
	scratch_load_b32 v3, off, s32 offset:20 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add3_u32 v1, v1, v2, v3
	scratch_load_b32 v4, off, s32 offset:12 th:TH_LOAD_LU ; reload
	scratch_load_b32 v6, off, s32 offset:24 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add3_u32 v1, v1, v4, v6
	scratch_load_b32 v5, off, s32 offset:28 th:TH_LOAD_LU ; reload
	scratch_load_b32 v7, off, s32 offset:8 th:TH_LOAD_LU ; reload
	s_wait_loadcnt 0
	v_add3_u32 v1, v1, v5, v7
	v_cvt_f32_i32_e32 v1, v1
	v_mul_f32_e32 v0, v0, v1
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, put_float@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, put_float@rel32@hi+24
	s_add_co_i32 s32, s32, 48
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 21
	v_mov_b32_e32 v7, s38
	global_load_b32 v0, v7, s[36:37] offset:4
	s_add_co_i32 s32, s32, -48
	s_wait_loadcnt 0
	s_wait_alu 0xff9e
.LBB11_8:
	.loc 1 22
	scratch_load_b32 v1, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v2, off, s32 offset:4 th:TH_LOAD_LU ; return address
	s_wait_loadcnt 1
	v_readfirstlane_b32 s30, v1
	s_wait_loadcnt 0
	v_readfirstlane_b32 s31, v2
	s_wait_alu 0xf19f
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
.LBB13_1:
	global_load_b64 v[1:2], v0, s[2:3]
	v_add_nc_u32_e32 v0, 8, v0
	s_wait_loadcnt 0
	global_store_b32 v1, v2, s[36:37]
	v_cmp_ne_u32_e32 vcc_lo, 40, v0
	s_cbranch_vccnz .LBB13_1
.LBB13_2:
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
		.amdhsa_next_free_vgpr 8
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
    .vgpr_count: 8
    .max_flat_workgroup_size: 1
...
	.end_amdgpu_metadata
