//! Keeps a reload with all lanes on from reading lanes that were never stored.
//!
//! ```text
//!                                         $exec_lo = -1
//! SAVE $vgpr0, %stack.0                   SAVE $vgpr0, %stack.0
//!                                   =>    $exec_lo = 1
//! $exec_lo = -1                           $exec_lo = -1
//! $vgpr0 = RESTORE %stack.0               $vgpr0 = RESTORE %stack.0
//! ```
//!
//! Only lane 0 of such a value is ever used. But an earlier last-use load may have given up the
//! other lanes of the slot, and then they must not be read.

use crate::backend::analysis::exec::{KnownLanes, ONE_LANE, changes_exec, lanes_after};
use crate::mir::{ALL_LANES, FIRST_LANE, FrameIndex, Function, Inst, Operand};
use crate::support::id::SecondaryMap;

pub(super) fn widen_stores(function: &mut Function) {
    if function.frame.is_empty() || !changes_exec(function) {
        return;
    }
    let known = KnownLanes::compute(function);
    let mut is_read_whole: SecondaryMap<FrameIndex, bool> = SecondaryMap::new();
    for (inst, lanes) in known.of_insts(function) {
        if let Some(access) = inst.slot_access() {
            is_read_whole[access.slot] |= access.is_load && lanes != ONE_LANE;
        }
    }
    for (id, block) in &mut function.blocks {
        let mut lanes = known.on_entry(id);
        block.rewrite(|inst, out| {
            lanes = lanes_after(&inst, lanes);
            let is_too_narrow = lanes == ONE_LANE
                && inst
                    .slot_access()
                    .is_some_and(|access| !access.is_load && is_read_whole[access.slot]);
            if is_too_narrow {
                let [on, off] = [ALL_LANES, FIRST_LANE]
                    .map(|mask| Inst::set_exec(Operand::Imm(mask), inst.span));
                out.extend([on, inst, off]);
            } else {
                out.push(inst);
            }
        });
    }
}
