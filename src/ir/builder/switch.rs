//! The IR has no `switch`. One becomes a binary search, made of ordinary branches, so that no pass
//! needs to know a third way to end a block.

use super::Builder;
use crate::ir::{Block, BlockId, Predicate, Value};

/// This many cases are tried one after another.
const MAX_IN_A_ROW: usize = 3;

impl Builder<'_> {
    /// Ends the block with a jump to the case that equals `value`. Returns the blocks that it adds.
    pub fn switch<'a>(
        &mut self,
        value: Value,
        cases: &'a mut [(Value, BlockId)],
        default: BlockId,
    ) -> Vec<BlockId> {
        cases.sort_by_key(|(constant, _)| constant.integer());
        let (mut added, mut pending) = (Vec::new(), vec![(self.block, &*cases)]);
        while let Some((block, cases)) = pending.pop() {
            self.block = *added.push_mut(block);
            let mut search = |cases: &'a [(Value, BlockId)]| match cases {
                [] => default,
                _ => pending.push_mut((self.function.blocks.push(Block::default()), cases)).0,
            };
            let (predicate, rhs, if_false, if_true) = match *cases {
                [] => {
                    self.jump(default);
                    continue;
                }
                [(first, target), ref rest @ ..] if cases.len() <= MAX_IN_A_ROW => {
                    (Predicate::Eq, first, search(rest), target)
                }
                _ => {
                    let (low, high) = cases.split_at(cases.len() / 2);
                    (Predicate::Slt, high[0].0, search(high), search(low))
                }
            };
            let test = self.compare(predicate, value, rhs);
            self.branch(test, if_true, if_false);
        }
        added.split_off(1)
    }
}
