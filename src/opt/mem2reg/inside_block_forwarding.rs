//! Step 1, `insideBlockForwarding`: what can be seen within one block.
//!
//! A load that follows a store to the same variable reads the stored value, and a store that is
//! followed by another is never read. In the body of `gcd`'s loop:
//!
//! ```text
//! store %op15, %rest                      store %op15, %rest
//! %op17 = load %rest                =>
//! store %op17, %b                         store %op15, %b
//! ```
//!
//! Afterwards a block has, for each variable, only loads of what it held on entry, and at most one
//! store.

use super::{Event, ForwardList, LocalVarOp, Variables};
use crate::ir::{Function, InstId, Value};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;

pub(super) fn inside_block_forwarding(
    function: &mut Function,
    variables: &Variables,
    forward_list: &mut ForwardList,
    events: &mut Recorder<Event>,
) {
    // For each lvalue: its latest store in this block. `defined` lists those that have one, so
    // that the table can be emptied quickly for the next block.
    let mut defined_list: SecondaryMap<InstId, Option<InstId>> = table_for(&function.insts);
    let mut defined = Vec::with_capacity(function.size());
    let mut delete_list: SecondaryMap<InstId, bool> = table_for(&function.insts);
    let op = |id| variables.local_var_op(&function.insts[id].kind);
    // What a store stores. If that is a load which has been deleted, it is the load's value.
    let new_value = |store, forward_list: &mut ForwardList| match op(store) {
        Some(LocalVarOp::Store { rvalue, .. }) => forward_list.resolve(rvalue),
        _ => unreachable!("this is a store"),
    };

    for (block, data) in &mut function.blocks {
        for &id in &data.insts {
            match op(id) {
                Some(LocalVarOp::Store { lvalue, rvalue }) => {
                    let overwrites = defined_list[lvalue].replace(id);
                    match overwrites {
                        Some(overwritten) => delete_list[overwritten] = true,
                        None => defined.push(lvalue),
                    }
                    events.record(|| {
                        let value = new_value(id, forward_list);
                        Event::Store { store: id, lvalue, rvalue, value, overwrites }
                    });
                }
                Some(LocalVarOp::Load { lvalue }) => {
                    let mut value =
                        defined_list[lvalue].map(|store| new_value(store, forward_list));
                    if let Some(value) = &mut value {
                        // Only in unreachable code can a load come to stand for itself.
                        if *value == Value::Inst(id) {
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
        defined.drain(..).for_each(|lvalue| defined_list[lvalue] = None);
        events.record(|| Event::Forwarded(block));
    }
}
