//! How each instruction is written.

use super::half::{PACKED, SIGNED};
use super::isa::{
    Condition as C, DoubleOp as D, EQUAL, Encoding, GREATER, HalfOp as H, LESS, Op, ScalarOp as S,
    VectorOp as V, WideOp as W,
};

/// How an instruction is written. Each letter of `operands` stands for one:
///
/// | Written | Read | |
/// |---|---|---|
/// | `V` | `v` | a VGPR |
/// | `S` | `s` | an SGPR, or as a source a constant |
/// | `P` | `p` | a pair of SGPRs |
/// | `W` | `w` | a pair of VGPRs; as a source any pair of the unit's, or a constant |
/// | | `i` | the same, signed: a literal is extended with its sign |
/// | `A` | | a register of the unit's that is the last source too |
/// | | `k` | a signed 16-bit number |
/// | | `l` | a literal, even if the number has an inline code |
/// | | `j` | an SGPR or an inline constant |
/// | `M` | `m` | an SGPR with a bit per lane; VCC in the short encoding |
/// | | `x` | any register or a constant |
/// | | `h` | the same, of 16 bits |
/// | | `f` | the same as a float, which may be written `-v0` or `\|v0\|` |
/// | | `d` | the same as a `double`: a pair of registers, or a constant |
/// | | `t` | a label to branch to |
/// | | `n` | a 16-bit number |
/// | | `c` | two counts in one number, of which the loads' is the upper byte |
/// | | `*` | a 16-bit number, or its fields by name |
pub(super) struct Syntax {
    pub op: Op,
    pub encoding: Encoding,
    pub operands: &'static str,
    /// For a comparison, the outcomes for which it holds. For a load or store, its bytes, negative
    /// if it extends the sign. For a
    /// `saveexec`, its truth table.
    pub detail: i32,
}

/// Looks up a mnemonic without its `_e32` or `_e64`.
pub(super) fn of(mnemonic: &str) -> Option<Syntax> {
    use Encoding::{Long, OnlyShort, Short, Sop};
    use Op::*;
    let (op, encoding, operands) = match mnemonic {
        "s_mov_b32" => (Scalar(S::Mov), Sop, "Ss"),
        "s_mov_b64" => (Wide(W::Mov), Sop, "Pw"),
        "s_sext_i32_i16" => (Scalar(S::Sext16), Sop, "Ss"),
        "s_add_co_i32" => (Scalar(S::AddI32), Sop, "Sss"),
        "s_sub_co_i32" => (Scalar(S::SubI32), Sop, "Sss"),
        "s_add_co_u32" => (Scalar(S::AddU32), Sop, "Sss"),
        "s_add_co_ci_u32" => (Scalar(S::AddCarry), Sop, "Sss"),
        "s_mul_i32" => (Scalar(S::Mul), Sop, "Sss"),
        "s_and_b32" => (Scalar(S::And), Sop, "Sss"),
        "s_or_b32" => (Scalar(S::Or), Sop, "Sss"),
        "s_xor_b32" => (Scalar(S::Xor), Sop, "Sss"),
        "s_cselect_b32" => (Scalar(S::Cselect), Sop, "Sss"),
        "s_movk_i32" => (Scalar(S::Mov), Sop, "Sk"),
        "s_addk_co_i32" => (Scalar(S::AddI32), Sop, "Ak"),
        "s_mulk_i32" => (Scalar(S::Mul), Sop, "Ak"),
        "s_sub_co_u32" => (Scalar(S::SubU32), Sop, "Sss"),
        "s_sub_co_ci_u32" => (Scalar(S::SubBorrow), Sop, "Sss"),
        "s_abs_i32" => (Scalar(S::Abs), Sop, "Ss"),
        "s_and_not1_b32" => (Scalar(S::AndNot), Sop, "Sss"),
        "s_or_not1_b32" => (Scalar(S::OrNot), Sop, "Sss"),
        "s_xnor_b32" => (Scalar(S::Xnor), Sop, "Sss"),
        "s_not_b32" => (Scalar(S::Not), Sop, "Ss"),
        "s_lshl_b32" => (Scalar(S::Shl), Sop, "Sss"),
        "s_lshr_b32" => (Scalar(S::Lshr), Sop, "Sss"),
        "s_ashr_i32" => (Scalar(S::Ashr), Sop, "Sss"),
        "s_bfe_i32" => (Scalar(S::BfeI32), Sop, "Sss"),
        "s_bfe_u32" => (Scalar(S::BfeU32), Sop, "Sss"),
        "s_bitcmp0_b32" => (Scalar(S::BitIsClear), Sop, "ss"),
        "s_bitcmp1_b32" => (Scalar(S::BitIsSet), Sop, "ss"),
        "s_ctz_i32_b32" => (Scalar(S::Like(V::Ctz)), Sop, "Ss"),
        "s_min_i32" => (Scalar(S::MinI32), Sop, "Sss"),
        "s_max_i32" => (Scalar(S::MaxI32), Sop, "Sss"),
        "s_min_u32" => (Scalar(S::MinU32), Sop, "Sss"),
        "s_max_u32" => (Scalar(S::MaxU32), Sop, "Sss"),
        "s_cselect_b64" => (Wide(W::Select), Sop, "Pww"),
        "s_nand_b32" => (Scalar(S::Nand), Sop, "Sss"),
        "s_nor_b32" => (Scalar(S::Nor), Sop, "Sss"),
        "s_sext_i32_i8" => (Scalar(S::Sext8), Sop, "Ss"),
        "s_bcnt0_i32_b32" => (Scalar(S::CountZeros), Sop, "Ss"),
        "s_bcnt1_i32_b32" => (Scalar(S::CountOnes), Sop, "Ss"),
        "s_absdiff_i32" => (Scalar(S::AbsDiff), Sop, "Sss"),
        "s_cmov_b32" => (Scalar(S::Cselect), Sop, "As"),
        "s_cmovk_i32" => (Scalar(S::Cselect), Sop, "Ak"),
        "s_bitset0_b32" => (Scalar(S::ClearBit), Sop, "As"),
        "s_bitset1_b32" => (Scalar(S::SetBit), Sop, "As"),
        "s_clz_i32_u32" => (Scalar(S::Like(V::Clz)), Sop, "Ss"),
        "s_bfm_b32" => (Scalar(S::Like(V::Bfm)), Sop, "Sss"),
        "s_min_num_f32" => (Scalar(S::Like(V::MinF32)), Sop, "Sss"),
        "s_max_num_f32" => (Scalar(S::Like(V::MaxF32)), Sop, "Sss"),
        "s_fmaak_f32" => (Scalar(S::Like(V::Fma)), Sop, "Sssl"),
        "s_fmamk_f32" => (Scalar(S::Like(V::Fma)), Sop, "Ssls"),
        "s_trunc_f32" => (Scalar(S::Like(V::Trunc)), Sop, "Ss"),
        "s_floor_f32" => (Scalar(S::Like(V::Floor)), Sop, "Ss"),
        "s_ceil_f32" => (Scalar(S::Like(V::Ceil)), Sop, "Ss"),
        "s_rndne_f32" => (Scalar(S::Like(V::RoundEven)), Sop, "Ss"),
        "s_mul_hi_u32" => (Scalar(S::Like(V::MulHiU32)), Sop, "Sss"),
        "s_mul_hi_i32" => (Scalar(S::Like(V::MulHiI32)), Sop, "Sss"),
        "s_brev_b32" => (Scalar(S::Like(V::Reverse)), Sop, "Ss"),
        "s_add_f32" => (Scalar(S::Like(V::AddF32)), Sop, "Sss"),
        "s_sub_f32" => (Scalar(S::Like(V::SubF32)), Sop, "Sss"),
        "s_mul_f32" => (Scalar(S::Like(V::MulF32)), Sop, "Sss"),
        "s_fmac_f32" => (Scalar(S::Like(V::Fma)), Sop, "Ass"),
        "s_cvt_f32_i32" => (Scalar(S::Like(V::CvtF32I32)), Sop, "Ss"),
        "s_cvt_f32_u32" => (Scalar(S::Like(V::CvtF32U32)), Sop, "Ss"),
        "s_cvt_i32_f32" => (Scalar(S::Like(V::CvtI32F32)), Sop, "Ss"),
        "s_cvt_u32_f32" => (Scalar(S::Like(V::CvtU32F32)), Sop, "Ss"),
        "s_add_nc_u64" => (Wide(W::Add), Sop, "Pww"),
        "s_sub_nc_u64" => (Wide(W::Sub), Sop, "Pww"),
        "s_mul_u64" => (Wide(W::Mul), Sop, "Pww"),
        "s_lshl_b64" => (Wide(W::Shl), Sop, "Pws"),
        "s_lshr_b64" => (Wide(W::Lshr), Sop, "Pws"),
        "s_ashr_i64" => (Wide(W::Ashr), Sop, "Pis"),
        "s_or_b64" => (Wide(W::Or), Sop, "Pww"),
        "s_and_b64" => (Wide(W::And), Sop, "Pww"),
        "s_xor_b64" => (Wide(W::Xor), Sop, "Pww"),
        "s_not_b64" => (Wide(W::Not), Sop, "Pw"),
        "s_nand_b64" => (Wide(W::Nand), Sop, "Pww"),
        "s_nor_b64" => (Wide(W::Nor), Sop, "Pww"),
        "s_xnor_b64" => (Wide(W::Xnor), Sop, "Pww"),
        "s_and_not1_b64" => (Wide(W::AndNot), Sop, "Pww"),
        "s_or_not1_b64" => (Wide(W::OrNot), Sop, "Pww"),
        "s_brev_b64" => (Wide(W::Reverse), Sop, "Pw"),
        "s_bfe_i64" => (Wide(W::BfeI64), Sop, "Pis"),
        "s_bfe_u64" => (Wide(W::BfeU64), Sop, "Pws"),
        "s_bcnt1_i32_b64" => (Wide(W::CountOnes), Sop, "Sw"),
        "s_ctz_i32_b64" => (Wide(W::Ctz), Sop, "Sw"),
        "s_clz_i32_u64" => (Wide(W::Clz), Sop, "Sw"),
        "s_bitcmp0_b64" => (Wide(W::BitIsClear), Sop, "ws"),
        "s_bitcmp1_b64" => (Wide(W::BitIsSet), Sop, "ws"),
        "s_cls_i32" => (Scalar(S::Like(V::Cls)), Sop, "Ss"),
        "v_lshlrev_b64" => (Wide(W::Shl), Short, "Wxw"),
        "v_lshrrev_b64" => (Wide(W::Lshr), Long, "Wxw"),
        "v_ashrrev_i64" => (Wide(W::Ashr), Long, "Wxi"),
        "v_mad_co_u64_u32" => (Wide(W::MadU32), Long, "WMxxw"),
        "v_mad_co_i64_i32" => (Wide(W::MadI32), Long, "WMxxi"),
        "s_getpc_b64" => (GetPc, Sop, "P"),
        "s_setpc_b64" => (SSetPc, Sop, "p"),
        "s_swappc_b64" => (SSwapPc, Sop, "Pp"),
        "s_call_b64" => (SCall, Sop, "Pt"),
        "s_branch" => (Branch(C::Always), Sop, "t"),
        "s_cbranch_vccz" => (Branch(C::VccZero), Sop, "t"),
        "s_cbranch_vccnz" => (Branch(C::VccSet), Sop, "t"),
        "s_cbranch_scc0" => (Branch(C::SccZero), Sop, "t"),
        "s_cbranch_scc1" => (Branch(C::SccSet), Sop, "t"),
        "s_cbranch_execz" => (Branch(C::ExecZero), Sop, "t"),
        "s_cbranch_execnz" => (Branch(C::ExecSet), Sop, "t"),
        "s_endpgm" => (SEndPgm, Sop, ""),
        "s_trap" => (STrap, Sop, "n"),
        "s_wait_loadcnt" => (WaitLoads, Sop, "n"),
        "s_wait_loadcnt_dscnt" => (WaitLoads, Sop, "c"),
        "s_wait_dscnt"
        | "s_wait_expcnt"
        | "s_wait_samplecnt"
        | "s_wait_bvhcnt"
        | "s_wait_storecnt_dscnt" => (OtherWait, Sop, "n"),
        "s_wait_kmcnt" | "s_wait_storecnt" | "s_clause" | "s_nop" | "s_sleep" => {
            (OtherWait, Sop, "n")
        }
        "s_wait_alu" | "s_delay_alu" => (OtherWait, Sop, "*"),

        "v_mov_b32" => (Vector(V::Mov), Short, "Vx"),
        "v_add_nc_u32" => (Vector(V::Add), Short, "Vxx"),
        "v_sub_nc_u32" => (Vector(V::Sub), Short, "Vxx"),
        "v_subrev_nc_u32" => (Vector(V::SubRev), Short, "Vxx"),
        "v_min_i32" => (Vector(V::MinI32), Short, "Vxx"),
        "v_max_i32" => (Vector(V::MaxI32), Short, "Vxx"),
        "v_and_b32" => (Vector(V::And), Short, "Vxx"),
        "v_or_b32" => (Vector(V::Or), Short, "Vxx"),
        "v_xor_b32" => (Vector(V::Xor), Short, "Vxx"),
        "v_lshlrev_b32" => (Vector(V::Shl), Short, "Vxx"),
        "v_lshrrev_b32" => (Vector(V::Lshr), Short, "Vxx"),
        "v_ashrrev_i32" => (Vector(V::Ashr), Short, "Vxx"),
        "v_mul_lo_u32" => (Vector(V::MulLo), Long, "Vxx"),
        "v_mul_hi_u32" => (Vector(V::MulHiU32), Long, "Vxx"),
        "v_mul_hi_i32" => (Vector(V::MulHiI32), Long, "Vxx"),
        "v_lshl_add_u32" => (Vector(V::ShlAdd), Long, "Vxxx"),
        "v_add_co_u32" => (Vector(V::AddCarry), Long, "VMxx"),
        "v_add_co_ci_u32" => (Vector(V::AddCarry), Short, "VMxxm"),
        "v_cndmask_b32" => (Vector(V::CndMask), Short, "Vffm"),
        "v_mbcnt_lo_u32_b32" => (Vector(V::MbcntLo), Long, "Vxx"),
        "v_min_u32" => (Vector(V::MinU32), Short, "Vxx"),
        "v_max_u32" => (Vector(V::MaxU32), Short, "Vxx"),
        "v_not_b32" => (Vector(V::Not), Short, "Vx"),
        "v_bfrev_b32" => (Vector(V::Reverse), Short, "Vx"),
        "v_mul_i32_i24" => (Vector(V::MadI24), Short, "Vxx"),
        "v_mul_u32_u24" => (Vector(V::MadU24), Short, "Vxx"),
        "v_add3_u32" => (Vector(V::Add3), Long, "Vxxx"),
        "v_add_lshl_u32" => (Vector(V::AddShl), Long, "Vxxx"),
        "v_xad_u32" => (Vector(V::XorAdd), Long, "Vxxx"),
        "v_lshl_or_b32" => (Vector(V::ShlOr), Long, "Vxxx"),
        "v_and_or_b32" => (Vector(V::AndOr), Long, "Vxxx"),
        "v_or3_b32" => (Vector(V::Or3), Long, "Vxxx"),
        "v_xor3_b32" => (Vector(V::Xor3), Long, "Vxxx"),
        "v_bfe_u32" => (Vector(V::BfeU32), Long, "Vxxx"),
        "v_bfe_i32" => (Vector(V::BfeI32), Long, "Vxxx"),
        "v_mad_i32_i24" => (Vector(V::MadI24), Long, "Vxxx"),
        "v_mad_u32_u24" => (Vector(V::MadU24), Long, "Vxxx"),
        "v_min3_i32" => (Vector(V::Min3), Long, "Vxxx"),
        "v_max3_i32" => (Vector(V::Max3), Long, "Vxxx"),
        "v_med3_i32" => (Vector(V::Median), Long, "Vxxx"),
        "v_sub_co_u32" => (Vector(V::SubBorrow), Long, "VMxx"),
        "v_sub_co_ci_u32" => (Vector(V::SubBorrow), Short, "VMxxm"),
        "v_subrev_co_ci_u32" => (Vector(V::SubRevBorrow), Short, "VMxxm"),
        "v_fmac_f32" => (Vector(V::Fma), Short, "Aff"),
        "v_fmaak_f32" => (Vector(V::Fma), OnlyShort, "Vxvl"),
        "v_fmamk_f32" => (Vector(V::Fma), OnlyShort, "Vxlv"),
        "v_subrev_co_u32" => (Vector(V::SubRevBorrow), Long, "VMxx"),
        "v_mbcnt_hi_u32_b32" => (Vector(V::MbcntHi), Long, "Vxx"),
        "v_xnor_b32" => (Vector(V::Xnor), Short, "Vxx"),
        "v_ctz_i32_b32" => (Vector(V::Ctz), Short, "Vx"),
        "v_clz_i32_u32" => (Vector(V::Clz), Short, "Vx"),
        "v_bcnt_u32_b32" => (Vector(V::CountOnes), Long, "Vxx"),
        "v_bfm_b32" => (Vector(V::Bfm), Long, "Vxx"),
        "v_bfi_b32" => (Vector(V::Bfi), Long, "Vxxx"),
        "v_min3_u32" => (Vector(V::Min3U32), Long, "Vxxx"),
        "v_max3_u32" => (Vector(V::Max3U32), Long, "Vxxx"),
        "v_med3_u32" => (Vector(V::MedianU32), Long, "Vxxx"),
        "v_mul_hi_i32_i24" => (Vector(V::MulHiI24), Short, "Vxx"),
        "v_mul_hi_u32_u24" => (Vector(V::MulHiU24), Short, "Vxx"),
        "v_alignbit_b32" => (Vector(V::AlignBit), Long, "Vxxh"),
        "v_alignbyte_b32" => (Vector(V::AlignByte), Long, "Vxxh"),
        "v_perm_b32" => (Vector(V::PickBytes), Long, "Vxxx"),
        "v_maxmin_i32" => (Vector(V::MaxMinI32), Long, "Vxxx"),
        "v_minmax_i32" => (Vector(V::MinMaxI32), Long, "Vxxx"),
        "v_maxmin_u32" => (Vector(V::MaxMinU32), Long, "Vxxx"),
        "v_minmax_u32" => (Vector(V::MinMaxU32), Long, "Vxxx"),
        "v_sad_u32" => (Vector(V::Sad), Long, "Vxxx"),
        "v_cls_i32" => (Vector(V::Cls), Short, "Vx"),
        "v_add_nc_i32" => (Vector(V::Add), Long, "Vxx"),
        "v_sub_nc_i32" => (Vector(V::Sub), Long, "Vxx"),
        "v_swap_b32" => (Swap, OnlyShort, "Vv"),
        "v_permlane16_b32" => (Permute { crosses: false }, Long, "Vvss"),
        "v_permlanex16_b32" => (Permute { crosses: true }, Long, "Vvss"),
        "v_movrels_b32" => (MoveFromIndexed, Short, "Vv"),
        "v_movreld_b32" => (MoveToIndexed, Short, "Vx"),
        "v_s_rcp_f32" => (Scalar(S::Like(V::Rcp)), Long, "Sf"),
        "v_readfirstlane_b32" => (ReadFirstLane, OnlyShort, "Sv"),
        "v_readlane_b32" => (ReadLane, Long, "Svj"),
        "v_writelane_b32" => (WriteLane, Long, "Vsj"),

        "v_add_f32" => (Vector(V::AddF32), Short, "Vff"),
        "v_sub_f32" => (Vector(V::SubF32), Short, "Vff"),
        "v_subrev_f32" => (Vector(V::SubRevF32), Short, "Vff"),
        "v_mul_f32" => (Vector(V::MulF32), Short, "Vff"),
        "v_fma_f32" => (Vector(V::Fma), Long, "Vfff"),
        "v_rcp_f32" => (Vector(V::Rcp), Short, "Vf"),
        "v_rcp_iflag_f32" => (Vector(V::RcpOfInteger), Short, "Vf"),
        "v_div_scale_f32" => (Vector(V::DivScale), Long, "VMfff"),
        "v_div_fmas_f32" => (Vector(V::DivFmas), Long, "Vfff"),
        "v_div_fixup_f32" => (Vector(V::DivFixup), Long, "Vfff"),
        "v_trunc_f32" => (Vector(V::Trunc), Short, "Vf"),
        "v_floor_f32" => (Vector(V::Floor), Short, "Vf"),
        "v_ceil_f32" => (Vector(V::Ceil), Short, "Vf"),
        "v_rndne_f32" => (Vector(V::RoundEven), Short, "Vf"),
        "v_min_num_f32" => (Vector(V::MinF32), Short, "Vff"),
        "v_max_num_f32" => (Vector(V::MaxF32), Short, "Vff"),
        "v_min3_num_f32" => (Vector(V::Min3F32), Long, "Vfff"),
        "v_max3_num_f32" => (Vector(V::Max3F32), Long, "Vfff"),
        "v_maxmin_num_f32" => (Vector(V::MaxMinF32), Long, "Vfff"),
        "v_minmax_num_f32" => (Vector(V::MinMaxF32), Long, "Vfff"),
        "v_ldexp_f32" => (Vector(V::Ldexp), Long, "Vfx"),
        "v_sqrt_f32" => (Vector(V::Sqrt), Short, "Vf"),
        "v_rsq_f32" => (Vector(V::Rsq), Short, "Vf"),
        "v_s_sqrt_f32" => (Scalar(S::Like(V::Sqrt)), Long, "Sf"),
        "v_s_rsq_f32" => (Scalar(S::Like(V::Rsq)), Long, "Sf"),
        "v_cmp_class_f32" => (Vector(V::Class), Short, "Mfx"),
        "v_cvt_f32_i32" => (Vector(V::CvtF32I32), Short, "Vx"),
        "v_cvt_f32_u32" => (Vector(V::CvtF32U32), Short, "Vx"),
        "v_cvt_i32_f32" => (Vector(V::CvtI32F32), Short, "Vf"),
        "v_cvt_u32_f32" => (Vector(V::CvtU32F32), Short, "Vf"),

        "v_add_f64" => (Double(D::Add), Short, "Wdd"),
        "v_mul_f64" => (Double(D::Mul), Short, "Wdd"),
        "v_fma_f64" => (Double(D::Fma), Long, "Wddd"),
        "v_rcp_f64" => (Double(D::Rcp), Short, "Wd"),
        "v_rsq_f64" => (Double(D::Rsq), Short, "Wd"),
        "v_trunc_f64" => (Double(D::Trunc), Short, "Wd"),
        "v_floor_f64" => (Double(D::Floor), Short, "Wd"),
        "v_ceil_f64" => (Double(D::Ceil), Short, "Wd"),
        "v_rndne_f64" => (Double(D::RoundEven), Short, "Wd"),
        "v_min_num_f64" => (Double(D::Min), Short, "Wdd"),
        "v_max_num_f64" => (Double(D::Max), Short, "Wdd"),
        "v_ldexp_f64" => (Double(D::Ldexp), Long, "Wdx"),
        "v_cmp_class_f64" => (Double(D::Class), Short, "Mdx"),
        "v_div_scale_f64" => (Double(D::DivScale), Long, "WMddd"),
        "v_div_fmas_f64" => (Double(D::DivFmas), Long, "Wddd"),
        "v_div_fixup_f64" => (Double(D::DivFixup), Long, "Wddd"),
        "v_cvt_f64_f32" => (Double(D::FromF32), Short, "Wf"),
        "v_cvt_f64_i32" => (Double(D::FromI32), Short, "Wx"),
        "v_cvt_f64_u32" => (Double(D::FromU32), Short, "Wx"),
        "v_cvt_f32_f64" => (Double(D::ToF32), Short, "Vd"),
        "v_cvt_i32_f64" => (Double(D::ToI32), Short, "Vd"),
        "v_cvt_u32_f64" => (Double(D::ToU32), Short, "Vd"),
        _ => {
            return comparison(mnemonic)
                .or_else(|| memory(mnemonic))
                .or_else(|| numbered(mnemonic))
                .or_else(|| on_halves(mnemonic))
                .or_else(|| save_exec(mnemonic));
        }
    };
    Some(Syntax { op, encoding, operands, detail: 0 })
}

/// The families whose members differ in a number.
fn numbered(mnemonic: &str) -> Option<Syntax> {
    let (shift_and_add, pack) = (Op::Scalar(S::ShlAdd), Op::Scalar(S::Pack));
    let (op, detail) = match mnemonic {
        "s_lshl1_add_u32" => (shift_and_add, 1),
        "s_lshl2_add_u32" => (shift_and_add, 2),
        "s_lshl3_add_u32" => (shift_and_add, 3),
        "s_lshl4_add_u32" => (shift_and_add, 4),
        "s_pack_ll_b32_b16" => (pack, 0),
        "s_pack_hl_b32_b16" => (pack, 1),
        "s_pack_lh_b32_b16" => (pack, 2),
        "s_pack_hh_b32_b16" => (pack, 3),
        "v_cvt_f32_ubyte0" => (Op::Vector(V::CvtF32Byte), 0),
        "v_cvt_f32_ubyte1" => (Op::Vector(V::CvtF32Byte), 1),
        "v_cvt_f32_ubyte2" => (Op::Vector(V::CvtF32Byte), 2),
        "v_cvt_f32_ubyte3" => (Op::Vector(V::CvtF32Byte), 3),
        _ => return None,
    };
    let (encoding, operands) = match op {
        Op::Scalar(_) => (Encoding::Sop, "Sss"),
        _ => (Encoding::Short, "Vx"),
    };
    Some(Syntax { op, encoding, operands, detail })
}

/// The instructions on integers of 16 bits.
fn on_halves(mnemonic: &str) -> Option<Syntax> {
    let op = match mnemonic {
        "v_add_nc_u16" | "v_add_nc_i16" | "v_pk_add_u16" | "v_pk_add_i16" => H::Add,
        "v_sub_nc_u16" | "v_sub_nc_i16" | "v_pk_sub_u16" | "v_pk_sub_i16" => H::Sub,
        "v_mul_lo_u16" | "v_pk_mul_lo_u16" => H::Mul,
        "v_mad_u16" | "v_mad_i16" | "v_pk_mad_u16" | "v_pk_mad_i16" => H::Mad,
        "v_mad_u32_u16" | "v_mad_i32_i16" => H::MadToWord,
        "v_lshlrev_b16" | "v_pk_lshlrev_b16" => H::Shl,
        "v_lshrrev_b16" | "v_ashrrev_i16" | "v_pk_lshrrev_b16" | "v_pk_ashrrev_i16" => H::Shr,
        "v_min_u16" | "v_min_i16" | "v_pk_min_u16" | "v_pk_min_i16" => H::Min,
        "v_max_u16" | "v_max_i16" | "v_pk_max_u16" | "v_pk_max_i16" => H::Max,
        "v_min3_u16" | "v_min3_i16" => H::Min3,
        "v_max3_u16" | "v_max3_i16" => H::Max3,
        "v_med3_u16" | "v_med3_i16" => H::Median,
        _ => return None,
    };
    let (is_signed, is_packed) = (mnemonic.ends_with("i16"), mnemonic.starts_with("v_pk_"));
    let operands = match op {
        H::Mad if is_packed => "Vxxx",
        _ if is_packed => "Vxx",
        H::MadToWord => "Vhhx",
        H::Mad | H::Min3 | H::Max3 | H::Median => "Vhhh",
        _ => "Vhh",
    };
    let detail = SIGNED * i32::from(is_signed) + PACKED * i32::from(is_packed);
    Some(Syntax { op: Op::Half(op), encoding: Encoding::Long, operands, detail })
}

/// `s_and_saveexec_b32` and the like.
fn save_exec(mnemonic: &str) -> Option<Syntax> {
    const SOURCE: i32 = 0b1100;
    const EXEC: i32 = 0b1010;
    let detail = match mnemonic.strip_prefix("s_")?.strip_suffix("_saveexec_b32")? {
        "and" => SOURCE & EXEC,
        "or" => SOURCE | EXEC,
        "xor" => SOURCE ^ EXEC,
        "nand" => !(SOURCE & EXEC),
        "nor" => !(SOURCE | EXEC),
        "xnor" => !(SOURCE ^ EXEC),
        "and_not0" => !SOURCE & EXEC,
        "or_not0" => !SOURCE | EXEC,
        "and_not1" => SOURCE & !EXEC,
        "or_not1" => SOURCE | !EXEC,
        _ => return None,
    };
    Some(Syntax { op: Op::SaveExec, encoding: Encoding::Sop, operands: "Ss", detail })
}

/// `v_cmp_lt_i32`, `s_cmp_eq_u32` and the like.
fn comparison(mnemonic: &str) -> Option<Syntax> {
    let (rest, ty) = mnemonic.rsplit_once('_')?;
    let (unit, relation) = rest.rsplit_once('_')?;
    let (op, encoding, operands) = match (unit, ty) {
        ("s_cmp", "i32") => (Op::Scalar(S::CmpI32), Encoding::Sop, "ss"),
        ("s_cmp", "u32") => (Op::Scalar(S::CmpU32), Encoding::Sop, "ss"),
        ("s_cmp", "u64") if matches!(relation, "eq" | "lg") => {
            (Op::Scalar(S::CmpU64), Encoding::Sop, "ww")
        }
        ("s_cmp", "f32") => (Op::Scalar(S::Like(V::CmpF32)), Encoding::Sop, "ss"),
        ("v_cmp" | "v_cmpx", "i32") => (Op::Vector(V::CmpI32), Encoding::Short, "Mxx"),
        ("v_cmp" | "v_cmpx", "u32") => (Op::Vector(V::CmpU32), Encoding::Short, "Mxx"),
        ("v_cmp" | "v_cmpx", "i16" | "u16") => (Op::Half(H::Compare), Encoding::Short, "Mhh"),
        ("v_cmp" | "v_cmpx", "f32") => (Op::Vector(V::CmpF32), Encoding::Short, "Mff"),
        ("v_cmp" | "v_cmpx", "f64") => (Op::Double(D::Compare), Encoding::Short, "Mdd"),
        ("v_cmp" | "v_cmpx", "i64") => (Op::Wide(W::CmpI64), Encoding::Short, "Mii"),
        ("v_cmp" | "v_cmpx", "u64") => (Op::Wide(W::CmpU64), Encoding::Short, "Mww"),
        _ => return None,
    };
    // The result of `v_cmpx` goes to EXEC, which is not written.
    let operands = &operands[usize::from(unit == "v_cmpx")..];
    let unequal = if unit == "s_cmp" || ty.starts_with('f') { "lg" } else { "ne" };
    let outcomes = |relation| match relation {
        "lt" => Some(LESS),
        "eq" => Some(EQUAL),
        "le" => Some(LESS | EQUAL),
        "gt" => Some(GREATER),
        _ if relation == unequal => Some(LESS | GREATER),
        "ge" => Some(GREATER | EQUAL),
        "o" if ty.starts_with('f') => Some(LESS | EQUAL | GREATER),
        "u" if ty.starts_with('f') => Some(!(LESS | EQUAL | GREATER)),
        _ => None,
    };
    // For floats, a leading `n` negates the relation, which then holds for a NaN.
    let negated = || {
        outcomes(relation.strip_prefix('n').filter(|rest| ty.starts_with('f') && rest.len() == 2)?)
            .map(|outcomes| !outcomes)
    };
    let detail = outcomes(relation).or_else(negated)? | if ty == "i16" { SIGNED } else { 0 };
    Some(Syntax { op, encoding, operands, detail })
}

/// `global_load_b32`, `scratch_store_b128` and the like. The assembler has rules of its own for
/// their operands.
fn memory(mnemonic: &str) -> Option<Syntax> {
    let (name, size) = mnemonic.rsplit_once('_')?;
    let (name, half) = name.split_at(name.find("_d16").unwrap_or(name.len()));
    let op = match name {
        "s_load" => Op::ScalarLoad,
        "global_load" | "flat_load" => Op::GlobalLoad,
        "global_store" | "flat_store" => Op::GlobalStore,
        "scratch_load" => Op::ScratchLoad,
        "scratch_store" => Op::ScratchStore,
        _ => return None,
    };
    let is_load = matches!(op, Op::GlobalLoad | Op::ScratchLoad);
    let fits_half = match half {
        "_d16" | "_d16_hi" if is_load => matches!(size, "u8" | "i8" | "b16"),
        "_d16_hi" => op != Op::ScalarLoad && matches!(size, "b8" | "b16"),
        _ => false,
    };
    let bytes = match (op, size) {
        _ if !half.is_empty() => fits_half.then_some(match size {
            "i8" => -1,
            "b16" => 2,
            _ => 1,
        })?,
        (Op::GlobalStore | Op::ScratchStore, "b8" | "b16")
        | (Op::GlobalLoad | Op::ScratchLoad | Op::ScalarLoad, "u8" | "u16" | "i8" | "i16")
        | (Op::ScalarLoad, "b256" | "b512")
        | (_, "b32" | "b64" | "b96" | "b128") => {
            size[1..].parse::<i32>().ok()? / if size.starts_with('i') { -8 } else { 8 }
        }
        _ => return None,
    };
    Some(Syntax { op, encoding: Encoding::Memory, operands: "", detail: bytes })
}
