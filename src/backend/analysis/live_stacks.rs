//! `LiveStacks`: where each stack slot holds a value that may still be loaded.
//!
//! LLVM gives a slot the interval of the register that was spilled to it, which may run on after
//! the last reload. Here the intervals come from the slot's own stores and loads, so a segment
//! ends exactly where the slot is dead on every path.

use super::live_intervals::{Access, LiveInterval, build_intervals, solve_liveness};
use super::slot_indexes::SlotIndexes;
use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::Liveness;
use crate::mir::{FrameIndex, FrameRole, Function, Inst, SlotAccess};
use crate::support::id::SecondaryMap;

pub(crate) type LiveStacks = SecondaryMap<FrameIndex, LiveInterval>;

/// The intervals of the slots whose role `is_wanted` picks. One that escapes has none.
pub(crate) fn live_stacks(
    function: &Function,
    indexes: &SlotIndexes,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> LiveStacks {
    build_intervals(function, &function.cfg(), indexes, slot_accesses(function, is_wanted))
}

/// The same facts at block boundaries only.
pub(crate) fn slot_liveness(
    function: &Function,
    cfg: &Cfg,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> Liveness<FrameIndex> {
    solve_liveness(function, cfg, slot_accesses(function, is_wanted))
}

fn slot_accesses(
    function: &Function,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> impl Fn(&Inst, &mut dyn FnMut(Access<FrameIndex>)) {
    move |inst, report| {
        let Some(SlotAccess { slot, is_load, bytes, .. }) = inst.slot_access() else { return };
        let object = &function.frame[slot];
        match is_load {
            _ if object.escapes || !is_wanted(object.role) => {}
            true => report(Access::Read(slot)),
            false if bytes == object.size => report(Access::Write(slot)),
            // A store to a part neither needs the rest nor ends its life.
            false => {}
        }
    }
}
