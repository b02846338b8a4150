//! Takes local arrays and structures out of the stack.
//!
//! ```text
//! int p[2];                               int p0, p1;
//! p[0] = x; p[1] = y;               =>    p0 = x; p1 = y;
//!
//! int days[3] = {31, 28, 31};             static const int days[3] = {31, 28, 31};
//! return days[month];               =>    return days[month];
//! ```
//!
//! If all indices are constants, each element or field becomes a variable: *scalar replacement of
//! aggregates* (Muchnick, "Advanced Compiler Design and Implementation", 12.2). If each element
//! only ever gets one constant, the array becomes a table that is filled in once. If nothing
//! reads it, it goes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::copies;
use super::usage::{Usage, have_own_scalars, note_usage};
use crate::ir::{
    BlockId, Function, Global, InstId, InstKind, MemoryOp, Module, Piece, Replacements, Value,
};
use crate::opt::support::demote::{Variables, with_variables};
use crate::support::id::SecondaryMap;

pub(in crate::opt) const MAX_SCALARS: u64 = 128;
/// A table takes memory all the time, and an array only while its function runs.
const MAX_TABLE_SCALARS: u64 = 4096;

pub(crate) fn run(module: &mut Module) {
    let mut names: FxHashSet<String> =
        module.globals.values().map(|global| global.name.clone()).collect();
    names.extend(module.functions.values().map(|function| function.name.clone()));
    let mut free_names =
        (0..).map(|number| format!("table.{number}")).filter(|name| !names.contains(name));

    let has_copies =
        module.functions.values().any(|function| MemoryOp::of(&function.name).is_some());
    with_variables(module, |module, id, function| {
        if has_copies {
            copies::split(module, function);
        }
        let allocas = function.insts_of(BlockId::ENTRY).filter_map(|(id, inst)| match inst.kind {
            InstKind::Alloca(ty, _) => Some((id, ty)),
            _ => None,
        });
        let (allocas, mut usages): (Vec<_>, _) = (allocas.collect(), FxHashMap::default());
        if !allocas.is_empty() {
            note_usage(module, id, function, &mut usages);
        }
        let (mut variables, mut tables) = (Variables::default(), Replacements::default());
        let mut is_dead: SecondaryMap<InstId, bool> = SecondaryMap::new();
        for (alloca, ty) in allocas {
            let Some(usage) = usages.remove(&Value::Inst(alloca)).filter(|usage| !usage.escapes)
            else {
                continue;
            };
            let scalars = module.types.size(ty).div_ceil(4);
            if usage.loads.is_empty() {
                function.remark(alloca, "Nothing reads it, so the stores to it go.");
                usage.stores.iter().for_each(|store| is_dead[store.inst] = true);
            } else if scalars <= MAX_SCALARS && have_own_scalars(module, usage.accesses()) {
                function.remark(
                    alloca,
                    "Every index into it is a constant, so each element becomes a variable.",
                );
                let mut elements = FxHashMap::default();
                for access in usage.accesses() {
                    let address = *elements
                        .entry(access.offset)
                        .or_insert_with(|| variables.add_for(module, function, access.ty, alloca));
                    function.set_address(access.inst, address);
                }
            } else if scalars <= MAX_TABLE_SCALARS
                && have_own_scalars(module, usage.stores.iter().copied())
                && let Some(initial) = contents(function, &usage)
            {
                function
                    .remark(alloca, "It only ever holds constants, so it becomes a global table.");
                let (name, inst) =
                    (free_names.next().expect("there is no last number"), &function.insts[alloca]);
                let table = Global {
                    is_constant: true,
                    initial,
                    ..Global::new(&mut module.types, name, ty, inst.span)
                };
                tables.insert(alloca, Value::Global(module.globals.push(table)));
                usage.stores.iter().for_each(|store| is_dead[store.inst] = true);
            }
        }
        function.remove_insts(|id| is_dead[id]);
        tables.apply(function);
        variables.declare(function)
    });
}

/// A load that comes before the store reads an unset element, and so may as well get its value.
fn contents(function: &Function, usage: &Usage) -> Option<Vec<Piece>> {
    let mut elements = BTreeMap::new();
    for store in &usage.stores {
        let InstKind::Store { value, .. } = function.insts[store.inst].kind else { return None };
        value.all_bits()?;
        (*elements.entry(store.offset?).or_insert(value) == value).then_some(())?;
    }
    let nonzero = elements.into_iter().filter(|&(_, value)| value.all_bits() != Some(0));
    Some(nonzero.map(|(offset, value)| Piece::number(offset, value)).collect())
}
