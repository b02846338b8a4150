//! The colouring in words: which register each value has got, why, and what it interferes with.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::allocation::Spill;
use super::names::Names;
use super::register_names::RegisterNames;
use super::words::{Writer, first_few, listed};
use crate::backend::events::{Choice, Coloring, Motive};
use crate::mir::{Bank, Function, FunctionPrinter, Module, Operand, Reg, VirtReg};
use crate::support::source::Span;

/// A value that lives through a long function interferes with nearly all the others.
const MAX_NEIGHBOURS: usize = 48;

pub(super) const INTRODUCTION: &str = "Two values interfere if one is in a register where the \
    other is defined, and then they cannot have the same one. The allocator walks down the code, \
    and gives each definition a register that is free there. A value may have several in turn: \
    after each reload, or when it must make way.";

#[derive(Serialize)]
pub(crate) struct Assigned {
    #[serde(skip)]
    pub reg: VirtReg,
    /// Of its first definition.
    #[serde(skip)]
    pub span: Span,
    pub name: String,
    /// In the order in which it gets them.
    pub registers: Vec<String>,
    pub reasons: Vec<String>,
    /// The indexes of the first values that it interferes with, and how many there are in all.
    pub neighbours: Vec<usize>,
    pub degree: usize,
}

/// `banks` has the events for each bank of one function, which was `in_ssa` before allocation.
pub(super) fn assignments(
    banks: &[&[Coloring]],
    (module, in_ssa): (&Module, &Function),
    spills: &[Spill],
    names: &Names<'_>,
) -> Vec<Assigned> {
    let mut all: Vec<Assigned> = Vec::new();
    for bank in banks {
        let [Coloring::Start(function), events @ ..] = bank else {
            unreachable!("a bank's events follow a start")
        };
        let printer = FunctionPrinter { module, function };
        let register_names = RegisterNames::new(printer, in_ssa, names);
        let lives = lives(events);
        let indexes = BTreeMap::from_iter(lives.keys().copied().zip(all.len()..));
        all.extend(lives.into_iter().map(|(reg, Life { span, steps, neighbours })| {
            let registers = indexmap::IndexSet::<_>::from_iter(steps.iter().map(|&(to, _)| to));
            let mut reasons = first_few(steps.iter().map(|(_, step)| reason(step, printer, names)));
            let spill = spills.binary_search_by_key(&reg, |spill| spill.reg).ok();
            reasons.extend(spill.map(|index| match spills[index].slot {
                Some(_) => "It is spilled, and gets a register anew when it is loaded.".into(),
                None => "It is evicted, and gets a register anew when it is made again.".into(),
            }));
            Assigned {
                reg,
                span,
                name: register_names.name(reg),
                registers: registers.into_iter().map(spelled).collect(),
                reasons,
                neighbours: neighbours
                    .iter()
                    .take(MAX_NEIGHBOURS)
                    .map(|own| indexes[own])
                    .collect(),
                degree: neighbours.len(),
            }
        }));
    }
    all
}

#[derive(Default)]
struct Life<'a> {
    span: Span,
    /// Each register that it gets, with the event that says why.
    steps: Vec<(Reg, &'a Coloring)>,
    neighbours: BTreeSet<VirtReg>,
}

fn lives(events: &[Coloring]) -> BTreeMap<VirtReg, Life<'_>> {
    let mut lives: BTreeMap<VirtReg, Life<'_>> = BTreeMap::new();
    for event in events {
        match *event {
            Coloring::Choice(Choice { reg, span, register, ref neighbours, .. }) => {
                let others = || neighbours.iter().copied().filter(|&other| other != reg);
                others()
                    .for_each(|other| _ = lives.entry(other).or_default().neighbours.insert(reg));
                let life = lives.entry(reg).or_insert_with(|| Life { span, ..Life::default() });
                life.steps.push((register, event));
                life.neighbours.extend(others());
            }
            Coloring::MovedAside { reg, to, .. } | Coloring::MovedOnEdge { reg, to, .. } => {
                lives.entry(reg).or_default().steps.push((to, event));
            }
            Coloring::Start(_) | Coloring::Copies(_) => {}
        }
    }
    lives
}

fn reason(event: &Coloring, printer: FunctionPrinter<'_>, names: &Names<'_>) -> String {
    let place = |span| names.place(span).map(|place| format!(" {place}")).unwrap_or_default();
    match *event {
        Coloring::Choice(Choice { span, register, motive, .. }) => {
            let why = match motive {
                Motive::Destination => {
                    "it will be an argument or a result there, which saves a copy"
                }
                Motive::Home => "that one is kept for it",
                Motive::Source => "it is a copy of what was there, so the copy goes",
                Motive::SurvivesCalls => {
                    "the lowest free one that the calls in its life leave alone"
                }
                Motive::Lowest => "the lowest free one that is not kept for another value",
            };
            format!("It gets {}{}: {why}.", spelled(register), place(span))
        }
        Coloring::MovedAside { to, span, .. } => format!(
            "It moves to {}{}, out of the way of an argument, a call or a pair.",
            spelled(to),
            place(span)
        ),
        Coloring::MovedOnEdge { to, join, .. } => format!(
            "It moves to {} on the way into {}, as the first path there has it.",
            spelled(to),
            printer.operand(Operand::Block(join))
        ),
        _ => unreachable!("the other events give no register"),
    }
}

/// As the assembly does.
fn spelled(register: Reg) -> String {
    let (class, first) = register.physical().expect("colouring gives physical registers");
    let letter = if class.bank == Bank::Vector { 'v' } else { 's' };
    match class.width {
        1 => format!("{letter}{first}"),
        width => format!("{letter}[{first}:{}]", first + (width - 1)),
    }
}

pub(super) fn write(out: &mut Writer<'_, '_>, all: &[Assigned]) -> fmt::Result {
    for Assigned { name, registers, reasons, neighbours, degree, .. } in all {
        out.heading(name, &listed(registers.iter().cloned()))?;
        reasons.iter().try_for_each(|reason| out.line(2, reason))?;
        let others = neighbours.iter().map(|&index| all[index].name.clone());
        let more =
            (*degree > neighbours.len()).then(|| format!("{} more", degree - neighbours.len()));
        match degree {
            0 => out.line(2, "It interferes with nothing.")?,
            _ => out.table("interferes", others.chain(more))?,
        }
    }
    Ok(())
}
