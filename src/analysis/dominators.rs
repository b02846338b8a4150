//! The dominator tree.
//!
//! Block A *dominates* B if every path from the entry to B passes through A. The closest such
//! block other than B is B's *immediate dominator*, its parent in the tree. For the function `gcd`
//! of `testcases/examples/gcd.c`:
//!
//! ```text
//! the control-flow graph                      the dominator tree
//! label_entry -> label7                       label_entry
//! label7      -> label12, label18               label7          the test of the `while`
//! label12     -> label7                           label12       its body
//! label18     -> label_ret                        label18       `return a`
//!                                                   label_ret
//! ```
//!
//! A [`Cfg`] lists each block's successors and predecessors. The algorithm is that of Cooper, Harvey
//! and Kennedy, "A Simple, Fast Dominance Algorithm", 2001.

use super::cfg::{BlockId, Cfg, Visit};
use super::semi_nca;
use crate::support::id::{SecondaryMap, table_for};

/// Beyond this many blocks, [`semi_nca`] finds the same tree with less work.
const MAX_ITERATED: usize = 48;

pub(crate) struct Dominators {
    /// `None` for a block that no path from the entry leads to.
    nodes: SecondaryMap<BlockId, Option<Node>>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: Option<BlockId>,
    /// A preorder walk of the tree numbers this block and those below it `first..first + size`.
    /// So whether one block dominates another is a comparison, and takes no climbing.
    first: usize,
    size: usize,
}

/// Starts from any tree of paths from the entry, in which a parent has a lower number than its
/// child. A block's dominators must dominate all its predecessors too. So each block moves up to
/// the nearest ancestor that it shares with them, until none moves any more.
fn immediate_dominators<I: Iterator<Item = usize>>(
    mut parents: Vec<usize>,
    predecessors: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in 1..parents.len() {
            for mut other in predecessors(block) {
                // The higher number climbs, until the two meet.
                while other != parents[block] {
                    if other > parents[block] {
                        other = parents[other];
                    } else {
                        parents[block] = parents[parents[block]];
                        has_changed = true;
                    }
                }
            }
        }
    }
    parents
}

impl Dominators {
    pub fn compute(cfg: &Cfg) -> Dominators {
        // A depth-first walk numbers the blocks as it enters them, and gives the tree to start from.
        let mut numbers: SecondaryMap<BlockId, Option<usize>> = table_for(&cfg.successors);
        let (mut blocks, mut parents) =
            (Vec::with_capacity(cfg.len()), Vec::with_capacity(cfg.len()));
        cfg.depth_first(|visit| {
            if let Visit::Enter { block, parent } = visit {
                numbers[block] = Some(blocks.len());
                blocks.push(block);
                parents.extend(numbers[parent]);
            }
        });

        let predecessors = |number: usize| {
            cfg.predecessors[blocks[number]].iter().filter_map(|&block| numbers[block])
        };
        let parents = if blocks.len() <= MAX_ITERATED {
            immediate_dominators(parents, predecessors)
        } else {
            semi_nca::immediate_dominators(parents, predecessors)
        };
        Dominators::from_parents(cfg, &blocks, &parents)
    }

    /// Counts each subtree from the leaves up, and then hands out the numbers from the root down.
    fn from_parents(cfg: &Cfg, blocks: &[BlockId], parents: &[usize]) -> Dominators {
        let mut sizes = vec![1; blocks.len()];
        for number in (1..blocks.len()).rev() {
            sizes[parents[number]] += sizes[number];
        }
        let mut nodes = table_for(&cfg.successors);
        let mut next_child = vec![1; blocks.len()];
        nodes[blocks[0]] = Some(Node { parent: None, first: 0, size: sizes[0] });
        for number in 1..blocks.len() {
            let (parent, size) = (parents[number], sizes[number]);
            let first = next_child[parent];
            next_child[parent] += size;
            next_child[number] = first + 1;
            nodes[blocks[number]] = Some(Node { parent: Some(blocks[parent]), first, size });
        }
        Dominators { nodes }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block].is_some()
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block]?.parent
    }

    /// How many blocks `block` dominates.
    pub fn subtree_size(&self, block: BlockId) -> usize {
        self.subtree(block).len()
    }

    /// The numbers that a preorder walk of the tree gives to the blocks that `block` dominates.
    pub fn subtree(&self, block: BlockId) -> std::ops::Range<usize> {
        self.nodes[block].map_or(0..0, |node| node.first..node.first + node.size)
    }

    /// The nearest block that dominates both. They must be reachable.
    pub fn common(&self, mut a: BlockId, b: BlockId) -> BlockId {
        while !self.dominates(a, b) {
            a = self.immediate(a).expect("the entry dominates all");
        }
        a
    }

    /// A reachable block dominates itself. Unreachable blocks take no part in the relation.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        match (self.nodes[a], self.nodes[b]) {
            (Some(a), Some(b)) => (a.first..a.first + a.size).contains(&b.first),
            _ => false,
        }
    }
}

#[test]
fn agrees_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut large_graphs = 0;
    for size in (2..100).cycle().take(200) {
        let cfg = Cfg::random_of_size(&mut rng, size);
        let (dominators, is_reachable) = (Dominators::compute(&cfg), cfg.reachable());
        large_graphs += usize::from(dominators.subtree_size(BlockId::ENTRY) > MAX_ITERATED);
        for a in cfg.successors.keys() {
            // `a` dominates the blocks that no path leads to once its own edges are cut.
            let mut lists = cfg.successors.clone();
            lists[a].clear();
            let is_still_reachable = Cfg::new(lists.values().cloned()).reachable();
            for b in cfg.successors.keys() {
                let expected = is_reachable[b] && (a == b || !is_still_reachable[b]);
                assert_eq!(dominators.dominates(a, b), expected);
            }
        }
    }
    assert!(large_graphs > 10, "both algorithms are tested");
}
