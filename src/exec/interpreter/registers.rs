//! Gives each parameter and result of a function a register, or one for each of its lanes.
//!
//! There is no limit to them, but a recursive function pays for each at every level. So the
//! results that stay within their block, which at -O0 is nearly all, share registers with those of
//! other blocks. And where it can, a load or store of a variable is just a choice of register:
//!
//! ```text
//! %1 = load %x
//! %2 = add %1, 1       =>    x = add x, 1
//! store %2, %x
//! ```

use super::code::Reg;
use crate::ir::{BlockId, Function, InstId, InstKind, Module, Type, Value};
use crate::support::id::SecondaryMap;

pub(super) struct Registers {
    /// For a variable, the register that holds its value.
    pub of: SecondaryMap<InstId, Reg>,
    pub count: Reg,
    pub use_counts: SecondaryMap<InstId, u32>,
}

pub(super) fn width(module: &Module, ty: Type) -> Reg {
    module.types.lanes(ty).0.unwrap_or(1)
}

pub(super) fn assign(
    module: &Module,
    function: &Function,
    is_variable: &SecondaryMap<InstId, bool>,
) -> Registers {
    let Uses { last_uses, use_counts, is_shared } = find_uses(function);
    let mut registers =
        Registers { of: SecondaryMap::new(), count: function.params.len() as Reg, use_counts };
    let has_own = |id| is_variable[id] || is_shared[id];
    for (id, inst) in function.all_insts().filter(|&(id, _)| has_own(id)) {
        registers.of[id] = registers.count;
        registers.count += width(module, inst.ty);
    }

    let first_local = registers.count;
    let variable = |address| match address {
        Value::Inst(id) if is_variable[id] => Some(id),
        _ => None,
    };
    let mut next_store: SecondaryMap<InstId, Option<(BlockId, usize)>> = SecondaryMap::new();
    for (block, data) in &function.blocks {
        let mut next = first_local;
        for (position, &id) in data.insts.iter().enumerate().rev() {
            let loaded = match function.insts[id].kind {
                InstKind::Store { address, .. } => {
                    variable(address)
                        .into_iter()
                        .for_each(|stored| next_store[stored] = Some((block, position)));
                    continue;
                }
                _ if has_own(id) => continue,
                InstKind::Load { address } => variable(address),
                _ => None,
            };
            let last_use = last_uses[id];
            let is_unchanged = |&loaded: &InstId| {
                next_store[loaded].is_none_or(|(at, store)| at != block || store >= last_use)
            };
            let stored_at_once =
                match data.insts.get(position + 1).map(|&next| &function.insts[next].kind) {
                    // This writes its result before it has read its index for the last time.
                    _ if matches!(function.insts[id].kind, InstKind::ExtractElement { .. }) => None,
                    Some(&InstKind::Store { value, address })
                        if value == Value::Inst(id) && last_use == position + 1 =>
                    {
                        variable(address)
                    }
                    _ => None,
                };
            registers.of[id] = match loaded.filter(is_unchanged).or(stored_at_once) {
                Some(variable) => registers.of[variable],
                None => {
                    let end = next + width(module, function.insts[id].ty);
                    std::mem::replace(&mut next, end)
                }
            };
        }
        registers.count = registers.count.max(next);
    }
    registers
}

#[derive(Default)]
struct Uses {
    last_uses: SecondaryMap<InstId, usize>,
    use_counts: SecondaryMap<InstId, u32>,
    /// Whether a result outlives its block, as a phi and its operands do.
    is_shared: SecondaryMap<InstId, bool>,
}

fn find_uses(function: &Function) -> Uses {
    let mut homes = SecondaryMap::new();
    for block in function.blocks.keys() {
        function.insts_of(block).for_each(|(id, _)| homes[id] = block);
    }
    let Uses { mut last_uses, mut use_counts, mut is_shared } = Uses::default();
    for block in function.blocks.keys() {
        for (position, (id, inst)) in function.insts_of(block).enumerate() {
            let is_phi = matches!(inst.kind, InstKind::Phi(_));
            is_shared[id] |= is_phi;
            inst.kind.for_each_operand(|value| {
                if let Value::Inst(operand) = value {
                    is_shared[operand] |= is_phi || homes[operand] != block;
                    last_uses[operand] = position;
                    use_counts[operand] += 1;
                }
            });
        }
    }
    Uses { last_uses, use_counts, is_shared }
}
