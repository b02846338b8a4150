//! Replaces instructions, such as calls, by code that has blocks of its own.

use crate::ir::{BlockId, Function, InstId, Replacements, Value};
use crate::support::id::SecondaryMap;

/// The block in which the code goes on behind a replaced instruction, and what stands for its result.
pub(in crate::opt) type Spliced = (BlockId, Option<Value>);

/// `expand` is asked about each instruction that is there at the start. It is given its first block, the
/// open block that now comes before it, and the function's allocas, to which it may add.
pub(in crate::opt) fn splice(
    function: &mut Function,
    mut expand: impl FnMut(&mut Function, InstId, [BlockId; 2], &mut Vec<InstId>) -> Option<Spliced>,
) {
    let (mut results, mut allocas) =
        (Replacements::default(), function.take_allocas(BlockId::ENTRY));
    // Where each block's terminator ends up.
    let mut tails: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    let phis: Vec<InstId> =
        function.blocks.keys().flat_map(|block| function.phis(block)).copied().collect();
    for block in function.blocks.keys() {
        for id in std::mem::take(&mut function.blocks[block].insts) {
            let current = tails[block].unwrap_or(block);
            if let Some((after, result)) = expand(function, id, [block, current], &mut allocas) {
                result.into_iter().for_each(|result| results.insert(id, result));
                tails[block] = Some(after);
            } else {
                function.blocks[current].insts.push(id);
            }
        }
    }
    for phi in phis {
        for (_, from) in function.incoming_mut(phi) {
            *from = tails[*from].unwrap_or(*from);
        }
    }
    function.blocks[BlockId::ENTRY].insts.splice(0..0, allocas);
    results.apply(function);
}
