//! Reorders the statements of a trip, if that makes every dependence between trips lead forward.
//!
//! ```text
//! level[i] += flow[i];              =>    flow[i + 1] = rain[i];
//! flow[i + 1] = rain[i];                  level[i] += flow[i];
//! ```
//!
//! On the left, each lane would load `flow[i]` before the lane next to it had stored that. The new
//! order is a topological one of all dependences, so there is none if they form a cycle (Allen and
//! Kennedy, "Automatic Translation of FORTRAN Programs to Vector Form", 1987).

use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Access;
use super::body::Body;
use super::dependence::{distance, may_share_an_array};
use crate::ir::{BlockId, Function, InstId, LANES};

/// The work is quadratic in these.
const MAX_ACCESSES: usize = 64;

/// The blocks of an innermost loop that should change, each with its instructions in their new order.
pub(super) fn new_orders(
    function: &Function,
    body: &Body<'_>,
    accesses: &[Access],
) -> Vec<(BlockId, Vec<InstId>)> {
    let reordered = |run: &[Access]| {
        let block = body.nodes[run[0].node].block.filter(|&it| !function.has_call_in(it))?;
        let (waits_for, has_backward) = dependences(function, run);
        Some((block, sorted(function, block, &waits_for).filter(|_| has_backward)?))
    };
    accesses
        .chunk_by(|a, b| a.node == b.node)
        .filter(|run| run.len() <= MAX_ACCESSES)
        .filter_map(reordered)
        .collect()
}

/// For each access, those that must come before it. Also whether any of them comes after it so far.
fn dependences(function: &Function, accesses: &[Access]) -> (FxHashMap<InstId, Vec<InstId>>, bool) {
    let (mut waits_for, mut has_backward) = (FxHashMap::<_, Vec<_>>::default(), false);
    for (index, second) in accesses.iter().enumerate() {
        let may_meet = |first: &&Access| {
            (first.touch.is_store || second.touch.is_store)
                && may_share_an_array(function, first, second)
        };
        for first in accesses[..index].iter().filter(may_meet) {
            let both = first.affine.as_ref().zip(second.affine.as_ref());
            let parallel =
                both.filter(|(a, b)| first.sum.root == second.sum.root && a.stride == b.stride);
            let trips = parallel.and_then(|(a, b)| distance(a, b));
            let is_backward = trips.is_some_and(|it| (1..LANES as i32).contains(&it));
            let (early, late) = if is_backward { (second, first) } else { (first, second) };
            waits_for.entry(late.inst).or_default().push(early.inst);
            has_backward |= is_backward;
        }
    }
    (waits_for, has_backward)
}

/// Keeps the old order as far as it can. `None` if there is a cycle.
fn sorted(
    function: &Function,
    block: BlockId,
    waits_for: &FxHashMap<InstId, Vec<InstId>>,
) -> Option<Vec<InstId>> {
    let (phis, rest) = function.blocks[block].insts.split_at(function.phis(block).len());
    let mut unplaced: FxHashSet<InstId> = rest.iter().copied().collect();
    let (mut order, mut is_open) = (phis.to_vec(), FxHashSet::default());
    // Each entry says whether all that the instruction waits for has been placed.
    let mut pending = Vec::from_iter(rest.iter().rev().map(|&id| (id, false)));
    while let Some((id, is_ready)) = pending.pop() {
        if is_ready {
            unplaced.remove(order.push_mut(id));
        } else if unplaced.contains(&id) {
            is_open.insert(id).then(|| pending.push((id, true)))?;
            function.insts[id]
                .kind
                .for_each_operand(|value| pending.extend(value.inst().map(|id| (id, false))));
            pending.extend(waits_for.get(&id).into_iter().flatten().map(|&id| (id, false)));
        }
    }
    Some(order)
}
