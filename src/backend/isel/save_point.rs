//! Chooses where a function saves its return address.
//!
//! That is as late as possible, so that a path without calls, such as the base case of a
//! recursion, does not pay for it. This is *shrink-wrapping* (Chow, "Minimizing Register Usage
//! Penalty at Procedure Calls", 1988).

use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Function, InstKind};
use crate::support::id::SecondaryMap;

#[derive(Default)]
pub(super) struct SavePoint {
    /// `None` if the function makes no calls.
    pub saved_in: Option<BlockId>,
    /// That block and those after it.
    pub is_saved: SecondaryMap<BlockId, bool>,
}

impl SavePoint {
    pub fn find(function: &Function, cfg: &Cfg, loops: &Loops) -> SavePoint {
        let dominators = &loops.dominators;
        let blocks = || function.blocks.keys().filter(|&block| dominators.is_reachable(block));
        let callers = blocks().filter(|&block| function.has_call_in(block));
        let Some(mut start) = callers.reduce(|a, b| dominators.common(a, b)) else {
            return SavePoint::default();
        };
        while let Some(outside) = dominators.immediate(start).filter(|_| loops.depth(start) > 0) {
            start = outside;
        }
        // No path on which it is saved may meet one on which it is not.
        let leaves = |block| {
            dominators.dominates(start, block)
                && cfg.successors[block].iter().any(|&next| !dominators.dominates(start, next))
        };
        let gains = |block| {
            matches!(function.exit(block), InstKind::Return(_))
                && !dominators.dominates(start, block)
        };
        let start =
            if blocks().any(gains) && !blocks().any(leaves) { start } else { BlockId::ENTRY };
        let mut is_saved = SecondaryMap::new();
        blocks().for_each(|block| is_saved[block] = dominators.dominates(start, block));
        SavePoint { saved_in: Some(start), is_saved }
    }
}
