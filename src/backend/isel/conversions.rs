//! Selects conversions, and the other operations on one word.

use super::Selector;
use crate::ir::{CastOp, InstId, Value};
use crate::mir::{Opcode, Operand};

impl Selector<'_> {
    pub(super) fn negate_float(&mut self, value: Value) -> Operand {
        let (sign_bit, value) = (Operand::Imm(i32::MIN), self.operand(value));
        self.out.xor(sign_bit, value)
    }

    /// The instruction gives -1 for zero, which as an unsigned number is more than 32.
    pub(super) fn trailing_zeros(&mut self, value: Value) -> Operand {
        let bits = self.scalar(value);
        let bits = self.out.scalar(bits);
        let lowest = self.out.compute(Opcode::S_FF1_I32_B32, &[bits]);
        self.out.salu(Opcode::S_MIN_U32, lowest, Operand::Imm(32))
    }

    pub(super) fn cast(&mut self, id: InstId, op: CastOp, value: Value) -> Option<Operand> {
        let to = self.scalar_type(Value::Inst(id));
        if op == CastOp::BitCast && self.module.types.is_pointer(to) {
            return self.address(id);
        }
        let value = self.operand(value);
        Some(match op {
            // In a register, the upper bits of an `i1` or a carrier are zero already.
            CastOp::ZExt | CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr => value,
            CastOp::SExt => self.out.sub(Operand::Imm(0), value),
            CastOp::Trunc => {
                let mask = to.wrap(u64::MAX);
                self.out.short(Opcode::V_AND_B32_e32, Operand::Imm(mask as i32), value)
            }
            CastOp::UIToFP => self.out.compute(Opcode::V_CVT_F32_U32_e32, &[value]),
            CastOp::SIToFP => self.out.compute(Opcode::V_CVT_F32_I32_e32, &[value]),
            CastOp::FPToSI => self.out.compute(Opcode::V_CVT_I32_F32_e32, &[value]),
            CastOp::FPToUI => self.out.compute(Opcode::V_CVT_U32_F32_e32, &[value]),
            CastOp::FPExt | CastOp::FPTrunc => unreachable!("these have a `double`"),
        })
    }
}
