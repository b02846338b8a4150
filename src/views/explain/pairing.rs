//! Finds the instructions of a function again after passes have rewritten it.
//!
//! Machine instructions have no ids, but they keep their span, their opcode and their order.

use rustc_hash::FxHashMap;

use crate::mir::{FrameRole, Function, Inst, Opcode, Operand, Place, Reg, RegFlags};

type Key = (u32, u32, &'static str, Option<Operand>);

/// For each instruction of `later`, the index of the same one in `earlier`. Where passes have
/// added or removed instructions of a kind, none of that kind is paired.
pub(crate) fn pair(earlier: &Function, later: &Function) -> Vec<Option<usize>> {
    let mut groups: FxHashMap<Key, [Vec<usize>; 2]> = FxHashMap::default();
    for (side, function) in [earlier, later].into_iter().enumerate() {
        for (index, inst) in function.insts().enumerate() {
            key(function, inst)
                .into_iter()
                .for_each(|key| groups.entry(key).or_default()[side].push(index));
        }
    }
    let mut pairs = vec![None; later.insts().count()];
    for [old, new] in groups.values().filter(|[old, new]| old.len() == new.len()) {
        old.iter().zip(new).for_each(|(&old, &new)| pairs[new] = Some(old));
    }
    pairs
}

/// Copies and spill code come and go, so they have none.
fn key(function: &Function, inst: &Inst) -> Option<Key> {
    let constant = inst.operands.get(1).copied().filter(|_| inst.opcode == Opcode::V_MOV_B32_e32);
    let constant = constant.filter(|operand| matches!(operand, Operand::Imm(_)));
    let is_spill_code = matches!(inst.memory.map(|memory| memory.place),
        Some(Place::Frame(slot)) if function.frame[slot].role == FrameRole::SpillSlot);
    (!is_copy(inst) && !is_spill_code)
        .then(|| (inst.span.start, inst.span.end, inst.opcode.description().name, constant))
}

/// From a register that holds a value, rather than from a constant or one with a fixed job.
pub(crate) fn is_copy(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::COPY | Opcode::V_MOV_B32_e32)
        && matches!(inst.operands[1], Operand::Reg(reg, flags)
            if matches!(reg, Reg::Virtual(_) | Reg::Vgpr(_)) || flags.contains(RegFlags::RENAMABLE))
}
