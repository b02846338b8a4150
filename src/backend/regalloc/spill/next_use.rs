//! How soon a live value is needed again.
//!
//! Braun and Hack compute this by data flow, with a table of all live values for each block. Here
//! it is a binary search among the value's uses in layout order, which costs nothing for the
//! values that nobody asks about. The answer only guides the choice, so it need not be exact.

use std::ops::Range;

use smallvec::SmallVec;

use crate::analysis::loops::Loops;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::analysis::slot_indexes::SlotIndexes;
use crate::mir::{BlockId, Function, VirtReg};
use crate::support::id::SecondaryMap;

/// Later is greater. Any use within the current loop is sooner than any use after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NextUse {
    pub loops_left: u32,
    /// An instruction number, counted on past the loop's end if the use is in the next trip.
    position: u32,
}

/// Uses more than this many loops further out are all equally far.
const MAX_LOOPS_LEFT: u32 = 8;

type Positions = SmallVec<[u32; 4]>;

pub(super) struct NextUses<'a> {
    loops: &'a Loops,
    liveness: &'a LiveRegisters,
    indexes: SlotIndexes,
    uses: SecondaryMap<VirtReg, Positions>,
    defs: SecondaryMap<VirtReg, Positions>,
    /// Each loop's last block.
    loop_ends: SecondaryMap<BlockId, BlockId>,
}

fn first_in(positions: &[u32], range: Range<u32>) -> Option<u32> {
    let first = positions.get(positions.partition_point(|&position| position < range.start));
    first.copied().filter(|&position| position < range.end)
}

impl<'a> NextUses<'a> {
    pub fn compute(function: &Function, loops: &'a Loops, liveness: &'a LiveRegisters) -> Self {
        let indexes = SlotIndexes::compute(function);
        let mut uses: SecondaryMap<VirtReg, Positions> = SecondaryMap::new();
        let mut defs: SecondaryMap<VirtReg, Positions> = SecondaryMap::new();
        for (id, block) in &function.blocks {
            for (position, inst) in block.insts.iter().enumerate() {
                let position = indexes.inst(id, position).entry();
                inst.virt_uses().for_each(|(reg, _)| uses[reg].push(position));
                inst.virt_defs().for_each(|(reg, _)| defs[reg].push(position));
            }
        }
        let loop_ends = loops.max_over_loops(|block| block);
        NextUses { loops, liveness, indexes, uses, defs, loop_ends }
    }

    /// The first use of `reg` at or after the instruction at `position` in `block`.
    pub fn after(&self, reg: VirtReg, block: BlockId, position: usize) -> NextUse {
        let here = self.indexes.inst(block, position).entry();
        let uses = &self.uses[reg];
        let mut loops_left = 0;
        let mut around = self.loops.innermost(block);
        while let Some(header) = around.filter(|_| loops_left < MAX_LOOPS_LEFT) {
            let Range { start, end } = self.extent(header);
            if let Some(position) = first_in(uses, here..end) {
                return NextUse { loops_left, position };
            }
            if let Some(position) = first_in(uses, start..here)
                && self.liveness.contains(self.liveness.live_in[header], reg.into())
            {
                return NextUse { loops_left, position: end + (position - start) };
            }
            loops_left += 1;
            around = self.loops.parent(header);
        }
        NextUse { loops_left, position: first_in(uses, here..u32::MAX).unwrap_or(u32::MAX) }
    }

    /// How many instructions it is from `position` in `block` to `next`, if that is a use at all.
    pub fn distance(&self, next: NextUse, block: BlockId, position: usize) -> Option<u32> {
        let here = self.indexes.inst(block, position).entry();
        (next.position != u32::MAX).then(|| next.position - here)
    }

    pub fn is_written_in_loop(&self, reg: VirtReg, header: BlockId) -> bool {
        first_in(&self.defs[reg], self.extent(header)).is_some()
    }

    pub fn last_block_of_loop(&self, header: BlockId) -> BlockId {
        self.loop_ends[header]
    }

    fn extent(&self, header: BlockId) -> Range<u32> {
        self.indexes.block_start(header).entry()
            ..self.indexes.block_end(self.loop_ends[header]).entry()
    }
}
