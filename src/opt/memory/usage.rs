//! How each variable is used.

use rustc_hash::FxHashMap;

use crate::ir::linear::Linear;
use crate::ir::{FuncId, Function, InstId, InstKind, Module, Value};
use crate::opt::support::alias::{is_in_bounds, variable_type};

#[derive(Default)]
pub(super) struct Usage {
    pub loads: Vec<Access>,
    pub stores: Vec<Access>,
    /// Whether anything else may happen to it, as in a function that it is passed to.
    pub escapes: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub function: FuncId,
    pub inst: InstId,
    /// Of the scalar, if it is always the same one.
    pub index: Option<u32>,
}

impl Usage {
    pub fn accesses(&self) -> impl Iterator<Item = Access> {
        self.loads.iter().chain(&self.stores).copied()
    }
}

/// Adds what `function` does to the globals and to its allocas.
pub(super) fn note_usage(
    module: &Module,
    id: FuncId,
    function: &Function,
    usages: &mut FxHashMap<Value, Usage>,
) {
    for (inst, data) in function.all_insts() {
        if !matches!(data.kind, InstKind::Gep { .. }) {
            data.kind.for_each_escaping_operand(|value| {
                if module.types.is_pointer(module.types.lanes(module.type_of(function, value)).1) {
                    usages.entry(function.root(value)).or_default().escapes = true;
                }
            });
        }
        let Some(address) = data.kind.address() else { continue };
        let (root, sum) = (function.root(address), Linear::of(&module.types, function, address));
        let Some(ty) = variable_type(module, function, root) else { continue };
        let usage = usages.entry(root).or_default();
        let access = Access {
            function: id,
            inst,
            index: is_in_bounds(module, function, &sum).then_some(sum.offset as u32),
        };
        let (list, accessed) = match data.kind {
            InstKind::Store { value, .. } => (&mut usage.stores, module.type_of(function, value)),
            _ => (&mut usage.loads, data.ty),
        };
        list.push(access);
        usage.escapes |= accessed != module.types.innermost(ty);
    }
}
