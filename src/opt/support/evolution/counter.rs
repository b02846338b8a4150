//! A loop's counter, and the number of its trips: as a constant, or as instructions that compute it.

use super::{Approach, Cycle, Test};
use crate::ir::BinaryOp::{Add, LShr, Sub};
use crate::ir::{BlockId, Builder, Function, InstId, InstKind, Predicate, Value};
use crate::opt::support::fold::fold;
use crate::opt::support::nest::{Loop, Nest};

/// Limits on running a loop's test: the depth of an expression, and the phis that are followed.
const MAX_DEPTH: usize = 4;
const MAX_PHIS: usize = 8;

/// The loop goes on from `latch` while `(next = phi + step) predicate bound`, and else to `exit`.
#[derive(Clone, Copy)]
pub(in crate::opt) struct Counter {
    pub latch: BlockId,
    pub exit: BlockId,
    pub phi: InstId,
    pub start: Value,
    pub next: Value,
    pub step: i32,
    pub predicate: Predicate,
    pub bound: Value,
}

impl Counter {
    pub fn of(function: &Function, nest: &Nest, it: &Loop) -> Option<Counter> {
        let (cycle, (latch, exit)) = (Cycle::of(function, nest, it)?, nest.bottom_test(it)?);
        let Test { value, predicate, bound } = cycle.test(latch, it.header)?;
        let (phi, step) = cycle.stepping_phi(value)?;
        let [start, next] = [it.preheader, latch].map(|from| function.incoming_from(phi, from));
        (next == value).then_some(Counter { latch, exit, phi, start, next, step, predicate, bound })
    }

    pub fn approach(&self) -> Option<Approach> {
        Approach::of(self.predicate, self.step)
    }

    /// The number of trips, if the start and the bound are constants.
    pub fn constant_trips(&self) -> Option<usize> {
        let (Value::Int(start), Value::Int(bound)) = (self.start, self.bound) else { return None };
        let Approach { sign, stride, gap } = self.approach()?;
        let distance = (i64::from(bound) - i64::from(start)) * i64::from(sign) - i64::from(gap);
        // The counter must not wrap past the bound.
        bound.checked_add(self.step)?;
        usize::try_from(u64::try_from(distance).ok()? / u64::from(stride) + 1).ok()
    }

    /// Writes the computation of how often the back edge is taken, if the loop ends.
    /// The stride must be a power of two: a counter that wraps past its bound then comes back to
    /// the same values, and so never ends the loop.
    pub fn append_repeats(&self, out: &mut Builder<'_>) -> Option<Value> {
        let Counter { start, step, predicate, bound, .. } = *self;
        let Approach { sign, stride, gap } =
            self.approach().filter(|it| it.stride.is_power_of_two())?;
        let (high, low) = if sign > 0 { (bound, start) } else { (start, bound) };
        let distance = out.binary(Sub, high, low);
        let distance = out.binary(Add, distance, Value::Int(-gap));
        let if_true = out.binary(LShr, distance, Value::Int(stride.ilog2() as i32));
        // The test is at the bottom, so there is one trip even if the counter starts too far.
        let second = out.binary(Add, start, Value::Int(step));
        let goes_on = out.compare(predicate, second, bound);
        Some(out.select(goes_on, if_true, Value::Int(0)))
    }
}

/// The number of trips of a loop that tests at its bottom, if it is a constant of at most `most`.
/// Where there is no counter, as in `for (p = 1; p < 8; p *= 2)`, the test is run on constants.
pub(in crate::opt) fn few_trips(
    function: &Function,
    nest: &Nest,
    it: &Loop,
    most: usize,
) -> Option<usize> {
    if let Some(trips) = Counter::of(function, nest, it).and_then(|it| it.constant_trips()) {
        return (trips <= most).then_some(trips);
    }
    let latch = it.latch?;
    let InstKind::Branch { condition, if_true, .. } = *function.exit(latch) else { return None };
    let start = |&phi: &InstId| (phi, function.incoming_from(phi, it.preheader));
    let starts = function.phis(it.header).iter().map(start);
    let mut known = Vec::from_iter(starts.filter(|(_, start)| start.is_constant()).take(MAX_PHIS));
    for trips in 1..=most {
        let current = |value| evaluate(function, value, &known, MAX_DEPTH);
        let Value::Bool(holds) = current(condition) else { return None };
        if holds != (if_true == it.header) {
            return Some(trips);
        }
        let next = known.iter().map(|&(phi, _)| (phi, current(function.incoming_from(phi, latch))));
        known = next.filter(|(_, value)| value.is_constant()).collect();
    }
    None
}

/// The constant that `value` is if the phis have their `known` values, or else `value` itself.
fn evaluate(function: &Function, value: Value, known: &[(InstId, Value)], depth: usize) -> Value {
    let Value::Inst(id) = value else { return value };
    let inst = &function.insts[id];
    let computed =
        || fold(&inst.kind, inst.ty, |operand| evaluate(function, operand, known, depth - 1));
    let given = known.iter().find(|&&(phi, _)| phi == id).map(|&(_, constant)| constant);
    given.or_else(|| (depth > 0).then(computed)?).unwrap_or(value)
}

/// Whether `value` counts the trips of `it` from a natural number, and ends the loop before it could
/// wrap. The bound may change from trip to trip.
pub(in crate::opt) fn is_natural_counter(
    function: &Function,
    nest: &Nest,
    it: &Loop,
    value: Value,
) -> bool {
    let is_natural = |cycle: Cycle<'_>| {
        let (phi, step) = cycle.stepping_phi(value)?;
        let [start, next] =
            [it.preheader, cycle.latch].map(|from| function.incoming_from(phi, from));
        let tests = Test::on_edge(function, cycle.latch, it.header)?;
        Some(
            (Value::Inst(phi), step) == (value, 1)
                && matches!(start, Value::Int(first) if (0..i32::MAX).contains(&first))
                && tests.iter().any(|test| (test.value, test.predicate) == (next, Predicate::Slt)),
        )
    };
    Cycle::of(function, nest, it).and_then(is_natural).unwrap_or(false)
}
