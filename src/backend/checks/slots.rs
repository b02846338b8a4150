//! Checks two things about stack slots that LLVM's verifier does not:
//!
//! - On every path to a reload, something has been spilled to the slot.
//! - After a last-use load, no path reads the slot before it is stored again.

use crate::analysis::liveness::BackwardScan;
use crate::backend::analysis::live_stacks::slot_liveness;
use crate::mir::{BlockId, FrameRole, FunctionPrinter, known};
use crate::support::rule::Violation;

pub(crate) fn check(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let function = at.function;
    let liveness = slot_liveness(function, &function.cfg(), |_| true);
    let is_known = known::is_known(function);
    let mut scan = BackwardScan::new(&liveness);
    for (id, block) in &function.blocks {
        scan.start(id);
        for inst in block.insts.iter().rev() {
            let Some(access) = inst.slot_access() else { continue };
            let object = &function.frame[access.slot];
            let may_be_unset = object.role == FrameRole::SpillSlot
                && liveness.contains(liveness.live_in[BlockId::ENTRY], access.slot);
            let is_marked = inst.memory.is_some_and(|memory| memory.is_last_use);
            match access.is_load {
                // LLVM's control flow has paths that no lane takes, where it leaves slots unset.
                _ if may_be_unset && !is_known => {}
                true if may_be_unset => {
                    return Err(at.violation(
                        "on some path, nothing is spilled to this slot before a reload",
                        inst,
                    ));
                }
                true if is_marked && scan.is_live(access.slot) => {
                    return Err(at.violation(
                        "this is marked as a last use, but the slot is read again",
                        inst,
                    ));
                }
                true => scan.set_live(access.slot, true),
                false if access.bytes == object.size => scan.set_live(access.slot, false),
                false => {}
            }
        }
    }
    Ok(())
}
