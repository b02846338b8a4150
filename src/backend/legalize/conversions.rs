//! Conversions between floats and integers of 64 bits. A `double` holds any one word exactly.

use super::words::Words;
use crate::ir::BinaryOp::*;
use crate::ir::Builder;
use crate::ir::CastOp::*;
use crate::ir::{Predicate, Type, Value};

const WORD: f64 = (1u64 << 32) as f64;

impl Builder<'_> {
    /// Only the sum is rounded.
    pub(super) fn long_to_double(&mut self, [low, high]: Words, is_signed: bool) -> Value {
        let high = self.convert(if is_signed { SIToFP } else { UIToFP }, high, Type::DOUBLE);
        let (raised, low) =
            (self.op(FMul, high, Value::double(WORD)), self.convert(UIToFP, low, Type::DOUBLE));
        self.op(FAdd, raised, low)
    }

    /// To round twice could give another result than once. So the 11 bits for which a `double` may
    /// have no room become one, which says whether any was set.
    pub(super) fn long_to_float(&mut self, [low, high]: Words, is_signed: bool) -> Value {
        const LOST: u32 = (1 << 11) - 1;
        let lost = self.with(And, low, LOST);
        let carried = self.with(Add, lost, LOST);
        let merged = self.op(Or, low, carried);
        let sticky = self.with(And, merged, !LOST);
        let centered = self.with(Add, high, 1 << 20);
        let is_small = self.holds(
            Predicate::Ult,
            if is_signed { centered } else { high },
            Value::Int(1 << 21),
        );
        let low = self.choose(is_small, low, sticky);
        let exact = self.long_to_double([low, high], is_signed);
        self.convert(FPTrunc, exact, Type::FLOAT)
    }

    pub(super) fn double_to_unsigned(&mut self, value: Value) -> Words {
        let lowered = self.op(FMul, value, Value::double(1.0 / WORD));
        let high = self.convert(FPToUI, lowered, Type::I32);
        let whole = self.convert(UIToFP, high, Type::DOUBLE);
        let raised = self.op(FMul, whole, Value::double(WORD));
        let rest = self.op(FSub, value, raised);
        [self.convert(FPToUI, rest, Type::I32), high]
    }

    pub(super) fn double_to_signed(&mut self, value: Value) -> Words {
        let [low, high] = self.split(value);
        let (sign, high) = (self.with(AShr, high, 31), self.with(And, high, i32::MAX as u32));
        let size = self.joined([low, high], Type::DOUBLE);
        let words = self.double_to_unsigned(size);
        self.negated_if(words, sign)
    }
}
