//! Which parameters and results are live at the start and end of each block.

use std::collections::BTreeSet;

use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::{Access, Accesses, Liveness};
use crate::ir::{Function, FunctionPrinter, InstId, InstKind, Module, Value};
use crate::support::id::{EntityRef, define_id};

define_id! {
    /// A parameter of a function or, after those, one of its instructions.
    Local
}

impl Local {
    fn of(function: &Function, value: Value) -> Option<Local> {
        match value {
            Value::Param(index) => Some(Local::new(index as usize)),
            Value::Inst(id) => Some(Local::new(function.params.len() + id.index())),
            _ => None,
        }
    }

    pub fn value(self, function: &Function) -> Value {
        match self.index().checked_sub(function.params.len()) {
            None => Value::Param(self.index() as u32),
            Some(index) => Value::Inst(InstId::new(index)),
        }
    }
}

/// The text of the lab's `active_var.out`. There a phi's operands count as live into its block too.
pub(crate) fn active_variables(module: &Module) -> String {
    let mut text = String::new();
    for function in module.definitions() {
        let (printer, liveness) =
            (FunctionPrinter { module, function }, live_values(function, &function.cfg()));
        let names = |set, mut members: Vec<Local>| {
            liveness.for_each(set, |local| members.push(local));
            let names =
                members.into_iter().map(|local| printer.value(local.value(function)).to_string());
            names
                .collect::<BTreeSet<_>>()
                .iter()
                .map(|name| format!("{} ", &name[1..]))
                .collect::<String>()
        };
        for block in function.blocks.keys() {
            let mut phi_operands = Vec::new();
            for (_, phi) in
                function.insts_of(block).filter(|(_, inst)| matches!(inst.kind, InstKind::Phi(_)))
            {
                phi.kind.for_each_operand(|value| phi_operands.extend(Local::of(function, value)));
            }
            let (live_in, live_out) = (
                names(liveness.live_in[block], phi_operands),
                names(liveness.live_out[block], Vec::new()),
            );
            text += &format!(
                "{}\nin:\n{live_in}\nout:\n{live_out}\n",
                &printer.label(block).to_string()[1..]
            );
        }
    }
    text
}

/// A phi's operand is live out of its predecessor, but not into the phi's block.
pub(crate) fn live_values(function: &Function, cfg: &Cfg) -> Liveness<Local> {
    let mut accesses = Accesses::new(cfg);
    let local = |value| Local::of(function, value);
    for block in function.blocks.keys() {
        for (id, inst) in function.insts_of(block) {
            if let InstKind::Phi(incoming) = &inst.kind {
                for &(value, from) in incoming {
                    local(value)
                        .into_iter()
                        .for_each(|used| accesses.add(from, Access::ReadOnExit(from, used)));
                }
            } else {
                inst.kind.for_each_operand(|value| {
                    local(value)
                        .into_iter()
                        .for_each(|used| accesses.add(block, Access::Read(used)))
                });
            }
            local(Value::Inst(id))
                .into_iter()
                .for_each(|result| accesses.add(block, Access::Write(result)));
        }
    }
    Liveness::solve(cfg, &accesses)
}
