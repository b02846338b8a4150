//! Removes the parameters that nothing reads, and those that always get the same constant or the
//! same global array.
//!
//! ```text
//! int find(int a[], int x, int unused)          int find(int x)
//!   ... find(a, a[x], unused) ...         =>      ... find(parent[x]) ...
//! find(parent, k, 3)                            find(k)
//! ```
//!
//! This needs the whole program. It is the simplest form of Callahan et al., "Interprocedural
//! Constant Propagation", 1986.

use std::fmt::from_fn;

use crate::ir::{BlockId, Callee, FuncId, Function, Inst, InstKind, Module, Value};
use crate::support::id::SecondaryMap;

#[derive(Clone, Default)]
enum Given {
    #[default]
    Nothing,
    Constant(Value),
    /// A `getelementptr` of constants.
    Address(Inst),
    Varying,
}

pub(crate) fn run(module: &mut Module) {
    let Some(main) = module.main_of_whole_program() else { return };
    let taken = module.address_taken();
    let is_fixed = |id: FuncId| {
        module.functions[id].is_declaration() || id == main || taken.binary_search(&id).is_ok()
    };
    let mut given: SecondaryMap<FuncId, Vec<Given>> = SecondaryMap::new();
    for (id, function) in &module.functions {
        given[id] =
            vec![if is_fixed(id) { Given::Varying } else { Given::Nothing }; function.params.len()];
    }
    let mut is_read: SecondaryMap<FuncId, Vec<bool>> = SecondaryMap::new();
    for (id, function) in &module.functions {
        is_read[id] = vec![is_fixed(id); function.params.len()];
        for (_, inst) in function.all_insts() {
            let mut position = 0;
            inst.kind.for_each_operand(|value| {
                // A function that hands a parameter on to itself neither reads nor changes it.
                if inst.kind.callee() != Some(id) || value != Value::Param(position as u32) {
                    if let Value::Param(index) = value {
                        is_read[id][index as usize] = true;
                    }
                    if let Some(given) =
                        inst.kind.callee().and_then(|callee| given[callee].get_mut(position))
                    {
                        given.add(function, value);
                    }
                }
                position += 1;
            });
        }
    }

    let stays = |id: FuncId, index: usize| {
        index >= given[id].len()
            || is_read[id][index] && matches!(given[id][index], Given::Nothing | Given::Varying)
    };
    let reason = |id: FuncId, index: usize| {
        let why = if is_read[id][index] { "is the same in every call" } else { "is never read" };
        from_fn(move |f| write!(f, "Argument {} {why}, so it is no longer passed.", index + 1))
    };
    module.each_function(|_, id, function| {
        let (mut params, mut values) = (Vec::new(), Vec::new());
        for (index, param) in std::mem::take(&mut function.params).into_iter().enumerate() {
            values.push(match &given[id][index] {
                _ if stays(id, index) => Value::Param(params.len() as u32),
                Given::Constant(value) => *value,
                Given::Address(gep) => {
                    let copy = function.new_inst(gep.kind.clone(), gep.ty, function.span);
                    function.blocks[BlockId::ENTRY].insts.insert(0, copy);
                    Value::Inst(copy)
                }
                _ => Value::Undef(param.ty),
            });
            params.extend(stays(id, index).then_some(param));
        }
        function.params = params;
        for index in (0..values.len()).filter(|&index| !stays(id, index)) {
            function.remark_on_itself(reason(id, index));
        }
        let calls = function.all_insts().filter_map(|(call, it)| Some((call, it.kind.callee()?)));
        for (call, callee) in Vec::from_iter(calls) {
            for index in (0..given[callee].len()).filter(|&index| !stays(callee, index)) {
                function.remark(call, reason(callee, index));
            }
        }
        for &inst in function.blocks.values().flat_map(|block| &block.insts) {
            let kind = &mut function.insts[inst].kind;
            if let InstKind::Call { callee: Callee::Direct(callee), args } = kind {
                let mut positions = 0..;
                args.retain(|_| positions.next().is_some_and(|position| stays(*callee, position)));
            }
        }
        function.replace_params(&values);
    });
}

impl Given {
    fn add(&mut self, caller: &Function, value: Value) {
        let address = value.inst().map(|id| &caller.insts[id]).filter(|inst| {
            matches!(&inst.kind, InstKind::Gep { base, indices, .. } if base.is_constant() && indices.iter().all(|index| index.is_constant()))
        });
        *self = match (&*self, address) {
            (Given::Nothing, Some(gep)) => Given::Address(gep.clone()),
            (Given::Nothing, None) if value.is_constant() => Given::Constant(value),
            (Given::Address(known), Some(gep)) if known.kind == gep.kind => return,
            (Given::Constant(known), _) if *known == value => return,
            _ => Given::Varying,
        };
    }
}
