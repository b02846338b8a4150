//! `LiveIntervals`: exactly where each virtual register is live, as ranges of slot indexes.
//!
//! ```text
//! bb.0:  %0 = ...         ┐ a segment from the definition to the block's end,
//!        branch to bb.2   ┘
//! bb.1:  return             a hole where no path leads to a use,
//! bb.2:  ...              ┐ and a segment from the block's start
//!        use %0           ┘ to the last use
//! ```

use smallvec::SmallVec;

use super::slot_indexes::{SlotIndex, SlotIndexes};
use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::{Access, Accesses, LiveSet, Liveness};
use crate::mir::{Function, Inst, Opcode, Reg, VirtReg};
use crate::support::id::{EntityRef, SecondaryMap};

/// The points from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Segment {
    pub start: SlotIndex,
    pub end: SlotIndex,
}

/// Sorted segments that do not overlap. A write always starts a new one.
pub(crate) type LiveInterval = SmallVec<[Segment; 2]>;

pub(crate) type LiveIntervals = SecondaryMap<VirtReg, LiveInterval>;

/// The intervals of the virtual registers that `is_wanted` picks.
pub(crate) fn live_intervals(
    function: &Function,
    cfg: &Cfg,
    indexes: &SlotIndexes,
    is_wanted: impl Fn(VirtReg) -> bool,
) -> LiveIntervals {
    let accesses_of = |inst: &Inst, report: &mut dyn FnMut(Access<VirtReg>)| {
        register_accesses(inst, |reg| reg.virt_reg().filter(|&reg| is_wanted(reg)), report)
    };
    let liveness = solve_liveness(function, cfg, accesses_of);
    build_intervals(function, &liveness, indexes, |inst, _, report| accesses_of(inst, report))
}

/// Reports the reads of `inst` and then its writes, for the variables that each register stands
/// for.
pub(super) fn register_accesses<V, I: IntoIterator<Item = V>>(
    inst: &Inst,
    variables: impl Fn(Reg) -> I,
    report: &mut dyn FnMut(Access<V>),
) {
    if inst.opcode == Opcode::PHI {
        for (value, from) in inst.phi_inputs() {
            variables(Reg::Virtual(value))
                .into_iter()
                .for_each(|it| report(Access::ReadOnExit(from, it)));
        }
    } else {
        let reads = inst.uses().map(|(reg, _)| reg).chain(inst.partly_written().map(Reg::Virtual));
        reads.flat_map(&variables).for_each(|it| report(Access::Read(it)));
    }
    inst.defs().flat_map(|(reg, _)| variables(reg)).for_each(|it| report(Access::Write(it)));
}

/// Solves liveness for whatever `accesses_of` reports: an instruction's reads, then its writes.
pub(super) fn solve_liveness<V: EntityRef>(
    function: &Function,
    cfg: &Cfg,
    accesses_of: impl Fn(&Inst, &mut dyn FnMut(Access<V>)),
) -> Liveness<V> {
    let mut accesses = Accesses::new(cfg);
    for (id, block) in &function.blocks {
        for inst in &block.insts {
            accesses_of(inst, &mut |access| accesses.add(id, access));
        }
    }
    Liveness::solve(cfg, &accesses)
}

/// Walks down the layout. A variable that stays live from one block into the next costs nothing:
/// its segment just goes on.
pub(super) fn build_intervals<V: EntityRef>(
    function: &Function,
    liveness: &Liveness<V>,
    indexes: &SlotIndexes,
    accesses_of: impl Fn(&Inst, SlotIndex, &mut dyn FnMut(Access<V>)),
) -> SecondaryMap<V, LiveInterval> {
    fn begin(interval: &mut LiveInterval, start: SlotIndex) {
        interval.push(Segment { start, end: start.dead_slot() });
    }
    fn extend(interval: &mut LiveInterval, end: SlotIndex) {
        // Only in an unreachable block can a read lack a segment.
        if let Some(segment) = interval.last_mut() {
            segment.end = end;
        }
    }

    let mut intervals: SecondaryMap<V, LiveInterval> = SecondaryMap::new();
    let mut previous_out = LiveSet::default();
    for (id, block) in &function.blocks {
        let start = indexes.block_start(id);
        liveness.for_each_missing(liveness.live_in[id], previous_out, |v| {
            begin(&mut intervals[v], start)
        });
        for (position, inst) in block.insts.iter().enumerate() {
            let index = if inst.opcode == Opcode::PHI { start } else { indexes.inst(id, position) };
            accesses_of(inst, index, &mut |access| match access {
                Access::Read(variable) => extend(&mut intervals[variable], index),
                Access::Write(variable) => begin(&mut intervals[variable], index),
                Access::ReadOnExit(..) => {}
            });
        }
        previous_out = liveness.live_out[id];
        let (next_in, end) = (liveness.live_in[id.next()], indexes.block_end(id));
        liveness.for_each_missing(previous_out, next_in, |v| extend(&mut intervals[v], end));
    }
    intervals
}
