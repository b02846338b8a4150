//! Selects values of two words: `double`s, and the carriers that legalisation has left.
//!
//! A `double` has a pair of VGPRs. No instruction here names half of a virtual register, so its
//! words go in and out through v0 and v1, as those of an argument do. The allocator's preferences
//! make most of these copies vanish.

use super::selector::{Selected, Selector};
use crate::ir::{BinaryOp, CastOp, InstKind, Type, Value};
use crate::mir::Opcode::*;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Reg, RegClass};

pub(super) const PAIR: RegClass = RegClass::vgprs(2);
const DOOR: Reg = Reg::VgprTuple(0, 2);

impl Selector<'_> {
    pub(super) fn pack(&mut self, words: [Operand; 2]) -> Operand {
        DOOR.words().zip(words).for_each(|(reg, word)| self.move_into(reg, word));
        self.out.compute_in(PAIR, COPY, &[DOOR.into()])
    }

    pub(super) fn unpack(&mut self, pair: Operand) -> [Operand; 2] {
        self.out.emit(COPY, &[DOOR.into(), pair]);
        [0, 1].map(|number| self.out.compute(COPY, &[Reg::Vgpr(number).into()]))
    }

    /// The words of a `double` or of any carrier.
    pub(super) fn words(&mut self, value: Value) -> [Operand; 2] {
        let words = match self.lookup(value) {
            Selected::Words(words) => words,
            Selected::Operand(pair) if self.type_of(value) == Type::DOUBLE => self.unpack(pair),
            _ => return [self.operand(value), Imm(0)],
        };
        if self.is_whole(value) { words } else { words.map(|word| self.out.scalar(word)) }
    }

    /// What has arrived in `words`, as a parameter or a result.
    pub(super) fn received(&mut self, ty: Type, words: &[Operand]) -> Selected {
        match *words {
            [low, high] if ty == Type::DOUBLE => Selected::Operand(self.pack([low, high])),
            [low, high] => Selected::Words([low, high]),
            _ => Selected::Operand(words[0]),
        }
    }

    /// `None` unless the instruction puts a carrier of two words together, or takes one apart.
    pub(super) fn carrier(&mut self, kind: &InstKind, ty: Type) -> Option<Selected> {
        let is_long = |ty: Type| ty.int_bits() > Some(32);
        let [low, high] = match *kind {
            InstKind::Cast { value, .. } if is_long(ty) || is_long(self.type_of(value)) => {
                self.words(value)
            }
            InstKind::Binary { op, lhs, rhs } if is_long(ty) => {
                match (op, self.words(lhs), self.words(rhs)) {
                    (BinaryOp::Shl, [low, _], [Imm(32), _]) => [Imm(0), low],
                    (BinaryOp::LShr, [_, high], [Imm(32), _]) => [high, Imm(0)],
                    (BinaryOp::Or, [low, Imm(0)], [Imm(0), high])
                    | (BinaryOp::Or, [Imm(0), high], [low, Imm(0)]) => [low, high],
                    (BinaryOp::Mul, [a, Imm(0)], [b, Imm(0)]) => {
                        [self.out.multiply(a, b), self.out.long(V_MUL_HI_U32_e64, [a, b])]
                    }
                    _ => unreachable!("legalisation leaves no other operation on a carrier"),
                }
            }
            _ => return None,
        };
        Some(if ty.width() > 32 { self.received(ty, &[low, high]) } else { Selected::Operand(low) })
    }

    pub(super) fn double_binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        match op {
            BinaryOp::FAdd => self.out.compute(V_ADD_F64_pseudo_e32, &[a, b]),
            BinaryOp::FMul => self.out.compute(V_MUL_F64_pseudo_e32, &[a, b]),
            BinaryOp::FSub => self.negating(1, V_ADD_F64_pseudo_e64, &[a, b]),
            _ => self.double_quotient(a, b),
        }
    }

    fn negating(
        &mut self,
        source: usize,
        opcode: crate::mir::Opcode,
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
pub(super) fn conversion(op: CastOp) -> crate::mir::Opcode {
    match op {
        CastOp::SIToFP => V_CVT_F64_I32_e32,
        CastOp::UIToFP => V_CVT_F64_U32_e32,
        CastOp::FPToSI => V_CVT_I32_F64_e32,
        CastOp::FPToUI => V_CVT_U32_F64_e32,
        CastOp::FPExt => V_CVT_F64_F32_e32,
        _ => V_CVT_F32_F64_e32,
    }
}
