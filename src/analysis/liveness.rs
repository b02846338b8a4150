//! Which variables are live at each block's start and end.
//!
//! A variable is *live* at a point if some path from there reads it before writing it. The
//! allocator needs a register only for what is live, and a stack slot that is not live can be given
//! up. In the loop of `gcd.c`:
//!
//! ```text
//!                                              live in     live out
//! loop:  if b != 0 goto body, else done        a, b        a, b
//! body:  rest = a % b;  a = b;  b = rest       a, b        a, b
//!        goto loop
//! done:  return a                              a
//! ```
//!
//! This is the classic backward data-flow problem (Aho et al., "Compilers", 9.2.5). All sets start
//! empty, and [`Liveness::solve`] applies these two equations until none changes:
//!
//! ```text
//! live_out(B) = the union of live_in(S) over B's successors S
//! live_in(B)  = what B reads before writing it, and what of live_out(B) it does not write
//! ```
//!
//! The variables may be registers or stack slots: the caller only reports each [`Access`].
//!
//! A [`Set`] is a handle to an immutable set in [`SharedSets`]. Sets share the parts in which they
//! agree, so that a huge function does not need a bit for every variable in every block.

use smallvec::SmallVec;

use super::backward_sweeps::update_until_settled;
use super::cfg::{BlockId, Cfg};
use super::shared_sets::{Change, Set, SharedSets};
use crate::support::id::{EntityRef, PrimaryMap, SecondaryMap, table_for};

/// What an instruction does to a variable.
#[derive(Clone, Copy)]
pub(crate) enum Access<V> {
    Read(V),
    Write(V),
    /// A phi reads its operand at the end of this predecessor, and not in its own block.
    ReadOnExit(BlockId, V),
}

impl<V> Access<V> {
    pub fn variable(self) -> V {
        let (Access::Read(variable) | Access::Write(variable) | Access::ReadOnExit(_, variable)) =
            self;
        variable
    }
}

/// Receives the accesses of a function, block by block and in the order they happen.
pub(crate) struct Accesses<V: EntityRef> {
    blocks: PrimaryMap<BlockId, BlockAccesses<V>>,
    last_block: SecondaryMap<V, Option<BlockId>>,
}

struct BlockAccesses<V> {
    /// Each variable that the block uses, and whether its first access is a read.
    first: SmallVec<[(V, bool); 2]>,
    read_on_exit: SmallVec<[V; 4]>,
}

impl<V: EntityRef> Accesses<V> {
    pub fn new(cfg: &Cfg) -> Self {
        let empty = |_| BlockAccesses { first: SmallVec::new(), read_on_exit: SmallVec::new() };
        Accesses {
            blocks: cfg.successors.keys().map(empty).collect(),
            last_block: SecondaryMap::new(),
        }
    }

    /// Within a block, only the first access to each variable matters.
    pub fn add(&mut self, block: BlockId, access: Access<V>) {
        let variable = access.variable();
        if let Access::ReadOnExit(predecessor, _) = access {
            self.blocks[predecessor].read_on_exit.push(variable);
        } else if self.last_block[variable].replace(block) != Some(block) {
            self.blocks[block].first.push((variable, matches!(access, Access::Read(_))));
        }
    }
}

/// Each is the number of a variable, and whether to add it to a set or to remove it.
type Changes = SmallVec<[Change; 2]>;

/// What a block does to a set on its way up: a read adds its variable, and a write removes it.
struct Effects {
    /// The successors' phis, which read at this block's end.
    of_phis: Changes,
    of_body: Changes,
}

/// The variables that are live at one block boundary.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LiveSet(Set);

pub(crate) struct Liveness<V: EntityRef> {
    pub live_in: SecondaryMap<BlockId, LiveSet>,
    pub live_out: SecondaryMap<BlockId, LiveSet>,
    sets: SharedSets,
    /// Most variables never cross a block boundary. Only the others get a number in the sets.
    numbers: SecondaryMap<V, Option<u32>>,
    variables: Vec<V>,
}

impl<V: EntityRef> Liveness<V> {
    pub fn solve(cfg: &Cfg, accesses: &Accesses<V>) -> Self {
        let mut liveness = Liveness::with_empty_sets(cfg, accesses);
        if liveness.variables.is_empty() {
            return liveness;
        }
        let effects = liveness.effects(accesses);
        let Liveness { live_in, live_out, sets, .. } = &mut liveness;
        // This calls the closure for each block, from the last to the first. Whenever that returns
        // true, because the block's `live_in` has grown, it calls it again for the predecessors.
        update_until_settled(cfg, |block| {
            let mut live = Set::default();
            for &successor in &cfg.successors[block] {
                live = sets.union(live, live_in[successor].0);
            }
            live_out[block] = LiveSet(sets.change(live, &effects[block].of_phis));
            let new = LiveSet(sets.change(live_out[block].0, &effects[block].of_body));
            std::mem::replace(&mut live_in[block], new) != new
        });
        liveness
    }

    fn with_empty_sets(cfg: &Cfg, accesses: &Accesses<V>) -> Self {
        let mut numbers: SecondaryMap<V, Option<u32>> = SecondaryMap::new();
        let mut variables = Vec::new();
        for block in accesses.blocks.values() {
            let reads = block.first.iter().filter(|(_, is_read)| *is_read).map(|(read, _)| read);
            for &variable in reads.chain(&block.read_on_exit) {
                if numbers[variable].is_none() {
                    numbers[variable] = Some(variables.len() as u32);
                    variables.push(variable);
                }
            }
        }
        let sets = SharedSets::new(variables.len());
        let (live_in, live_out) = (table_for(&cfg.successors), table_for(&cfg.successors));
        Liveness { live_in, live_out, sets, numbers, variables }
    }

    fn effects(&self, accesses: &Accesses<V>) -> PrimaryMap<BlockId, Effects> {
        let of_block = |BlockAccesses { first, read_on_exit }: &BlockAccesses<V>| Effects {
            of_phis: self.changes(read_on_exit.iter().map(|&variable| (variable, true))),
            of_body: self.changes(first.iter().copied()),
        };
        accesses.blocks.values().map(of_block).collect()
    }

    /// Leaves out the variables without a number.
    fn changes(&self, accesses: impl Iterator<Item = (V, bool)>) -> Changes {
        let numbered = |(variable, is_read)| Some((self.numbers[variable]?, is_read));
        let mut changes: Changes = accesses.filter_map(numbered).collect();
        changes.sort_unstable();
        changes
    }

    pub fn contains(&self, set: LiveSet, variable: V) -> bool {
        self.numbers[variable].is_some_and(|number| self.sets.contains(set.0, number))
    }

    pub fn union(&mut self, a: LiveSet, b: LiveSet) -> LiveSet {
        LiveSet(self.sets.union(a.0, b.0))
    }

    pub fn len(&self, set: LiveSet) -> usize {
        self.sets.len(set.0)
    }

    pub fn for_each(&self, set: LiveSet, visit: impl FnMut(V)) {
        self.for_each_missing(set, LiveSet::default(), visit);
    }

    /// Visits the variables in `set` that `other` lacks, in time proportional to their number.
    pub fn for_each_missing(&self, set: LiveSet, other: LiveSet, mut visit: impl FnMut(V)) {
        self.sets.for_each_missing(set.0, other.0, &mut |n| visit(self.variables[n as usize]));
    }
}

/// Follows liveness from a block's end up through its instructions.
pub(crate) struct BackwardScan<'a, V: EntityRef> {
    liveness: &'a Liveness<V>,
    block: BlockId,
    /// What has changed since the end of the block. Entries of other blocks are out of date.
    changes: SecondaryMap<V, Option<(BlockId, bool)>>,
}

impl<'a, V: EntityRef> BackwardScan<'a, V> {
    pub fn new(liveness: &'a Liveness<V>) -> Self {
        BackwardScan { liveness, block: BlockId::ENTRY, changes: SecondaryMap::new() }
    }

    /// Moves to the end of `block`, which must not have been scanned before.
    pub fn start(&mut self, block: BlockId) {
        self.block = block;
    }

    pub fn is_live(&self, variable: V) -> bool {
        match self.changes[variable] {
            Some((block, is_live)) if block == self.block => is_live,
            _ => self.liveness.contains(self.liveness.live_out[self.block], variable),
        }
    }

    pub fn set_live(&mut self, variable: V, is_live: bool) {
        self.changes[variable] = Some((self.block, is_live));
    }
}
