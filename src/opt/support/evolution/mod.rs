//! Scalar evolution: how a loop's integers change from trip to trip, and how many trips it makes.
//! Every pass that needs to know asks here.
//!
//! ```text
//! header: %i = phi [%start, %preheader], [%next, %latch]
//!         ...
//! latch:  %next = add %i, 2
//!         br (icmp slt %next, %n), %header, %exit
//! ```
//!
//! `%i` is an [`Induction`] variable, since each trip changes it by the same *step*. The loop goes
//! on while the [`Test`] `%next < %n` holds. An induction variable with a constant step that is
//! tested in this way is the loop's *counter*, and `%n` is its *bound*. Here the counter rises
//! towards its bound, which is its [`Approach`], so the back edge is taken `(n - start - 1) / 2` times.
//!
//! This file recognises those three. The others answer the passes' questions with them:
//!
//! | Question                                               | Module          | Asked by              |
//! |--------------------------------------------------------|-----------------|-----------------------|
//! | How many trips does the loop make?                     | [`counter`]     | indvars, unrolling    |
//! | Is it sure to end?                                     | [`termination`] | adce, licm, indvars   |
//! | What is an index, in terms of the trips of a nest?     | [`symbolic`]    | the vectoriser        |
//! | Does it count with a `size_t`, or a pointer?           | [`wide`]        | loop-counters         |
//! | Which instructions compute a value of some trip?       | [`recurrence`]  | indvars, loop-reduce  |
//!
//! Integers wrap, so no answer may assume that a counter stays in range. All but [`wide`] count only
//! with `i32`s and signed tests, and the pass that asks it turns other counters into those.
//! See Aho et al., "Compilers", 9.1.8, and Wolfe, "Beyond Induction Variables", 1992.

pub(in crate::opt) mod counter;
pub(in crate::opt) mod polynomial;
pub(in crate::opt) mod recurrence;
pub(in crate::opt) mod symbolic;
pub(in crate::opt) mod termination;
pub(in crate::opt) mod wide;

use super::nest::{Loop, Nest};
use crate::analysis::dominators::Dominators;
use crate::ir::BinaryOp::{self, Add, Sub};
use crate::ir::{BlockId, Function, InstId, InstKind, Predicate, Type, Value};
use crate::support::id::SecondaryMap;

/// A phi of a loop's header that each trip changes by the same amount: `next = phi op step`.
#[derive(Clone, Copy)]
pub(in crate::opt) struct Induction {
    pub phi: InstId,
    /// `Add` or `Sub`.
    pub op: BinaryOp,
    pub step: Value,
}

/// The comparison `value predicate bound`.
#[derive(Clone, Copy)]
struct Test {
    value: Value,
    predicate: Predicate,
    bound: Value,
}

impl Test {
    /// What holds if the branch at the end of `from` goes to `to`, written both ways round.
    fn on_edge(function: &Function, from: BlockId, to: BlockId) -> Option<[Test; 2]> {
        let InstKind::Branch { condition, if_true, if_false } = *function.exit(from) else {
            return None;
        };
        let InstKind::Compare { predicate, lhs, rhs } = *function.definition(condition)? else {
            return None;
        };
        let predicate = if if_true == to { predicate } else { predicate.inverse() };
        let swapped = Test { value: rhs, predicate: predicate.swapped(), bound: lhs };
        (if_true != if_false).then_some([Test { value: lhs, predicate, bound: rhs }, swapped])
    }
}

/// How a counter moves towards its bound. If it starts within the bound and does not wrap, the
/// back edge is taken `((bound - start) * sign - gap) / stride` times.
#[derive(Clone, Copy)]
pub(in crate::opt) struct Approach {
    /// 1 if it rises, and -1 if it falls.
    pub sign: i32,
    /// The size of its step.
    pub stride: u32,
    /// From the last value that passes the test to the bound: 1 for `<`, and 0 for `<=`.
    pub gap: i32,
}

impl Approach {
    /// `None` if the counter moves away from its bound, or could jump over it.
    fn of(predicate: Predicate, step: i32) -> Option<Approach> {
        let gap = match (predicate, step) {
            (Predicate::Slt, 1..) | (Predicate::Sgt, ..0) | (Predicate::Ne, 1 | -1) => 1,
            (Predicate::Sle, 1..) | (Predicate::Sge, ..0) => 0,
            _ => return None,
        };
        Some(Approach { sign: step.signum(), stride: step.unsigned_abs(), gap })
    }
}

/// A loop with one back edge. It needs no preheader, so an analysis can make one without changing
/// the function.
struct Cycle<'a> {
    function: &'a Function,
    dominators: &'a Dominators,
    homes: &'a SecondaryMap<InstId, BlockId>,
    header: BlockId,
    latch: BlockId,
}

impl<'a> Cycle<'a> {
    fn of(function: &'a Function, nest: &'a Nest, it: &Loop) -> Option<Self> {
        let Nest { dominators, homes, .. } = nest;
        Some(Cycle { function, dominators, homes, header: it.header, latch: it.latch? })
    }

    /// Whether a value that the loop uses comes from before it.
    fn is_invariant(&self, value: Value) -> bool {
        value.inst().is_none_or(|id| !self.dominators.dominates(self.header, self.homes[id]))
    }

    fn induction(&self, phi: InstId) -> Option<Induction> {
        let (inst, own) = (&self.function.insts[phi], Value::Inst(phi));
        let is_header_phi = matches!(inst.kind, InstKind::Phi(_)) && self.homes[phi] == self.header;
        if !is_header_phi || !matches!(inst.ty, Type::I32 | Type::I64) {
            return None;
        }
        let next = self.function.incoming_from(phi, self.latch);
        let (op, step) = match *self.function.definition(next)? {
            InstKind::Binary { op: op @ (Add | Sub), lhs, rhs } if lhs == own => (op, rhs),
            InstKind::Binary { op: Add, lhs, rhs } if rhs == own => (Add, lhs),
            _ => return None,
        };
        self.is_invariant(step).then_some(Induction { phi, op, step })
    }

    /// The phi and its step, if `value` is an induction variable with a constant step, or is a
    /// constant away from one.
    fn stepping_phi(&self, value: Value) -> Option<(InstId, i32)> {
        let phi = self.function.with_constant(Add, value).map_or(value, |(phi, _)| phi);
        match self.induction(phi.inst()?)? {
            Induction { phi, op: Add, step: Value::Int(step) } if step != 0 => Some((phi, step)),
            _ => None,
        }
    }

    /// What holds on an edge of the loop, if that compares a changing value with an invariant bound.
    fn test(&self, from: BlockId, to: BlockId) -> Option<Test> {
        let mut ways = Test::on_edge(self.function, from, to)?.into_iter();
        ways.find(|test| !self.is_invariant(test.value) && self.is_invariant(test.bound))
    }
}
