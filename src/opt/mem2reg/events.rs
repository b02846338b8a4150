//! What Mem2Reg records of its work, in the order in which it happens.

use crate::analysis::cfg::BlockList;
use crate::ir::{BlockId, FuncId, InstId, Value};
use crate::support::id::SecondaryMap;

pub(crate) enum Event {
    /// The events that follow are about this function.
    Function(FuncId),

    /// Step 1 meets a store. `value` is its `rvalue` after a look in `forward_list`.
    Store { store: InstId, lvalue: InstId, rvalue: Value, value: Value, overwrites: Option<InstId> },
    /// Step 1 meets a load, and knows its value if the block has stored one.
    Load { load: InstId, lvalue: InstId, value: Option<Value> },
    /// Step 1 is done with the block.
    Forwarded(BlockId),

    /// Step 2 has collected `globals` and `defined_in_block`.
    Collected { globals: Vec<InstId>, defined_in_block: SecondaryMap<InstId, BlockList> },
    /// `None` if there are too many to list.
    Frontiers(Option<SecondaryMap<BlockId, BlockList>>),
    /// Step 2 is over its budget, and starts again with only the phis that are live.
    Pruned,
    /// `join` is in the frontier of `cause`, which defines the variable.
    Phi { phi: InstId, lvalue: InstId, join: BlockId, cause: BlockId },

    /// The result of step 3.
    DefinedVar(SecondaryMap<BlockId, Vec<InstId>>),

    /// Step 4 comes to a block, by the walk or else because no path leads there.
    Enter { block: BlockId, is_reachable: bool },
    /// A phi or a store pushes a value.
    Push { by: InstId, lvalue: InstId, value: Value },
    /// A load takes the top of the stack.
    Read { load: InstId, lvalue: InstId, value: Value },
    /// So does a phi of a successor.
    Operand { phi: InstId, lvalue: InstId, join: BlockId, value: Value },
    /// A store in a block that no path leads to pushes nothing.
    Dropped(InstId),
    /// The walk leaves a block, and pops its `defined_var`.
    Leave(BlockId),

    /// Step 5 deletes an alloca.
    Removed(InstId),
}
