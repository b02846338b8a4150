//! Natural loops, and a block order that keeps each of them in one piece.
//!
//! An edge to a block that dominates its source is a *back edge*, and its target is a loop's
//! *header*. The loop is every block that reaches a back edge without passing the header.
//! Loops are found from the inside out, and a finished loop is treated as a single block from
//! then on (Tarjan, "Testing Flow Graph Reducibility", 1974).

use super::cfg::{BlockId, Cfg};
use super::dominators::Dominators;
use super::union_find::UnionFind;
use crate::support::id::{SecondaryMap, table_for};

/// A loop is known by its header.
pub(crate) struct Loops {
    /// The innermost loop around each block. For a header, the one around its own loop.
    enclosing: SecondaryMap<BlockId, Option<BlockId>>,
    is_header: SecondaryMap<BlockId, bool>,
    depth: SecondaryMap<BlockId, u32>,
    pub reverse_postorder: Vec<BlockId>,
    pub dominators: Dominators,
}

impl Loops {
    pub fn compute(cfg: &Cfg) -> Loops {
        let dominators = Dominators::compute(cfg);
        let reverse_postorder = cfg.reverse_postorder();
        let mut enclosing = table_for(&cfg.successors);
        let mut is_header = table_for(&cfg.successors);
        let mut collapsed = UnionFind::new(cfg.len());
        let mut worklist = Vec::new();
        for &header in reverse_postorder.iter().rev() {
            let predecessors = cfg.predecessors[header].iter();
            worklist.extend(predecessors.filter(|&&latch| dominators.dominates(header, latch)));
            is_header[header] = !worklist.is_empty();
            while let Some(block) = worklist.pop() {
                let block = collapsed.find(block);
                if block != header && dominators.is_reachable(block) {
                    enclosing[block] = Some(header);
                    collapsed.merge(block, header);
                    worklist.extend(&cfg.predecessors[block]);
                }
            }
        }

        let mut depth = table_for(&cfg.successors);
        for &block in &reverse_postorder {
            let outside = enclosing[block].map_or(0, |header| depth[header]);
            depth[block] = outside + u32::from(is_header[block]);
        }
        Loops { enclosing, is_header, depth, reverse_postorder, dominators }
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.is_header[block]
    }

    /// The innermost loop that contains `block`.
    pub fn innermost(&self, block: BlockId) -> Option<BlockId> {
        if self.is_header[block] { Some(block) } else { self.enclosing[block] }
    }

    /// The loop around the loop of `header`.
    pub fn parent(&self, header: BlockId) -> Option<BlockId> {
        self.enclosing[header]
    }

    /// How many loops contain `block`.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.depth[block]
    }

    /// For each header, the greatest `measure` of any block in its loop, inner loops included.
    pub fn max_over_loops<T: Copy + Ord + Default>(
        &self,
        measure: impl Fn(BlockId) -> T,
    ) -> SecondaryMap<BlockId, T> {
        let mut maxima: SecondaryMap<BlockId, T> = SecondaryMap::new();
        for &block in self.reverse_postorder.iter().rev() {
            maxima[block] = maxima[block].max(measure(block));
            if let Some(header) = self.enclosing[block] {
                maxima[header] = maxima[header].max(maxima[block]);
            }
        }
        maxima
    }

    /// The reachable blocks in reverse postorder, except that no loop is interrupted.
    pub fn contiguous_order(&self) -> Vec<BlockId> {
        if self.is_header.values().all(|&is_header| !is_header) {
            return self.reverse_postorder.clone();
        }
        let mut members: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
        let mut pending = Vec::new();
        for &block in self.reverse_postorder.iter().rev() {
            self.enclosing[block].map_or(&mut pending, |header| &mut members[header]).push(block);
        }
        let mut order = Vec::with_capacity(self.reverse_postorder.len());
        while let Some(block) = pending.pop() {
            order.push(block);
            pending.append(&mut members[block]);
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::id::EntityRef;

    #[test]
    fn an_exit_from_the_middle_is_laid_out_after_the_loop() {
        // Loop 1 holds loop 3; block 2 is reached by a `break`.
        let cfg = Cfg::from_lists(&[&[1], &[2, 3], &[], &[3, 4], &[1]]);
        let loops = Loops::compute(&cfg);
        let order: Vec<_> = loops.contiguous_order().iter().map(|block| block.index()).collect();
        assert_eq!(order, [0, 1, 3, 4, 2]);
        let depths: Vec<_> = cfg.successors.keys().map(|block| loops.depth(block)).collect();
        assert_eq!(depths, [0, 1, 0, 2, 1]);
    }

    #[test]
    fn every_block_follows_one_of_its_predecessors() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let cfg = Cfg::random(&mut rng);
            let order = Loops::compute(&cfg).contiguous_order();
            assert_eq!(order.len(), cfg.reverse_postorder().len());
            for (i, &block) in order.iter().enumerate().skip(1) {
                assert!(cfg.predecessors[block].iter().any(|p| order[..i].contains(p)));
            }
        }
    }
}
