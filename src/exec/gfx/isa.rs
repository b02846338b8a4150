//! The instructions that the simulator knows.

use super::registers::{EXEC, NULL, Reg, SCC, SINK, VCC};

/// A decoded instruction. Operands that it does not have are `NULL` or `SINK`.
#[derive(Clone, Copy)]
pub(super) struct Inst {
    pub op: Op,
    pub dst: Reg,
    /// Where a vector instruction puts its bit per lane: a comparison's result, or a carry.
    pub mask_dst: Reg,
    pub src: [Reg; 3],
    /// A branch target's index, a memory offset, a wait's count, a comparison's outcomes, or the
    /// index of a shuffle.
    pub imm: i32,
    /// A bit for each float source: take its absolute value; then negate it.
    pub abs: u8,
    pub neg: u8,
    /// How many consecutive registers a load writes or a store reads.
    pub width: u8,
    /// The bytes that it moves if that is less than a word, and else 0. Negative to extend the sign.
    pub narrow: i8,
    /// For a `d16` load or store: the lowest bit of the half of the register that it moves.
    pub half: Option<u8>,
    pub is_last_use: bool,
}

/// The outcomes of comparing two numbers. A comparison holds for some set of them.
pub(super) const LESS: i32 = 1;
pub(super) const EQUAL: i32 = 2;
pub(super) const GREATER: i32 = 4;
const UNORDERED: i32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Op {
    Scalar(ScalarOp),
    Vector(VectorOp),
    /// The first source comes from another lane.
    Shuffled(VectorOp),
    /// A shuffle that two scalars describe, within each half of the wave or between them.
    Permute { crosses: bool },
    Wide(WideOp),
    Double(DoubleOp),
    Half(HalfOp),
    Swap,
    ReadFirstLane, ReadLane, WriteLane,
    /// `m0` is added to the number of the source, or of the destination.
    MoveFromIndexed, MoveToIndexed,
    GlobalLoad, GlobalStore, ScratchLoad, ScratchStore, ScalarLoad,
    /// Combines its source with EXEC, by the truth table in `imm`, and saves the old EXEC.
    SaveExec,
    Branch(Condition),
    GetPc, SSetPc, SSwapPc, SCall, SEndPgm, STrap,
    /// Past the last instruction.
    EndOfCode,
    WaitLoads,
    /// A wait or hint that has no effect on a machine that finishes each instruction at once.
    OtherWait,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum ScalarOp {
    Mov, Sext16, AddI32, SubI32, AddU32, AddCarry, Mul, And, Or, Xor, Cselect, CmpI32,
    CmpU32, SubU32, SubBorrow, Abs,
    AndNot, OrNot, Xnor, Not, Shl, Lshr, Ashr, ShlAdd, BfeI32, BfeU32, BitIsClear, BitIsSet,
    MinI32, MaxI32, MinU32, MaxU32, CmpU64, Nand, Nor, Sext8, CountOnes, CountZeros,
    AbsDiff, ClearBit, SetBit, Pack,
    /// What the vector unit has too, and that leaves SCC alone or is a comparison.
    Like(VectorOp),
}

/// What each active lane does for itself.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum VectorOp {
    Mov, Add, Sub, SubRev, MinI32, MaxI32, And, Or, Xor, Shl, Lshr, Ashr, MulLo, MulHiU32,
    MulHiI32, ShlAdd, AddCarry, CndMask, MbcntLo, CmpI32, CmpU32, AddF32, SubF32, SubRevF32,
    MulF32, Fma, Rcp, RcpOfInteger, DivScale, DivFmas, DivFixup, CvtF32I32, CvtF32U32, CvtI32F32, CvtU32F32,
    CmpF32, MinU32, MaxU32, Not, Reverse, Add3, AddShl, XorAdd, ShlOr, AndOr, Or3, Xor3, BfeU32,
    BfeI32, MadI24, MadU24, SubBorrow, SubRevBorrow, Min3, Max3, Median, Trunc, Floor, Ceil,
    RoundEven, MinF32, MaxF32, Xnor, Ctz, Clz, CountOnes, Bfm, Bfi, MbcntHi, Min3U32,
    Max3U32, MedianU32, MulHiI24, MulHiU24, AlignBit, AlignByte, PickBytes, Cls, MaxMinI32, MinMaxI32,
    MaxMinU32, MinMaxU32, Sad, AddSatU32, SubSatU32, AddSatI32, SubSatI32, CvtF32Byte, Ldexp, Sqrt, Rsq,
    Min3F32, Max3F32, MaxMinF32, MinMaxF32, Class,
}

/// With a result of 64 bits, on either unit. A shift has its value first.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum WideOp {
    Mov, Select, Add, Sub, Mul, Shl, Lshr, Ashr, Or, And, Xor, Not, MadU32, MadI32, CmpI64, CmpU64,
    Nand, Nor, Xnor, AndNot, OrNot, BfeI64, BfeU64, Reverse,
    /// These give one word, or only SCC.
    CountOnes, Ctz, Clz, BitIsClear, BitIsSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum HalfOp { Add, Sub, Mul, Mad, MadToWord, Shl, Shr, Min, Max, Min3, Max3, Median, Compare }

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum DoubleOp {
    Add, Mul, Fma, Rcp, DivScale, DivFmas, DivFixup, Compare, FromF32, FromI32, FromU32, ToF32, ToI32, ToU32,
    Rsq, Ldexp, Class, Trunc, Floor, Ceil, RoundEven, Min, Max,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Condition { Always, VccZero, VccSet, SccZero, SccSet, ExecZero, ExecSet }

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// A scalar instruction.
    Sop,
    /// A vector instruction with a 4-byte form, for operands that allow it, and an 8-byte one.
    Short,
    /// A vector instruction with only the 8-byte form.
    Long,
    /// A vector instruction with only the 4-byte form.
    OnlyShort,
    Memory,
    /// The second half of a pair that issues as one instruction.
    Paired,
}

impl Op {
    pub fn always_jumps(self) -> bool {
        matches!(
            self,
            Op::SSetPc
                | Op::SSwapPc
                | Op::SCall
                | Op::Branch(Condition::Always)
                | Op::SEndPgm
                | Op::STrap
                | Op::EndOfCode
        )
    }

    pub fn may_jump(self) -> bool {
        self.always_jumps() || matches!(self, Op::Branch(_))
    }

    pub fn accesses_memory_in_lanes(self) -> bool {
        matches!(self, Op::GlobalLoad | Op::GlobalStore | Op::ScratchLoad | Op::ScratchStore)
    }
}

impl Condition {
    /// The register that a branch tests, and whether it is taken if that is not zero.
    #[inline(always)]
    pub fn test(self) -> (Reg, bool) {
        match self {
            Condition::Always => (NULL, false),
            Condition::VccZero | Condition::VccSet => (VCC, self == Condition::VccSet),
            Condition::SccZero | Condition::SccSet => (SCC, self == Condition::SccSet),
            Condition::ExecZero | Condition::ExecSet => (EXEC, self == Condition::ExecSet),
        }
    }

    #[inline(always)]
    pub fn holds(self, get: impl Fn(Reg) -> u32) -> bool {
        let (reg, if_set) = self.test();
        self == Condition::Always || (get(reg) != 0) == if_set
    }
}

impl ScalarOp {
    /// Whether each bit of the result comes from the same bit of the operands, as with masks.
    pub fn is_bitwise(self) -> bool {
        use ScalarOp::*;
        matches!(self, Mov | Cselect | And | Or | Xor | AndNot | OrNot | Xnor | Not | Nand | Nor)
    }
}

impl WideOp {
    /// On the scalar unit.
    pub fn sets_scc(self) -> bool {
        use WideOp::*;
        !matches!(self, Mov | Select | Add | Sub | Mul | Reverse | Ctz | Clz)
    }
}

impl VectorOp {
    #[inline(always)]
    pub fn compares(self) -> bool {
        matches!(self, VectorOp::CmpI32 | VectorOp::CmpU32 | VectorOp::CmpF32 | VectorOp::Class)
    }

    #[inline(always)]
    pub fn writes_mask(self) -> bool {
        use VectorOp::*;
        self.compares() || matches!(self, AddCarry | SubBorrow | SubRevBorrow | DivScale)
    }
}

impl Inst {
    /// An instruction with no operands.
    pub fn blank(op: Op) -> Inst {
        let (dst, mask_dst, src) = (SINK, SINK, [NULL; 3]);
        Inst {
            op,
            dst,
            mask_dst,
            src,
            imm: 0,
            abs: 0,
            neg: 0,
            width: 1,
            narrow: 0,
            half: None,
            is_last_use: false,
        }
    }

    /// One of its three sources, or as a fourth the VCC that `v_div_fmas_f32` reads.
    #[inline(always)]
    pub fn source(&self, index: usize) -> Reg {
        self.src.get(index).copied().unwrap_or(VCC)
    }

    pub fn writes_exec(&self) -> bool {
        self.op == Op::SaveExec || [self.dst, self.mask_dst].contains(&EXEC)
    }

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
