//! Checks that Mem2Reg has done its work, by what is left and not by what was made. So any SSA
//! construction passes, whatever its names and its phis.

use rustc_hash::FxHashMap;

use super::counts::surplus_phis;
use super::verdict::{Finding, Verdict};

use crate::ir::{Function, FunctionPrinter, InstId, Module, Value};
use crate::support::text::counted;

const MAX_NAMES: usize = 8;

/// What the lab's Mem2Reg leaves to be improved in a case.
#[derive(Default)]
pub(super) struct Allowance {
    /// In C, promoting a pointer can make what it points to promotable, for a second round.
    variables: FxHashMap<String, usize>,
    phis: usize,
}

impl Allowance {
    /// From toyc's IR at -O1.
    pub fn new(module: &Module) -> Allowance {
        let left =
            |function: &Function| (function.name.clone(), promotable(module, function).len());
        Allowance {
            variables: module.definitions().map(left).collect(),
            phis: module.definitions().map(|function| surplus_phis(function).len()).sum(),
        }
    }

    pub fn check(&self, module: &Module) -> Finding {
        let (_, variables) = listed(module, "variable", |function| {
            let (left, allowed) =
                (promotable(module, function), self.variables.get(&function.name));
            if left.len() > allowed.copied().unwrap_or(0) { left } else { Vec::new() }
        });
        if !variables.is_empty() {
            return Finding::new(
                Verdict::NotPromoted,
                format!("Mem2Reg would still promote{variables}"),
            );
        }
        let (count, phis) = listed(module, "phi", surplus_phis);
        let remark = format!(
            "more phis are unused or merge one value than the {} that the lab's Mem2Reg leaves:{phis}",
            self.phis
        );
        Finding::new(Verdict::Pass, if count > self.phis { &remark } else { "" })
    }
}

fn promotable(module: &Module, function: &Function) -> Vec<InstId> {
    let is_local = function.local_variables(module);
    function.all_insts().map(|(id, _)| id).filter(|&id| is_local[id]).collect()
}

/// How many values `find` gives, and a line for each function that has some.
fn listed(module: &Module, noun: &str, find: impl Fn(&Function) -> Vec<InstId>) -> (usize, String) {
    let (mut count, mut lines) = (0, String::new());
    for function in module.definitions() {
        let (found, printer) = (find(function), FunctionPrinter { module, function });
        let name = |&id: &InstId| printer.value(Value::Inst(id)).to_string();
        let more = (found.len() > MAX_NAMES).then(|| "...".into());
        let names = Vec::from_iter(found.iter().take(MAX_NAMES).map(name).chain(more)).join(", ");
        if !found.is_empty() {
            lines += &format!("\n  {} in @{}: {names}", counted(found.len(), noun), function.name);
        }
        count += found.len();
    }
    (count, lines)
}
