//! Selects values of two words: `double`s, and the carriers that legalisation has left.
//!
//! A `double` has a pair of VGPRs. No instruction here names half of a virtual register, so its
//! words go in and out through v0 and v1, as those of an argument do. The allocator's preferences
//! make most of these copies vanish. A constant needs none, so it can leave a loop like any value.

mod doubles;

use rustc_hash::FxHashMap;

use super::Selector;
use super::lanes::regions::as_read;
use crate::ir::{BinaryOp, CastOp, InstId, InstKind, Type, Value};
use crate::mir::Opcode::*;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Reg, RegClass};

/// The two operands of each carrier of two words.
pub(super) type Words = FxHashMap<Value, [Operand; 2]>;

const DOOR: Reg = Reg::VgprTuple(0, 2);

impl Selector<'_> {
    pub(super) fn works_on_two_words(&self, id: InstId) -> bool {
        let ty = self.scalar_type(Value::Inst(id));
        match self.function.insts[id].kind {
            InstKind::Binary { .. } => ty.has_two_words(),
            InstKind::Cast { value, .. } => {
                ty.has_two_words() || self.scalar_type(value).has_two_words()
            }
            _ => false,
        }
    }

    pub(super) fn select_wide(&mut self, id: InstId) -> Option<Operand> {
        let (ty, is_long) =
            (self.scalar_type(Value::Inst(id)), |ty: Type| ty.int_bits() > Some(32));
        let words = match self.function.insts[id].kind {
            InstKind::Cast { op: CastOp::SExt, value } => {
                let low = self.operand(value);
                [low, self.out.shift(V_ASHRREV_I32_e32, low, 31)]
            }
            InstKind::Cast { value, .. } if is_long(ty) || is_long(self.scalar_type(value)) => {
                self.words(value)
            }
            InstKind::Cast { op, value } => {
                let value = self.operand(value);
                return Some(self.out.compute(doubles::conversion(op), &[value]));
            }
            InstKind::Binary { op, lhs, rhs } if is_long(ty) => {
                match (op, self.words(lhs), self.words(rhs)) {
                    (BinaryOp::Shl, [low, _], [Imm(32), _]) => [Imm(0), low],
                    (BinaryOp::LShr, [_, high], [Imm(32), _]) => [high, Imm(0)],
                    (BinaryOp::Or, [low, Imm(0)], [Imm(0), high])
                    | (BinaryOp::Or, [Imm(0), high], [low, Imm(0)]) => [low, high],
                    (BinaryOp::Mul, [a, _], [b, _]) => {
                        let is_signed = self.is_sign_extension(lhs) || self.is_sign_extension(rhs);
                        let upper = if is_signed { V_MUL_HI_I32_e64 } else { V_MUL_HI_U32_e64 };
                        [self.out.multiply(a, b), self.out.long(upper, [a, b])]
                    }
                    _ => unreachable!("legalisation leaves no other operation on a carrier"),
                }
            }
            InstKind::Binary { op, lhs, rhs } => {
                let (a, b) = (self.operand(lhs), self.operand(rhs));
                return Some(self.double_binary(op, a, b));
            }
            _ => unreachable!("only casts and arithmetic work on two words"),
        };
        self.joined(Value::Inst(id), if ty.has_two_words() { &words } else { &words[..1] })
    }

    /// Only the factors of a product are such carriers.
    fn is_sign_extension(&self, value: Value) -> bool {
        let value = self.module.uniform(self.function, value);
        matches!(self.function.definition(value), Some(InstKind::Cast { op: CastOp::SExt, .. }))
    }

    /// The words of a `double` or of any carrier.
    pub(super) fn words(&mut self, value: Value) -> [Operand; 2] {
        let value = as_read(self.module, self.function, value);
        let words = match (self.words.get(&value), self.lookup(value)) {
            (Some(&words), _) => words,
            _ if !self.scalar_type(value).has_two_words() => return [self.operand(value), Imm(0)],
            (_, Some(pair)) => self.unpack(pair),
            (_, None) => [0, 32].map(|shift| Imm((value.all_bits().unwrap_or(0) >> shift) as i32)),
        };
        if self.is_in_every_lane(value) { words } else { words.map(|word| self.out.scalar(word)) }
    }

    /// Notes that `value` consists of `words`. Returns the operand that has all of it, if any has.
    pub(super) fn joined(&mut self, value: Value, words: &[Operand]) -> Option<Operand> {
        match *words {
            [low, high] if self.scalar_type(value) == Type::DOUBLE => Some(self.pack([low, high])),
            [low, high] => {
                self.words.insert(value, [low, high]);
                None
            }
            _ => words.first().copied(),
        }
    }

    /// `value` in a new pair of VGPRs.
    pub(super) fn pair(&mut self, value: Value) -> Operand {
        let words = self.words(value);
        self.pack(words)
    }

    pub(super) fn pack(&mut self, words: [Operand; 2]) -> Operand {
        if let [Imm(low), Imm(high)] = words {
            return self.out.compute(V_MOV_B64_PSEUDO, &[Operand::WideImm([low, high])]);
        }
        DOOR.words().zip(words).for_each(|(reg, word)| self.out.move_into(reg, word));
        self.out.compute_in(RegClass::VGPR_PAIR, COPY, &[DOOR.into()])
    }

    pub(super) fn unpack(&mut self, pair: Operand) -> [Operand; 2] {
        self.out.emit(COPY, &[DOOR.into(), pair]);
        [0, 1].map(|number| self.out.compute(COPY, &[Reg::Vgpr(number).into()]))
    }
}
