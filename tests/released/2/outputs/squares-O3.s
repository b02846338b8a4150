	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 5
	.file 1 "squares.c"
	.hidden get_int
	.hidden put_int
	.hidden __toyc_exit

	.text
	.type main,@function
main:
	.loc 1 3
	s_wait_loadcnt_dscnt 0
	s_wait_alu 0xff9e
	v_dual_mov_b32 v0, s30 :: v_dual_mov_b32 v1, s31
	scratch_store_b32 off, v0, s32 ; return address
	scratch_store_b32 off, v1, s32 offset:4 ; return address
	.loc 1 4
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, get_int@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, get_int@rel32@hi+24
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	v_mov_b32_e32 v40, v0
	.loc 1 5
	v_cmp_lt_i32_e32 vcc_lo, 0, v40
	s_add_co_i32 s32, s32, -16
	s_wait_alu 0xff9e
	s_cbranch_vccz .LBB2_27
.LBB2_1:
	v_add_nc_u32_e32 v0, -5, v40
	v_cmp_gt_u32_e32 vcc_lo, 0x3fffffc, v0
	s_cbranch_vccz .LBB2_10
.LBB2_2:
	s_mov_b32 exec_lo, -1
	v_readfirstlane_b32 s4, v40
	v_mov_b32_e32 v0, 1
	v_mbcnt_lo_u32_b32 v1, -1, 0
	s_wait_alu 0xf19f
	v_min_i32_e32 v0, s4, v0
	v_sub_nc_u32_e32 v2, s4, v0
	v_add_nc_u32_e32 v0, 63, v0
	v_cmp_lt_u32_e32 vcc_lo, 63, v2
	s_cbranch_vccz .LBB2_6
.LBB2_3:
	v_readfirstlane_b32 s5, v0
	v_mov_b32_e32 v0, v1
	v_mov_b32_e32 v2, 0
	s_wait_alu 0xf19f
.LBB2_4:
	.loc 1 6
	v_mul_hi_i32 v3, v0, 0x55555556
	v_lshrrev_b32_e32 v4, 31, v0
	.loc 1 5
	v_add_nc_u32_e32 v5, 32, v0
	.loc 1 6
	v_mul_lo_u32 v6, v0, v0
	.loc 1 5
	v_cmp_gt_u32_e64 s6, s4, v1
	.loc 1 6
	v_lshl_add_u32 v7, v0, 2, 4096
	.loc 1 5
	s_add_co_i32 s7, s4, -32
	.loc 1 6
	v_mul_hi_i32 v8, v5, 0x55555556
	v_add_nc_u32_e32 v3, v3, v4
	v_lshrrev_b32_e32 v4, 31, v5
	.loc 1 5
	v_add_nc_u32_e32 v9, 32, v5
	.loc 1 6
	v_mul_lo_u32 v10, v5, v5
	.loc 1 5
	s_wait_alu 0xff9e
	v_cmp_gt_u32_e64 s7, s7, v1
	.loc 1 6
	v_lshl_add_u32 v3, v3, 1, v3
	.loc 1 5
	s_add_co_i32 s8, s4, -64
	.loc 1 6
	v_add_nc_u32_e32 v4, v8, v4
	v_mul_hi_i32 v8, v9, 0x55555556
	v_lshrrev_b32_e32 v11, 31, v9
	v_sub_nc_u32_e32 v3, v0, v3
	v_mul_lo_u32 v12, v9, v9
	v_lshl_add_u32 v4, v4, 1, v4
	.loc 1 5
	s_wait_alu 0xff9e
	v_cmp_gt_u32_e64 s8, s8, v1
	v_add_nc_u32_e32 v0, 32, v9
	.loc 1 6
	v_cmp_ne_u32_e64 s9, v3, 0
	v_add_nc_u32_e32 v3, v8, v11
	v_sub_nc_u32_e32 v4, v5, v4
	.loc 1 5
	s_add_co_i32 s4, s4, -96
	.loc 1 6
	s_and_b32 s9, s6, s9
	v_lshl_add_u32 v3, v3, 1, v3
	s_wait_alu 0xff9e
	s_mov_b32 exec_lo, s9
	global_store_b32 v7, v6, s[36:37] ; squares
	.loc 1 7
	s_mov_b32 exec_lo, s6
	global_load_b32 v5, v7, s[36:37] ; squares
	.loc 1 6
	s_mov_b32 exec_lo, -1
	v_cmp_ne_u32_e64 s9, v4, 0
	v_sub_nc_u32_e32 v3, v9, v3
	s_and_b32 s9, s7, s9
	s_wait_alu 0xff9e
	s_mov_b32 exec_lo, s9
	global_store_b32 v7, v10, s[36:37] offset:128 ; squares
	.loc 1 7
	s_mov_b32 exec_lo, s7
	global_load_b32 v4, v7, s[36:37] offset:128 ; squares
	.loc 1 6
	s_mov_b32 exec_lo, -1
	v_cmp_ne_u32_e64 s9, v3, 0
	s_and_b32 s9, s8, s9
	.loc 1 5
	s_cmp_gt_i32 s4, s5
	.loc 1 6
	s_wait_alu 0xff9e
	s_mov_b32 exec_lo, s9
	global_store_b32 v7, v12, s[36:37] offset:256 ; squares
	.loc 1 7
	s_mov_b32 exec_lo, s8
	global_load_b32 v3, v7, s[36:37] offset:256 ; squares
	s_mov_b32 exec_lo, -1
	s_wait_loadcnt 2
	v_add_nc_u32_e32 v5, v2, v5
	.loc 1 5
	s_wait_alu 0xf19f
	v_cndmask_b32_e64 v5, v2, v5, s6
	.loc 1 7
	s_wait_loadcnt 1
	v_add_nc_u32_e32 v4, v5, v4
	.loc 1 5
	v_cndmask_b32_e64 v4, v5, v4, s7
	.loc 1 7
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v3, v4, v3
	.loc 1 5
	v_cndmask_b32_e64 v2, v4, v3, s8
	s_cbranch_scc1 .LBB2_4
.LBB2_5:
	v_mov_b32_e32 v3, s4
	s_cmp_ge_i32 s4, 1
	s_cbranch_scc1 .LBB2_7
	s_branch .LBB2_9
.LBB2_6:
	v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v40
	v_mov_b32_e32 v2, 0
.LBB2_7:
	v_readfirstlane_b32 s4, v3
	s_wait_alu 0xf19f
.LBB2_8:
	.loc 1 6
	v_mul_hi_i32 v3, v0, 0x55555556
	v_lshrrev_b32_e32 v4, 31, v0
	v_mul_lo_u32 v5, v0, v0
	.loc 1 5
	v_cmp_gt_u32_e64 s5, s4, v1
	.loc 1 6
	v_lshl_add_u32 v6, v0, 2, 4096
	.loc 1 5
	s_add_co_i32 s4, s4, -32
	.loc 1 6
	v_add_nc_u32_e32 v3, v3, v4
	v_lshl_add_u32 v3, v3, 1, v3
	v_sub_nc_u32_e32 v3, v0, v3
	.loc 1 5
	v_add_nc_u32_e32 v0, 32, v0
	.loc 1 6
	v_cmp_ne_u32_e64 s6, v3, 0
	s_and_b32 s6, s5, s6
	.loc 1 5
	s_wait_alu 0xff9e
	s_cmp_ge_i32 s4, 1
	.loc 1 6
	s_mov_b32 exec_lo, s6
	global_store_b32 v6, v5, s[36:37] ; squares
	.loc 1 7
	s_mov_b32 exec_lo, s5
	global_load_b32 v3, v6, s[36:37] ; squares
	s_mov_b32 exec_lo, -1
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v3, v2, v3
	.loc 1 5
	s_wait_alu 0xf19f
	v_cndmask_b32_e64 v2, v2, v3, s5
	s_cbranch_scc1 .LBB2_8
.LBB2_9:
	v_add_nc_u32_dpp v0, v2, v2 row_xmask:1 row_mask:0xf bank_mask:0xf
	v_add_nc_u32_dpp v0, v0, v0 row_xmask:2 row_mask:0xf bank_mask:0xf
	v_add_nc_u32_dpp v0, v0, v0 row_xmask:4 row_mask:0xf bank_mask:0xf
	v_add_nc_u32_dpp v0, v0, v0 row_xmask:8 row_mask:0xf bank_mask:0xf
	v_permlanex16_b32 v1, v0, 0, 0
	v_add_nc_u32_e32 v0, v1, v0
	s_mov_b32 exec_lo, 1
	s_branch .LBB2_28
.LBB2_10:
	v_max_i32_e32 v1, 0, v40
	v_add_nc_u32_e32 v2, -3, v1
	v_cmp_lt_u32_e32 vcc_lo, 3, v1
	s_cbranch_vccz .LBB2_22
.LBB2_11:
	v_readfirstlane_b32 s4, v2
	s_mov_b32 s5, 0
	v_mov_b32_e32 v0, 0
	s_wait_alu 0xf19e
.LBB2_12:
	.loc 1 6
	s_mul_hi_u32 s6, s5, 0x55555556
	s_wait_alu 0xff9e
	s_mul_i32 s6, s6, 3
	s_wait_alu 0xff9e
	s_sub_co_i32 s6, s5, s6
	s_wait_alu 0xff9e
	s_cmp_lg_u32 s6, 0
	s_cbranch_scc0 .LBB2_14
.LBB2_13:
	s_mul_i32 s6, s5, s5
	v_lshl_add_u32 v1, s5, 2, 4096
	s_wait_alu 0xff9e
	v_mov_b32_e32 v2, s6
	global_store_b32 v1, v2, s[36:37] ; squares
.LBB2_14:
	.loc 1 7
	v_lshl_add_u32 v1, s5, 2, 4096
	.loc 1 5
	s_add_co_i32 s6, s5, 1
	.loc 1 6
	s_wait_alu 0xff9e
	s_mul_hi_u32 s7, s6, 0x55555556
	.loc 1 7
	global_load_b32 v2, v1, s[36:37] ; squares
	.loc 1 6
	s_wait_alu 0xff9e
	s_mul_i32 s7, s7, 3
	s_wait_alu 0xff9e
	s_sub_co_i32 s7, s6, s7
	s_wait_alu 0xff9e
	s_cmp_lg_u32 s7, 0
	.loc 1 7
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v2, v0, v2
	.loc 1 6
	s_cbranch_scc0 .LBB2_16
.LBB2_15:
	s_mul_i32 s6, s6, s6
	s_wait_alu 0xff9e
	v_mov_b32_e32 v3, s6
	global_store_b32 v1, v3, s[36:37] offset:4 ; squares
.LBB2_16:
	.loc 1 7
	global_load_b32 v3, v1, s[36:37] offset:4 ; squares
	.loc 1 5
	s_add_co_i32 s6, s5, 2
	.loc 1 6
	s_wait_alu 0xff9e
	s_mul_hi_u32 s7, s6, 0x55555556
	s_wait_alu 0xff9e
	s_mul_i32 s7, s7, 3
	s_wait_alu 0xff9e
	s_sub_co_i32 s7, s6, s7
	s_wait_alu 0xff9e
	s_cmp_lg_u32 s7, 0
	.loc 1 7
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v2, v2, v3
	.loc 1 6
	s_cbranch_scc0 .LBB2_18
.LBB2_17:
	s_mul_i32 s6, s6, s6
	s_wait_alu 0xff9e
	v_mov_b32_e32 v3, s6
	global_store_b32 v1, v3, s[36:37] offset:8 ; squares
.LBB2_18:
	.loc 1 7
	global_load_b32 v3, v1, s[36:37] offset:8 ; squares
	.loc 1 5
	s_add_co_i32 s6, s5, 3
	.loc 1 6
	s_wait_alu 0xff9e
	s_mul_hi_u32 s7, s6, 0x55555556
	s_wait_alu 0xff9e
	s_mul_i32 s7, s7, 3
	s_wait_alu 0xff9e
	s_sub_co_i32 s7, s6, s7
	s_wait_alu 0xff9e
	s_cmp_lg_u32 s7, 0
	.loc 1 7
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v2, v2, v3
	.loc 1 6
	s_cbranch_scc0 .LBB2_20
.LBB2_19:
	s_mul_i32 s6, s6, s6
	s_wait_alu 0xff9e
	v_mov_b32_e32 v3, s6
	global_store_b32 v1, v3, s[36:37] offset:12 ; squares
.LBB2_20:
	.loc 1 7
	global_load_b32 v1, v1, s[36:37] offset:12 ; squares
	.loc 1 5
	s_add_co_i32 s5, s5, 4
	s_wait_alu 0xff9e
	s_cmp_lt_i32 s5, s4
	.loc 1 7
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, v2, v1
	.loc 1 5
	s_cbranch_scc1 .LBB2_12
.LBB2_21:
	v_mov_b32_e32 v1, s5
	v_cmp_lt_i32_e32 vcc_lo, s5, v40
	s_cbranch_vccnz .LBB2_23
	s_branch .LBB2_28
.LBB2_22:
	v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v0, 0
.LBB2_23:
	.loc 1 6
	v_readfirstlane_b32 s4, v1
	.loc 1 5
	v_readfirstlane_b32 s5, v40
	s_wait_alu 0xf19f
.LBB2_24:
	.loc 1 6
	s_mul_hi_u32 s6, s4, 0x55555556
	s_wait_alu 0xff9e
	s_mul_i32 s6, s6, 3
	s_wait_alu 0xff9e
	s_sub_co_i32 s6, s4, s6
	s_wait_alu 0xff9e
	s_cmp_lg_u32 s6, 0
	s_cbranch_scc0 .LBB2_26
.LBB2_25:
	s_mul_i32 s6, s4, s4
	v_lshl_add_u32 v1, s4, 2, 4096
	s_wait_alu 0xff9e
	v_mov_b32_e32 v2, s6
	global_store_b32 v1, v2, s[36:37] ; squares
.LBB2_26:
	.loc 1 7
	v_lshl_add_u32 v1, s4, 2, 4096
	.loc 1 5
	s_add_co_i32 s4, s4, 1
	s_wait_alu 0xff9e
	s_cmp_lt_i32 s4, s5
	.loc 1 7
	global_load_b32 v1, v1, s[36:37] ; squares
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, v0, v1
	.loc 1 5
	s_cbranch_scc1 .LBB2_24
	s_branch .LBB2_28
.LBB2_27:
	v_mov_b32_e32 v0, 0
.LBB2_28:
	.loc 1 9
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, put_int@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, put_int@rel32@hi+24
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 10
	v_lshl_add_u32 v0, v40, 2, 4096
	.loc 1 11
	s_add_co_i32 s32, s32, -16
	scratch_load_b32 v1, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v2, off, s32 offset:4 th:TH_LOAD_LU ; return address
	.loc 1 10
	global_load_b32 v0, v0, s[36:37] offset:-8 ; squares
	s_wait_loadcnt 0
	v_lshrrev_b32_e32 v3, 31, v0
	v_mad_i32_i24 v3, v3, 255, v0
	v_and_b32_e32 v3, -256, v3
	v_sub_nc_u32_e32 v0, v0, v3
	.loc 1 11
	v_readfirstlane_b32 s30, v1
	v_readfirstlane_b32 s31, v2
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
	s_mov_b32 s38, 4496
	s_getpc_b64 s[36:37]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s37, s37
	s_add_co_u32 s36, s36, __toyc_data@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s37, s37, __toyc_data@rel32@hi+24
	s_wait_alu 0xff9e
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
squares: ; at 4096 = 0x1000
	.zero 400
__toyc_array_stack: ; at 4496 = 0x1190
	.zero 4096

	.section .rodata,"a",@progbits
	.p2align 6
	.amdhsa_kernel __toyc_start
		.amdhsa_next_free_vgpr 41
		.amdhsa_next_free_sgpr 106
		.amdhsa_wavefront_size32 1
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_enable_private_segment 1
		.amdhsa_private_segment_fixed_size 4112
		.amdhsa_uses_dynamic_stack 0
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
    .private_segment_fixed_size: 4112
    .uses_dynamic_stack: false
    .wavefront_size: 32
    .sgpr_count: 106
    .vgpr_count: 41
    .max_flat_workgroup_size: 1
...
	.end_amdgpu_metadata
