//! Step 1, `insideBlockForwarding`: what can be seen within one block.
//!
//! A load that follows a store to the same variable reads the stored value, and a store that is
//! followed by another is never read. Afterwards a block has, for each variable, only loads of
//! what it held on entry, and at most one store.

use super::{Event, ForwardList, LocalVarOp, Variables};
use crate::ir::{BlockId, Function, InstId, Value};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;

pub(super) fn inside_block_forwarding(
    function: &mut Function,
    variables: &Variables,
    forward_list: &mut ForwardList,
    events: &mut Recorder<Event>,
) {
    // For each lvalue: its latest store, with the block that this is in, and the value stored.
    let mut defined_list: SecondaryMap<InstId, Option<(BlockId, InstId)>> =
        table_for(&function.insts);
    let mut new_value: SecondaryMap<InstId, Option<Value>> = table_for(&function.insts);
    let mut delete_list: SecondaryMap<InstId, bool> = table_for(&function.insts);

    for (block, data) in &mut function.blocks {
        let in_this_block = |entry: Option<(BlockId, InstId)>| entry.filter(|&(b, _)| b == block);
        for &id in &data.insts {
            match variables.local_var_op(&function.insts[id].kind) {
                Some(LocalVarOp::Store { lvalue, rvalue }) => {
                    let overwrites = in_this_block(defined_list[lvalue]).map(|(_, store)| store);
                    if let Some(overwritten) = overwrites {
                        delete_list[overwritten] = true;
                    }
                    defined_list[lvalue] = Some((block, id));
                    let value = *new_value[lvalue].insert(forward_list.resolve(rvalue));
                    events.record(|| Event::Store { store: id, lvalue, rvalue, value, overwrites });
                }
                Some(LocalVarOp::Load { lvalue }) => {
                    let mut value = in_this_block(defined_list[lvalue]).and(new_value[lvalue]);
                    if let Some(value) = &mut value {
                        // Only in unreachable code can a load come to stand for itself.
                        if forward_list.resolve(*value) == Value::Inst(id) {
                            *value = Value::Undef(function.insts[id].ty);
                        }
                        forward_list.insert(id, *value);
                        delete_list[id] = true;
                    }
                    events.record(|| Event::Load { load: id, lvalue, value });
                }
                None => {}
            }
        }
        data.insts.retain(|&id| !delete_list[id]);
        events.record(|| Event::Forwarded(block));
    }
}
