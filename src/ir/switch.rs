//! The IR has no `switch`. One becomes a binary search, made of ordinary branches, so that no pass
//! needs to know a third way to end a block.

use super::{Block, BlockId, Function, InstKind, Predicate, Type, Value};
use crate::support::source::Span;

/// This many cases are tried one after another.
const MAX_IN_A_ROW: usize = 3;

impl Function {
    /// Ends `block` with a jump to the case that equals `value`. Returns the blocks that it adds.
    pub fn switch<'a>(
        &mut self,
        block: BlockId,
        value: Value,
        cases: &'a mut [(Value, BlockId)],
        default: BlockId,
        span: Span,
    ) -> Vec<BlockId> {
        cases.sort_by_key(|(constant, _)| constant.integer());
        let (mut added, mut pending) = (Vec::new(), vec![(block, &*cases)]);
        while let Some((block, cases)) = pending.pop() {
            added.push(block);
            let mut search = |cases: &'a [(Value, BlockId)]| match cases {
                [] => default,
                _ => pending.push_mut((self.blocks.push(Block::default()), cases)).0,
            };
            let (predicate, rhs, if_false, if_true) = match *cases {
                [] => {
                    let jump = self.new_inst(InstKind::Jump(default), Type::VOID, span);
                    self.blocks[block].insts.push(jump);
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
            let test = InstKind::Compare { predicate, lhs: value, rhs };
            let test = self.new_inst(test, Type::I1, span);
            let branch = InstKind::Branch { condition: Value::Inst(test), if_true, if_false };
            let branch = self.new_inst(branch, Type::VOID, span);
            self.blocks[block].insts.extend([test, branch]);
        }
        added.split_off(1)
    }
}
