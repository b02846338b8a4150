//! The liveness of stack slots in code that turns lanes on and off.
//!
//! Each lane has its own copy of a slot, and touches it only while it is on. So liveness is solved
//! along [the paths of one lane](paths), and a slot is live where it is live in any lane.

mod bits;
mod paths;

pub(super) use self::paths::are_switched;
use self::paths::{LanePaths, Leg};
use super::live_intervals::{LiveInterval, build_intervals};
use super::slot_indexes::SlotIndexes;
use crate::analysis::liveness::{Access, Accesses, BackwardScan, Liveness};
use crate::mir::{FrameIndex, Function, Inst};
use crate::support::id::SecondaryMap;

type AccessOf<'a> = &'a dyn Fn(&Inst) -> Option<Access<FrameIndex>>;

pub(super) fn live_stacks(
    function: &Function,
    indexes: &SlotIndexes,
    access_of: AccessOf<'_>,
) -> SecondaryMap<FrameIndex, LiveInterval> {
    let slots = Slots { function, paths: LanePaths::compute(function), access_of };
    let in_one_lane = slots.solve();
    let is_live_before = slots.live_before_accesses(&in_one_lane, indexes);
    build_intervals(function, &slots.in_any_lane(in_one_lane), indexes, |inst, index, report| {
        match (access_of(inst), is_live_before[index.entry() as usize]) {
            (Some(access), false) => report(Access::Write(access.variable())),
            (Some(read @ Access::Read(_)), true) => report(read),
            // After a store, the lanes that are off still need what they had, so the segment goes
            // on.
            _ => {}
        }
    })
}

pub(super) fn slot_liveness(function: &Function, access_of: AccessOf<'_>) -> Liveness<FrameIndex> {
    let slots = Slots { function, paths: LanePaths::compute(function), access_of };
    slots.in_any_lane(slots.solve())
}

struct Slots<'a> {
    function: &'a Function,
    paths: LanePaths,
    access_of: AccessOf<'a>,
}

impl Slots<'_> {
    /// Liveness on the lane's graph.
    fn solve(&self) -> Liveness<FrameIndex> {
        let mut accesses = Accesses::new(&self.paths.cfg);
        for (id, leg) in &self.paths.legs {
            let own = self.accesses_in(leg).filter(|&(.., takes_part)| takes_part);
            own.for_each(|(_, access, _)| accesses.add(id, access));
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
            for (position, access, takes_part) in self.accesses_in(leg).rev() {
                let slot = access.variable();
                if takes_part {
                    scan.set_live(slot, matches!(access, Access::Read(_)));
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
        // The first leg stands for the caller, and not for any code.
        for (id, leg) in legs.iter().skip(1) {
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

    /// The position of each load and store, what it does, and whether the lane takes part.
    fn accesses_in(
        &self,
        leg: &Leg,
    ) -> impl DoubleEndedIterator<Item = (usize, Access<FrameIndex>, bool)> {
        leg.insts.clone().filter_map(move |position| {
            let inst = &self.function.blocks[leg.block].insts[position];
            let access = (self.access_of)(inst)?;
            // LLVM turns the whole wave on round these, later.
            Some((position, access, leg.is_on || inst.name().starts_with("SI_SPILL_WWM_")))
        })
    }
}
