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

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::analysis::live_intervals::LiveInterval;
use super::analysis::live_stacks::live_stacks;
use super::analysis::slot_indexes::{SlotIndex, SlotIndexes};
use crate::id::SecondaryMap;
use crate::mir::{FrameIndex, FrameRole, Function, Operand, Place};

pub(crate) fn run(function: &mut Function) {
    if function.frame.is_empty() {
        return;
    }
    let indexes = SlotIndexes::compute(function);
    let intervals = live_stacks(function, &indexes, |role| role != FrameRole::Argument);
    let extent = |(slot, interval): (_, &LiveInterval)| {
        Some((interval.first()?.start, interval.last()?.end, slot))
    };
    let mut extents: Vec<(SlotIndex, SlotIndex, FrameIndex)> =
        intervals.iter().filter_map(extent).collect();
    extents.sort_unstable();

    // The frame is rebuilt, which also drops the slots that nothing uses.
    let old_frame = std::mem::take(&mut function.frame);
    let mut new_slots: SecondaryMap<FrameIndex, FrameIndex> = SecondaryMap::new();
    for (slot, &object) in old_frame.iter().filter(|(_, object)| object.role == FrameRole::Argument)
    {
        new_slots[slot] = function.frame.push(object);
    }
    let mut taken_until: FxHashMap<FrameRole, BinaryHeap<Reverse<(SlotIndex, FrameIndex)>>> =
        FxHashMap::default();
    for (start, end, slot) in extents {
        let role = old_frame[slot].role;
        let taken = taken_until.entry(role).or_default();
        new_slots[slot] = match taken.peek() {
            Some(&Reverse((free_from, shared))) if free_from <= start => {
                taken.pop();
                shared
            }
            _ => function.new_slot(role),
        };
        taken.push(Reverse((end, new_slots[slot])));
    }

    for inst in function.insts_mut() {
        if let Some(slot) = inst.stack_slot() {
            inst.operands[1] = Operand::Frame(new_slots[slot]);
            inst.memory.iter_mut().for_each(|memory| memory.place = Place::Frame(new_slots[slot]));
        }
    }
}
