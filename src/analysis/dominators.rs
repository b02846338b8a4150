//! The dominator tree.
//!
//! Block A *dominates* B if every path from the entry to B passes through A. The closest such
//! block other than B is B's *immediate dominator*, its parent in the tree.
//!
//! The algorithm is Semi-NCA (Georgiadis, "Linear-Time Algorithms for Dominators and Related
//! Problems", 2005). The simpler iterative one is quadratic on a long chain of early returns.

use super::cfg::{BlockId, Cfg, Visit};
use crate::support::id::{SecondaryMap, table_for};

pub(crate) struct Dominators {
    nodes: SecondaryMap<BlockId, Option<Node>>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: Option<BlockId>,
    /// A preorder walk of the tree numbers this subtree `first..first + size`.
    first: usize,
    size: usize,
}

impl Dominators {
    pub fn compute(cfg: &Cfg) -> Dominators {
        // From here on a block is known by its number in a depth-first preorder.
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

        let semidominators = semidominators(&parents, |number| {
            cfg.predecessors[blocks[number]].iter().filter_map(|&block| numbers[block])
        });
        Dominators::from_parents(cfg, &blocks, &immediate_dominators(parents, &semidominators))
    }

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
        self.nodes[block].map_or(0, |node| node.size)
    }

    /// The numbers that a preorder walk of the tree gives to those blocks. The first is its own.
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

/// The *semidominator* of block `w` is the lowest-numbered block with a path to `w` on which all
/// blocks in between have numbers above `w`.
fn semidominators<I>(parents: &[usize], predecessors: impl Fn(usize) -> I) -> Vec<usize>
where
    I: Iterator<Item = usize>,
{
    let mut result: Vec<usize> = (0..parents.len()).collect();
    // For a finished block: a shortcut up the walk's tree, and the best candidate it skips.
    let mut ancestor = parents.to_vec();
    let mut best = result.clone();
    let mut path = Vec::new();
    for block in (1..parents.len()).rev() {
        for predecessor in predecessors(block) {
            let mut current = predecessor;
            while current > block && ancestor[current] > block {
                path.push(current);
                current = ancestor[current];
            }
            while let Some(below) = path.pop() {
                best[below] = best[below].min(best[ancestor[below]]);
                ancestor[below] = ancestor[ancestor[below]];
            }
            result[block] = result[block].min(best[predecessor]);
        }
        best[block] = result[block];
    }
    result
}

/// The immediate dominator is the nearest common ancestor of parent and semidominator.
///
/// One step at a time, the way up is quadratic on a `switch` whose cases fall through. So each block
/// also has a leap of 1, 3, 7, ... levels (Myers, "An Applicative Random-Access Stack", 1983).
fn immediate_dominators(parents: Vec<usize>, semidominators: &[usize]) -> Vec<usize> {
    let mut leaps = vec![(0, 0); parents.len()];
    let mut immediate = parents;
    for (block, &semidominator) in semidominators.iter().enumerate().skip(1) {
        let mut above = immediate[block];
        while above > semidominator {
            let (far, _) = leaps[above];
            above = if far > semidominator { far } else { immediate[above] };
        }
        immediate[block] = above;
        let (middle, levels) = leaps[above];
        let (far, further) = leaps[middle];
        leaps[block] = if levels == further { (far, 2 * levels + 1) } else { (above, 1) };
    }
    immediate
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition itself: without `a`, no path leads to `b`.
    fn dominates_by_definition(cfg: &Cfg, a: BlockId, b: BlockId) -> bool {
        let cut =
            |(block, targets)| if block == a { Default::default() } else { Clone::clone(targets) };
        let without_a = Cfg::new(cfg.successors.iter().map(cut));
        cfg.reverse_postorder().contains(&b)
            && (a == b || !without_a.reverse_postorder().contains(&b))
    }

    #[test]
    fn agrees_with_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let cfg = Cfg::random(&mut rng);
            let dominators = Dominators::compute(&cfg);
            for a in cfg.successors.keys() {
                for b in cfg.successors.keys() {
                    assert_eq!(dominators.dominates(a, b), dominates_by_definition(&cfg, a, b));
                }
            }
        }
    }
}
