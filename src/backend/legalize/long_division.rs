//! Division of 64 bits, made of multiplications.

use super::words::{Words, ZERO, constant};
use crate::ir::BinaryOp::*;
use crate::ir::Predicate::{Uge, Ult};
use crate::ir::{Builder, CastOp, Type, Value};
use crate::runtime::{LONG_DIVISION_NUMERATOR, SMALL_DIVISOR};

impl Builder<'_> {
    /// The unsigned quotient and remainder.
    pub(super) fn divide(&mut self, n: Words, d: Words) -> [Words; 2] {
        let known = d[0].bits().zip(d[1].bits());
        match known.map(|(low, high)| u64::from(high) << 32 | u64::from(low)) {
            _ if [n[1], d[1]] == [ZERO; 2] => {
                [UDiv, URem].map(|op| [self.op(op, n[0], d[0]), ZERO])
            }
            Some(d) if d.is_power_of_two() => [
                self.long_op(LShr, n, constant(d.ilog2().into())),
                self.long_op(And, n, constant(d - 1)),
            ],
            Some(d @ 1..SMALL_DIVISOR) => self.divide_by_small_constant(n, d as u32),
            _ => self.divide_by_any(n, d),
        }
    }

    /// The upper half of `n * (2^64 / d)` is at most 3 too small, even without the carries from the
    /// lower half. So what remains fits in a word, and two subtractions finish it. (Barrett, 1986.)
    fn divide_by_small_constant(&mut self, n: Words, d: u32) -> [Words; 2] {
        let inverse = constant(u64::MAX / u64::from(d));
        let mut quotient = self.long_op(Mul, [n[1], ZERO], [inverse[1], ZERO]);
        for half in [0, 1] {
            let [_, upper] = self.long_op(Mul, [n[half], ZERO], [inverse[1 - half], ZERO]);
            quotient = self.long_op(Add, quotient, [upper, ZERO]);
        }
        let taken = self.with(Mul, quotient[0], d);
        let (mut rest, mut missing) = (self.op(Sub, n[0], taken), ZERO);
        for times in [2, 1] {
            // If this is below zero, it wraps and so is the greater.
            let less = self.with(Sub, rest, times * d);
            let fits = self.holds(Ult, less, rest);
            let more = self.choose(fits, Value::Int(times as i32), ZERO);
            (rest, missing) = (self.choose(fits, less, rest), self.op(Add, missing, more));
        }
        [self.long_op(Add, quotient, [missing, ZERO]), [rest, ZERO]]
    }

    /// A reciprocal that is a little too small gives the upper 49 bits of the quotient. The same on
    /// what remains gives the others, or one less.
    fn divide_by_any(&mut self, n: Words, d: Words) -> [Words; 2] {
        let divisor = self.long_to_double(d, false);
        let reciprocal = self.op(FDiv, Value::double(LONG_DIVISION_NUMERATOR), divisor);
        let dividend = self.long_to_double(n, false);
        let estimate = self.op(FMul, dividend, reciprocal);
        let upper = self.double_to_unsigned(estimate);
        let taken = self.long_op(Mul, upper, d);
        let rest = self.long_op(Sub, n, taken);

        let dividend = self.long_to_double(rest, false);
        let estimate = self.op(FMul, dividend, reciprocal);
        let lower = [self.convert(CastOp::FPToUI, estimate, Type::I32), ZERO];
        let taken = self.long_op(Mul, lower, d);
        let rest = self.long_op(Sub, rest, taken);

        let is_short = self.long_compare(Uge, rest, d);
        let [one, divisor] =
            [constant(1), d].map(|words| self.select_words(is_short, words, [ZERO; 2]));
        let (lower, rest) = (self.op(Add, lower[0], one[0]), self.long_op(Sub, rest, divisor));
        let high = if d[1] == ZERO { ZERO } else { rest[1] };
        [self.long_op(Add, upper, [lower, ZERO]), [rest[0], high]]
    }
}
