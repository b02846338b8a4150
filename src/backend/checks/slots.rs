//! Checks two things about stack slots that LLVM's verifier does not:
//!
//! - On every path to a reload, something has been spilled to the slot in each lane that is on.
//! - After a last-use load, no lane reads the slot before it has stored to it again.

use crate::backend::analysis::exec::changes_exec;
use crate::backend::analysis::live_stacks::{is_live_after, live_stacks};
use crate::backend::analysis::slot_indexes::SlotIndexes;
use crate::mir::{BlockId, FrameRole, FunctionPrinter, known};
use crate::support::rule::Violation;

pub(crate) fn check(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let function = at.function;
    let indexes = SlotIndexes::compute(function);
    let intervals = live_stacks(function, &indexes, |_| true);
    // LLVM leaves slots unset where it knows that the value does not matter. So does `spill`, in the
    // lanes that are off, until `regalloc` widens its stores.
    let must_set_slots =
        known::is_known(function) && !(function.has_left_ssa && changes_exec(function));
    for (id, block) in &function.blocks {
        for (position, inst) in block.insts.iter().enumerate().rev() {
            let Some(access) = inst.slot_access().filter(|access| access.is_load) else { continue };
            let interval = &intervals[access.slot];
            let may_be_unset = function.frame[access.slot].role == FrameRole::SpillSlot
                && is_live_after(interval, indexes.block_start(BlockId::ENTRY));
            let is_marked = inst.memory.is_some_and(|memory| memory.is_last_use);
            let complaint = match may_be_unset {
                true if !must_set_slots => continue,
                true => "on some path, nothing is spilled to this slot before a reload",
                false if is_marked && is_live_after(interval, indexes.inst(id, position)) => {
                    "this is marked as a last use, but the slot is read again"
                }
                false => continue,
            };
            return Err(at.violation(complaint, inst));
        }
    }
    Ok(())
}
