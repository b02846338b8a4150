//! Selects arithmetic and conversions.

use super::selector::Selector;
use crate::ir::{BinaryOp, CastOp, Type, Value};
use crate::ir_analysis::ranges::Interval;
use crate::mir::{Opcode, Operand};

impl Selector<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        lhs: Value,
        rhs: Value,
        ranges: [Interval; 2],
    ) -> Operand {
        let (a, b) = (self.operand(lhs), self.operand(rhs));
        if self.type_of(lhs) == Type::DOUBLE {
            return self.double_binary(op, a, b);
        }
        let out = &mut self.out;
        match op {
            BinaryOp::Add => out.add(a, b),
            BinaryOp::Sub => out.sub(a, b),
            BinaryOp::Mul => out.multiply(a, b),
            BinaryOp::SDiv => out.quotient(a, b, ranges),
            BinaryOp::SRem => out.remainder(a, b, ranges),
            BinaryOp::UDiv => out.unsigned_quotient(a, b),
            BinaryOp::URem => out.unsigned_remainder(a, b),
            BinaryOp::And => out.short(Opcode::V_AND_B32_e32, a, b),
            BinaryOp::Or => out.short(Opcode::V_OR_B32_e32, a, b),
            BinaryOp::Xor => out.xor(a, b),
            BinaryOp::Shl => out.short(Opcode::V_LSHLREV_B32_e32, b, a),
            BinaryOp::LShr => out.short(Opcode::V_LSHRREV_B32_e32, b, a),
            BinaryOp::AShr => out.short(Opcode::V_ASHRREV_I32_e32, b, a),
            BinaryOp::FAdd => out.short(Opcode::V_ADD_F32_e32, a, b),
            BinaryOp::FSub => out.short(Opcode::V_SUB_F32_e32, a, b),
            BinaryOp::FMul => out.short(Opcode::V_MUL_F32_e32, a, b),
            BinaryOp::FDiv => out.float_quotient(a, b),
        }
    }

    pub(super) fn negate_float(&mut self, value: Value) -> Operand {
        let (sign_bit, value) = (Operand::Imm(i32::MIN), self.operand(value));
        self.out.xor(sign_bit, value)
    }

    /// The instruction gives -1 for zero, which as an unsigned number is more than 32.
    pub(super) fn trailing_zeros(&mut self, value: Value) -> Operand {
        let bits = self.first_lane(value);
        let bits = self.out.scalar(bits);
        let lowest = self.out.compute(Opcode::S_FF1_I32_B32, &[bits]);
        self.out.salu(Opcode::S_MIN_U32, lowest, Operand::Imm(32))
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Operand {
        if self.lane_type(value) == Some(Type::I1) && matches!(op, CastOp::BitCast | CastOp::SExt) {
            let mask = self.mask(value);
            return if op == CastOp::BitCast {
                mask
            } else {
                self.out.select(mask, Operand::Imm(-1), Operand::Imm(0))
            };
        }
        let (from, value) = (self.type_of(value), self.operand(value));
        match op {
            _ if [from, to].contains(&Type::DOUBLE) => {
                self.out.compute(super::wide::conversion(op), &[value])
            }
            // In a register, the upper bits of an `i1` or a carrier are zero already.
            CastOp::ZExt | CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr => value,
            CastOp::SExt => self.out.sub(Operand::Imm(0), value),
            CastOp::Trunc => {
                let mask = self.program.module.types.lanes(to).1.wrap(u64::MAX);
                self.out.short(Opcode::V_AND_B32_e32, Operand::Imm(mask as i32), value)
            }
            CastOp::UIToFP => self.out.compute(Opcode::V_CVT_F32_U32_e32, &[value]),
            CastOp::SIToFP => self.out.compute(Opcode::V_CVT_F32_I32_e32, &[value]),
            CastOp::FPToSI => self.out.compute(Opcode::V_CVT_I32_F32_e32, &[value]),
            CastOp::FPToUI => self.out.compute(Opcode::V_CVT_U32_F32_e32, &[value]),
            CastOp::FPExt | CastOp::FPTrunc => unreachable!("these have a `double`"),
        }
    }
}
