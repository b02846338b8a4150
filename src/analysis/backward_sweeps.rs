//! The order in which a backward data-flow problem visits the blocks. Any order gives the same
//! answer; a good one gives it sooner.
//!
//! A sweep in postorder carries facts everywhere but up a back edge. That would take a sweep for
//! each level of a deep nest of loops. So in one, every other sweep follows the reversed graph,
//! which leads from the end of a loop into the next.

use super::cfg::{BlockId, Cfg};
use crate::support::id::EntityRef;

/// More sweeps than this mean a deep nest.
const SHALLOW: usize = 6;

/// `update` applies the equations to a reachable block, and says whether its start has changed.
/// If so, its predecessors are updated again.
pub(crate) fn update_until_settled(cfg: &Cfg, mut update: impl FnMut(BlockId) -> bool) {
    let mut postorder = cfg.reverse_postorder();
    postorder.reverse();
    let mut reversed = None;
    let mut is_stale = vec![true; cfg.len()];
    for sweep in 0.. {
        if !postorder.iter().any(|block| is_stale[block.index()]) {
            break;
        }
        let order = match sweep >= SHALLOW && sweep % 2 == 1 {
            true => reversed.get_or_insert_with(|| order_of_reversed_graph(cfg, postorder[0])),
            false => &postorder,
        };
        for &block in order {
            if std::mem::take(&mut is_stale[block.index()]) && update(block) {
                cfg.predecessors[block].iter().for_each(|from| is_stale[from.index()] = true);
            }
        }
    }
}

/// `last` stands for the end of a function that has none.
fn order_of_reversed_graph(cfg: &Cfg, last: BlockId) -> Vec<BlockId> {
    let (ends, is_reachable) = (cfg.ends(), cfg.reachable());
    let order = cfg.reversed(&if ends.is_empty() { vec![last] } else { ends }).reverse_postorder();
    order[1..].iter().map(|block| block.previous()).filter(|&block| is_reachable[block]).collect()
}
