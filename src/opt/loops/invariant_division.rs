//! Divides a number of 64 bits by multiplying it with the divisor's inverse. That pays if the inverse
//! is a constant, or can be computed once before a loop.
//!
//! ```text
//!                                         inverse = (2^64 - 1) / m;
//! do x = x * x % m;                 =>    do { n = x * x;  x = n - (n * inverse >> 64) * m;
//! while (...);                                 if (x >= m) x -= m; } while (...);
//! ```
//!
//! The inverse is less than 1 below `2^64 / m`, so the estimate of the quotient is at most 1 too
//! small. (Barrett, "Implementing the Rivest Shamir and Adleman Public Key Encryption Algorithm on a
//! Standard Digital Signal Processor", 1986.) A division of 32 bits needs no such pass: its
//! reciprocal leaves the loop as machine code.

use rustc_hash::FxHashMap;

use crate::ir::BinaryOp::{self, *};
use crate::ir::{
    BlockId, Builder, Function, InstId, InstKind, Module, Predicate, Replacements, Type, Value,
};
use crate::opt::support::nest::{Loop, Nest};
use crate::runtime::SMALL_DIVISOR;
use crate::support::id::SecondaryMap;

/// The magnitude of a divisor, and its inverse.
type Divisor = [Value; 2];
/// A divisor, and whether it is taken as signed.
type Key = (Value, bool);

pub(crate) fn run(module: &mut Module) {
    module.each_function(|module, _, function| {
        if function.all_insts().all(|(_, inst)| long_division(function, &inst.kind).is_none()) {
            return;
        }
        let mut inverted: SecondaryMap<BlockId, FxHashMap<Key, Divisor>> = SecondaryMap::new();
        let mut headers: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        if let Some(nest) = Nest::prepare(function) {
            for it in nest.loops.iter().filter(|it| it.is_innermost) {
                nest.blocks(it).iter().for_each(|&block| headers[block] = Some(it.header));
                for (key, division) in sure_divisors(function, &nest, it) {
                    let mut out = Builder::before_exit(module, function, it.preheader);
                    out.span = out.function.insts[division].span;
                    inverted[it.header].entry(key).or_insert_with(|| out.invert(key));
                }
            }
        }
        let mut replacements = Replacements::default();
        Builder::rewrite_all(module, function, |out, id| {
            if let Some((op, dividend, key)) =
                long_division(out.function, &out.function.insts[id].kind)
                && let Some(divisor) = constant_inverse(key)
                    .or_else(|| inverted[headers[out.block]?].get(&key).copied())
            {
                out.function
                    .remark(id, "The divisor's inverse is known, so a multiplication divides.");
                replacements.insert(id, out.divide_by_inverse(op, [dividend, key.0], divisor));
            }
            true
        });
        replacements.apply(function);
    });
}

fn long_division(function: &Function, kind: &InstKind) -> Option<(BinaryOp, Value, Key)> {
    let InstKind::Binary { op, lhs, rhs } = *kind else { return None };
    (op.is_division() && function.local_type(rhs) == Some(Type::I64)).then_some((
        op,
        lhs,
        (rhs, matches!(op, SDiv | SRem)),
    ))
}

/// Legalisation has shorter ways for a small constant and for a power of two.
fn constant_inverse((divisor, is_signed): Key) -> Option<Divisor> {
    let number = divisor.integer()?;
    let size = if is_signed { number.unsigned_abs() } else { number as u64 };
    (size >= SMALL_DIVISOR && !size.is_power_of_two())
        .then(|| [size, u64::MAX / size].map(|it| Value::int_of(Type::I64, it as i64)))
}

/// The invariant divisors that the first trip is sure to divide by, each with its division. Only then
/// may a zero stop the program before the loop.
fn sure_divisors(function: &Function, nest: &Nest, it: &Loop) -> Vec<(Key, InstId)> {
    let mut found = Vec::new();
    let Some(latch) = it.latch else { return found };
    for (id, kind) in nest.insts(function, it) {
        let block = nest.homes[id];
        if kind.is_call() || kind.successors().iter().any(|&to| !nest.precedes(it, block, to)) {
            break;
        }
        if let Some((_, _, key @ (divisor, _))) = long_division(function, kind)
            && !divisor.is_constant()
            && nest.is_invariant(it, divisor)
            && nest.dominators.dominates(block, latch)
        {
            found.push((key, id));
        }
    }
    found
}

impl Builder<'_> {
    fn invert(&mut self, (divisor, is_signed): Key) -> Divisor {
        let size = if is_signed { self.with_sign_of(divisor, divisor) } else { divisor };
        [size, self.binary(UDiv, Value::int_of(Type::I64, -1), size)]
    }

    fn divide_by_inverse(
        &mut self,
        op: BinaryOp,
        [n, d]: [Value; 2],
        [size, inverse]: Divisor,
    ) -> Value {
        let whole = if matches!(op, SDiv | SRem) { self.with_sign_of(n, n) } else { n };
        let estimate = self.upper_half_of_product(whole, inverse);
        let taken = self.binary(Mul, estimate, size);
        let rest = self.binary(Sub, whole, taken);
        let is_short = self.compare(Predicate::Uge, rest, size);
        let (start, step, correction) = match op {
            UDiv | SDiv => (estimate, Add, Value::int_of(Type::I64, 1)),
            _ => (rest, Sub, size),
        };
        let correction = self.select(is_short, correction, Value::zero(Type::I64));
        let result = self.binary(step, start, correction);
        match op {
            SDiv => {
                let signs = self.binary(Xor, n, d);
                self.with_sign_of(result, signs)
            }
            SRem => self.with_sign_of(result, n),
            _ => result,
        }
    }

    /// `value`, negated if `source` is negative.
    fn with_sign_of(&mut self, value: Value, source: Value) -> Value {
        let all_ones_if_negative = self.binary_with(AShr, source, 63);
        let complement = self.binary(Xor, value, all_ones_if_negative);
        self.binary(Sub, complement, all_ones_if_negative)
    }

    /// Long multiplication with two digits of 32 bits each. No sum here overflows.
    fn upper_half_of_product(&mut self, a: Value, b: Value) -> Value {
        let ([a0, a1], [b0, b1]) = (self.digits(a), self.digits(b));
        let lowest = self.binary(Mul, a0, b0);
        let [_, carry] = self.digits(lowest);
        let [first, second] = [(a1, b0), (a0, b1)].map(|(x, y)| self.binary(Mul, x, y));
        let first = self.binary(Add, first, carry);
        let [middle, first_carry] = self.digits(first);
        let second = self.binary(Add, second, middle);
        let [_, second_carry] = self.digits(second);
        let highest = self.binary(Mul, a1, b1);
        [first_carry, second_carry].into_iter().fold(highest, |sum, it| self.binary(Add, sum, it))
    }

    fn digits(&mut self, value: Value) -> [Value; 2] {
        [self.binary_with(And, value, u32::MAX.into()), self.binary_with(LShr, value, 32)]
    }
}
