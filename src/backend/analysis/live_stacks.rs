//! `LiveStacks`: where each stack slot holds a value that may still be loaded.
//!
//! LLVM gives a slot the interval of the register that was spilled to it, which may run on after
//! the last reload. Here the intervals come from the slot's own stores and loads, so a segment
//! ends where the slot is dead on every path.
//!
//! Each lane has its own copy of a slot, and touches it only while it is on. So liveness is solved
//! along [the paths of one lane](super::lanes::paths), and a slot is live where it is live in any.

use super::lanes::paths::{LanePaths, Leg};
use super::live_intervals::{Access, LiveInterval, build_intervals};
use super::slot_indexes::{SlotIndex, SlotIndexes};
use crate::analysis::liveness::{Accesses, BackwardScan, Liveness};
use crate::mir::{FrameIndex, FrameRole, Function, Inst};
use crate::support::id::{EntityRef, SecondaryMap};

pub(crate) type LiveStacks = SecondaryMap<FrameIndex, LiveInterval>;

/// The intervals of the slots whose role `is_wanted` picks. One that escapes has none.
pub(crate) fn live_stacks(
    function: &Function,
    indexes: &SlotIndexes,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> LiveStacks {
    let slots = Slots::new(function, is_wanted);
    let in_one_lane = slots.solve();
    let is_live_before = slots.live_before_accesses(&in_one_lane, indexes);
    build_intervals(function, &slots.in_any_lane(in_one_lane), indexes, |inst, index, report| {
        match (slots.access(inst), is_live_before[index.entry() as usize]) {
            (Some((slot, _)), false) => report(Access::Write(slot)),
            (Some((slot, Transfer::Load)), true) => report(Access::Read(slot)),
            // The lanes that are off still need what they had, so the segment goes on.
            (Some((_, Transfer::Store)), true) | (None, _) => {}
        }
    })
}

/// The same facts at block boundaries only.
pub(crate) fn slot_liveness(
    function: &Function,
    is_wanted: impl Fn(FrameRole) -> bool,
) -> Liveness<FrameIndex> {
    let slots = Slots::new(function, is_wanted);
    slots.in_any_lane(slots.solve())
}

/// Whether some lane may read what the slot holds just after the instruction at `index`.
pub(crate) fn is_live_after(interval: &LiveInterval, index: SlotIndex) -> bool {
    let next = interval.partition_point(|segment| segment.end <= index.dead_slot());
    interval.get(next).is_some_and(|segment| segment.start <= index)
}

#[derive(Clone, Copy, PartialEq)]
enum Transfer {
    Load,
    Store,
}

struct Slots<'f> {
    function: &'f Function,
    paths: LanePaths,
    is_followed: Vec<bool>,
}

impl<'f> Slots<'f> {
    fn new(function: &'f Function, is_wanted: impl Fn(FrameRole) -> bool) -> Self {
        // The callee of a tail call takes over the arguments' memory, with what is in it.
        let has_tail_call = function
            .insts()
            .any(|inst| inst.text.is_some() && inst.name().starts_with("SI_TCRETURN"));
        let is_followed = function.frame.values().map(|object| {
            let is_passed_on = has_tail_call && object.role == FrameRole::Argument;
            is_wanted(object.role) && !object.escapes && !is_passed_on
        });
        Slots { function, paths: LanePaths::compute(function), is_followed: is_followed.collect() }
    }

    /// Liveness on the lane's graph, where a load reads a slot and a store writes it.
    fn solve(&self) -> Liveness<FrameIndex> {
        let mut accesses = Accesses::new();
        for (id, leg) in &self.paths.legs {
            for (_, slot, transfer) in self.accesses_in(leg) {
                match transfer {
                    Some(Transfer::Load) => accesses.read(id, slot),
                    Some(Transfer::Store) => accesses.write(id, slot),
                    None => {}
                }
            }
        }
        Liveness::solve(&self.paths.cfg, &accesses)
    }

    /// For each load and store, by its entry: whether its slot is live before it in any lane.
    fn live_before_accesses(
        &self,
        liveness: &Liveness<FrameIndex>,
        indexes: &SlotIndexes,
    ) -> Vec<bool> {
        let mut is_live_before = vec![false; indexes.entry_count()];
        let mut scan = BackwardScan::new(liveness);
        for (id, leg) in &self.paths.legs {
            scan.start(id);
            for (position, slot, transfer) in self.accesses_in(leg).rev() {
                if let Some(transfer) = transfer {
                    scan.set_live(slot, transfer == Transfer::Load);
                }
                is_live_before[indexes.inst(leg.block, position).entry() as usize] |=
                    scan.is_live(slot);
            }
        }
        is_live_before
    }

    /// Turns the sets of the legs into those of the blocks.
    fn in_any_lane(&self, mut liveness: Liveness<FrameIndex>) -> Liveness<FrameIndex> {
        let (legs, of_legs) = (&self.paths.legs, std::mem::take(&mut liveness.live_in));
        liveness.live_out.clear();
        let begins_block = |leg: &Leg| leg.insts.start == 0;
        for (id, leg) in legs.iter().skip(self.paths.first_in_code) {
            if begins_block(leg) {
                liveness.live_in[leg.block] =
                    liveness.union(liveness.live_in[leg.block], of_legs[id]);
            }
            let exits =
                self.paths.cfg.successors[id].iter().filter(|&&next| begins_block(&legs[next]));
            for &next in exits {
                liveness.live_out[leg.block] =
                    liveness.union(liveness.live_out[leg.block], of_legs[next]);
            }
        }
        liveness
    }

    /// The position and slot of each load and store, and what it does if the lane takes part.
    fn accesses_in(
        &self,
        leg: &Leg,
    ) -> impl DoubleEndedIterator<Item = (usize, FrameIndex, Option<Transfer>)> {
        leg.insts.clone().filter_map(move |position| {
            let inst = &self.function.blocks[leg.block].insts[position];
            let (slot, transfer) = self.access(inst)?;
            // LLVM turns the whole wave on round these, later.
            let takes_part = leg.is_on || inst.name().starts_with("SI_SPILL_WWM_");
            Some((position, slot, takes_part.then_some(transfer)))
        })
    }

    fn access(&self, inst: &Inst) -> Option<(FrameIndex, Transfer)> {
        let access = inst.slot_access().filter(|access| self.is_followed[access.slot.index()])?;
        let is_whole = access.bytes == self.function.frame[access.slot].size;
        // A store to a part neither needs the rest nor ends its life.
        let transfer =
            if access.is_load { Transfer::Load } else { is_whole.then_some(Transfer::Store)? };
        Some((access.slot, transfer))
    }
}
