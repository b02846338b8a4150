//! Selects arithmetic on `double`s, and conversions to and from them.

use crate::backend::isel::Selector;
use crate::ir::{BinaryOp, CastOp, Value};
use crate::mir::Opcode::{self, *};
use crate::mir::Operand::{self, Imm};
use crate::mir::Reg;

impl Selector<'_> {
    pub(super) fn double_binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        match op {
            BinaryOp::FAdd => self.out.compute(V_ADD_F64_pseudo_e32, &[a, b]),
            BinaryOp::FMul => self.out.compute(V_MUL_F64_pseudo_e32, &[a, b]),
            BinaryOp::FSub => self.negating(1, V_ADD_F64_pseudo_e64, &[a, b]),
            _ => self.double_quotient(a, b),
        }
    }

    pub(in crate::backend::isel) fn negating(
        &mut self,
        source: usize,
        opcode: Opcode,
        sources: &[Operand],
    ) -> Operand {
        let result = self.out.compute(opcode, sources);
        self.out.last_inst().operands[1 + 2 * source] = Imm(1);
        result
    }

    /// LLVM's sequence: as for a `float`, with one more of Newton's steps for the reciprocal.
    fn double_quotient(&mut self, n: Operand, d: Operand) -> Operand {
        let one = self.operand(Value::double(1.0));
        let scaled_d = self.out.compute(V_DIV_SCALE_F64_e64, &[Reg::Null.into(), d, d, n]);
        let mut reciprocal = self.out.compute(V_RCP_F64_e32, &[scaled_d]);
        for _ in 0..2 {
            let error = self.negating(0, V_FMA_F64_e64, &[scaled_d, reciprocal, one]);
            reciprocal = self.out.compute(V_FMA_F64_e64, &[reciprocal, error, reciprocal]);
        }
        let scaled_n = self.out.compute(V_DIV_SCALE_F64_e64, &[Reg::Vcc.into(), n, d, n]);
        let close = self.out.compute(V_MUL_F64_pseudo_e32, &[scaled_n, reciprocal]);
        let error = self.negating(0, V_FMA_F64_e64, &[scaled_d, close, scaled_n]);
        let rounded = self.out.compute(V_DIV_FMAS_F64_e64, &[error, reciprocal, close]);
        self.out.compute(V_DIV_FIXUP_F64_e64, &[rounded, d, n])
    }
}

/// For a conversion from or to `double`.
pub(super) fn conversion(op: CastOp) -> Opcode {
    match op {
        CastOp::SIToFP => V_CVT_F64_I32_e32,
        CastOp::UIToFP => V_CVT_F64_U32_e32,
        CastOp::FPToSI => V_CVT_I32_F64_e32,
        CastOp::FPToUI => V_CVT_U32_F64_e32,
        CastOp::FPExt => V_CVT_F64_F32_e32,
        _ => V_CVT_F32_F64_e32,
    }
}
