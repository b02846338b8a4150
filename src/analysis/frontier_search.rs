//! Dominance frontiers on demand, for a search that needs to hear of each block only once.
//!
//! In N nested loops the frontiers have N² entries in all, but the graph has few edges. An edge
//! puts its target in the frontier of A if A dominates its source and is at least as deep in the
//! tree as its target (Sreedhar and Gao, "A Linear Time Algorithm for Placing φ-Nodes", 1995). So
//! the edges are sorted by source, to make each subtree one stretch, and a tournament tree over
//! them finds the shallow targets in a stretch.

use smallvec::{SmallVec, smallvec};

use super::cfg::{BlockId, Cfg};
use super::dominators::Dominators;
use crate::support::id::SecondaryMap;

const USED: u32 = u32::MAX;

struct Edge {
    /// A number in the preorder of the dominator tree.
    source: usize,
    target: BlockId,
    /// The least depth of a block that needs to hear of it.
    depth: u32,
}

pub(crate) struct FrontierSearch<'a> {
    dominators: &'a Dominators,
    depths: SecondaryMap<BlockId, u32>,
    edges: Vec<Edge>,
    /// Node N has the least depth of nodes 2N and 2N + 1. The second half are the edges'.
    shallowest: Vec<u32>,
    used: Vec<usize>,
}

impl<'a> FrontierSearch<'a> {
    pub fn new(cfg: &Cfg, dominators: &'a Dominators) -> Self {
        let mut preorder = cfg.reverse_postorder();
        preorder.sort_unstable_by_key(|&block| dominators.subtree(block).start);
        let (mut depths, mut edges) = (SecondaryMap::new(), Vec::new());
        let (mut ancestors, mut last_source) =
            (Vec::new(), SecondaryMap::<_, Option<usize>>::new());
        for block in preorder {
            let source = dominators.subtree(block).start;
            depths[block] = dominators.immediate(block).map_or(0, |parent| depths[parent] + 1);
            ancestors.truncate(depths[block] as usize);
            ancestors.push(source);
            for &target in &cfg.successors[block] {
                let parent = dominators.immediate(target);
                if parent != Some(block) {
                    // Whatever dominates the previous edge to this target hears of that one.
                    let shared = last_source[target].replace(source).map_or(0, |previous| {
                        ancestors.partition_point(|&ancestor| ancestor <= previous)
                    });
                    let depth = parent.map_or(0, |parent| depths[parent] + 1).max(shared as u32);
                    edges.push(Edge { source, target, depth });
                }
            }
        }
        let shallowest = vec![USED; 2 * edges.len().next_power_of_two()];
        let mut search = FrontierSearch {
            dominators,
            depths,
            used: (0..edges.len()).collect(),
            edges,
            shallowest,
        };
        search.restart();
        search
    }

    /// Forgets what has been reported.
    pub fn restart(&mut self) {
        while let Some(edge) = self.used.pop() {
            self.set(edge, self.edges[edge].depth);
        }
    }

    /// Visits the frontier of `block`, less what has been reported by the same edge.
    pub fn for_each_new(&mut self, block: BlockId, mut visit: impl FnMut(BlockId)) {
        let subtree = self.dominators.subtree(block);
        let [start, end] = [subtree.start, subtree.end]
            .map(|number| self.edges.partition_point(|edge| edge.source < number));
        let mut pending: SmallVec<[_; 32]> = smallvec![(1, 0, self.shallowest.len() / 2)];
        while let Some((node, first, len)) = pending.pop() {
            if self.shallowest[node] > self.depths[block] || first >= end || first + len <= start {
                continue;
            } else if len > 1 {
                pending
                    .extend([(2 * node + 1, first + len / 2, len / 2), (2 * node, first, len / 2)]);
            } else {
                self.set(first, USED);
                self.used.push(first);
                visit(self.edges[first].target);
            }
        }
    }

    fn set(&mut self, edge: usize, depth: u32) {
        let mut node = self.shallowest.len() / 2 + edge;
        self.shallowest[node] = depth;
        while node > 1 {
            node /= 2;
            self.shallowest[node] = self.shallowest[2 * node].min(self.shallowest[2 * node + 1]);
        }
    }
}

#[test]
fn agrees_with_the_whole_frontiers() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..500 {
        let cfg = Cfg::random(&mut rng);
        let dominators = Dominators::compute(&cfg);
        let frontiers = super::frontiers::dominance_frontiers(&cfg, &dominators);
        let mut search = FrontierSearch::new(&cfg, &dominators);
        for block in cfg.reverse_postorder() {
            let mut found = std::collections::BTreeSet::new();
            search.restart();
            search.for_each_new(block, |join| assert!(found.insert(join)));
            assert!(found.iter().eq(&frontiers[block]));
            search.for_each_new(block, |_| panic!("it has been reported"));
        }
    }
}
