//! The instructions that the simulator knows, and how each is written.

use self::{ScalarOp as S, VectorOp as V};
use super::registers::Reg;

/// A decoded instruction. Operands that it does not have are `NULL` or `SINK`.
#[derive(Clone, Copy)]
pub(super) struct Inst {
    pub op: Op,
    pub dst: Reg,
    /// Where a vector instruction puts its bit per lane: a comparison's result, or a carry.
    pub mask_dst: Reg,
    pub src: [Reg; 3],
    /// A branch target's index, a memory offset, a wait's count or a comparison's outcomes.
    pub imm: i32,
    /// A bit for each float source: take its absolute value; then negate it.
    pub abs: u8,
    pub neg: u8,
    /// How many consecutive registers a load writes or a store reads.
    pub width: u8,
    pub is_last_use: bool,
}

/// The outcomes of comparing two numbers. A comparison holds for some set of them.
const LESS: i32 = 1;
const EQUAL: i32 = 2;
const GREATER: i32 = 4;
const UNORDERED: i32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Op {
    Scalar(ScalarOp),
    Vector(VectorOp),
    ReadFirstLane, ReadLane, WriteLane,
    GlobalLoad, GlobalStore, ScratchLoad, ScratchStore,
    SSetPc, SSwapPc, SCall, SBranch, SBranchVccZ, SBranchVccNz, SBranchScc0, SBranchScc1,
    SBranchExecZ, SBranchExecNz, SEndPgm, STrap,
    /// Past the last instruction.
    EndOfCode,
    WaitLoads,
    /// A wait or hint that has no effect on a machine that finishes each instruction at once.
    OtherWait,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum ScalarOp {
    Mov, Mov64, Sext16, AddI32, SubI32, AddU32, AddCarry, Mul, And, Or, Xor, Cselect, CmpI32,
    CmpU32, AndSaveExec, OrSaveExec, GetPc,
}

/// What each active lane does for itself.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum VectorOp {
    Mov, Add, Sub, SubRev, MinI32, MaxI32, And, Or, Xor, Shl, Lshr, Ashr, MulLo, MulHiU32,
    MulHiI32, ShlAdd, AddCarry, CndMask, MbcntLo, CmpI32, CmpU32, AddF32, SubF32, SubRevF32,
    MulF32, Fma, Rcp, DivScale, DivFmas, DivFixup, CvtF32I32, CvtF32U32, CvtI32F32, CvtU32F32,
    CmpF32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// A scalar instruction.
    Sop,
    /// A vector instruction with a 4-byte form, for operands that allow it, and an 8-byte one.
    Short,
    /// A vector instruction with only the 8-byte form.
    Long,
    Memory,
}

/// How an instruction is written. Each letter of `operands` stands for one:
///
/// | Written | Read | |
/// |---|---|---|
/// | `V` | `v` | a VGPR |
/// | `S` | `s` | an SGPR, or as a source a constant |
/// | `P` | `p` | a pair of SGPRs |
/// | `M` | `m` | an SGPR with a bit per lane; VCC in the short encoding |
/// | | `x` | any register or a constant |
/// | | `f` | the same as a float, which may be written `-v0` or `\|v0\|` |
/// | | `t` | a label to branch to |
/// | | `n` | a number |
/// | | `c` | two counts in one number, of which the loads' is the upper byte |
/// | | `*` | anything, which is ignored |
pub(super) struct Syntax {
    pub op: Op,
    pub encoding: Encoding,
    pub operands: &'static str,
    /// For a comparison, the outcomes for which it holds. For a load or store, its width.
    pub detail: i32,
}

/// Looks up a mnemonic without its `_e32` or `_e64`.
pub(super) fn syntax(mnemonic: &str) -> Option<Syntax> {
    use Encoding::{Long, Short, Sop};
    use Op::*;
    let (op, encoding, operands) = match mnemonic {
        "s_mov_b32" => (Scalar(S::Mov), Sop, "Ss"),
        "s_mov_b64" => (Scalar(S::Mov64), Sop, "Pp"),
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
        "s_and_saveexec_b32" => (Scalar(S::AndSaveExec), Sop, "Ss"),
        "s_or_saveexec_b32" => (Scalar(S::OrSaveExec), Sop, "Ss"),
        "s_getpc_b64" => (Scalar(S::GetPc), Sop, "P"),
        "s_setpc_b64" => (SSetPc, Sop, "p"),
        "s_swappc_b64" => (SSwapPc, Sop, "Pp"),
        "s_call_b64" => (SCall, Sop, "Pt"),
        "s_branch" => (SBranch, Sop, "t"),
        "s_cbranch_vccz" => (SBranchVccZ, Sop, "t"),
        "s_cbranch_vccnz" => (SBranchVccNz, Sop, "t"),
        "s_cbranch_scc0" => (SBranchScc0, Sop, "t"),
        "s_cbranch_scc1" => (SBranchScc1, Sop, "t"),
        "s_cbranch_execz" => (SBranchExecZ, Sop, "t"),
        "s_cbranch_execnz" => (SBranchExecNz, Sop, "t"),
        "s_endpgm" => (SEndPgm, Sop, ""),
        "s_trap" => (STrap, Sop, "n"),
        "s_wait_loadcnt" => (WaitLoads, Sop, "n"),
        "s_wait_loadcnt_dscnt" => (WaitLoads, Sop, "c"),
        "s_wait_alu" | "s_wait_kmcnt" | "s_wait_storecnt" | "s_delay_alu" | "s_clause"
        | "s_nop" => (OtherWait, Sop, "*"),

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
        "v_cndmask_b32" => (Vector(V::CndMask), Short, "Vxxm"),
        "v_mbcnt_lo_u32_b32" => (Vector(V::MbcntLo), Long, "Vxx"),
        "v_readfirstlane_b32" => (ReadFirstLane, Short, "Sv"),
        "v_readlane_b32" => (ReadLane, Long, "Svs"),
        "v_writelane_b32" => (WriteLane, Long, "Vss"),

        "v_add_f32" => (Vector(V::AddF32), Short, "Vff"),
        "v_sub_f32" => (Vector(V::SubF32), Short, "Vff"),
        "v_subrev_f32" => (Vector(V::SubRevF32), Short, "Vff"),
        "v_mul_f32" => (Vector(V::MulF32), Short, "Vff"),
        "v_fma_f32" => (Vector(V::Fma), Long, "Vfff"),
        "v_rcp_f32" | "v_rcp_iflag_f32" => (Vector(V::Rcp), Short, "Vf"),
        "v_div_scale_f32" => (Vector(V::DivScale), Long, "VMfff"),
        "v_div_fmas_f32" => (Vector(V::DivFmas), Long, "Vfff"),
        "v_div_fixup_f32" => (Vector(V::DivFixup), Long, "Vfff"),
        "v_cvt_f32_i32" => (Vector(V::CvtF32I32), Short, "Vx"),
        "v_cvt_f32_u32" => (Vector(V::CvtF32U32), Short, "Vx"),
        "v_cvt_i32_f32" => (Vector(V::CvtI32F32), Short, "Vf"),
        "v_cvt_u32_f32" => (Vector(V::CvtU32F32), Short, "Vf"),
        _ => return comparison(mnemonic).or_else(|| memory(mnemonic)),
    };
    Some(Syntax { op, encoding, operands, detail: 0 })
}

/// `v_cmp_lt_i32`, `s_cmp_eq_u32` and the like.
fn comparison(mnemonic: &str) -> Option<Syntax> {
    let (unit, rest) = mnemonic.split_once("_cmp_")?;
    let (relation, ty) = rest.split_once('_')?;
    let (op, encoding, operands) = match (unit, ty) {
        ("s", "i32") => (Op::Scalar(S::CmpI32), Encoding::Sop, "ss"),
        ("s", "u32") => (Op::Scalar(S::CmpU32), Encoding::Sop, "ss"),
        ("v", "i32") => (Op::Vector(V::CmpI32), Encoding::Short, "Mxx"),
        ("v", "u32") => (Op::Vector(V::CmpU32), Encoding::Short, "Mxx"),
        ("v", "f32") => (Op::Vector(V::CmpF32), Encoding::Short, "Mff"),
        _ => return None,
    };
    let outcomes = |relation| match relation {
        "lt" => Some(LESS),
        "eq" => Some(EQUAL),
        "le" => Some(LESS | EQUAL),
        "gt" => Some(GREATER),
        "lg" | "ne" => Some(LESS | GREATER),
        "ge" => Some(GREATER | EQUAL),
        "o" if ty == "f32" => Some(LESS | EQUAL | GREATER),
        _ => None,
    };
    // For floats, a leading `n` negates the relation, which then holds for a NaN.
    let negated =
        || outcomes(relation.strip_prefix('n').filter(|_| ty == "f32")?).map(|outcomes| !outcomes);
    Some(Syntax { op, encoding, operands, detail: outcomes(relation).or_else(negated)? })
}

/// `global_load_b32`, `scratch_store_b128` and the like. The assembler has rules of its own for
/// their operands.
fn memory(mnemonic: &str) -> Option<Syntax> {
    let (name, bits) = mnemonic.rsplit_once("_b")?;
    let op = match name {
        "global_load" => Op::GlobalLoad,
        "global_store" => Op::GlobalStore,
        "scratch_load" => Op::ScratchLoad,
        "scratch_store" => Op::ScratchStore,
        _ => return None,
    };
    let width = ["32", "64", "96", "128"].iter().position(|&known| known == bits)? + 1;
    Some(Syntax { op, encoding: Encoding::Memory, operands: "", detail: width as i32 })
}

impl Op {
    pub fn always_jumps(self) -> bool {
        matches!(
            self,
            Op::SSetPc
                | Op::SSwapPc
                | Op::SCall
                | Op::SBranch
                | Op::SEndPgm
                | Op::STrap
                | Op::EndOfCode
        )
    }

    pub fn may_jump(self) -> bool {
        use Op::*;
        self.always_jumps()
            || matches!(
                self,
                SBranchVccZ
                    | SBranchVccNz
                    | SBranchScc0
                    | SBranchScc1
                    | SBranchExecZ
                    | SBranchExecNz
            )
    }

    pub fn replaces_exec(self) -> bool {
        matches!(self, Op::Scalar(S::AndSaveExec | S::OrSaveExec))
    }
}

impl Inst {
    /// Whether this comparison holds for `a` and `b`.
    #[inline(always)]
    pub fn holds_for<T: PartialOrd>(&self, a: T, b: T) -> bool {
        // Without branches, which the host would often guess wrong.
        let ordered =
            (i32::from(a < b) * LESS) | (i32::from(a == b) * EQUAL) | (i32::from(a > b) * GREATER);
        let outcome = if ordered == 0 { UNORDERED } else { ordered };
        self.imm & outcome != 0
    }
}
