; Written from stubs.ll by scripts/make-stubs.
__toyc_call:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v11, 0
	s_getpc_b64 s[0:1]
	s_wait_alu depctr_sa_sdst(0)
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_mailbox@rel32@lo+12
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_ci_u32 s1, s1, __toyc_mailbox@rel32@hi+24
	global_load_b64 v[9:10], v11, s[0:1]
	s_getpc_b64 s[0:1]
	s_wait_alu depctr_sa_sdst(0)
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_queued@rel32@lo+12
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_ci_u32 s1, s1, __toyc_queued@rel32@hi+24
	s_wait_loadcnt 0x0
	s_clause 0x2
	global_store_b32 v[9:10], v8, off offset:4
	global_store_b128 v[9:10], v[0:3], off offset:16
	global_store_b128 v[9:10], v[4:7], off offset:32
	global_store_b32 v11, v11, s[0:1]
	s_branch .Lstub0_2
.Lstub0_1:
	s_mov_b32 s0, -1
	s_cbranch_execnz .Lstub0_13
.Lstub0_2:
	s_getpc_b64 s[0:1]
	s_wait_alu depctr_sa_sdst(0)
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_asked@rel32@lo+12
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_ci_u32 s1, s1, __toyc_asked@rel32@hi+24
	v_mov_b32_e32 v2, 0
	global_load_b32 v0, v11, s[0:1]
	s_wait_loadcnt 0x0
	v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v0, 1, v0
	global_store_b32 v11, v0, s[0:1]
	global_wb scope:SCOPE_SYS
	s_wait_storecnt 0x0
	global_store_b32 v[9:10], v0, off scope:SCOPE_SYS
	s_branch .Lstub0_4
.Lstub0_3:
	s_sleep 2
	global_load_b32 v3, v[9:10], off offset:132 scope:SCOPE_SYS
	v_add_nc_u32_e32 v1, 1, v1
	s_wait_loadcnt 0x0
	v_cmp_eq_u32_e32 vcc_lo, v3, v2
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dual_mov_b32 v2, v3 :: v_dual_cndmask_b32 v1, 0, v1
	v_cmp_eq_u32_e32 vcc_lo, 0, v3
	v_cmp_eq_u32_e64 s0, 0x4000000, v1
	s_or_b32 s1, vcc_lo, s0
	s_mov_b32 s0, 0
	s_wait_alu depctr_sa_sdst(0)
	s_and_not1_b32 vcc_lo, exec_lo, s1
	s_wait_alu depctr_sa_sdst(0)
	s_cbranch_vccz .Lstub0_6
.Lstub0_4:
	global_load_b32 v3, v[9:10], off offset:128 scope:SCOPE_SYS
	s_wait_loadcnt 0x0
	global_inv scope:SCOPE_SYS
	v_cmp_eq_u32_e32 vcc_lo, v3, v0
	s_cbranch_vccz .Lstub0_3
	s_mov_b32 s0, -1
.Lstub0_6:
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 vcc_lo, exec_lo, s0
	s_wait_alu depctr_sa_sdst(0)
	s_cbranch_vccz .Lstub0_1
	global_load_b128 v[0:3], v[9:10], off offset:136
	s_wait_loadcnt 0x0
	v_cmp_ne_u64_e32 vcc_lo, 0, v[2:3]
	s_cbranch_vccz .Lstub0_11
	s_mov_b64 s[0:1], 0
.Lstub0_9:
	s_wait_alu depctr_sa_sdst(0)
	v_add_co_u32 v20, vcc_lo, v0, s0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v21, null, s1, v1, vcc_lo
	v_add_co_u32 v24, vcc_lo, v2, s0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v25, null, s1, v3, vcc_lo
	s_clause 0x3
	global_load_b128 v[4:7], v[20:21], off offset:32
	global_load_b128 v[12:15], v[20:21], off offset:48
	global_load_b128 v[16:19], v[20:21], off
	global_load_b128 v[20:23], v[20:21], off offset:16
	s_add_nc_u64 s[0:1], s[0:1], 64
	s_wait_loadcnt 0x3
	global_store_b128 v[24:25], v[4:7], off offset:32
	s_wait_loadcnt 0x2
	global_store_b128 v[24:25], v[12:15], off offset:48
	s_wait_loadcnt 0x1
	global_store_b128 v[24:25], v[16:19], off
	s_wait_loadcnt 0x0
	global_store_b128 v[24:25], v[20:23], off offset:16
	s_wait_alu depctr_sa_sdst(0)
	s_cmp_eq_u32 s0, 0x100
	s_cbranch_scc0 .Lstub0_9
	s_mov_b32 s1, 0
	s_branch .Lstub0_12
.Lstub0_11:
	s_mov_b32 s1, -1
.Lstub0_12:
	s_mov_b32 s0, 0
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 vcc_lo, exec_lo, s1
	s_wait_alu depctr_sa_sdst(0)
	s_cbranch_vccz .Lstub0_2
.Lstub0_13:
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 vcc_lo, exec_lo, s0
	s_wait_alu depctr_sa_sdst(0)
	s_cbranch_vccnz .Lstub0_15
	s_setpc_b64 s[30:31]
.Lstub0_15:
	s_endpgm
__toyc_post:
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	v_mov_b32_e32 v10, 0
	s_getpc_b64 s[0:1]
	s_wait_alu depctr_sa_sdst(0)
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_queued@rel32@lo+12
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_ci_u32 s1, s1, __toyc_queued@rel32@hi+24
	v_dual_mov_b32 v9, v8 :: v_dual_mov_b32 v8, v0
	global_load_b32 v0, v10, s[0:1]
	s_wait_loadcnt 0x0
	v_cmp_ne_u32_e32 vcc_lo, 0x1000, v0
	s_cbranch_vccnz .Lstub1_2
	v_mov_b32_e32 v0, v8
	v_mov_b32_e32 v8, v9
	s_getpc_b64 s[0:1]
	s_wait_alu depctr_sa_sdst(0)
	s_sext_i32_i16 s1, s1
	s_add_co_u32 s0, s0, __toyc_call@rel32@lo+12
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_ci_u32 s1, s1, __toyc_call@rel32@hi+24
	s_wait_alu depctr_sa_sdst(0)
	s_setpc_b64 s[0:1]
.Lstub1_2:
	s_getpc_b64 s[2:3]
	s_wait_alu depctr_sa_sdst(0)
	s_sext_i32_i16 s3, s3
	s_add_co_u32 s2, s2, __toyc_mailbox@rel32@lo+12
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_ci_u32 s3, s3, __toyc_mailbox@rel32@hi+24
	v_ashrrev_i32_e32 v1, 31, v0
	global_load_b64 v[2:3], v10, s[2:3]
	v_lshlrev_b64_e32 v[4:5], 3, v[0:1]
	s_wait_loadcnt 0x0
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_add_co_u32 v1, vcc_lo, v2, v4
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v2, null, v3, v5, vcc_lo
	v_add_nc_u32_e32 v3, 1, v0
	v_and_b32_e32 v0, 0xff, v8
	global_store_b64 v[1:2], v[8:9], off offset:512 scope:SCOPE_SYS
	global_store_b32 v10, v3, s[0:1]
	v_mov_b32_e32 v1, 0
	s_wait_alu depctr_sa_sdst(0)
	s_setpc_b64 s[30:31]
