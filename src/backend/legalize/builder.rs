//! Writes operations on words, and leaves out those whose results are known. Many are: the upper
//! word of a small constant is zero.

use crate::ir::BinaryOp::{self, *};
use crate::ir::{CastOp, Function, InstId, InstKind, Module, Predicate, Type, Value};
use crate::support::source::Span;

/// An integer's low and high word. The bits beyond its width are zero.
pub(super) type Words = [Value; 2];

pub(super) const ZERO: Value = Value::Int(0);

pub(super) fn constant(bits: u64) -> Words {
    [bits, bits >> 32].map(|word| Value::Int(word as i32))
}

pub(super) struct Builder<'a> {
    pub module: &'a mut Module,
    pub function: &'a mut Function,
    /// The block so far.
    pub insts: Vec<InstId>,
    pub span: Span,
}

impl Builder<'_> {
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    pub fn emit(&mut self, kind: InstKind, ty: Type) -> Value {
        Value::Inst(*self.insts.push_mut(self.function.new_inst(kind, ty, self.span)))
    }

    pub fn op(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        let ty = self.type_of(lhs);
        if let Some(bits) = lhs.all_bits().zip(rhs.all_bits()).and_then(|(a, b)| op.apply(ty, a, b))
        {
            return Value::from_bits(ty, bits).expect("these are numbers");
        }
        match (op, lhs.integer(), rhs.integer()) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0))
            | (And, _, Some(-1))
            | (Mul, _, Some(1)) => lhs,
            (And | Mul | Shl | LShr | AShr, Some(0), _) => lhs,
            (And | Mul, _, Some(0)) => rhs,
            (_, Some(_), None) if op.is_associative() => self.op(op, rhs, lhs),
            _ => self.emit(InstKind::Binary { op, lhs, rhs }, ty),
        }
    }

    pub fn with(&mut self, op: BinaryOp, word: Value, number: u32) -> Value {
        self.op(op, word, Value::Int(number as i32))
    }

    pub fn compare(&mut self, predicate: Predicate, lhs: Value, rhs: Value) -> Value {
        match (lhs.all_bits(), rhs.all_bits()) {
            (Some(a), Some(b)) => Value::Bool(predicate.holds(self.type_of(lhs), a, b)),
            (_, Some(0)) if predicate == Predicate::Ult => Value::Bool(false),
            _ => self.emit(InstKind::Compare { predicate, lhs, rhs }, Type::I1),
        }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match condition {
            Value::Bool(holds) => {
                if holds {
                    if_true
                } else {
                    if_false
                }
            }
            _ if if_true == if_false => if_true,
            _ => {
                self.emit(InstKind::Select { condition, if_true, if_false }, self.type_of(if_true))
            }
        }
    }

    pub fn select_words(&mut self, condition: Value, if_true: Words, if_false: Words) -> Words {
        [0, 1].map(|half| self.select(condition, if_true[half], if_false[half]))
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        let from = self.type_of(value);
        let folded =
            value.all_bits().and_then(|bits| Value::from_bits(to, op.apply(from, to, bits)));
        if from == to {
            value
        } else {
            folded.unwrap_or_else(|| self.emit(InstKind::Cast { op, value }, to))
        }
    }

    /// Clears the bits beyond the width of `ty`.
    pub fn wrapped(&mut self, [low, high]: Words, ty: Type) -> Words {
        let [low_mask, high_mask] = constant(ty.wrap(u64::MAX));
        [self.op(And, low, low_mask), self.op(And, high, high_mask)]
    }

    /// Fills them with the sign instead.
    pub fn sign_extended(&mut self, words: Words, ty: Type) -> Words {
        let (top, spare) = (usize::from(ty.width() > 32), ty.width().wrapping_neg() % 32);
        let raised = self.with(Shl, words[top], spare);
        let extended = self.with(AShr, raised, spare);
        if top == 0 { [extended, self.with(AShr, extended, 31)] } else { [words[0], extended] }
    }

    /// The carrier, or the `double`, that has these bits.
    pub fn joined(&mut self, [low, high]: Words, ty: Type) -> Value {
        if ty.width() <= 32 {
            return self.cast(CastOp::Trunc, low, ty);
        }
        let [low, high] = [low, high].map(|word| self.cast(CastOp::ZExt, word, Type::I64));
        let raised = self.op(Shl, high, Value::int_of(Type::I64, 32));
        let both = self.op(Or, low, raised);
        self.cast(if ty == Type::DOUBLE { CastOp::BitCast } else { CastOp::Trunc }, both, ty)
    }

    pub fn split(&mut self, carrier: Value) -> Words {
        let ty = self.type_of(carrier);
        if ty.width() <= 32 {
            return [self.cast(CastOp::ZExt, carrier, Type::I32), ZERO];
        }
        let both = self.cast(
            if ty == Type::DOUBLE { CastOp::BitCast } else { CastOp::ZExt },
            carrier,
            Type::I64,
        );
        let lowered = self.op(LShr, both, Value::int_of(Type::I64, 32));
        [both, lowered].map(|carrier| self.cast(CastOp::Trunc, carrier, Type::I32))
    }
}
