//! The scalar unit, which computes once for the whole wave.

use super::isa::{Inst, ScalarOp};
use super::registers::{EXEC, Reg, SCC};
use super::vector::{self, field};

/// The result, and the new SCC if that changes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compute(op: ScalarOp, inst: &Inst, get: impl Fn(Reg) -> u32) -> (u32, Option<bool>) {
    let (a, b, scc) = (get(inst.src[0]), get(inst.src[1]), || get(SCC) != 0);
    let signed = |(value, overflowed): (i32, bool)| (value as u32, overflowed);
    let logical = |value: u32| (value, value != 0);
    let first_if = |holds: bool| (if holds { a } else { b }, holds);
    let (result, scc) = match op {
        ScalarOp::Mov => return (a, None),
        ScalarOp::Sext16 => return (a as i16 as u32, None),
        ScalarOp::AddI32 => signed((a as i32).overflowing_add(b as i32)),
        ScalarOp::SubI32 => signed((a as i32).overflowing_sub(b as i32)),
        ScalarOp::AddU32 => a.overflowing_add(b),
        ScalarOp::AddCarry => a.carrying_add(b, scc()),
        ScalarOp::Mul => return (a.wrapping_mul(b), None),
        ScalarOp::And => logical(a & b),
        ScalarOp::Or => logical(a | b),
        ScalarOp::Xor => logical(a ^ b),
        ScalarOp::Cselect => return (if scc() { a } else { b }, None),
        ScalarOp::CmpI32 => (0, inst.holds_for(a as i32, b as i32)),
        ScalarOp::CmpU32 => (0, inst.holds_for(a, b)),
        ScalarOp::Nand => logical(!(a & b)),
        ScalarOp::Nor => logical(!(a | b)),
        ScalarOp::Sext8 => return (a as i8 as u32, None),
        ScalarOp::CountOnes => logical(a.count_ones()),
        ScalarOp::CountZeros => logical(a.count_zeros()),
        ScalarOp::AbsDiff => logical((a.wrapping_sub(b) as i32).unsigned_abs()),
        ScalarOp::ClearBit => return (b & !1u32.wrapping_shl(a), None),
        ScalarOp::SetBit => return (b | 1u32.wrapping_shl(a), None),
        // `imm` says of each source whether it gives its upper half.
        ScalarOp::Pack => {
            return (a >> (16 * (inst.imm & 1)) & 0xffff | b >> (8 * (inst.imm & 2)) << 16, None);
        }
        ScalarOp::SubU32 => a.overflowing_sub(b),
        ScalarOp::SubBorrow => a.borrowing_sub(b, scc()),
        ScalarOp::Abs => logical((a as i32).unsigned_abs()),
        ScalarOp::AndNot => logical(a & !b),
        ScalarOp::OrNot => logical(a | !b),
        ScalarOp::Xnor => logical(!(a ^ b)),
        ScalarOp::Not => logical(!a),
        ScalarOp::Shl => logical(a.wrapping_shl(b)),
        ScalarOp::Lshr => logical(a.wrapping_shr(b)),
        ScalarOp::Ashr => logical((a as i32).wrapping_shr(b) as u32),
        ScalarOp::ShlAdd => {
            let sum = (u64::from(a) << inst.imm) + u64::from(b);
            (sum as u32, sum >> 32 != 0)
        }
        ScalarOp::BfeI32 => logical(field(a, b, (b >> 16 & 0x7f).min(32), true)),
        ScalarOp::BfeU32 => logical(field(a, b, (b >> 16 & 0x7f).min(32), false)),
        ScalarOp::BitIsClear => (0, a.wrapping_shr(b) & 1 == 0),
        ScalarOp::BitIsSet => (0, a.wrapping_shr(b) & 1 == 1),
        ScalarOp::MinI32 => first_if((a as i32) < b as i32),
        ScalarOp::MaxI32 => first_if(a as i32 >= b as i32),
        ScalarOp::MinU32 => first_if(a < b),
        ScalarOp::MaxU32 => first_if(a >= b),
        ScalarOp::CmpU64 => {
            (0, inst.holds_for((get(inst.src[0] + 1), a), (get(inst.src[1] + 1), b)))
        }
        ScalarOp::Like(op) => {
            let (result, holds) = vector::compute(op, inst, 0, |index| get(inst.source(index)));
            return (result, op.compares().then_some(holds));
        }
    };
    (result, Some(scc))
}

/// For a `saveexec`. Bit `2 * x + y` of its table is the result for `x` in the source and `y` in EXEC.
#[inline(always)]
pub(super) fn new_exec(inst: &Inst, get: impl Fn(Reg) -> u32) -> u32 {
    let (source, exec) = (get(inst.src[0]), get(EXEC));
    let row = |index: u32| (inst.imm as u32 >> index & 1).wrapping_neg();
    !source & (!exec & row(0) | exec & row(1)) | source & (!exec & row(2) | exec & row(3))
}
