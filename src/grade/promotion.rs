//! Checks that Mem2Reg has done its work, by what is left and not by what was made. So any SSA
//! construction passes, whatever its names and its phis.

use rustc_hash::{FxHashMap, FxHashSet};

use super::counts::surplus_phis;
use super::verdict::{Finding, Verdict};
use crate::ir::{Function, FunctionPrinter, InstId, InstKind, Module, Value};
use crate::ir_analysis::linear::Linear;
use crate::opt::control::adce;
use crate::support::text::counted;

const MAX_NAMES: usize = 8;

/// What the lab's Mem2Reg leaves to be improved in a case.
#[derive(Default)]
pub(super) struct Allowance {
    /// In C, promoting a pointer can make what it points to promotable, for a second round.
    variables: FxHashMap<String, usize>,
    phis: usize,
    /// For each function, the sizes of what rightly stays in memory.
    sizes: FxHashMap<String, Vec<u64>>,
}

impl Allowance {
    /// From toyc's IR at -O1.
    pub fn new(module: &Module) -> Allowance {
        let left =
            |function: &Function| (function.name.clone(), promotable(module, function).len());
        let sizes = |function: &Function| {
            (function.name.clone(), allocas(module, function).map(|(_, size)| size).collect())
        };
        Allowance {
            sizes: module.definitions().map(sizes).collect(),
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
        // An unused instruction must not make a variable look as if its address were needed.
        let mut cleaned = module.clone();
        adce::run(&mut cleaned);
        let (_, disguised) = listed(&cleaned, "variable", |it| self.disguised(&cleaned, it));
        if !disguised.is_empty() {
            let message = "these are still in memory, behind casts or constant indices:";
            return Finding::new(Verdict::NotPromoted, format!("{message}{disguised}"));
        }
        let (count, phis) = listed(module, "phi", surplus_phis);
        let remark = format!(
            "more phis are unused or merge one value than the {} that the lab's Mem2Reg leaves:{phis}",
            self.phis
        );
        Finding::new(Verdict::Pass, if count > self.phis { &remark } else { "" })
    }

    /// Scalars that are dressed up as arrays, such as a `[1 x i32]`. The source may have arrays that
    /// look the same, so these count only if the function keeps more in memory than toyc's does.
    fn disguised(&self, module: &Module, function: &Function) -> Vec<InstId> {
        let allowed: u64 = self.sizes.get(&function.name).into_iter().flatten().sum();
        if allocas(module, function).map(|(_, size)| size).sum::<u64>() <= allowed {
            return Vec::new();
        }
        let mut needs_address = FxHashSet::default();
        for (id, inst) in function.all_insts() {
            match inst.kind {
                InstKind::Load { address } | InstKind::Store { address, .. } => {
                    let place = Linear::of(&module.types, function, address);
                    needs_address.extend((!place.terms.is_empty()).then_some(place.root));
                    if let InstKind::Store { value, .. } = inst.kind {
                        needs_address.insert(function.root(value));
                    }
                }
                _ if function.is_traced_pointer(id) => {}
                ref other => {
                    other.for_each_operand(|it| _ = needs_address.insert(function.root(it)))
                }
            }
        }
        // An array may have come here with a function that was inlined.
        let of_arrays =
            FxHashSet::from_iter(self.sizes.values().flatten().filter(|&&size| size > 8));
        let is_disguised = |(id, size): &(InstId, u64)| {
            !needs_address.contains(&Value::Inst(*id)) && !of_arrays.contains(size)
        };
        allocas(module, function).filter(is_disguised).map(|(id, _)| id).collect()
    }
}

/// Each with its size.
fn allocas(module: &Module, function: &Function) -> impl Iterator<Item = (InstId, u64)> {
    function.all_insts().filter_map(|(id, inst)| match inst.kind {
        InstKind::Alloca(ty, _) => Some((id, module.types.size(ty))),
        _ => None,
    })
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
