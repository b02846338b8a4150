//! Lets stack slots that are never live together share their memory, which shrinks the frame.
//!
//! ```text
//! SAVE %stack.0 ... RESTORE %stack.0      SAVE %stack.0 ... RESTORE %stack.0
//! SAVE %stack.1 ... RESTORE %stack.1  =>  SAVE %stack.0 ... RESTORE %stack.0
//! ```
//!
//! This is linear scan (Poletto and Sarkar, "Linear Scan Register Allocation", 1999) with as many
//! "registers" as it takes. A slot counts as taken from its first segment to its last. Slots share
//! only with others of their role, so that the assembly can still say what each access is for.
//! A segment covers all lanes, so a slot stays taken while a lane that is off has a value in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::backend::analysis::live_intervals::LiveInterval;
use crate::backend::analysis::live_stacks::live_stacks;
use crate::backend::analysis::slot_indexes::{SlotIndex, SlotIndexes};
use crate::mir::{FrameIndex, FrameRole, Function, Inst};
use crate::support::id::SecondaryMap;

pub(crate) fn run(function: &mut Function) {
    if function.frame.is_empty() {
        return;
    }
    let is_kept = slots_to_keep(function);
    let indexes = SlotIndexes::compute(function);
    let intervals = live_stacks(function, &indexes, |_| true);
    let extent = |(slot, interval): (_, &LiveInterval)| {
        Some((interval.first()?.start, interval.last()?.end, slot))
    };
    let mut extents: Vec<(SlotIndex, SlotIndex, FrameIndex)> =
        intervals.iter().filter(|&(slot, _)| !is_kept[slot]).filter_map(extent).collect();
    extents.sort_unstable();

    // The frame is rebuilt, which also drops the slots that nothing uses.
    let old_frame = std::mem::take(&mut function.frame);
    let mut new_slots: SecondaryMap<FrameIndex, FrameIndex> = SecondaryMap::new();
    for (slot, object) in old_frame.iter().filter(|&(slot, _)| is_kept[slot]) {
        new_slots[slot] = function.frame.push(object.clone());
    }
    let mut taken_until: FxHashMap<_, BinaryHeap<Reverse<(SlotIndex, FrameIndex)>>> =
        FxHashMap::default();
    for (start, end, slot) in extents {
        let object = &old_frame[slot];
        let taken = taken_until.entry((object.role, object.size)).or_default();
        new_slots[slot] = match taken.peek() {
            Some(&Reverse((free_from, shared))) if free_from <= start => {
                taken.pop();
                shared
            }
            _ => function.frame.push(object.clone()),
        };
        taken.push(Reverse((end, new_slots[slot])));
    }
    function.insts_mut().flat_map(Inst::slots_mut).for_each(|slot| *slot = new_slots[*slot]);
}

/// The caller has placed the arguments. In a file from elsewhere there may also be objects that an
/// interval does not describe well enough, or that its properties refer to.
fn slots_to_keep(function: &mut Function) -> SecondaryMap<FrameIndex, bool> {
    let mut is_kept = SecondaryMap::new();
    for (slot, object) in &function.frame {
        let is_foreign = object.text.is_some() && object.role != FrameRole::SpillSlot;
        is_kept[slot] = object.role == FrameRole::Argument || object.escapes || is_foreign;
    }
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        let whole =
            inst.slot_access().filter(|access| access.bytes == function.frame[access.slot].size);
        if whole.is_none() {
            inst.slots_mut().for_each(|slot| is_kept[*slot] = true);
        }
    }
    is_kept
}
