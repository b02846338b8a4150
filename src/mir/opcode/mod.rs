//! The one table of facts about opcodes. [`form`] says what the facts mean.
//!
//! LLVM's names are older than the gfx12 mnemonics, so the two often differ. `_e32` marks the
//! short encoding, whose second source must be a VGPR, and `_e64` the long one.

pub(super) mod form;

use self::Opcode::*;
use self::form::Accepts::Any;
use self::form::Effect::{Barrier, Pinned};
use self::form::*;
use super::Reg::{Exec, Mode, Scc, Vcc};

pub(crate) struct Description {
    pub name: &'static str,
    pub mnemonic: &'static str,
    pub form: Form,
}

macro_rules! opcodes {
    ($($name:ident $mnemonic:literal $form:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "these are LLVM's names")]
        pub(crate) enum Opcode { $($name,)* }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$name,)*];

            pub fn named(name: &str) -> Opcode {
                match name {
                    $(stringify!($name) => Opcode::$name,)*
                    _ => Opcode::UNKNOWN,
                }
            }
        }

        static DESCRIPTIONS: &[Description] =
            &[$(Description { name: stringify!($name), mnemonic: $mnemonic, form: $form },)*];
    };
}

opcodes! {
    UNKNOWN                     ""                      pseudo(&[]).does(Pinned); // from a file: see `InstText`
    PHI                         ""                      pseudo(&[Slot::Def(Any)]).does(Pinned);
    COPY                        ""                      pseudo(&[Slot::Def(Any), Slot::Src(Any)]).does(Pinned);
    SI_SPILL_V32_SAVE           ""                      spill::<1>();
    SI_SPILL_V32_RESTORE        ""                      reload::<1>();
    SI_SPILL_V64_SAVE           ""                      spill::<2>();
    SI_SPILL_V64_RESTORE        ""                      reload::<2>();
    SI_PC_ADD_REL_OFFSET        ""                      pseudo(&[PAIR_DEF, S, S]).defs(&[Scc]);
    V_MOV_B64_PSEUDO            ""                      pseudo(&[D_DEF, Slot::WideConstant]).uses(&[Exec]);
    SI_RETURN                   ""                      pseudo(&[]).does(Barrier);

    S_MOV_B32                   "s_mov_b32"             SOP1;
    S_MOV_B64                   "s_mov_b64"             scalar(&[PAIR_DEF, PAIR], "$0, $1");
    S_SEXT_I32_I16              "s_sext_i32_i16"        SOP1;
    S_FF1_I32_B32               "s_ctz_i32_b32"         SOP1;
    S_ADD_I32                   "s_add_co_i32"          SOP2;
    S_SUB_I32                   "s_sub_co_i32"          SOP2;
    S_ADD_U32                   "s_add_co_u32"          SOP2;
    S_ADDC_U32                  "s_add_co_ci_u32"       SOP2.uses(&[Scc]);
    S_SUB_U32                   "s_sub_co_u32"          SOP2;
    S_SUBB_U32                  "s_sub_co_ci_u32"       SOP2.uses(&[Scc]);
    S_MIN_I32                   "s_min_i32"             SOP2;
    S_MAX_I32                   "s_max_i32"             SOP2;
    S_MIN_U32                   "s_min_u32"             SOP2;
    S_MAX_U32                   "s_max_u32"             SOP2;
    S_AND_B32                   "s_and_b32"             SOP2_BITS;
    S_OR_B32                    "s_or_b32"              SOP2_BITS;
    S_XOR_B32                   "s_xor_b32"             SOP2_BITS;
    S_ANDN2_B32                 "s_and_not1_b32"        SOP2_BITS;
    S_ORN2_B32                  "s_or_not1_b32"         SOP2_BITS;
    S_LSHL_B32                  "s_lshl_b32"            SOP2_BITS;
    S_LSHR_B32                  "s_lshr_b32"            SOP2_BITS;
    S_ASHR_I32                  "s_ashr_i32"            SOP2_BITS;
    S_LSHL1_ADD_U32             "s_lshl1_add_u32"       SOP2;
    S_LSHL2_ADD_U32             "s_lshl2_add_u32"       SOP2;
    S_LSHL3_ADD_U32             "s_lshl3_add_u32"       SOP2;
    S_LSHL4_ADD_U32             "s_lshl4_add_u32"       SOP2;
    S_MUL_I32                   "s_mul_i32"             SOP2.defs(&[]);
    S_MUL_HI_U32                "s_mul_hi_u32"          SOP2.defs(&[]);
    S_MUL_HI_I32                "s_mul_hi_i32"          SOP2.defs(&[]);
    S_CSELECT_B32               "s_cselect_b32"         SOP2.defs(&[]).uses(&[Scc]);
    S_CMP_EQ_U32                "s_cmp_eq_u32"          SOPC;
    S_CMP_LG_U32                "s_cmp_lg_u32"          SOPC;
    S_CMP_LT_U32                "s_cmp_lt_u32"          SOPC;
    S_CMP_LE_U32                "s_cmp_le_u32"          SOPC;
    S_CMP_GT_U32                "s_cmp_gt_u32"          SOPC;
    S_CMP_GE_U32                "s_cmp_ge_u32"          SOPC;
    S_CMP_LT_I32                "s_cmp_lt_i32"          SOPC;
    S_CMP_LE_I32                "s_cmp_le_i32"          SOPC;
    S_CMP_GT_I32                "s_cmp_gt_i32"          SOPC;
    S_CMP_GE_I32                "s_cmp_ge_i32"          SOPC;

    S_GETPC_B64                 "s_getpc_b64"           scalar(&[PAIR_DEF], "$0").does(Pinned);
    S_SETPC_B64                 "s_setpc_b64"           SET_PC;
    S_SETPC_B64_return          "s_setpc_b64"           SET_PC;
    S_CALL_B64                  "s_call_b64"            NEAR_CALL;
    SI_CALL                     "s_swappc_b64"          FAR_CALL;
    S_BRANCH                    "s_branch"              JUMP;
    S_CBRANCH_VCCZ              "s_cbranch_vccz"        branch(&[Vcc], S_CBRANCH_VCCNZ);
    S_CBRANCH_VCCNZ             "s_cbranch_vccnz"       branch(&[Vcc], S_CBRANCH_VCCZ);
    S_CBRANCH_SCC0              "s_cbranch_scc0"        branch(&[Scc], S_CBRANCH_SCC1);
    S_CBRANCH_SCC1              "s_cbranch_scc1"        branch(&[Scc], S_CBRANCH_SCC0);
    S_ENDPGM                    "s_endpgm"              scalar(&[ZERO], "").does(Barrier);
    S_TRAP                      "s_trap"                SOPP;
    S_WAIT_LOADCNT_DSCNT        "s_wait_loadcnt_dscnt"  SOPP;
    S_WAIT_LOADCNT              "s_wait_loadcnt"        SOPP;
    S_WAITCNT_DEPCTR            "s_wait_alu"            SOPP;

    V_MOV_B32_e32               "v_mov_b32_e32"         VOP1;
    V_ADD_U32_e32               "v_add_nc_u32_e32"      VOP2.commutes().scalar(S_ADD_I32).dpp(V_ADD_U32_dpp);
    V_SUB_U32_e32               "v_sub_nc_u32_e32"      VOP2.mirror(V_SUBREV_U32_e32).scalar(S_SUB_I32);
    V_SUBREV_U32_e32            "v_subrev_nc_u32_e32"   VOP2.reversed().mirror(V_SUB_U32_e32).scalar(S_SUB_I32);
    V_MAX_I32_e32               "v_max_i32_e32"         VOP2.commutes().scalar(S_MAX_I32).dpp(V_MAX_I32_dpp);
    V_MIN_I32_e32               "v_min_i32_e32"         VOP2.commutes().scalar(S_MIN_I32).dpp(V_MIN_I32_dpp);
    V_MIN_U32_e32               "v_min_u32_e32"         VOP2.commutes().scalar(S_MIN_U32);
    V_MAX_U32_e32               "v_max_u32_e32"         VOP2.commutes().scalar(S_MAX_U32);
    V_AND_B32_e32               "v_and_b32_e32"         VOP2.commutes().scalar(S_AND_B32).dpp(V_AND_B32_dpp);
    V_OR_B32_e32                "v_or_b32_e32"          VOP2.commutes().scalar(S_OR_B32).dpp(V_OR_B32_dpp);
    V_XOR_B32_e32               "v_xor_b32_e32"         VOP2.commutes().scalar(S_XOR_B32).dpp(V_XOR_B32_dpp);
    V_LSHLREV_B32_e32           "v_lshlrev_b32_e32"     VOP2.reversed().scalar(S_LSHL_B32);
    V_LSHRREV_B32_e32           "v_lshrrev_b32_e32"     VOP2.reversed().scalar(S_LSHR_B32);
    V_ASHRREV_I32_e32           "v_ashrrev_i32_e32"     VOP2.reversed().scalar(S_ASHR_I32);
    V_MUL_LO_U32_e64            "v_mul_lo_u32"          VOP3_BINARY.takes(8).scalar(S_MUL_I32);
    V_MUL_HI_U32_e64            "v_mul_hi_u32"          VOP3_BINARY.takes(8).scalar(S_MUL_HI_U32);
    V_MUL_HI_I32_e64            "v_mul_hi_i32"          VOP3_BINARY.takes(8).scalar(S_MUL_HI_I32);
    V_LSHL_ADD_U32_e64          "v_lshl_add_u32"        VOP3_TERNARY;
    V_ADD_LSHL_U32_e64          "v_add_lshl_u32"        VOP3_TERNARY;
    V_ADD3_U32_e64              "v_add3_u32"            VOP3_TERNARY;
    V_XAD_U32_e64               "v_xad_u32"             VOP3_TERNARY;
    V_LSHL_OR_B32_e64           "v_lshl_or_b32"         VOP3_TERNARY;
    V_AND_OR_B32_e64            "v_and_or_b32"          VOP3_TERNARY;
    V_BFE_U32_e64               "v_bfe_u32"             VOP3_TERNARY;
    V_BFE_I32_e64               "v_bfe_i32"             VOP3_TERNARY;
    V_OR3_B32_e64               "v_or3_b32"             VOP3_TERNARY;
    V_XOR3_B32_e64              "v_xor3_b32"            VOP3_TERNARY;
    V_MIN3_I32_e64              "v_min3_i32"            VOP3_TERNARY;
    V_MAX3_I32_e64              "v_max3_i32"            VOP3_TERNARY;
    V_MED3_I32_e64              "v_med3_i32"            VOP3_TERNARY;
    V_BFI_B32_e64               "v_bfi_b32"             VOP3_TERNARY;
    V_ALIGNBIT_B32_fake16_e64   "v_alignbit_b32"        FUNNEL_SHIFT;
    V_MAD_I32_I24_e64           "v_mad_i32_i24"         MULTIPLY_ADD;
    V_ADD_CO_U32_e64            "v_add_co_u32"          CARRY_OUT;
    V_SUB_CO_U32_e64            "v_sub_co_u32"          CARRY_OUT;
    V_ADDC_U32_e64              "v_add_co_ci_u32_e64"   CARRY_IN;
    V_SUBB_U32_e64              "v_sub_co_ci_u32_e64"   CARRY_IN;
    V_CNDMASK_B32_e64           "v_cndmask_b32_e64"     SELECT;

    V_MBCNT_LO_U32_B32_e64      "v_mbcnt_lo_u32_b32"    VOP3_BINARY;
    V_READFIRSTLANE_B32         "v_readfirstlane_b32"   vector_e32(&[S_DEF, V], "$0, $1");
    V_READLANE_B32              "v_readlane_b32"        vector_e64(&[S_DEF, V, S], "$0, $1, $2").uses(&[]);
    V_PERMLANE16_B32_e64        "v_permlane16_b32"      PERMUTE;
    V_PERMLANEX16_B32_e64       "v_permlanex16_b32"     PERMUTE;
    V_MOV_B32_dpp               "v_mov_b32_dpp"         DPP1;
    V_ADD_U32_dpp               "v_add_nc_u32_dpp"      DPP2;
    V_MAX_I32_dpp               "v_max_i32_dpp"         DPP2;
    V_MIN_I32_dpp               "v_min_i32_dpp"         DPP2;
    V_AND_B32_dpp               "v_and_b32_dpp"         DPP2;
    V_OR_B32_dpp                "v_or_b32_dpp"          DPP2;
    V_XOR_B32_dpp               "v_xor_b32_dpp"         DPP2;

    V_ADD_F32_e32               "v_add_f32_e32"         VOP2.float().commutes();
    V_SUB_F32_e32               "v_sub_f32_e32"         VOP2.float().mirror(V_SUBREV_F32_e32);
    V_SUBREV_F32_e32            "v_subrev_f32_e32"      VOP2.float().reversed().mirror(V_SUB_F32_e32);
    V_MUL_F32_e32               "v_mul_f32_e32"         VOP2.float().commutes();
    V_FMA_F32_e64               "v_fma_f32"             VOP3_FLOAT;
    V_RCP_F32_e32               "v_rcp_f32_e32"         VOP1.float().takes(10);
    V_RCP_IFLAG_F32_e32         "v_rcp_iflag_f32_e32"   VOP1.float().takes(10);
    V_DIV_SCALE_F32_e64         "v_div_scale_f32"       DIV_SCALE;
    V_DIV_FMAS_F32_e64          "v_div_fmas_f32"        VOP3_FLOAT.uses(&[Mode, Vcc, Exec]);
    V_DIV_FIXUP_F32_e64         "v_div_fixup_f32"       VOP3_FLOAT;
    V_FLOOR_F32_e32             "v_floor_f32_e32"       VOP1.float();
    V_CEIL_F32_e32              "v_ceil_f32_e32"        VOP1.float();
    V_TRUNC_F32_e32             "v_trunc_f32_e32"       VOP1.float();
    V_RNDNE_F32_e32             "v_rndne_f32_e32"       VOP1.float();
    V_CVT_F32_I32_e32           "v_cvt_f32_i32_e32"     VOP1.float();
    V_CVT_F32_U32_e32           "v_cvt_f32_u32_e32"     VOP1.float();
    V_CVT_I32_F32_e32           "v_cvt_i32_f32_e32"     VOP1.float();
    V_CVT_U32_F32_e32           "v_cvt_u32_f32_e32"     VOP1.float();

    V_CMP_EQ_U32_e32            "v_cmp_eq_u32_e32"      VOPC.commutes().long(V_CMP_EQ_U32_e64).scalar(S_CMP_EQ_U32);
    V_CMP_NE_U32_e32            "v_cmp_ne_u32_e32"      VOPC.commutes().long(V_CMP_NE_U32_e64).scalar(S_CMP_LG_U32);
    V_CMP_LT_U32_e32            "v_cmp_lt_u32_e32"      VOPC.mirror(V_CMP_GT_U32_e32).long(V_CMP_LT_U32_e64).scalar(S_CMP_LT_U32);
    V_CMP_LE_U32_e32            "v_cmp_le_u32_e32"      VOPC.mirror(V_CMP_GE_U32_e32).long(V_CMP_LE_U32_e64).scalar(S_CMP_LE_U32);
    V_CMP_GT_U32_e32            "v_cmp_gt_u32_e32"      VOPC.mirror(V_CMP_LT_U32_e32).long(V_CMP_GT_U32_e64).scalar(S_CMP_GT_U32);
    V_CMP_GE_U32_e32            "v_cmp_ge_u32_e32"      VOPC.mirror(V_CMP_LE_U32_e32).long(V_CMP_GE_U32_e64).scalar(S_CMP_GE_U32);
    V_CMP_LT_I32_e32            "v_cmp_lt_i32_e32"      VOPC.mirror(V_CMP_GT_I32_e32).long(V_CMP_LT_I32_e64).scalar(S_CMP_LT_I32);
    V_CMP_LE_I32_e32            "v_cmp_le_i32_e32"      VOPC.mirror(V_CMP_GE_I32_e32).long(V_CMP_LE_I32_e64).scalar(S_CMP_LE_I32);
    V_CMP_GT_I32_e32            "v_cmp_gt_i32_e32"      VOPC.mirror(V_CMP_LT_I32_e32).long(V_CMP_GT_I32_e64).scalar(S_CMP_GT_I32);
    V_CMP_GE_I32_e32            "v_cmp_ge_i32_e32"      VOPC.mirror(V_CMP_LE_I32_e32).long(V_CMP_GE_I32_e64).scalar(S_CMP_GE_I32);
    V_CMP_EQ_F32_e32            "v_cmp_eq_f32_e32"      VOPC.float().commutes().long(V_CMP_EQ_F32_e64).double(V_CMP_EQ_F64_e32);
    V_CMP_NEQ_F32_e32           "v_cmp_neq_f32_e32"     VOPC.float().commutes().long(V_CMP_NEQ_F32_e64).double(V_CMP_NEQ_F64_e32);
    V_CMP_LG_F32_e32            "v_cmp_lg_f32_e32"      VOPC.float().commutes().long(V_CMP_LG_F32_e64).double(V_CMP_LG_F64_e32);
    V_CMP_O_F32_e32             "v_cmp_o_f32_e32"       VOPC.float().commutes().long(V_CMP_O_F32_e64).double(V_CMP_O_F64_e32);
    V_CMP_LT_F32_e32            "v_cmp_lt_f32_e32"      VOPC.float().mirror(V_CMP_GT_F32_e32).long(V_CMP_LT_F32_e64).double(V_CMP_LT_F64_e32);
    V_CMP_LE_F32_e32            "v_cmp_le_f32_e32"      VOPC.float().mirror(V_CMP_GE_F32_e32).long(V_CMP_LE_F32_e64).double(V_CMP_LE_F64_e32);
    V_CMP_GT_F32_e32            "v_cmp_gt_f32_e32"      VOPC.float().mirror(V_CMP_LT_F32_e32).long(V_CMP_GT_F32_e64).double(V_CMP_GT_F64_e32);
    V_CMP_GE_F32_e32            "v_cmp_ge_f32_e32"      VOPC.float().mirror(V_CMP_LE_F32_e32).long(V_CMP_GE_F32_e64).double(V_CMP_GE_F64_e32);

    V_CMP_EQ_U32_e64            "v_cmp_eq_u32_e64"      VOP3_COMPARE;
    V_CMP_NE_U32_e64            "v_cmp_ne_u32_e64"      VOP3_COMPARE;
    V_CMP_LT_U32_e64            "v_cmp_lt_u32_e64"      VOP3_COMPARE;
    V_CMP_LE_U32_e64            "v_cmp_le_u32_e64"      VOP3_COMPARE;
    V_CMP_GT_U32_e64            "v_cmp_gt_u32_e64"      VOP3_COMPARE;
    V_CMP_GE_U32_e64            "v_cmp_ge_u32_e64"      VOP3_COMPARE;
    V_CMP_LT_I32_e64            "v_cmp_lt_i32_e64"      VOP3_COMPARE;
    V_CMP_LE_I32_e64            "v_cmp_le_i32_e64"      VOP3_COMPARE;
    V_CMP_GT_I32_e64            "v_cmp_gt_i32_e64"      VOP3_COMPARE;
    V_CMP_GE_I32_e64            "v_cmp_ge_i32_e64"      VOP3_COMPARE;
    V_CMP_EQ_F32_e64            "v_cmp_eq_f32_e64"      VOP3_COMPARE_FLOAT;
    V_CMP_NEQ_F32_e64           "v_cmp_neq_f32_e64"     VOP3_COMPARE_FLOAT;
    V_CMP_LG_F32_e64            "v_cmp_lg_f32_e64"      VOP3_COMPARE_FLOAT;
    V_CMP_O_F32_e64             "v_cmp_o_f32_e64"       VOP3_COMPARE_FLOAT;
    V_CMP_LT_F32_e64            "v_cmp_lt_f32_e64"      VOP3_COMPARE_FLOAT;
    V_CMP_LE_F32_e64            "v_cmp_le_f32_e64"      VOP3_COMPARE_FLOAT;
    V_CMP_GT_F32_e64            "v_cmp_gt_f32_e64"      VOP3_COMPARE_FLOAT;
    V_CMP_GE_F32_e64            "v_cmp_ge_f32_e64"      VOP3_COMPARE_FLOAT;

    V_ADD_F64_pseudo_e32        "v_add_f64_e32"         DOUBLE_BINARY.commutes();
    V_ADD_F64_pseudo_e64        "v_add_f64_e64"         DOUBLE_BINARY_LONG;
    V_MUL_F64_pseudo_e32        "v_mul_f64_e32"         DOUBLE_BINARY.commutes();
    V_FMA_F64_e64               "v_fma_f64"             DOUBLE_TERNARY;
    V_RCP_F64_e32               "v_rcp_f64_e32"         DOUBLE_UNARY;
    V_DIV_SCALE_F64_e64         "v_div_scale_f64"       DOUBLE_DIV_SCALE;
    V_DIV_FMAS_F64_e64          "v_div_fmas_f64"        DOUBLE_TERNARY.uses(&[Mode, Vcc, Exec]);
    V_DIV_FIXUP_F64_e64         "v_div_fixup_f64"       DOUBLE_TERNARY;
    V_RSQ_F64_e32               "v_rsq_f64_e32"         DOUBLE_UNARY;
    V_FLOOR_F64_e32             "v_floor_f64_e32"       DOUBLE_UNARY;
    V_CEIL_F64_e32              "v_ceil_f64_e32"        DOUBLE_UNARY;
    V_TRUNC_F64_e32             "v_trunc_f64_e32"       DOUBLE_UNARY;
    V_RNDNE_F64_e32             "v_rndne_f64_e32"       DOUBLE_UNARY;
    V_LDEXP_F64_e64             "v_ldexp_f64"           DOUBLE_SCALE;
    V_CMP_CLASS_F64_e32         "v_cmp_class_f64_e32"   DOUBLE_CLASS.long(V_CMP_CLASS_F64_e64);
    V_CMP_CLASS_F64_e64         "v_cmp_class_f64_e64"   DOUBLE_CLASS_LONG;
    V_CVT_F64_F32_e32           "v_cvt_f64_f32_e32"     TO_DOUBLE;
    V_CVT_F32_F64_e32           "v_cvt_f32_f64_e32"     FROM_DOUBLE;
    V_CVT_F64_I32_e32           "v_cvt_f64_i32_e32"     TO_DOUBLE;
    V_CVT_I32_F64_e32           "v_cvt_i32_f64_e32"     FROM_DOUBLE;
    V_CVT_F64_U32_e32           "v_cvt_f64_u32_e32"     TO_DOUBLE;
    V_CVT_U32_F64_e32           "v_cvt_u32_f64_e32"     FROM_DOUBLE;
    V_CMP_EQ_F64_e32            "v_cmp_eq_f64_e32"      DOUBLE_COMPARE.long(V_CMP_EQ_F64_e64);
    V_CMP_NEQ_F64_e32           "v_cmp_neq_f64_e32"     DOUBLE_COMPARE.long(V_CMP_NEQ_F64_e64);
    V_CMP_LG_F64_e32            "v_cmp_lg_f64_e32"      DOUBLE_COMPARE.long(V_CMP_LG_F64_e64);
    V_CMP_O_F64_e32             "v_cmp_o_f64_e32"       DOUBLE_COMPARE.long(V_CMP_O_F64_e64);
    V_CMP_LT_F64_e32            "v_cmp_lt_f64_e32"      DOUBLE_COMPARE.long(V_CMP_LT_F64_e64);
    V_CMP_LE_F64_e32            "v_cmp_le_f64_e32"      DOUBLE_COMPARE.long(V_CMP_LE_F64_e64);
    V_CMP_GT_F64_e32            "v_cmp_gt_f64_e32"      DOUBLE_COMPARE.long(V_CMP_GT_F64_e64);
    V_CMP_GE_F64_e32            "v_cmp_ge_f64_e32"      DOUBLE_COMPARE.long(V_CMP_GE_F64_e64);
    V_CMP_EQ_F64_e64            "v_cmp_eq_f64_e64"      DOUBLE_COMPARE_LONG;
    V_CMP_NEQ_F64_e64           "v_cmp_neq_f64_e64"     DOUBLE_COMPARE_LONG;
    V_CMP_LG_F64_e64            "v_cmp_lg_f64_e64"      DOUBLE_COMPARE_LONG;
    V_CMP_O_F64_e64             "v_cmp_o_f64_e64"       DOUBLE_COMPARE_LONG;
    V_CMP_LT_F64_e64            "v_cmp_lt_f64_e64"      DOUBLE_COMPARE_LONG;
    V_CMP_LE_F64_e64            "v_cmp_le_f64_e64"      DOUBLE_COMPARE_LONG;
    V_CMP_GT_F64_e64            "v_cmp_gt_f64_e64"      DOUBLE_COMPARE_LONG;
    V_CMP_GE_F64_e64            "v_cmp_ge_f64_e64"      DOUBLE_COMPARE_LONG;

    V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx12      "v_dual_mov_b32" dual(TWO_MOVES, [V_MOV_B32_e32, V_MOV_B32_e32], "$0, $2 :: v_dual_mov_b32 $1, $3");
    V_DUAL_MOV_B32_e32_X_ADD_F32_e32_gfx12      "v_dual_mov_b32" dual(MOVE_AND_BINARY, [V_MOV_B32_e32, V_ADD_F32_e32], "$0, $2 :: v_dual_add_f32 $1, $3, $4").float();
    V_DUAL_MOV_B32_e32_X_SUB_F32_e32_gfx12      "v_dual_mov_b32" dual(MOVE_AND_BINARY, [V_MOV_B32_e32, V_SUB_F32_e32], "$0, $2 :: v_dual_sub_f32 $1, $3, $4").float();
    V_DUAL_MOV_B32_e32_X_MUL_F32_e32_gfx12      "v_dual_mov_b32" dual(MOVE_AND_BINARY, [V_MOV_B32_e32, V_MUL_F32_e32], "$0, $2 :: v_dual_mul_f32 $1, $3, $4").float();
    V_DUAL_MOV_B32_e32_X_ADD_U32_e32_gfx12      "v_dual_mov_b32" dual(MOVE_AND_BINARY, [V_MOV_B32_e32, V_ADD_U32_e32], "$0, $2 :: v_dual_add_nc_u32 $1, $3, $4");
    V_DUAL_MOV_B32_e32_X_AND_B32_e32_gfx12      "v_dual_mov_b32" dual(MOVE_AND_BINARY, [V_MOV_B32_e32, V_AND_B32_e32], "$0, $2 :: v_dual_and_b32 $1, $3, $4");
    V_DUAL_MOV_B32_e32_X_LSHLREV_B32_e32_gfx12  "v_dual_mov_b32" dual(MOVE_AND_BINARY, [V_MOV_B32_e32, V_LSHLREV_B32_e32], "$0, $2 :: v_dual_lshlrev_b32 $1, $3, $4");
    V_DUAL_ADD_F32_e32_X_ADD_F32_e32_gfx12      "v_dual_add_f32" dual(TWO_BINARIES, [V_ADD_F32_e32, V_ADD_F32_e32], "$0, $2, $3 :: v_dual_add_f32 $1, $4, $5").float();
    V_DUAL_ADD_F32_e32_X_SUB_F32_e32_gfx12      "v_dual_add_f32" dual(TWO_BINARIES, [V_ADD_F32_e32, V_SUB_F32_e32], "$0, $2, $3 :: v_dual_sub_f32 $1, $4, $5").float();
    V_DUAL_ADD_F32_e32_X_MUL_F32_e32_gfx12      "v_dual_add_f32" dual(TWO_BINARIES, [V_ADD_F32_e32, V_MUL_F32_e32], "$0, $2, $3 :: v_dual_mul_f32 $1, $4, $5").float();
    V_DUAL_ADD_F32_e32_X_ADD_U32_e32_gfx12      "v_dual_add_f32" dual(TWO_BINARIES, [V_ADD_F32_e32, V_ADD_U32_e32], "$0, $2, $3 :: v_dual_add_nc_u32 $1, $4, $5").float();
    V_DUAL_ADD_F32_e32_X_AND_B32_e32_gfx12      "v_dual_add_f32" dual(TWO_BINARIES, [V_ADD_F32_e32, V_AND_B32_e32], "$0, $2, $3 :: v_dual_and_b32 $1, $4, $5").float();
    V_DUAL_ADD_F32_e32_X_LSHLREV_B32_e32_gfx12  "v_dual_add_f32" dual(TWO_BINARIES, [V_ADD_F32_e32, V_LSHLREV_B32_e32], "$0, $2, $3 :: v_dual_lshlrev_b32 $1, $4, $5").float();
    V_DUAL_SUB_F32_e32_X_SUB_F32_e32_gfx12      "v_dual_sub_f32" dual(TWO_BINARIES, [V_SUB_F32_e32, V_SUB_F32_e32], "$0, $2, $3 :: v_dual_sub_f32 $1, $4, $5").float();
    V_DUAL_SUB_F32_e32_X_MUL_F32_e32_gfx12      "v_dual_sub_f32" dual(TWO_BINARIES, [V_SUB_F32_e32, V_MUL_F32_e32], "$0, $2, $3 :: v_dual_mul_f32 $1, $4, $5").float();
    V_DUAL_SUB_F32_e32_X_ADD_U32_e32_gfx12      "v_dual_sub_f32" dual(TWO_BINARIES, [V_SUB_F32_e32, V_ADD_U32_e32], "$0, $2, $3 :: v_dual_add_nc_u32 $1, $4, $5").float();
    V_DUAL_SUB_F32_e32_X_AND_B32_e32_gfx12      "v_dual_sub_f32" dual(TWO_BINARIES, [V_SUB_F32_e32, V_AND_B32_e32], "$0, $2, $3 :: v_dual_and_b32 $1, $4, $5").float();
    V_DUAL_SUB_F32_e32_X_LSHLREV_B32_e32_gfx12  "v_dual_sub_f32" dual(TWO_BINARIES, [V_SUB_F32_e32, V_LSHLREV_B32_e32], "$0, $2, $3 :: v_dual_lshlrev_b32 $1, $4, $5").float();
    V_DUAL_MUL_F32_e32_X_MUL_F32_e32_gfx12      "v_dual_mul_f32" dual(TWO_BINARIES, [V_MUL_F32_e32, V_MUL_F32_e32], "$0, $2, $3 :: v_dual_mul_f32 $1, $4, $5").float();
    V_DUAL_MUL_F32_e32_X_ADD_U32_e32_gfx12      "v_dual_mul_f32" dual(TWO_BINARIES, [V_MUL_F32_e32, V_ADD_U32_e32], "$0, $2, $3 :: v_dual_add_nc_u32 $1, $4, $5").float();
    V_DUAL_MUL_F32_e32_X_AND_B32_e32_gfx12      "v_dual_mul_f32" dual(TWO_BINARIES, [V_MUL_F32_e32, V_AND_B32_e32], "$0, $2, $3 :: v_dual_and_b32 $1, $4, $5").float();
    V_DUAL_MUL_F32_e32_X_LSHLREV_B32_e32_gfx12  "v_dual_mul_f32" dual(TWO_BINARIES, [V_MUL_F32_e32, V_LSHLREV_B32_e32], "$0, $2, $3 :: v_dual_lshlrev_b32 $1, $4, $5").float();

    GLOBAL_LOAD_UBYTE_SADDR     "global_load_u8"        global_load::<1>().narrow(1);
    GLOBAL_LOAD_USHORT_SADDR    "global_load_u16"       global_load::<1>().narrow(2);
    GLOBAL_LOAD_SBYTE_SADDR     "global_load_i8"        global_load::<1>().narrow(1);
    GLOBAL_LOAD_SSHORT_SADDR    "global_load_i16"       global_load::<1>().narrow(2);
    GLOBAL_LOAD_DWORD_SADDR     "global_load_b32"       global_load::<1>();
    GLOBAL_LOAD_DWORDX2_SADDR   "global_load_b64"       global_load::<2>();
    GLOBAL_LOAD_DWORDX3_SADDR   "global_load_b96"       global_load::<3>();
    GLOBAL_LOAD_DWORDX4_SADDR   "global_load_b128"      global_load::<4>();
    GLOBAL_STORE_BYTE_SADDR     "global_store_b8"       global_store::<1>().narrow(1);
    GLOBAL_STORE_SHORT_SADDR    "global_store_b16"      global_store::<1>().narrow(2);
    GLOBAL_STORE_DWORD_SADDR    "global_store_b32"      global_store::<1>();
    GLOBAL_STORE_DWORDX2_SADDR  "global_store_b64"      global_store::<2>();
    GLOBAL_STORE_DWORDX3_SADDR  "global_store_b96"      global_store::<3>();
    GLOBAL_STORE_DWORDX4_SADDR  "global_store_b128"     global_store::<4>();
    SCRATCH_LOAD_DWORD_SADDR    "scratch_load_b32"      scratch_load::<1>();
    SCRATCH_LOAD_DWORDX2_SADDR  "scratch_load_b64"      scratch_load::<2>();
    SCRATCH_STORE_DWORD_SADDR   "scratch_store_b32"     scratch_store::<1>();
    SCRATCH_STORE_DWORDX2_SADDR "scratch_store_b64"     scratch_store::<2>();
}

impl Opcode {
    pub fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    pub fn form(self) -> &'static Form {
        &self.description().form
    }

    pub fn is_load(self) -> bool {
        matches!(self.form().effect, Effect::Load(_))
    }

    /// Whether it only puts its source, which may be a constant, in a register.
    pub fn is_move(self) -> bool {
        matches!(self, V_MOV_B32_e32 | S_MOV_B32 | V_MOV_B64_PSEUDO)
    }

    pub fn is_call(self) -> bool {
        matches!(self.form().effect, Effect::Call)
    }

    pub fn is_terminator(self) -> bool {
        matches!(self.form().effect, Effect::Branch(_) | Barrier)
    }

    /// Whether control never goes on to the next instruction.
    pub fn is_barrier(self) -> bool {
        matches!(self.form().effect, Barrier)
    }

    /// For a conditional branch, the one that is taken when this one is not.
    pub fn opposite_branch(self) -> Option<Opcode> {
        match self.form().effect {
            Effect::Branch(opposite) => Some(opposite),
            _ => None,
        }
    }

    /// The opcode that gives the same result with its sources swapped.
    pub fn swapped(self) -> Option<Opcode> {
        if self.form().commutes { Some(self) } else { self.form().mirror }
    }
}
