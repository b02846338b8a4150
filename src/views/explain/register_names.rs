//! What to call a virtual register once the phis are gone.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::names::{Names, glossed};
use super::origins::originals;
use super::words::listed;
use crate::mir::{Function, FunctionPrinter, Inst, Operand, Reg, VirtReg};
use crate::support::id::SecondaryMap;

const MAX_NAMES: usize = 3;

pub(super) struct RegisterNames<'a> {
    printer: FunctionPrinter<'a>,
    names: &'a Names<'a>,
    first_defs: SecondaryMap<VirtReg, Option<&'a Inst>>,
    /// The SSA values that share each register.
    webs: SecondaryMap<VirtReg, BTreeSet<VirtReg>>,
}

impl<'a> RegisterNames<'a> {
    pub fn new(printer: FunctionPrinter<'a>, in_ssa: &Function, names: &'a Names<'a>) -> Self {
        let mut first_defs = SecondaryMap::new();
        for inst in printer.function.insts() {
            inst.virt_defs()
                .for_each(|(reg, _)| _ = Option::get_or_insert(&mut first_defs[reg], inst));
        }
        let ssa_insts: Vec<&Inst> = in_ssa.insts().collect();
        let mut webs: SecondaryMap<VirtReg, BTreeSet<VirtReg>> = SecondaryMap::new();
        for (inst, original) in printer.function.insts().zip(originals(in_ssa, printer.function)) {
            let old = original.iter().flat_map(|&index| &ssa_insts[index].operands);
            let regs = inst
                .operands
                .iter()
                .zip(old)
                .filter_map(|(new, old)| new.virt_reg().zip(old.virt_reg()));
            regs.for_each(|(web, member)| _ = webs[web].insert(member));
        }
        RegisterNames { printer, names, first_defs, webs }
    }

    pub fn name(&self, reg: VirtReg) -> String {
        glossed(self.printer.operand(reg.into()), self.meaning(reg))
    }

    /// The variables that the register holds in turn, or else what computes it.
    pub fn meaning(&self, reg: VirtReg) -> Option<String> {
        let function = self.printer.function;
        let variable = |&member: &VirtReg| {
            let (function, value) = self.names.selected(&function.name, member.into())?;
            Some(self.names.variable(function, value)?.name)
        };
        let variables: IndexSet<String> =
            self.webs[reg].iter().chain([&reg]).filter_map(variable).collect();
        if !variables.is_empty() {
            let more = (variables.len() > MAX_NAMES).then(|| "...".into());
            return Some(listed(variables.into_iter().take(MAX_NAMES).chain(more)));
        }
        self.names.meaning_of_place(function, reg.into()).or_else(|| {
            let def = self.first_defs[reg]?;
            match def.operands[1..] {
                [Operand::Imm(value), Operand::Reg(Reg::Exec, _)] => {
                    Some(format!("the constant {value}"))
                }
                [Operand::Reg(half, _), _] if Reg::RETURN_ADDRESS.halves().contains(&half) => {
                    Some("half of the return address".into())
                }
                // Other pairs are made again rather than spilled.
                [Operand::Reg(Reg::SgprPair(_), _)] => Some("the return address".into()),
                [Operand::Reg(Reg::Sgpr(number), _)] => Some(format!("spilled from s{number}")),
                _ => Some(format!("part of {}", self.names.excerpt(def.span)?)),
            }
        })
    }
}
