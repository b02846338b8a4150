//! Makes a loop count with the value that it tests.
//!
//! ```text
//! for (size_t i = 0; i + w <= n; i++)    =>    for (size_t k = w; k <= n; k++)
//!   ... i ...                                    ... k - w ...
//! ```
//!
//! The test then bounds the counter itself. Both loops wrap alike, so nothing is assumed.

use crate::ir::BinaryOp::{Add, Sub};
use crate::ir::{Builder, Function, InstId, InstKind, Module, Value};
use crate::opt::support::evolution::wide::WideTest;
use crate::opt::support::nest::{Loop, Nest};

/// Returns whether anything has changed.
pub(super) fn shift_counters(module: &mut Module, function: &mut Function) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    // All are found first, since the nest knows nothing of new instructions.
    let shifts =
        nest.loops.iter().filter_map(|it| Some((it, Shift::of(module, function, &nest, it)?)));
    let shifts = Vec::from_iter(shifts);
    for (it, shift) in &shifts {
        shift.apply(Builder::before_exit(module, function, it.preheader), it);
    }
    !shifts.is_empty()
}

/// The loop tests `tested = base + offset`, where `base` is `counter` or its next value.
struct Shift {
    counter: InstId,
    step: Value,
    tested: InstId,
    base: Value,
    offset: Value,
}

impl Shift {
    fn of(module: &Module, function: &Function, nest: &Nest, it: &Loop) -> Option<Shift> {
        let WideTest::Integers { counter, value, .. } =
            WideTest::of(&module.types, function, nest, it)?
        else {
            return None;
        };
        let next = function.incoming_from(counter, it.latch?);
        let (_, step) = function.operands_of(Add, next).filter(|it| it.1.is_constant())?;
        let (lhs, rhs) = function.operands_of(Add, value).filter(|_| value != next)?;
        let (base, offset) = [(lhs, rhs), (rhs, lhs)].into_iter().find(|&(base, offset)| {
            [Value::Inst(counter), next].contains(&base) && nest.is_invariant(it, offset)
        })?;
        Some(Shift { counter, step, tested: value.inst()?, base, offset })
    }

    fn apply(&self, mut out: Builder<'_>, it: &Loop) {
        let Shift { counter, step, tested, base, offset } = *self;
        let shift =
            if base == Value::Inst(counter) { out.binary(Sub, offset, step) } else { offset };
        let start = out.function.incoming_from(counter, it.preheader);
        let start = out.binary(Add, start, shift);
        let function = out.function;
        let incoming = function.incoming(counter).iter().map(|&(_, from)| {
            (if from == it.preheader { start } else { Value::Inst(tested) }, from)
        });
        let (phi, ty) = (InstKind::Phi(incoming.collect()), function.insts[counter].ty);
        let phi = function.new_inst_for(counter, phi, ty);
        let phi_count = function.phis(it.header).len();
        let insts = &mut function.blocks[it.header].insts;
        insts.iter_mut().filter(|id| **id == counter).for_each(|id| *id = phi);
        insts.insert(phi_count, counter);
        let lhs = Value::Inst(phi);
        function.insts[counter].kind = InstKind::Binary { op: Sub, lhs, rhs: shift };
        function.insts[tested].kind = InstKind::Binary { op: Add, lhs, rhs: step };
        function.remark(counter, "The loop now counts with the value that it tests.");
    }
}
