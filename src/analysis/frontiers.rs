//! Dominance frontiers.
//!
//! The *frontier* of A is where its dominance ends: the blocks that have a predecessor dominated
//! by A, but are not strictly dominated by A themselves. ("Strictly" leaves out A, so a block can be
//! in its own frontier.) There a value from A can meet one that came another way.
//!
//! In `gcd`, the loop's body `label12` jumps to the test `label7`, which it does not dominate. So
//! its frontier is `label7`. That is the frontier of `label7` too, and the others are empty.
//!
//! The algorithm is from Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", 2001.

use super::cfg::{BlockId, BlockList, Cfg};
use super::dominators::Dominators;
use crate::support::id::SecondaryMap;

/// Each block's frontier, in layout order.
pub(crate) type Frontiers = SecondaryMap<BlockId, BlockList>;

pub(crate) fn dominance_frontiers(cfg: &Cfg, dominators: &Dominators) -> Frontiers {
    let mut frontiers = Frontiers::new();
    for (join, predecessors) in &cfg.predecessors {
        for &predecessor in predecessors.iter().filter(|&&block| dominators.is_reachable(block)) {
            // From here up the tree, each block dominates this predecessor of `join`. The first
            // that dominates `join` itself is its immediate dominator, so the climb stops there.
            let mut runner = Some(predecessor);
            while let Some(block) = runner
                && runner != dominators.immediate(join)
                // An earlier predecessor has already climbed from here.
                && frontiers[block].last() != Some(&join)
            {
                frontiers[block].push(join);
                runner = dominators.immediate(block);
            }
        }
    }
    frontiers
}

#[test]
fn agrees_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let cfg = Cfg::random(&mut rng);
        let dominators = Dominators::compute(&cfg);
        let frontiers = dominance_frontiers(&cfg, &dominators);
        for a in cfg.successors.keys() {
            let in_frontier = |&b: &BlockId| {
                cfg.predecessors[b].iter().any(|&p| dominators.dominates(a, p))
                    && (a == b || !dominators.dominates(a, b))
            };
            let expected: BlockList = cfg.successors.keys().filter(in_frontier).collect();
            assert_eq!(frontiers[a], expected);
        }
    }
}
