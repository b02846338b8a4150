//! Writes operations on words, and leaves out those whose results are known. Many are: the upper
//! word of a small constant is zero. A word is a vector if it differs from lane to lane.

use crate::ir::BinaryOp::{self, *};
use crate::ir::{Builder, CastOp, InstKind, Predicate, Type, Value};

/// An integer's low and high word. The bits beyond its width are zero.
pub(super) type Words = [Value; 2];

pub(super) const ZERO: Value = Value::Int(0);

pub(super) fn constant(bits: u64) -> Words {
    [bits, bits >> 32].map(|word| Value::Int(word as i32))
}

impl Builder<'_> {
    pub(super) fn op(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        let ty = self.lane_type_of(lhs);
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
            _ => self.compute(InstKind::Binary { op, lhs, rhs }, ty),
        }
    }

    pub(super) fn with(&mut self, op: BinaryOp, word: Value, number: u32) -> Value {
        self.op(op, word, Value::Int(number as i32))
    }

    pub(super) fn holds(&mut self, predicate: Predicate, lhs: Value, rhs: Value) -> Value {
        match (lhs.all_bits(), rhs.all_bits()) {
            (Some(a), Some(b)) => Value::Bool(predicate.holds(self.lane_type_of(lhs), a, b)),
            (_, Some(0)) if predicate == Predicate::Ult => Value::Bool(false),
            _ => self.compute(InstKind::Compare { predicate, lhs, rhs }, Type::I1),
        }
    }

    pub(super) fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match condition {
            Value::Bool(false) => if_false,
            _ if condition == Value::Bool(true) || if_true == if_false => if_true,
            _ => self.compute(
                InstKind::Select { condition, if_true, if_false },
                self.lane_type_of(if_true),
            ),
        }
    }

    pub(super) fn select_words(
        &mut self,
        condition: Value,
        if_true: Words,
        if_false: Words,
    ) -> Words {
        [0, 1].map(|half| self.choose(condition, if_true[half], if_false[half]))
    }

    pub(super) fn convert(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        let from = self.lane_type_of(value);
        let folded =
            value.all_bits().and_then(|bits| Value::from_bits(to, op.apply(from, to, bits)));
        if from == to {
            value
        } else {
            folded.unwrap_or_else(|| self.compute(InstKind::Cast { op, value }, to))
        }
    }

    /// Clears the bits beyond the width of `ty`.
    pub(super) fn wrapped(&mut self, [low, high]: Words, ty: Type) -> Words {
        let [low_mask, high_mask] = constant(ty.wrap(u64::MAX));
        [self.op(And, low, low_mask), self.op(And, high, high_mask)]
    }

    /// Fills them with the sign instead.
    pub(super) fn sign_extended(&mut self, words: Words, ty: Type) -> Words {
        let (top, spare) = (usize::from(ty.width() > 32), ty.width().wrapping_neg() % 32);
        let raised = self.with(Shl, words[top], spare);
        let extended = self.with(AShr, raised, spare);
        if top == 0 { [extended, self.with(AShr, extended, 31)] } else { [words[0], extended] }
    }

    /// The carrier, or the float, that has these bits.
    pub(super) fn joined(&mut self, [low, high]: Words, ty: Type) -> Value {
        if ty.width() <= 32 {
            return self.convert(
                if ty == Type::FLOAT { CastOp::BitCast } else { CastOp::Trunc },
                low,
                ty,
            );
        }
        let [low, high] = [low, high].map(|word| self.convert(CastOp::ZExt, word, Type::I64));
        let raised = self.op(Shl, high, Value::int_of(Type::I64, 32));
        let both = self.op(Or, low, raised);
        self.convert(if ty == Type::DOUBLE { CastOp::BitCast } else { CastOp::Trunc }, both, ty)
    }

    pub(super) fn split(&mut self, carrier: Value) -> Words {
        let ty = self.lane_type_of(carrier);
        if ty.width() <= 32 {
            return [self.convert(CastOp::ZExt, carrier, Type::I32), ZERO];
        }
        let both = self.convert(
            if ty == Type::DOUBLE { CastOp::BitCast } else { CastOp::ZExt },
            carrier,
            Type::I64,
        );
        let lowered = self.op(LShr, both, Value::int_of(Type::I64, 32));
        [both, lowered].map(|carrier| self.convert(CastOp::Trunc, carrier, Type::I32))
    }
}
