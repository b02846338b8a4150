//! The control-flow graph, and depth-first walks over it.

use smallvec::SmallVec;

use crate::support::id::{EntityRef, PrimaryMap, SecondaryMap, define_id, table_for};

define_id! {
    /// A basic block of an IR or MIR function. Ids are in layout order.
    BlockId
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId::at(0);

    /// The block that follows in the layout.
    pub fn next(self) -> BlockId {
        BlockId::new(self.index() + 1)
    }

    pub fn previous(self) -> BlockId {
        BlockId::new(self.index() - 1)
    }
}

pub(crate) type BlockList = SmallVec<[BlockId; 4]>;

/// The edges of a function. A branch with the same target twice gives two edges.
pub(crate) struct Cfg {
    pub successors: PrimaryMap<BlockId, BlockList>,
    /// In layout order.
    pub predecessors: PrimaryMap<BlockId, BlockList>,
}

/// A step of a depth-first walk.
#[derive(Clone, Copy)]
pub(crate) enum Visit {
    /// The walk first reaches `block`, coming from `parent`. The entry is its own parent.
    Enter { block: BlockId, parent: BlockId },
    /// The walk is done with the block and everything it found from there.
    Leave(BlockId),
}

impl Cfg {
    /// Builds the graph from each block's successors, given in layout order.
    pub fn new(successors: impl Iterator<Item = BlockList>) -> Cfg {
        let successors: PrimaryMap<BlockId, BlockList> = successors.collect();
        let mut predecessors: PrimaryMap<BlockId, BlockList> =
            successors.keys().map(|_| BlockList::new()).collect();
        for (block, targets) in &successors {
            for &target in targets {
                predecessors[target].push(block);
            }
        }
        Cfg { successors, predecessors }
    }

    pub fn len(&self) -> usize {
        self.successors.len()
    }

    /// The blocks that nothing follows.
    pub fn ends(&self) -> Vec<BlockId> {
        self.successors.keys().filter(|&block| self.successors[block].is_empty()).collect()
    }

    /// The graph with its edges turned round. It has a new entry, which leads to `ends`, so each
    /// block has the id after its own.
    pub fn reversed(&self, ends: &[BlockId]) -> Cfg {
        let lists = std::iter::once(ends).chain(self.predecessors.values().map(|list| &list[..]));
        Cfg::new(lists.map(|list| list.iter().map(|block| block.next()).collect()))
    }

    /// Walks the reachable blocks depth first, with a stack of its own so that depth is no limit.
    ///
    /// A branch's false successor is taken first. In reverse postorder that puts "then" before
    /// "else" and a loop's body before its exit, as in the source.
    pub fn depth_first(&self, mut visit: impl FnMut(Visit)) {
        let entry = BlockId::ENTRY;
        let mut seen = vec![false; self.len()];
        let mut path = Vec::with_capacity(self.len());
        path.push((entry, self.successors[entry].iter()));
        seen[entry.index()] = true;
        visit(Visit::Enter { block: entry, parent: entry });
        while let Some((parent, untried)) = path.last_mut() {
            let parent = *parent;
            if let Some(&block) = untried.rfind(|block| !seen[block.index()]) {
                seen[block.index()] = true;
                visit(Visit::Enter { block, parent });
                path.push((block, self.successors[block].iter()));
            } else {
                visit(Visit::Leave(parent));
                path.pop();
            }
        }
    }

    /// For each block, whether some path from the entry leads to it.
    pub fn reachable(&self) -> SecondaryMap<BlockId, bool> {
        let mut reachable = table_for(&self.successors);
        self.reverse_postorder().into_iter().for_each(|block| reachable[block] = true);
        reachable
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut order = Vec::with_capacity(self.len());
        self.depth_first(|visit| {
            if let Visit::Leave(block) = visit {
                order.push(block);
            }
        });
        order.reverse();
        order
    }
}

#[cfg(test)]
impl Cfg {
    pub fn from_lists(lists: &[&[usize]]) -> Cfg {
        Cfg::new(lists.iter().map(|list| list.iter().map(|&i| BlockId::new(i)).collect()))
    }

    /// A graph that may be irreducible and may have unreachable blocks.
    pub fn random(rng: &mut fastrand::Rng) -> Cfg {
        let len = rng.usize(2..24);
        Cfg::random_of_size(rng, len)
    }

    pub fn random_of_size(rng: &mut fastrand::Rng, len: usize) -> Cfg {
        // A large graph needs more edges, or little of it would be reachable.
        Cfg::new((0..len).map(|_| {
            (0..rng.usize(0..4 + len / 24 * 8).min(2))
                .map(|_| BlockId::new(rng.usize(1..len)))
                .collect()
        }))
    }
}
