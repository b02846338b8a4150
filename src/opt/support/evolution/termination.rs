//! Which loops are sure to end. A loop that may not end must stay even if it computes nothing, and
//! code after it must not be moved before it, since that code may never run.
//!
//! A loop ends if each trip tests a counter that must come to a value that fails the test. Counters
//! wrap. So if `i` steps by one, `i < n` fails in the end for any `n`, but `i <= n` always holds if
//! `n` is the greatest `int`.

use super::counter::Counter;
use super::{Cycle, Test};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::ir::{BinaryOp, BlockId, Builder, Function, Predicate, Value};
use crate::support::id::SecondaryMap;

/// The blocks with an edge to an earlier block of the layout. Every cycle has one.
pub(in crate::opt) fn turning_blocks(function: &Function) -> impl Iterator<Item = BlockId> {
    let turns = |&block: &BlockId| function.exit(block).successors().iter().any(|&to| to <= block);
    function.blocks.keys().filter(turns)
}

/// The latch of each loop that may never end. A cycle with two ways in counts as such a loop.
pub(in crate::opt) fn doubtful_latches(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
) -> Vec<BlockId> {
    let homes = &function.homes();
    let mut is_passed: SecondaryMap<BlockId, bool> = SecondaryMap::new();
    let mut order = cfg.reverse_postorder();
    order.retain(|&latch| {
        is_passed[latch] = true;
        let mut headers = cfg.successors[latch].iter().filter(|&&header| is_passed[header]);
        headers.any(|&header| !ends(cfg, &Cycle { function, dominators, homes, header, latch }))
    });
    order
}

/// Looks at the tests at the top and at the bottom, since every trip passes those.
fn ends(cfg: &Cfg, cycle: &Cycle<'_>) -> bool {
    let Cycle { dominators, header, latch, .. } = *cycle;
    let latches = cfg.predecessors[header].iter().filter(|&&it| dominators.dominates(header, it));
    let body = cfg.successors[header]
        .iter()
        .find(|&&it| cfg.predecessors[it].len() == 1 && dominators.dominates(it, latch));
    let edges = body.map(|&body| (header, body)).into_iter().chain([(latch, header)]);
    let must_fail = |Test { value, predicate, bound }| {
        let counter = cycle.stepping_phi(value);
        counter.is_some_and(|(_, step)| failing_run(predicate, bound) >= spacing(step).into())
    };
    latches.eq([&latch]) && edges.filter_map(|(from, to)| cycle.test(from, to)).any(must_fail)
}

/// Writes the test of whether the loop goes round for ever: whether even the last
/// integer that its counter can come to passes the loop's test, which must be signed.
pub(in crate::opt) fn append_is_endless(
    out: &mut Builder<'_>,
    &Counter { start, step, predicate, bound, .. }: &Counter,
) -> Value {
    let kept = spacing(step).wrapping_sub(1) as i32;
    let is_rising = matches!(predicate, Predicate::Slt | Predicate::Sle);
    let end = if is_rising { i32::MAX & !kept } else { i32::MIN };
    let offset = out.binary(BinaryOp::And, start, Value::Int(kept));
    let last = out.binary(BinaryOp::Or, offset, Value::Int(end));
    out.compare(predicate, last, bound)
}

/// A counter that wraps often enough visits all the integers that lie this far apart.
fn spacing(step: i32) -> u32 {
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
