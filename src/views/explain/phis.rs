//! Leaving SSA form, in words: where each phi has gone, and why the copies on an edge have their
//! order.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::names::Names;
use super::register_names::RegisterNames;
use super::words::Writer;
use crate::backend::analysis::slot_indexes::{SlotIndex, SlotIndexes};
use crate::backend::events::{Coalescing, Coloring, EdgeCopies, Fate, PhiInput};
use crate::mir::{BlockId, FunctionPrinter, Inst, Module, Opcode, Operand, Reg, VirtReg};
use crate::support::id::SecondaryMap;

pub(super) const INTRODUCTION: &str = "A machine has no phi. If a phi and its operand are never \
    live at once, they become one virtual register, and nothing is left to do. Otherwise the \
    operand is copied on its edge. A block's phis all read before any of them writes, so a copy \
    must wait until nothing needs its destination. A copy disappears later if both sides get the \
    same register.";

#[derive(Default, Serialize)]
pub(crate) struct Phis {
    pub phis: Vec<Phi>,
    pub edges: Vec<Edge>,
    /// For a phi or an operand, the virtual register that it has become.
    #[serde(skip)]
    pub webs: SecondaryMap<VirtReg, Option<VirtReg>>,
}

#[derive(Serialize)]
pub(crate) struct Phi {
    #[serde(skip)]
    pub reg: VirtReg,
    pub name: String,
    pub outcome: String,
    /// What has become of each operand.
    pub inputs: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Edge {
    pub title: String,
    /// Each instruction, with the reason for its place in the order.
    pub copies: Vec<(String, String)>,
}

/// `events` and `banks` are those of one function.
pub(super) fn phis(
    events: &[Coalescing],
    banks: &[&[Coloring]],
    module: &Module,
    names: &Names<'_>,
) -> Phis {
    let [Coalescing::Start(function), events @ ..] = events else {
        unreachable!("a function's events follow a start")
    };
    let printer = FunctionPrinter { module, function };
    let registers = RegisterNames::new(printer, function, names);
    let teller = Teller { printer, names, registers, indexes: SlotIndexes::compute(function) };

    let (mut told, mut inputs) = (Phis::default(), IndexMap::<_, Vec<_>>::new());
    for event in events {
        match *event {
            Coalescing::Input(input, fate) => {
                inputs.entry(input.result).or_default().push((input, fate))
            }
            Coalescing::Renamed { member, web } => told.webs[member] = Some(web),
            Coalescing::Copies(ref copies) => {
                told.edges.extend(teller.edge(copies, "for its phis"))
            }
            Coalescing::Start(_) => {}
        }
    }
    for event in banks.iter().copied().flatten() {
        if let Coloring::Copies(copies) = event {
            told.edges.extend(teller.edge(copies, "which expects its values in other registers"));
        }
    }
    inputs.sort_keys();
    for (reg, mut inputs) in inputs {
        inputs.sort_by_key(|(input, _)| input.from);
        told.phis.push(teller.phi(reg, told.webs[reg].unwrap_or(reg), &inputs));
    }
    told
}

struct Teller<'a> {
    printer: FunctionPrinter<'a>,
    names: &'a Names<'a>,
    registers: RegisterNames<'a>,
    indexes: SlotIndexes,
}

impl Teller<'_> {
    fn phi(&self, reg: VirtReg, web: VirtReg, inputs: &[(PhiInput, Fate)]) -> Phi {
        let tell = |&(PhiInput { value, from, .. }, fate): &(PhiInput, Fate)| {
            let fate = match fate {
                Fate::Joined => "joins it, and needs no copy".into(),
                Fate::Constant => "is made anew on the edge".into(),
                Fate::Overlaps(index) => format!(
                    "is copied on the edge: the two, or values that have joined them, are both live {}",
                    self.place(index)
                ),
            };
            format!("From {}, {} {fate}.", self.block(from), self.registers.name(value))
        };
        let join = self.block(self.successor(inputs[0].0.from));
        Phi {
            reg,
            name: self.registers.name(reg),
            outcome: format!(
                "the phi in {join} is now the register {}",
                self.printer.operand(web.into())
            ),
            inputs: inputs.iter().map(tell).collect(),
        }
    }

    fn edge(&self, &EdgeCopies { from, ref insts }: &EdgeCopies, purpose: &str) -> Option<Edge> {
        let copy =
            |index| (self.printer.brief(&insts[index]).to_string(), self.why_here(insts, index));
        (!insts.is_empty()).then(|| Edge {
            title: format!(
                "From {} to {}, {purpose}",
                self.block(from),
                self.block(self.successor(from))
            ),
            copies: (0..insts.len()).map(copy).collect(),
        })
    }

    fn why_here(&self, insts: &[Inst], index: usize) -> String {
        let (before, inst, after) = (&insts[..index], &insts[index], &insts[index + 1..]);
        let reg =
            |inst: &Inst, position: usize| inst.operands.get(position).and_then(|own| own.reg());
        let has = |insts: &[Inst], position, wanted: Reg| {
            insts.iter().any(|own| reg(own, position) == Some(wanted))
        };
        let name = |reg: Reg| self.printer.operand(reg.into());
        match (inst.opcode, reg(inst, 0), reg(inst, 1)) {
            (Opcode::COPY, Some(to), Some(from)) if has(after, 1, to) => {
                format!("the copies form a cycle, so {} is set aside first", name(from))
            }
            (Opcode::COPY, _, Some(from)) if has(before, 0, from) => {
                "closes the cycle, with the value that was set aside".into()
            }
            (Opcode::COPY, _, Some(from)) if has(after, 0, from) => {
                format!("reads {} before it is overwritten", name(from))
            }
            (Opcode::COPY, Some(to), _) if has(before, 1, to) => {
                format!("has waited until {} was read", name(to))
            }
            (Opcode::COPY, ..) => "depends on no other copy".into(),
            (Opcode::V_XOR_B32_e32 | Opcode::S_XOR_B32, ..) => {
                "no register is free to break the cycle, so three exclusive ors swap two".into()
            }
            _ => "a constant reads nothing, so it can come last".into(),
        }
    }

    fn place(&self, index: SlotIndex) -> String {
        let (block, position) = self.indexes.place_of(index);
        let inst = position.map(|position| &self.printer.function.blocks[block].insts[position]);
        let in_source = inst.and_then(|inst| self.names.place(inst.span));
        in_source.unwrap_or_else(|| format!("in {}", self.block(block)))
    }

    /// With the edges split, a block that needs copies has only one.
    fn successor(&self, block: BlockId) -> BlockId {
        self.printer.function.blocks[block].successors[0]
    }

    fn block(&self, block: BlockId) -> impl fmt::Display {
        self.printer.operand(Operand::Block(block))
    }
}

impl Phis {
    pub(super) fn write(&self, out: &mut Writer<'_, '_>) -> fmt::Result {
        if self.phis.is_empty() {
            out.line(1, "It has no phis.")?;
        }
        for phi in &self.phis {
            out.heading(&phi.name, &phi.outcome)?;
            phi.inputs.iter().try_for_each(|input| out.line(2, input))?;
        }
        for edge in &self.edges {
            out.section(&edge.title)?;
            edge.copies.iter().try_for_each(|(copy, reason)| out.pair(1, copy, reason))?;
        }
        Ok(())
    }
}
