//! The figures for the chart of registers and stack slots. Its x is the entry of a slot index.

use serde::Serialize;

use super::rows::RowId;
use crate::backend::analysis::live_stacks::live_stacks;
use crate::backend::analysis::slot_indexes::SlotIndexes;
use crate::backend::events::Demand;
use crate::mir::{FrameRole, Function, Inst, RegFlags};
use crate::support::id::EntityRef;
use crate::views::explain::Backend;
use crate::views::explain::allocation::{Allocation, Peak, Spill};
use crate::views::explain::last_use::AccessKind;
use crate::views::explain::origins::originals;

#[derive(Serialize)]
pub(super) struct Chart {
    /// These three have an element for each block's start and each instruction.
    rows: Vec<RowId>,
    /// The pressure that the spiller found.
    wanted: Vec<usize>,
    /// The registers in use once it is done.
    used: Vec<usize>,
    limit: usize,
    slots: Vec<Lane>,
    peaks: Vec<Peak>,
    spills: Vec<Spill>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Lane {
    title: String,
    is_spill: bool,
    /// An index into the chart's `spills`.
    spill: Option<usize>,
    segments: Vec<[u32; 2]>,
    accesses: Vec<(u32, AccessKind, String)>,
}

pub(super) fn chart(
    Backend { printer, allocation, slots, .. }: Backend<'_>,
    rows: Vec<RowId>,
) -> Chart {
    let function = printer.function;
    let used = registers_in_use(function);
    let wanted =
        allocation.as_ref().map_or_else(|| used.clone(), |own| pressures(own, function, &used));
    let (peaks, spills) = allocation.map(|own| (own.peaks, own.spills)).unwrap_or_default();
    let mut spill_in = vec![None; function.frame.len()];
    for (index, spill) in spills.iter().enumerate() {
        spill.slot.into_iter().for_each(|slot| spill_in[slot.index()] = Some(index));
    }

    // Also the slots that the marking pass was told to leave alone have a lifetime.
    let intervals = live_stacks(function, &SlotIndexes::compute(function), |_| true);
    let lanes = slots.into_iter().map(|slot| Lane {
        title: slot.title(),
        is_spill: function.frame[slot.id].role == FrameRole::SpillSlot,
        spill: spill_in[slot.id.index()],
        segments: intervals[slot.id]
            .iter()
            .map(|own| [own.start.entry(), own.end.entry()])
            .collect(),
        accesses: slot
            .accesses
            .into_iter()
            .map(|own| (own.index.entry(), own.kind, own.verdict))
            .collect(),
    });
    let limit = printer.module.target.max_vgprs;
    Chart { rows, wanted, used, limit, slots: lanes.collect(), peaks, spills }
}

fn registers_in_use(function: &Function) -> Vec<usize> {
    let count = |inst: &Inst, flag| {
        inst.regs().filter(|(reg, flags)| reg.vgpr().is_some() && flags.contains(flag)).count()
    };
    let mut used = Vec::new();
    for block in function.blocks.values() {
        let mut live = block.live_ins.iter().filter(|reg| reg.vgpr().is_some()).count();
        used.push(live);
        for inst in &block.insts {
            let after =
                live.saturating_sub(count(inst, RegFlags::KILLED)) + count(inst, RegFlags::DEF);
            used.push(live.max(after));
            live = after - count(inst, RegFlags::DEAD);
        }
    }
    used
}

/// Moves the recorded pressures from the code before spilling to `function`, the code after.
fn pressures(allocation: &Allocation<'_>, function: &Function, used: &[usize]) -> Vec<usize> {
    let insts = allocation.demands.chunk_by(|a, b| (a.block, a.position) == (b.block, b.position));
    let highest = |demands: &[Demand]| demands.iter().map(|own| own.pressure).max().unwrap_or(0);
    let (on_entry, at_most): (Vec<usize>, Vec<usize>) =
        insts.map(|demands| (demands[0].pressure, highest(demands))).unzip();
    let mut pairs = originals(allocation.function, function).into_iter();
    let mut originals = Vec::new();
    for block in function.blocks.values() {
        originals.push(None);
        originals.extend(pairs.by_ref().take(block.insts.len()));
    }

    // Labels, copies and spill code get the pressure on entry to the next instruction.
    let (mut wanted, mut next) = (used.to_vec(), 0);
    for (entry, &original) in originals.iter().enumerate().rev() {
        wanted[entry] = used[entry].max(original.map_or(next, |index| at_most[index]));
        next = original.map_or(next, |index| on_entry[index]);
    }
    // The peak may be at a copy that has gone.
    let peak = highest(&allocation.demands);
    let first = at_most.iter().position(|&pressure| pressure == peak);
    if let Some(entry) = originals.iter().position(|&original| original >= first) {
        wanted[entry] = wanted[entry].max(peak);
    }
    wanted
}
