//! The spiller's events in words: where the pressure peaks, and why each value was spilled.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::names::Names;
use super::recording::Recording;
use super::register_names::RegisterNames;
use super::words::{Writer, first_few, listed};
use crate::backend::analysis::live_registers::{RegUnit, live_registers};
use crate::backend::events::{Demand, Eviction, Need, Spilling};
use crate::mir::{
    BlockId, FrameIndex, Function, FunctionPrinter, Inst, Module, Operand, Reg, RegFlags, VirtReg,
};
use crate::support::id::SecondaryMap;
use crate::support::text::counted;

pub(super) const INTRODUCTION: &str = "The pressure at a point is the number of values that are \
    live there, and so want a register. Where it exceeds the limit, the allocator evicts the value \
    whose next use is furthest away. It stores that value in a stack slot, and reloads it before \
    its next use; a constant is made again instead. Values that a phi joins share one \
    register, which may so stand for several variables.";

/// The allocation of one function.
pub(crate) struct Allocation<'a> {
    /// As the spiller found it.
    pub function: &'a Function,
    /// As the allocator found it.
    pub in_ssa: &'a Function,
    pub demands: Vec<Demand>,
    /// The worst point, and on the worst call if that is over its own limit.
    pub peaks: Vec<Peak>,
    pub spills: Vec<Spill>,
}

#[derive(Serialize)]
pub(crate) struct Peak {
    pub summary: String,
    pub instruction: String,
    pub live: Vec<String>,
}

/// A value that is out of its register somewhere.
#[derive(Serialize)]
pub(crate) struct Spill {
    pub value: String,
    #[serde(skip)]
    pub reg: VirtReg,
    #[serde(skip)]
    pub meaning: Option<String>,
    #[serde(skip)]
    pub slot: Option<FrameIndex>,
    pub outcome: String,
    pub reasons: Vec<String>,
}

pub(crate) fn allocations<'a>(
    recording: &'a Recording,
    module: &Module,
    names: &Names<'_>,
) -> Vec<Allocation<'a>> {
    let originals = recording.unallocated.iter().flat_map(Module::definitions);
    let originals: FxHashMap<&str, &Function> =
        originals.map(|own| (own.name.as_str(), own)).collect();
    let groups = recording.spilling.split_inclusive(|event| matches!(event, Spilling::End(_)));
    let allocation = |events: &'a [Spilling]| {
        let [Spilling::Start(function), events @ .., Spilling::End(after)] = events else {
            unreachable!("a function's events lie between a start and an end")
        };
        let demand = |event: &Spilling| match *event {
            Spilling::Demand(demand) => Some(demand),
            _ => None,
        };
        let demands: Vec<Demand> = events.iter().filter_map(demand).collect();
        let printer = FunctionPrinter { module, function };
        let in_ssa = originals[function.name.as_str()];
        let registers = RegisterNames::new(printer, in_ssa, names);
        let teller = Teller { printer, names, registers };
        let (peaks, spills) = (teller.peaks(&demands), teller.spills(events, after));
        Allocation { function, in_ssa, demands, peaks, spills }
    };
    groups.map(allocation).collect()
}

struct Teller<'a> {
    printer: FunctionPrinter<'a>,
    names: &'a Names<'a>,
    registers: RegisterNames<'a>,
}

impl Teller<'_> {
    fn peaks(&self, demands: &[Demand]) -> Vec<Peak> {
        let highest = demands.iter().filter(|demand| demand.need != Need::Call);
        let calls =
            demands.iter().filter(|call| call.need == Need::Call && call.pressure > call.limit);
        let highest = highest.rev().max_by_key(|demand| demand.pressure);
        let worst_call = calls.rev().max_by_key(|call| call.pressure - call.limit);
        highest.into_iter().chain(worst_call).map(|&demand| self.peak(demand)).collect()
    }

    fn peak(&self, demand: Demand) -> Peak {
        let Demand { block, position, need, pressure, limit } = demand;
        let (place, inst) = (self.place(block, position), self.inst(block, position));
        let summary = match need {
            Need::Call => format!(
                "{} must outlive the call {place}, which preserves {}.",
                counted(pressure, "value"),
                counted(limit, "register")
            ),
            _ if pressure > limit => format!(
                "The pressure peaks at {pressure} {place}: {} more than the limit of {limit}.",
                pressure - limit
            ),
            _ => format!("The pressure peaks at {pressure} {place}, within the limit of {limit}."),
        };
        let live = self.live_at(demand).into_iter().map(|reg| match reg {
            Reg::Virtual(reg) => self.registers.name(reg),
            _ => format!("{} (an argument or result)", self.printer.operand(reg.into())),
        });
        Peak { summary, instruction: self.printer.brief(inst).to_string(), live: live.collect() }
    }

    fn live_at(&self, Demand { block, position, need, .. }: Demand) -> Vec<Reg> {
        let function = self.printer.function;
        let liveness = live_registers(function, &function.cfg());
        let mut live = BTreeSet::new();
        liveness.for_each(liveness.live_in[block], |unit| _ = live.insert(unit));
        for (index, inst) in function.blocks[block].insts[..=position].iter().enumerate() {
            let units = |flag| {
                let flagged = inst.regs().filter(move |(_, flags)| flags.contains(flag));
                flagged.flat_map(|(reg, _)| RegUnit::of(reg))
            };
            if index == position && need == Need::Operands {
                let is_argument = |unit: &RegUnit| unit.reg().vgpr().is_some();
                live.extend(units(RegFlags::DEF).filter(is_argument));
                break;
            }
            units(RegFlags::KILLED).for_each(|unit| _ = live.remove(&unit));
            if index < position || need == Need::Result {
                live.extend(units(RegFlags::DEF));
            }
            units(RegFlags::DEAD)
                .filter(|_| index < position)
                .for_each(|unit| _ = live.remove(&unit));
        }
        live.into_iter()
            .map(RegUnit::reg)
            .filter(|&reg| function.classes.is_vgpr(reg.into()))
            .collect()
    }

    fn spills(&self, events: &[Spilling], after: &Function) -> Vec<Spill> {
        let mut causes: BTreeMap<VirtReg, Vec<&Spilling>> = BTreeMap::new();
        let mut slots = &SecondaryMap::new();
        for event in events {
            match event {
                Spilling::Eviction(Eviction { reg, .. }) | Spilling::EdgeStore { reg, .. } => {
                    causes.entry(*reg).or_default().push(event)
                }
                Spilling::Slots(all) => slots = all,
                _ => {}
            }
        }
        let mut accesses: SecondaryMap<FrameIndex, [usize; 2]> = SecondaryMap::new();
        for access in after.insts().filter_map(Inst::slot_access) {
            accesses[access.slot][usize::from(access.is_load)] += 1;
        }

        let spill = |(reg, causes): (VirtReg, Vec<&Spilling>)| {
            let outcome = match slots[reg].map(|slot| (slot, accesses[slot])) {
                // The stores were a guess that no path made use of.
                Some((_, [_, 0])) => return None,
                Some((slot, [stores, reloads])) => {
                    let printer = FunctionPrinter { function: after, ..self.printer };
                    let (stores, reloads) = (counted(stores, "store"), counted(reloads, "reload"));
                    format!(
                        "spilled to {}, with {stores} and {reloads}",
                        printer.operand(Operand::Frame(slot))
                    )
                }
                None => "not stored, but made again where it is needed".into(),
            };
            let reasons = first_few(causes.iter().map(|event| self.reason(event)));
            Some(Spill {
                value: self.registers.name(reg),
                reg,
                meaning: self.registers.meaning(reg),
                slot: slots[reg],
                outcome,
                reasons,
            })
        };
        causes.into_iter().filter_map(spill).collect()
    }

    fn reason(&self, event: &Spilling) -> String {
        let block = |block| self.printer.operand(Operand::Block(block));
        match *event {
            Spilling::Eviction(eviction) => self.eviction(eviction),
            Spilling::EdgeStore { join, stays: false, .. } => format!(
                "Stored on the way into {}, which starts with other values in the registers.",
                block(join)
            ),
            Spilling::EdgeStore { join, stays: true, .. } => format!(
                "Stored on the way into {}, which counts on the slot being up to date on every \
                 path, so that evicting the value there needs no store.",
                block(join)
            ),
            _ => unreachable!("only evictions and edges cause spills"),
        }
    }

    fn eviction(&self, eviction: Eviction) -> String {
        let Eviction { block, position, need, room, loops_left, distance, .. } = eviction;
        let place = self.place(block, position);
        let purpose = match need {
            Need::Operands => "to reload an operand",
            Need::Argument => "to set an argument or a result",
            Need::Result => "to hold a new value",
            Need::Call if room == 0 => {
                return format!("Evicted by the call {place}, which may overwrite every register.");
            }
            Need::Call => "by a call that overwrites registers",
        };
        let next_use = match (distance, loops_left) {
            (None, _) => "on another path".into(),
            (Some(distance), 0) => format!("{} on", counted(distance as usize, "instruction")),
            (_, 1) => "after this loop".into(),
            (_, loops) => format!("{loops} loops further out"),
        };
        format!(
            "Evicted {place}, {purpose}. Only {room} could stay, and its next use, {next_use}, is among the furthest."
        )
    }

    fn inst(&self, block: BlockId, position: usize) -> &Inst {
        &self.printer.function.blocks[block].insts[position]
    }

    fn place(&self, block: BlockId, position: usize) -> String {
        let (span, block) = (self.inst(block, position).span, Operand::Block(block));
        self.names.place(span).unwrap_or_else(|| format!("in {}", self.printer.operand(block)))
    }
}

impl Allocation<'_> {
    pub(super) fn write(&self, out: &mut Writer<'_, '_>) -> fmt::Result {
        out.section("Pressure")?;
        for peak in &self.peaks {
            out.line(1, &peak.summary)?;
            out.table("instruction", [peak.instruction.clone()].into_iter())?;
            out.table("live", peak.live.iter().cloned())?;
        }
        out.section(format_args!(
            "Spills: {}",
            listed((!self.spills.is_empty()).then(|| counted(self.spills.len(), "value")))
        ))?;
        for spill in &self.spills {
            out.heading(&spill.value, &spill.outcome)?;
            spill.reasons.iter().try_for_each(|reason| out.line(2, reason))?;
        }
        Ok(())
    }
}
