//! `LiveStacks`: where each stack slot holds a value that may still be loaded.
//!
//! A slot is like a variable. A store writes it and a load reads it, so ordinary
//! [liveness](crate::analysis::liveness) tells where it is live. The result is given as *segments*,
//! each a range of instruction numbers. These are the two spill slots of `fib.c`, as
//! `--print=live-stacks` shows them. As in LLVM, the numbers go in steps of 16, and `r` is the
//! moment at which an instruction has read its operands and writes its result. So the load at 240r
//! still belongs to [176r,240r). A `B` marks the boundary between two blocks. LLVM calls such a
//! number a `SlotIndex`, which has nothing to do with stack slots.
//!
//! ```text
//!                                          %stack.2    %stack.3
//! 176r  SAVE $vgpr0, %stack.2              ┐
//! 208r  $vgpr0 = call fib($vgpr0)          │
//! 224r  SAVE $vgpr0, %stack.3              │           ┐
//! 240r  $vgpr0 = RESTORE %stack.2          ┘           │
//! 272r  $vgpr0 = call fib($vgpr0)                      │
//! 288r  $vgpr1 = RESTORE %stack.3                      ┘
//!                                          [176r,240r) [224r,288r)
//! ```
//!
//! A segment ends either at the end of a block, if the slot is live out of it, or at a load after
//! which no path reads the slot before storing to it. The marking pass looks for those loads.
//!
//! The name is that of LLVM's analysis, which gives a slot the interval of the register that was
//! spilled to it. That may run on after the last reload. Here the segments come from the slot's own
//! stores and loads, so they are exact.
//!
//! All this is for code whose lanes are never turned on or off, as up to -O2. In other code a store
//! reaches only the lanes that are on, and [`lanes`] works out the liveness instead.

use super::lanes;
use super::live_intervals::{LiveInterval, build_intervals, solve_liveness};
use super::slot_indexes::{SlotIndex, SlotIndexes};
use crate::analysis::liveness::{Access, Liveness};
use crate::mir::{FrameIndex, FrameRole, Function, Inst};
use crate::support::id::SecondaryMap;

/// For each slot, its segments in order.
pub(crate) type LiveStacks = SecondaryMap<FrameIndex, LiveInterval>;

/// The segments of the slots whose role `is_wanted` picks. `indexes` numbers the instructions.
pub(crate) fn live_stacks(
    function: &Function,
    indexes: &SlotIndexes,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> LiveStacks {
    let access_of = slot_accesses(function, is_wanted);
    if lanes::are_switched(function) {
        return lanes::live_stacks(function, indexes, &access_of);
    }
    let liveness = on_one_lane(function, &access_of);
    // This walks down the code. It starts a segment at each write and extends it to each read, and
    // `liveness` tells it which segments go on past the end of a block.
    build_intervals(function, &liveness, indexes, |inst, _, report| {
        access_of(inst).into_iter().for_each(report)
    })
}

/// The same facts at the start and the end of each block only.
pub(crate) fn slot_liveness(
    function: &Function,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> Liveness<FrameIndex> {
    let access_of = slot_accesses(function, is_wanted);
    match lanes::are_switched(function) {
        false => on_one_lane(function, &access_of),
        true => lanes::slot_liveness(function, &access_of),
    }
}

/// `solve_liveness` hands each instruction's access to `Liveness::solve`.
fn on_one_lane(
    function: &Function,
    access_of: impl Fn(&Inst) -> Option<Access<FrameIndex>>,
) -> Liveness<FrameIndex> {
    solve_liveness(function, &function.cfg(), |inst, report| {
        access_of(inst).into_iter().for_each(report)
    })
}

/// Gives a function that says which slot an instruction reads or writes.
///
/// In toyc's own code every slot is only loaded and stored, and as a whole. A file from LLVM may
/// have slots that are reached in other ways too. Nothing is known about those, so they get no
/// segments.
fn slot_accesses(
    function: &Function,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> impl Fn(&Inst) -> Option<Access<FrameIndex>> {
    // The callee of a tail call takes over the arguments' memory, with what is in it.
    let has_tail_call =
        function.insts().any(|inst| inst.text.is_some() && inst.name().starts_with("SI_TCRETURN"));
    move |inst| {
        let access = inst.slot_access()?;
        let object = &function.frame[access.slot];
        let is_passed_on = has_tail_call && object.role == FrameRole::Argument;
        match access.is_load {
            _ if !is_wanted(object.role) || object.escapes || is_passed_on => None,
            true => Some(Access::Read(access.slot)),
            // A store to a part of a slot neither needs the rest nor ends its life.
            false => (access.bytes == object.size).then_some(Access::Write(access.slot)),
        }
    }
}

/// Whether some path may read what the slot holds just after the instruction at `index`.
pub(crate) fn is_live_after(interval: &LiveInterval, index: SlotIndex) -> bool {
    // `dead_slot` is the moment just after the instruction.
    let next = interval.partition_point(|segment| segment.end <= index.dead_slot());
    interval.get(next).is_some_and(|segment| segment.start <= index)
}
