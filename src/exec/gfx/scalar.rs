//! The scalar unit, which computes once for the whole wave.

use super::isa::{Inst, ScalarOp, VectorOp};
use super::registers::{EXEC, Registers};
use super::vector::{compute, field};

impl Registers {
    /// `address` gives the instruction's own.
    #[inline(always)]
    pub fn scalar(&mut self, op: ScalarOp, inst: &Inst, address: impl Fn() -> u64) {
        let (a, b) = (self.get(0, inst.src[0]), self.get(0, inst.src[1]));
        let signed = |(value, overflowed): (i32, bool)| (value as u32, overflowed);
        let logical = |value: u32| (value, value != 0);
        let first_if = |holds: bool| (if holds { a } else { b }, holds);
        let (result, scc) = match op {
            ScalarOp::Mov => (a, self.scc),
            ScalarOp::Sext16 => (a as i16 as u32, self.scc),
            ScalarOp::AddI32 => signed((a as i32).overflowing_add(b as i32)),
            ScalarOp::SubI32 => signed((a as i32).overflowing_sub(b as i32)),
            ScalarOp::AddU32 => a.overflowing_add(b),
            ScalarOp::AddCarry => a.carrying_add(b, self.scc),
            ScalarOp::Mul => (a.wrapping_mul(b), self.scc),
            ScalarOp::And => logical(a & b),
            ScalarOp::Or => logical(a | b),
            ScalarOp::Xor => logical(a ^ b),
            ScalarOp::Cselect => (if self.scc { a } else { b }, self.scc),
            ScalarOp::CmpI32 => (0, inst.holds_for(a as i32, b as i32)),
            ScalarOp::CmpU32 => (0, inst.holds_for(a, b)),
            ScalarOp::SaveExec => self.replace_exec(by_truth_table(inst.imm, a, self.exec())),
            ScalarOp::Nand => logical(!(a & b)),
            ScalarOp::Nor => logical(!(a | b)),
            ScalarOp::Sext8 => (a as i8 as u32, self.scc),
            ScalarOp::CountOnes => logical(a.count_ones()),
            ScalarOp::CountZeros => logical(a.count_zeros()),
            ScalarOp::AbsDiff => logical((a.wrapping_sub(b) as i32).unsigned_abs()),
            ScalarOp::ClearBit => (b & !1u32.wrapping_shl(a), self.scc),
            ScalarOp::SetBit => (b | 1u32.wrapping_shl(a), self.scc),
            ScalarOp::SubU32 => a.overflowing_sub(b),
            ScalarOp::SubBorrow => a.borrowing_sub(b, self.scc),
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
                (0, inst.holds_for(self.pair(0, inst.src[0]), self.pair(0, inst.src[1])))
            }
            ScalarOp::Like(op) => {
                let (result, holds) = compute(op, inst, 0, |reg| self.get(0, reg));
                (result, if op == VectorOp::CmpF32 { holds } else { self.scc })
            }
            ScalarOp::Cselect64 => {
                return self
                    .set_scalar_pair(inst.dst, self.pair(0, inst.src[usize::from(!self.scc)]));
            }
            ScalarOp::Mov64 => return self.set_scalar_pair(inst.dst, self.pair(0, inst.src[0])),
            ScalarOp::GetPc => return self.set_scalar_pair(inst.dst, address() + 4),
        };
        self.set(0, inst.dst, result);
        self.scc = scc;
    }

    fn replace_exec(&mut self, new: u32) -> (u32, bool) {
        let old = self.exec();
        self.set(0, EXEC, new);
        (old, new != 0)
    }
}

/// Bit `2 * x + y` of `table` is the result for the bits `x` of `a` and `y` of `b`.
#[inline(always)]
fn by_truth_table(table: i32, a: u32, b: u32) -> u32 {
    let row = |index: u32| (table as u32 >> index & 1).wrapping_neg();
    !a & !b & row(0) | !a & b & row(1) | a & !b & row(2) | a & b & row(3)
}
