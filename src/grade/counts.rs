//! What a program's IR holds and executes, to score an optimisation lab by.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::ir::{Function, InstId, InstKind, Module, Value};

/// How often each was executed.
pub(super) type Opcodes = BTreeMap<&'static str, u64>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Counts {
    #[serde(rename = "static")]
    pub in_code: Tally,
    /// `None` if the interpreter does not get to the end.
    pub executed: Option<Tally>,
    pub surplus_phis: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tally {
    allocas: u64,
    loads: u64,
    stores: u64,
    phis: u64,
    instructions: u64,
}

impl Counts {
    pub(super) fn new(module: &Module, executed: Option<Opcodes>) -> Counts {
        let mut in_code = Opcodes::new();
        for (_, inst) in module.definitions().flat_map(Function::all_insts) {
            *in_code.entry(inst.kind.opcode()).or_default() += 1;
        }
        Counts {
            in_code: Tally::of(&in_code),
            executed: executed.as_ref().map(Tally::of),
            surplus_phis: module.definitions().map(|function| surplus_phis(function).len()).sum(),
        }
    }
}

impl Tally {
    fn of(opcodes: &Opcodes) -> Tally {
        let [allocas, loads, stores, phis] =
            ["alloca", "load", "store", "phi"].map(|name| opcodes.get(name).copied().unwrap_or(0));
        Tally { allocas, loads, stores, phis, instructions: opcodes.values().sum() }
    }

    pub fn rows(self) -> [(&'static str, u64); 5] {
        let Tally { allocas, loads, stores, phis, instructions } = self;
        [
            ("allocas", allocas),
            ("loads", loads),
            ("stores", stores),
            ("phis", phis),
            ("instructions", instructions),
        ]
    }
}

/// The phis that merge one value only, and those on which nothing but phis depends.
pub(super) fn surplus_phis(function: &Function) -> Vec<InstId> {
    let is_phi = |id: InstId| matches!(function.insts[id].kind, InstKind::Phi(_));
    let mut needed = FxHashSet::default();
    let mut users =
        Vec::from_iter(function.all_insts().map(|(id, _)| id).filter(|&id| !is_phi(id)));
    while let Some(user) = users.pop() {
        function.insts[user].kind.for_each_operand(|value| match value {
            Value::Inst(id) if is_phi(id) && needed.insert(id) => users.push(id),
            _ => {}
        });
    }
    let surplus = function.all_insts().filter_map(|(id, inst)| {
        let InstKind::Phi(incoming) = &inst.kind else { return None };
        let mut others =
            incoming.iter().map(|&(value, _)| value).filter(|&it| it != Value::Inst(id));
        let first = others.next();
        (!needed.contains(&id) || others.all(|value| Some(value) == first)).then_some(id)
    });
    surplus.collect()
}
