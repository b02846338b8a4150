//! Arithmetic on 64 bits, made of that on 32. (Warren, *Hacker's Delight*, 2-16 and 2-17.)

use super::words::{Words, ZERO};
use crate::ir::BinaryOp::{self, *};
use crate::ir::Builder;
use crate::ir::Predicate::{self, *};
use crate::ir::{CastOp, Outcomes, Type, Value};

impl Builder<'_> {
    pub(super) fn long_op(&mut self, op: BinaryOp, a: Words, b: Words) -> Words {
        match op {
            Add | Sub => {
                let [low, high] = [0, 1].map(|half| self.op(op, a[half], b[half]));
                let carry = if op == Add && [a[0], b[0]].contains(&ZERO) {
                    Value::Bool(false)
                } else if op == Add {
                    self.holds(Ult, low, b[0])
                } else {
                    self.holds(Ult, a[0], b[0])
                };
                let carry = self.convert(CastOp::ZExt, carry, Type::I32);
                [low, self.op(op, high, carry)]
            }
            Mul => self.product(a, b),
            Shl | LShr | AShr => self.shift(op, a, b[0]),
            UDiv | URem => self.divide(a, b)[usize::from(op == URem)],
            SDiv | SRem => {
                let [sign_a, sign_b] = [a, b].map(|words| self.with(AShr, words[1], 31));
                let (a, b) = (self.negated_if(a, sign_a), self.negated_if(b, sign_b));
                let [quotient, remainder] = self.divide(a, b);
                let sign = self.op(Xor, sign_a, sign_b);
                let [low, high] = match op {
                    SDiv => self.negated_if(quotient, sign),
                    _ => self.negated_if(remainder, sign_a),
                };
                let fits_an_int = op == SRem && matches!(b, [Value::Int(1..), ZERO]);
                [low, if fits_an_int { self.with(AShr, low, 31) } else { high }]
            }
            _ => [0, 1].map(|half| self.op(op, a[half], b[half])),
        }
    }

    /// `sign` is 0 or -1.
    pub(super) fn negated_if(&mut self, words: Words, sign: Value) -> Words {
        let flipped = self.long_op(Xor, words, [sign; 2]);
        self.long_op(Sub, flipped, [sign; 2])
    }

    /// Whether the high word only repeats the sign of the low one.
    fn is_sign_extended(&self, [low, high]: Words) -> bool {
        let shift = self.function.operands_of(AShr, high);
        low.integer().is_some_and(|low| high.integer() == Some(low >> 31))
            || shift.is_some_and(|(word, count)| {
                (word, self.function.unsplat(count)) == (low, Value::Int(31))
            })
    }

    /// The machine has the whole product of two words, with signs or without.
    fn product(&mut self, a: Words, b: Words) -> Words {
        let is_signed = self.is_sign_extended(a) && self.is_sign_extended(b);
        let extension = if is_signed { CastOp::SExt } else { CastOp::ZExt };
        let [x, y] = [a, b].map(|words| self.convert(extension, words[0], Type::I64));
        let whole = self.op(Mul, x, y);
        let [low, high] = self.split(whole);
        if is_signed {
            return [low, high];
        }
        let crossed = [self.op(Mul, a[0], b[1]), self.op(Mul, a[1], b[0])];
        [low, crossed.into_iter().fold(high, |sum, term| self.op(Add, sum, term))]
    }

    /// Bits move from one word, the *source*, into the other.
    fn shift(&mut self, op: BinaryOp, words: Words, distance: Value) -> Words {
        let ([source, other], forward, back) =
            if op == Shl { (words, Shl, LShr) } else { ([words[1], words[0]], LShr, Shl) };
        let (near, far) = (self.with(And, distance, 31), self.with(And, distance, 32));
        let shifted = self.op(op, source, near);
        // In two steps, since no word can be shifted by 32.
        let crossing = match near {
            ZERO => ZERO,
            Value::Int(near) => self.with(back, source, 32 - near as u32),
            _ => {
                let (first, rest) = (self.with(back, source, 1), self.with(Xor, near, 31));
                self.op(back, first, rest)
            }
        };
        let kept = self.op(forward, other, near);
        let mixed = self.op(Or, kept, crossing);
        let emptied = if op == AShr { self.with(AShr, source, 31) } else { ZERO };
        let is_far = self.holds(Ne, far, ZERO);
        let [source, other] = self.select_words(is_far, [emptied, shifted], [shifted, mixed]);
        if op == Shl { [source, other] } else { [other, source] }
    }

    pub(super) fn long_compare(&mut self, predicate: Predicate, a: Words, b: Words) -> Value {
        if matches!(predicate, Eq | Ne) {
            let [low, high] = self.long_op(Xor, a, b);
            let differences = self.op(Or, low, high);
            return self.holds(predicate, differences, ZERO);
        }
        let outcomes = predicate.outcomes();
        if b == [ZERO; 2]
            && predicate.is_signed()
            && outcomes.contains(Outcomes::EQUAL) == outcomes.contains(Outcomes::GREATER)
        {
            return self.holds(predicate, a[1], ZERO);
        }
        // The low words decide if the high ones are equal. They have no sign, so for a signed test
        // their top bits are flipped.
        let is_tied = self.holds(Eq, a[1], b[1]);
        let [a, b] = [a, b].map(|[low, high]| {
            let low = self.with(Xor, low, u32::from(predicate.is_signed()) << 31);
            self.choose(is_tied, low, high)
        });
        self.holds(predicate, a, b)
    }
}
