	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 5
	.file 1 "ledger.c"
	.hidden scanf
	.hidden printf
	.hidden __toyc_exit

	.text
	.type main,@function
main:
	.loc 1 11
	s_wait_loadcnt_dscnt 0
	v_mov_b32_e32 v40, s38
	.loc 1 10
	s_wait_alu 0xff9e
	v_mov_b32_e32 v0, s30
	.loc 1 11
	v_dual_mov_b32 v2, s31 :: v_dual_mov_b32 v3, 0
	v_dual_mov_b32 v4, 0 :: v_dual_mov_b32 v5, 0
	v_dual_mov_b32 v6, 0 :: v_dual_mov_b32 v1, 0
	.loc 1 13
	v_dual_mov_b32 v7, 114 :: v_dual_add_nc_u32 v8, 32, v40
	.loc 1 10
	scratch_store_b32 off, v0, s32 ; return address
	scratch_store_b32 off, v2, s32 offset:4 ; return address
	.loc 1 11
	global_store_b8 v40, v1, s[36:37]
	global_store_b8 v40, v1, s[36:37] offset:1
	global_store_b8 v40, v1, s[36:37] offset:24
	global_store_b8 v40, v1, s[36:37] offset:2
	global_store_b8 v40, v1, s[36:37] offset:25
	.loc 1 13
	v_add_co_u32 v8, vcc_lo, s36, v8
	.loc 1 11
	global_store_b8 v40, v1, s[36:37] offset:3
	global_store_b8 v40, v1, s[36:37] offset:26
	global_store_b8 v40, v1, s[36:37] offset:4
	v_mov_b32_e32 v0, 101
	global_store_b8 v40, v1, s[36:37] offset:27
	v_mov_b32_e32 v2, 112
	global_store_b8 v40, v1, s[36:37] offset:5
	v_mov_b32_e32 v10, 110
	global_store_b8 v40, v1, s[36:37] offset:28
	v_mov_b32_e32 v11, 97
	global_store_b16 v40, v1, s[36:37] offset:6
	v_mov_b32_e32 v12, 116
	global_store_b8 v40, v1, s[36:37] offset:29
	v_mov_b32_e32 v13, 121
	global_store_b128 v40, v[3:6], s[36:37] offset:8
	v_mov_b32_e32 v14, -1
	global_store_b16 v40, v1, s[36:37] offset:30
	.loc 1 13
	s_wait_alu 0xff9d
	v_add_co_ci_u32_e64 v9, null, s37, 0, vcc_lo
	.loc 1 11
	global_store_b8 v40, v7, s[36:37]
	global_store_b128 v40, v[3:6], s[36:37] offset:32
	.loc 1 13
	v_mov_b32_e32 v3, 4128
	v_add_co_u32 v4, vcc_lo, s36, 4100
	.loc 1 11
	global_store_b8 v40, v0, s[36:37] offset:1
	global_store_b8 v40, v2, s[36:37] offset:24
	global_store_b8 v40, v10, s[36:37] offset:2
	global_store_b8 v40, v11, s[36:37] offset:25
	global_store_b8 v40, v12, s[36:37] offset:3
	global_store_b8 v40, v13, s[36:37] offset:26
	global_store_b32 v40, v1, s[36:37] offset:8
	global_store_b32 v40, v14, s[36:37] offset:12
	global_store_b32 v40, v40, s[36:37] offset:40
	global_store_b32 v40, v1, s[36:37] offset:44
	.loc 1 13
	global_store_b64 v3, v[8:9], s[36:37]
	s_wait_alu 0xff9d
	v_add_co_ci_u32_e64 v1, null, s37, 0, vcc_lo
	v_mov_b32_e32 v0, v4
	v_add_co_u32 v2, vcc_lo, s36, 4128
	s_wait_alu 0xff9d
	v_add_co_ci_u32_e64 v3, null, s37, 0, vcc_lo
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, scanf@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, scanf@rel32@hi+24
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 14
	global_load_b32 v2, v40, s[36:37] offset:40
	v_add_nc_u32_e32 v0, 24, v40
	s_wait_loadcnt 0
	s_wait_alu 0xff9e
	s_call_b64 s[30:31], strlen
	v_dual_mov_b32 v5, v0 :: v_dual_mov_b32 v6, v1
	.loc 1 7
	v_add_nc_u32_e32 v9, 24, v40
	v_cmp_ne_u32_e32 vcc_lo, 0, v9
	s_add_co_i32 s32, s32, -16
	s_wait_alu 0xff9e
	s_cbranch_vccz .LBB0_3
.LBB0_1:
	.loc 1 11
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0
.LBB0_2:
	.loc 1 7
	global_load_b96 v[7:9], v9, s[36:37] offset:8
	s_wait_loadcnt 0
	v_add_nc_u32_e32 v0, v0, v7
	v_cmp_ne_u32_e32 vcc_lo, 0, v9
	v_cmp_lt_u32_e64 s4, v0, v7
	s_wait_alu 0xf19f
	v_cndmask_b32_e64 v7, 0, 1, s4
	v_add3_u32 v1, v1, v8, v7
	s_cbranch_vccnz .LBB0_2
	s_branch .LBB0_4
.LBB0_3:
	.loc 1 11
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0
.LBB0_4:
	.loc 1 14
	v_cvt_f64_i32_e32 v[8:9], v1
	v_mov_b32_e32 v1, v0
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v7, v1
	v_mov_b32_e32 v1, 0x41f00000
	v_mul_f64_e32 v[0:1], v[8:9], v[0:1]
	v_cvt_f64_u32_e32 v[8:9], v7
	v_add_f64_e32 v[0:1], v[0:1], v[8:9]
	v_dual_mov_b32 v8, v0 :: v_dual_mov_b32 v9, v1
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0x40590000
	v_dual_mov_b32 v10, v0 :: v_dual_mov_b32 v11, v1
	v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, 0x3ff00000
	v_div_scale_f64 v[12:13], null, v[10:11], v[10:11], v[8:9]
	v_div_scale_f64 v[14:15], vcc_lo, v[8:9], v[10:11], v[8:9]
	v_cmp_ne_u32_e64 s4, 0, v2
	v_rcp_f64_e32 v[16:17], v[12:13]
	v_fma_f64 v[18:19], -v[12:13], v[16:17], v[0:1]
	v_fma_f64 v[16:17], v[16:17], v[18:19], v[16:17]
	v_fma_f64 v[0:1], -v[12:13], v[16:17], v[0:1]
	v_fma_f64 v[0:1], v[16:17], v[0:1], v[16:17]
	v_mul_f64_e32 v[16:17], v[14:15], v[0:1]
	v_fma_f64 v[12:13], -v[12:13], v[16:17], v[14:15]
	s_wait_alu 0xff9d
	v_div_fmas_f64 v[0:1], v[12:13], v[0:1], v[16:17]
	v_add_co_u32 v2, vcc_lo, s36, v2
	s_wait_alu 0xff9d
	v_add_co_ci_u32_e64 v7, null, s37, 0, vcc_lo
	s_wait_alu 0xf19f
	v_cndmask_b32_e64 v3, 0, v2, s4
	v_cndmask_b32_e64 v4, 0, v7, s4
	v_div_fixup_f64 v[0:1], v[0:1], v[10:11], v[8:9]
	v_dual_mov_b32 v7, v0 :: v_dual_mov_b32 v8, v1
	v_mov_b32_e32 v0, 4128
	v_add_co_u32 v1, vcc_lo, s36, 4112
	global_store_b128 v0, v[3:6], s[36:37]
	global_store_b64 v0, v[7:8], s[36:37] offset:16
	s_wait_alu 0xff9d
	v_add_co_ci_u32_e64 v0, null, s37, 0, vcc_lo
	v_mov_b32_e32 v2, v0
	v_mov_b32_e32 v0, v1
	v_mov_b32_e32 v1, v2
	v_add_co_u32 v2, vcc_lo, s36, 4128
	s_wait_alu 0xff9d
	v_add_co_ci_u32_e64 v3, null, s37, 0, vcc_lo
	s_getpc_b64 s[0:1]
	s_wait_alu 0xff9e
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, printf@rel32@lo+12
	s_wait_alu 0xff9e
	s_add_co_ci_u32 s1, s1, printf@rel32@hi+24
	s_add_co_i32 s32, s32, 16
	s_wait_alu 0xff9e
	s_swappc_b64 s[30:31], s[0:1]
	.loc 1 16
	s_add_co_i32 s32, s32, -16
	scratch_load_b32 v0, off, s32 th:TH_LOAD_LU ; return address
	scratch_load_b32 v1, off, s32 offset:4 th:TH_LOAD_LU ; return address
	s_wait_loadcnt 1
	v_readfirstlane_b32 s30, v0
	s_wait_loadcnt 0
	v_readfirstlane_b32 s31, v1
	v_mov_b32_e32 v0, 3
	s_wait_alu 0xf19e
	s_setpc_b64 s[30:31]
	.size main, .-main

	.type strlen,@function
strlen:
	s_wait_loadcnt_dscnt 0
	s_mov_b32 s4, 0
	s_wait_alu 0xff9e
.LBB2_1:
	v_lshl_add_u32 v1, s4, 0, v0
	global_load_u8 v1, v1, s[36:37]
	s_wait_loadcnt 0
	v_cmp_ne_u32_e32 vcc_lo, 0, v1
	s_cbranch_vccz .LBB2_3
.LBB2_2:
	s_add_co_i32 s4, s4, 1
	s_wait_alu 0xff9e
	v_lshl_add_u32 v1, s4, 0, v0
	global_load_u8 v1, v1, s[36:37]
	s_wait_loadcnt 0
	v_cmp_ne_u32_e32 vcc_lo, 0, v1
	s_cbranch_vccnz .LBB2_2
.LBB2_3:
	s_ashr_i32 s5, s4, 31
	s_wait_alu 0xff9e
.LBB2_4:
	v_dual_mov_b32 v0, s4 :: v_dual_mov_b32 v1, s5
	s_setpc_b64 s[30:31]
	.size strlen, .-strlen

	.globl __toyc_start
	.protected __toyc_start
	.p2align 8
	.loc 1 0
	.type __toyc_start,@function
__toyc_start:
	s_mov_b32 s32, 0
	s_mov_b32 s38, 4152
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
.LBB5_1:
	global_load_b64 v[1:2], v0, s[2:3]
	v_add_nc_u32_e32 v0, 8, v0
	s_wait_loadcnt 0
	global_store_b32 v1, v2, s[36:37]
	v_cmp_ne_u32_e32 vcc_lo, 48, v0
	s_cbranch_vccnz .LBB5_1
.LBB5_2:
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
toyc.string.1: ; at 4096 = 0x1000
	.zero 4
toyc.string.2: ; at 4100 = 0x1004
	.zero 4
toyc.string.0: ; at 4104 = 0x1008
	.zero 8
toyc.string.3: ; at 4112 = 0x1010
	.zero 40
__toyc_array_stack: ; at 4152 = 0x1038
	.zero 4144

	.section .rodata,"a",@progbits
	.p2align 2
__toyc_initial_values: ; address, value
	.long 4096, 7954800
	.long 4100, 6581285
	.long 4104, 1953391986
	.long 4112, 622883621
	.long 4116, 622884218
	.long 4120, 174469678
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
