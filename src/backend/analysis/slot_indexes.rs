//! `SlotIndexes`: numbers the points of a function in layout order, so that "from here to there"
//! is a pair of integers.
//!
//! Each block's start and each instruction has an entry, and each entry has several *slots*,
//! which order what happens at it. (These have nothing to do with stack slots.)

use std::fmt;

use crate::mir::{BlockId, Function};
use crate::support::id::EntityRef;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SlotIndex(u32);

/// The boundary before a block. Phis define their values here.
const BLOCK: u32 = 0;
/// Where an instruction's reads end and its writes begin.
const REGISTER: u32 = 1;
/// Where a value that nothing reads ends.
const DEAD: u32 = 2;
const SLOTS_PER_ENTRY: u32 = 4;

impl SlotIndex {
    pub fn is_block(self) -> bool {
        self.0 % SLOTS_PER_ENTRY == BLOCK
    }

    pub fn dead_slot(self) -> SlotIndex {
        SlotIndex(self.entry() * SLOTS_PER_ENTRY + DEAD)
    }

    /// Counts block starts and instructions from the top of the function.
    pub fn entry(self) -> u32 {
        self.0 / SLOTS_PER_ENTRY
    }
}

/// As LLVM prints it: 16 times the entry, and a letter for the slot.
impl fmt::Display for SlotIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = ['B', 'r', 'd'][(self.0 % SLOTS_PER_ENTRY) as usize];
        write!(f, "{}{letter}", 16 * u64::from(self.entry()))
    }
}

pub(crate) struct SlotIndexes {
    /// The entry of each block's start, and then that of the function's end.
    starts: Vec<u32>,
}

impl SlotIndexes {
    pub fn compute(function: &Function) -> SlotIndexes {
        let mut starts = vec![0];
        for (id, block) in &function.blocks {
            starts.push(starts[id.index()] + 1 + block.insts.len() as u32);
        }
        SlotIndexes { starts }
    }

    pub fn entry_count(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    pub fn block_start(&self, block: BlockId) -> SlotIndex {
        SlotIndex(self.starts[block.index()] * SLOTS_PER_ENTRY + BLOCK)
    }

    /// The same point as the next block's start.
    pub fn block_end(&self, block: BlockId) -> SlotIndex {
        self.block_start(block.next())
    }

    /// The register slot of the instruction at `position` in `block`.
    pub fn inst(&self, block: BlockId, position: usize) -> SlotIndex {
        SlotIndex((self.starts[block.index()] + 1 + position as u32) * SLOTS_PER_ENTRY + REGISTER)
    }

    /// The block and position of the instruction at `index`, unless that is a block's start.
    pub fn inst_at(&self, index: SlotIndex) -> Option<(BlockId, usize)> {
        let (block, position) = self.place_of(index);
        Some((block, position?))
    }

    /// The block that has `index`, and the position there unless it is the start.
    pub fn place_of(&self, index: SlotIndex) -> (BlockId, Option<usize>) {
        let block = self.starts.partition_point(|&start| start <= index.entry()) - 1;
        (BlockId::new(block), ((index.entry() - self.starts[block]) as usize).checked_sub(1))
    }
}
