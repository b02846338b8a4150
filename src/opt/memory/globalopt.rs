//! Finds the globals that need not be variables in memory.
//!
//! | A global that           | becomes               |
//! |-------------------------|-----------------------|
//! | nothing writes          | a constant            |
//! | nothing reads           | nothing               |
//! | only `main` uses, and that is a scalar | a local variable, and so a value |
//!
//! This needs the whole program. It follows LLVM's GlobalOpt.

use rustc_hash::{FxHashMap, FxHashSet};

use super::usage::{Usage, note_usage};
use crate::ir::{BlockId, InstKind, Linkage, Module, Type, Value};
use crate::opt::mem2reg;
use crate::opt::support::demote::Variables;

pub(crate) fn run(module: &mut Module) {
    let Some(main) = module.main_of_whole_program() else { return };
    let mut usages = FxHashMap::default();
    module
        .functions
        .iter()
        .for_each(|(id, function)| note_usage(module, id, function, &mut usages));
    for piece in module
        .globals
        .values()
        .flat_map(|global| &global.initial)
        .filter(|it| it.value.all_bits().is_none())
    {
        usages.entry(piece.value).or_default().escapes = true;
    }
    let main_runs_once = !usages.contains_key(&Value::Function(main))
        && module.functions.values().all(|function| !function.callees().contains(&main));

    let (mut dead_stores, mut locals) = (FxHashSet::default(), Vec::new());
    for id in module.globals.keys() {
        let global = &mut module.globals[id];
        let Some(usage) = usages
            .remove(&Value::Global(id))
            .filter(|usage| !usage.escapes && global.linkage != Linkage::Imported)
        else {
            continue;
        };
        if usage.stores.is_empty() {
            if !std::mem::replace(&mut global.is_constant, true) {
                remark(module, &usage, "Nothing writes this global, so it is a constant.");
            }
        } else if usage.loads.is_empty() {
            remark(module, &usage, "Nothing reads this global, so the stores to it go.");
            dead_stores.extend(usage.stores.iter().map(|store| (store.function, store.inst)));
        } else if main_runs_once
            && usage.accesses().all(|access| {
                access.function == main && (access.offset, access.ty) == (Some(0), global.ty)
            })
        {
            let (ty, span) = (global.ty, global.span);
            locals
                .extend(module.initial_value(id, 0, ty).map(|initial| (ty, span, initial, usage)));
        }
    }

    module.each_function(|module, id, function| {
        function.remove_insts(|inst| dead_stores.contains(&(id, inst)));
        let (mut variables, mut stores) = (Variables::default(), Vec::new());
        for (ty, span, value, usage) in locals.iter().filter(|_| id == main) {
            let address = variables.add(module, function, *ty, *span);
            function.inherit(address, usage.loads[0].inst);
            stores.push(function.new_inst(
                InstKind::Store { value: *value, address },
                Type::VOID,
                *span,
            ));
            for access in usage.accesses() {
                function.remark(access.inst, "Only main uses this global, so it becomes a local.");
                function.set_address(access.inst, address);
            }
        }
        function.blocks[BlockId::ENTRY].insts.splice(0..0, stores);
        variables.declare(function);
    });
    if !locals.is_empty() {
        mem2reg::promote(module, main, &mut Default::default());
    }
}

fn remark(module: &mut Module, usage: &Usage, reason: &str) {
    usage.accesses().for_each(|it| module.functions[it.function].remark(it.inst, reason));
}
