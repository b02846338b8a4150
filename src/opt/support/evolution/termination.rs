//! Which loops are sure to end. The others must stay even if they do nothing, and what follows them
//! may never run.
//!
//! A loop ends if each trip tests a counter that must come to a value that fails the test. Counters
//! wrap, so `i < n` fails at last if `i` steps by one, but `i <= n` never does for the greatest `n`.

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::ir::{BinaryOp, BlockId, Function, InstId, InstKind, Predicate, Value};
use crate::support::id::SecondaryMap;

/// The blocks with an edge to an earlier block of the layout. Every cycle has one.
pub(in crate::opt) fn turning_blocks(function: &Function) -> impl Iterator<Item = BlockId> {
    let turns = |&block: &BlockId| function.exit(block).successors().iter().any(|&to| to <= block);
    function.blocks.keys().filter(turns)
}

/// A block of each cycle that may be gone round for ever.
pub(in crate::opt) fn doubtful_latches(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
) -> Vec<BlockId> {
    let prover = Prover { function, cfg, dominators, homes: function.homes() };
    let mut is_passed: SecondaryMap<BlockId, bool> = SecondaryMap::new();
    let mut order = cfg.reverse_postorder();
    order.retain(|&latch| {
        is_passed[latch] = true;
        cfg.successors[latch].iter().any(|&header| is_passed[header] && !prover.ends(header, latch))
    });
    order
}

struct Prover<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    homes: SecondaryMap<InstId, BlockId>,
}

impl Prover<'_> {
    /// Looks at the tests at the top and at the bottom.
    fn ends(&self, header: BlockId, latch: BlockId) -> bool {
        let Prover { cfg, dominators, .. } = self;
        let latches =
            cfg.predecessors[header].iter().filter(|&&it| dominators.dominates(header, it));
        let body = cfg.successors[header]
            .iter()
            .find(|&&it| cfg.predecessors[it].len() == 1 && dominators.dominates(it, latch));
        let mut edges = body.map(|&body| (header, body)).into_iter().chain([(latch, header)]);
        latches.eq([&latch])
            && edges.any(|edge| self.is_left_at_last(header, latch, edge).is_some())
    }

    /// Whether a counter keeps the edge, which every trip takes, from being taken for ever.
    fn is_left_at_last(
        &self,
        header: BlockId,
        latch: BlockId,
        (from, to): (BlockId, BlockId),
    ) -> Option<()> {
        let function = self.function;
        let InstKind::Branch { condition, if_true, if_false } = *function.exit(from) else {
            return None;
        };
        let InstKind::Compare { predicate, lhs, rhs } = *function.definition(condition)? else {
            return None;
        };
        let predicate = if if_true == to { predicate } else { predicate.inverse() };
        let step_of = |tested: Value| {
            let phi = function.with_constant(BinaryOp::Add, tested).map_or(tested, |(phi, _)| phi);
            let id = phi.inst().filter(|id| function.phis(header).contains(id))?;
            let (old, step) =
                function.with_constant(BinaryOp::Add, function.incoming_from(id, latch))?;
            (old == phi && step != 0).then_some(step)
        };
        let is_invariant = |value: Value| {
            value.inst().is_none_or(|id| !self.dominators.dominates(header, self.homes[id]))
        };
        let must_fail = |&(tested, predicate, bound): &(Value, Predicate, Value)| {
            is_invariant(bound)
                && step_of(tested)
                    .is_some_and(|step| failing_run(predicate, bound) >= spacing(step).into())
        };
        let sides = [(lhs, predicate, rhs), (rhs, predicate.swapped(), lhs)];
        (if_true != if_false && sides.iter().any(must_fail)).then_some(())
    }
}

/// A counter that wraps often enough visits all the integers that lie this far apart.
pub(in crate::opt) fn spacing(step: i32) -> u32 {
    1 << step.trailing_zeros()
}

/// At least this many integers in a row fail the test against `bound`.
fn failing_run(predicate: Predicate, bound: Value) -> i64 {
    let (above, below) = match bound {
        Value::Int(bound) => (i32::MAX.abs_diff(bound), i32::MIN.abs_diff(bound)),
        _ => (0, 0),
    };
    match predicate {
        Predicate::Slt => i64::from(above) + 1,
        Predicate::Sle => above.into(),
        Predicate::Sgt => i64::from(below) + 1,
        Predicate::Sge => below.into(),
        Predicate::Ne | Predicate::Ult | Predicate::Ugt => 1,
        _ => 0,
    }
}
