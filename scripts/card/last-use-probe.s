; Asks a card what a last-use load discards, and prints in how many of 1,000 trials a value is lost.
; With the input 0 it watches the slots on both sides of the one that is loaded. With 1 it watches
; lane 1's word of that slot, while lane 1 is off.
;
; A trial stores an old value, and has the caches write it back. It then stores a new one, loads with
; the mark, empties the nearer caches, and looks whether the new value is still there.

	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 5
	.text
	.globl __toyc_start
	.protected __toyc_start
	.p2align 8
	.type __toyc_start,@function
__toyc_start:
	s_mov_b32 s32, 64
	s_call_b64 s[30:31], getint_
	s_wait_alu 0
	v_readfirstlane_b32 s34, v0 ; which to watch
	s_mov_b32 s35, 0 ; the losses
	s_mov_b32 s48, 1000 ; the trials that are left, and the new value
	s_mov_b32 s49, 0 ; the frame
.Ltrial:
	s_mov_b32 exec_lo, 3
	s_wait_alu 0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, s48
	scratch_store_b32 off, v0, s49 offset:4
	scratch_store_b32 off, v0, s49 offset:8
	scratch_store_b32 off, v0, s49 offset:12
	s_wait_storecnt 0
	global_wb scope:SCOPE_SYS
	s_wait_storecnt 0
	scratch_store_b32 off, v1, s49 offset:4
	scratch_store_b32 off, v1, s49 offset:8
	scratch_store_b32 off, v1, s49 offset:12
	s_wait_storecnt 0
	s_mov_b32 exec_lo, 1
	s_wait_alu 0
	scratch_load_b32 v0, off, s49 offset:8 th:TH_LOAD_LU
	s_wait_loadcnt 0
	global_inv scope:SCOPE_SYS
	s_wait_loadcnt 0
	s_cmp_eq_u32 s34, 1
	s_cbranch_scc1 .Lother_lane
	scratch_load_b32 v2, off, s49 offset:4
	scratch_load_b32 v3, off, s49 offset:12
	s_wait_loadcnt 0
	v_min_u32_e32 v2, v2, v3
	s_branch .Lcount
.Lother_lane:
	s_mov_b32 exec_lo, 2
	s_wait_alu 0
	scratch_load_b32 v2, off, s49 offset:8
	s_wait_loadcnt 0
.Lcount:
	v_readfirstlane_b32 s0, v2
	s_wait_alu 0
	s_cmp_lg_u32 s0, s48
	s_add_co_ci_u32 s35, s35, 0
	s_add_co_i32 s48, s48, -1
	s_wait_alu 0
	s_cmp_lg_u32 s48, 0
	s_cbranch_scc1 .Ltrial

	s_mov_b32 exec_lo, 1
	s_wait_alu 0
	v_mov_b32_e32 v0, s35
	s_call_b64 s[30:31], putint_
	v_mov_b32_e32 v0, 0
	s_call_b64 s[30:31], exit_
	s_endpgm

getint_:
	s_getpc_b64 s[0:1]
	s_wait_alu 0
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, getint@rel32@lo+12
	s_wait_alu 0
	s_add_co_ci_u32 s1, s1, getint@rel32@hi+24
	s_wait_alu 0
	s_setpc_b64 s[0:1]

putint_:
	s_getpc_b64 s[0:1]
	s_wait_alu 0
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, putint@rel32@lo+12
	s_wait_alu 0
	s_add_co_ci_u32 s1, s1, putint@rel32@hi+24
	s_wait_alu 0
	s_setpc_b64 s[0:1]

exit_:
	s_getpc_b64 s[0:1]
	s_wait_alu 0
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_exit@rel32@lo+12
	s_wait_alu 0
	s_add_co_ci_u32 s1, s1, __toyc_exit@rel32@hi+24
	s_wait_alu 0
	s_setpc_b64 s[0:1]

	.section .rodata,"a",@progbits
	.p2align 6
	.amdhsa_kernel __toyc_start
		.amdhsa_next_free_vgpr 4
		.amdhsa_next_free_sgpr 106
		.amdhsa_wavefront_size32 1
		.amdhsa_enable_private_segment 1
		.amdhsa_private_segment_fixed_size 256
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
    .private_segment_fixed_size: 256
    .wavefront_size: 32
    .sgpr_count: 106
    .vgpr_count: 4
    .max_flat_workgroup_size: 1
...
	.end_amdgpu_metadata
