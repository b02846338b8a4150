//! Recognises the counters of C that are no `int`s: unsigned or long integers, and pointers. Little can
//! be said of these, since they may take 2³² trips or more. So
//! [`loop_counters`](crate::opt::loops::loop_counters) replaces them by `int`s.

use super::{Cycle, Test};
use crate::ir::{BinaryOp, Function, InstId, InstKind, Outcomes, Predicate, Type, Types, Value};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::nest::{Loop, Nest};

/// Of the expression that leads from a tested value to its counter.
const MAX_DEPTH: usize = 4;
const MAX_STEP: u32 = 1 << 16;

/// The test at the bottom of a loop that has such a counter.
#[derive(Clone, Copy)]
pub(in crate::opt) enum WideTest {
    /// The loop goes on while `value predicate bound`.
    Integers { counter: InstId, value: Value, predicate: Predicate, bound: Value },
    /// It goes on while `behind` has not reached `ahead`, or has not passed it if the test holds for
    /// equal pointers. Each trip brings them closer.
    Pointers { behind: Walk, ahead: Walk, predicate: Predicate },
}

/// A pointer that is `start + offset + step * k` bytes after `k` earlier trips.
#[derive(Clone, Copy)]
pub(in crate::opt) struct Walk {
    pub start: Value,
    pub offset: i32,
    pub step: i32,
}

impl WideTest {
    pub fn of(types: &Types, function: &Function, nest: &Nest, it: &Loop) -> Option<WideTest> {
        let (cycle, (latch, _)) = (Cycle::of(function, nest, it)?, nest.bottom_test(it)?);
        Test::on_edge(function, latch, it.header)?.into_iter().find_map(|test| {
            let Test { value, predicate, bound } = test;
            let ty = function.local_type(value)?;
            if types.is_pointer(ty) {
                let [behind, ahead] =
                    [value, bound].map(|pointer| Walk::of(types, function, nest, it, pointer));
                let (behind, ahead) = behind.zip(ahead).filter(|(a, b)| a.step > b.step)?;
                let ends = predicate == Predicate::Ne
                    || predicate.is_unsigned() && predicate.outcomes().contains(Outcomes::LESS);
                return ends.then_some(WideTest::Pointers { behind, ahead, predicate });
            }
            let is_wide = ty == Type::I64 || ty == Type::I32 && predicate.is_unsigned();
            let counter = cycle.counter_in(value, MAX_DEPTH).filter(|_| is_wide)?;
            Some(WideTest::Integers { counter, value, predicate, bound })
        })
    }
}

impl Walk {
    pub fn of(
        types: &Types,
        function: &Function,
        nest: &Nest,
        it: &Loop,
        pointer: Value,
    ) -> Option<Walk> {
        if nest.is_invariant(it, pointer) {
            return Some(Walk { start: pointer, offset: 0, step: 0 });
        }
        let fixed = |pointer| {
            let sum = Linear::of(types, function, pointer);
            (sum.terms.is_empty() && sum.offset.unsigned_abs() < MAX_STEP)
                .then_some((sum.root, sum.offset))
        };
        let (root, offset) = fixed(pointer)?;
        let phi = root.inst().filter(|phi| function.phis(it.header).contains(phi))?;
        let (_, step) =
            fixed(function.incoming_from(phi, it.latch?)).filter(|next| next.0 == root)?;
        Some(Walk { start: function.incoming_from(phi, it.preheader), offset, step })
    }
}

impl Cycle<'_> {
    /// The induction variable from which `value` is computed.
    fn counter_in(&self, value: Value, depth: usize) -> Option<InstId> {
        let (id, depth) = (value.inst()?, depth.checked_sub(1)?);
        match self.function.insts[id].kind {
            InstKind::Phi(_) => self.induction(id).map(|it| it.phi),
            InstKind::Cast { value, .. } => self.counter_in(value, depth),
            InstKind::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, lhs, rhs } => {
                self.counter_in(lhs, depth).or_else(|| self.counter_in(rhs, depth))
            }
            _ => None,
        }
    }
}
