//! Lists the loads and stores of each global and each alloca. A variable *escapes* if its address is
//! used for anything else, as in `f(&x)`. The lists are then incomplete, and it must stay in memory.

use rustc_hash::FxHashMap;

use crate::ir::{FuncId, Function, InstId, Module, Type, Value};
use crate::ir_analysis::linear::Linear;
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
    /// In bytes, if it is always the same.
    pub offset: Option<u32>,
    pub ty: Type,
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
        if !function.is_traced_pointer(inst) {
            data.kind.for_each_escaping_operand(|value| {
                if module.types.is_pointer(module.types.lanes(module.type_of(function, value)).1) {
                    usages.entry(function.root(value)).or_default().escapes = true;
                }
            });
        }
        let Some(address) = data.kind.address() else { continue };
        let (root, sum) = (function.root(address), Linear::of(&module.types, function, address));
        if variable_type(module, function, root).is_some() {
            let (usage, ty) =
                (usages.entry(root).or_default(), module.accessed_type(function, inst));
            let offset = is_in_bounds(module, function, &sum, module.types.access_size(ty))
                .then_some(sum.offset as u32);
            let list = if data.kind.has_effect() { &mut usage.stores } else { &mut usage.loads };
            list.push(Access { function: id, inst, offset, ty });
        }
    }
}

/// Whether any two of `accesses` touch the same scalar, or else no byte in common.
pub(super) fn have_own_scalars(module: &Module, accesses: impl Iterator<Item = Access>) -> bool {
    let mut scalars: Vec<_> = accesses.map(|access| (access.offset, access.ty)).collect();
    scalars.sort_unstable();
    scalars.dedup();
    let end =
        |offset: Option<u32>, ty| offset.map(|offset| offset + module.types.access_size(ty) as u32);
    scalars.iter().all(|scalar| scalar.0.is_some())
        && scalars.array_windows().all(|&[(first, ty), (next, _)]| end(first, ty) <= next)
}
