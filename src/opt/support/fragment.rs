//! Copies of blocks, for inlining, unrolling and the like.

use rustc_hash::FxHashMap;

use crate::ir::{Block, BlockId, Function, Inst, InstId, InstKind, Name, Value};
use crate::support::id::EntityRef;

/// Blocks as they were when they were cut out.
pub(in crate::opt) struct Fragment {
    blocks: Vec<Vec<Inst>>,
    block_numbers: FxHashMap<BlockId, usize>,
    inst_numbers: FxHashMap<InstId, usize>,
}

/// Where a copy is. Ids from outside the fragment stand for themselves.
#[derive(Clone, Copy)]
pub(in crate::opt) struct Pasted<'a> {
    fragment: &'a Fragment,
    first_block: usize,
    first_inst: usize,
}

impl Fragment {
    pub fn of(function: &Function, blocks: &[BlockId]) -> Fragment {
        let insts = blocks.iter().flat_map(|&block| &function.blocks[block].insts);
        let unnamed = |(_, inst): (_, &Inst)| Inst { name: Name::Unnamed, ..inst.clone() };
        Fragment {
            blocks: blocks
                .iter()
                .map(|&block| function.insts_of(block).map(unnamed).collect())
                .collect(),
            block_numbers: blocks.iter().copied().zip(0..).collect(),
            inst_numbers: insts.copied().zip(0..).collect(),
        }
    }

    /// Adds a copy, which nothing branches to yet. `arguments`, if any, replace the parameters.
    pub fn paste(&self, function: &mut Function, arguments: &[Value]) -> Pasted<'_> {
        let copy = Pasted {
            fragment: self,
            first_block: function.blocks.len(),
            first_inst: function.insts.len(),
        };
        for insts in &self.blocks {
            let insts = insts.iter().cloned().map(|mut inst| {
                inst.kind.for_each_block_mut(|block| *block = copy.block(*block));
                inst.kind.for_each_operand_mut(|value| {
                    *value = match *value {
                        Value::Param(index) if !arguments.is_empty() => arguments[index as usize],
                        other => copy.value(other),
                    }
                });
                function.insts.push(inst)
            });
            function.blocks.push(Block { insts: insts.collect(), ..Block::default() });
        }
        copy
    }

    /// Adds `count` copies of a loop's body. Each one's latch leads to the next, and the last one's
    /// to `exit`. Returns where they begin, and the last copy.
    pub fn paste_trips(
        &self,
        function: &mut Function,
        latch: BlockId,
        count: usize,
        exit: BlockId,
    ) -> (BlockId, Pasted<'_>) {
        let copies: Vec<_> = (0..count).map(|_| self.paste(function, &[])).collect();
        let first = copies.iter().rfold(exit, |next, copy| {
            *function.exit_mut(copy.block(latch)) = InstKind::Jump(next);
            BlockId::new(copy.first_block)
        });
        (first, copies[count - 1])
    }
}

impl Pasted<'_> {
    pub fn block(self, original: BlockId) -> BlockId {
        self.fragment
            .block_numbers
            .get(&original)
            .map_or(original, |number| BlockId::new(self.first_block + number))
    }

    pub fn blocks(self) -> impl Iterator<Item = BlockId> {
        (self.first_block..self.first_block + self.fragment.blocks.len()).map(BlockId::new)
    }

    pub fn value(self, original: Value) -> Value {
        let number = original.inst().and_then(|id| self.fragment.inst_numbers.get(&id));
        number.map_or(original, |number| Value::Inst(InstId::new(self.first_inst + number)))
    }
}
