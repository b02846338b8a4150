//! Which value each operand of a machine function holds, also after register allocation.

use rustc_hash::FxHashMap;

use super::values::ValueId;
use crate::mir::{BlockId, FrameIndex, Function, Inst, Operand, Place, Reg, RegFlags};
use crate::support::id::{PrimaryMap, SecondaryMap};
use crate::support::source::Span;
use crate::views::explain::pairing::{is_copy, pair};

/// For each operand of an instruction.
pub(super) type Held = Vec<Option<ValueId>>;

/// For each instruction of `function`. `reference` is the same function when it last had virtual
/// registers, and `value_of` gives the value of such a register, or of a slot.
pub(super) fn held_values(
    function: &Function,
    reference: &Function,
    mut value_of: impl FnMut(Operand, Span) -> Option<ValueId>,
) -> Vec<Held> {
    let mut values_of = |inst: &Inst| -> Held {
        let value = |&operand: &Operand| match operand {
            Operand::Reg(Reg::Virtual(reg), _) => value_of(reg.into(), inst.span),
            Operand::Frame(_) => value_of(operand, inst.span),
            _ => None,
        };
        inst.operands.iter().map(value).collect()
    };
    // Before allocation, the copies tell what is in the registers for arguments and results.
    let reference = if function.virt_reg_count > 0 { function } else { reference };
    let mut held = by_block(reference, reference.insts().map(&mut values_of));
    learn_from_writers(reference, &mut held, Registers::default());
    let arguments = learn_from_readers(reference, &mut held);
    let originals = Vec::from_iter(held.into_iter().flat_map(|(_, block)| block));
    if function.virt_reg_count > 0 {
        return originals;
    }

    let paired = function.insts().zip(pair(reference, function)).map(|(inst, original)| {
        let mut held = original.map(|index| originals[index].clone()).unwrap_or_default();
        held.resize(inst.operands.len(), None);
        held
    });
    let mut held = by_block(function, paired);
    learn_from_readers(function, &mut held);
    learn_from_writers(function, &mut held, arguments);
    held.into_iter().flat_map(|(_, block)| block).collect()
}

fn by_block(function: &Function, mut all: impl Iterator<Item = Held>) -> BlockHeld {
    function.blocks.values().map(|block| all.by_ref().take(block.insts.len()).collect()).collect()
}

type BlockHeld = PrimaryMap<BlockId, Vec<Held>>;
/// The value in each VGPR, as far as it is known.
type Registers = FxHashMap<u8, ValueId>;

/// The positions and numbers of the physical VGPRs that `inst` writes, or else reads.
fn vgprs(inst: &Inst, writes: bool) -> impl Iterator<Item = (usize, u8)> {
    inst.operands.iter().enumerate().filter_map(move |(index, operand)| match *operand {
        Operand::Reg(Reg::Vgpr(number), flags) if flags.contains(RegFlags::DEF) == writes => {
            Some((index, number))
        }
        _ => None,
    })
}

/// A reload or a copy makes the value that the next reader of its register takes. Returns the
/// values that the function expects on entry.
fn learn_from_readers(function: &Function, held: &mut BlockHeld) -> Registers {
    let mut on_entry: SecondaryMap<BlockId, Registers> = SecondaryMap::new();
    // The second sweep carries what a loop's header reads to the loop's end.
    for (id, block) in function.blocks.iter().rev().chain(function.blocks.iter().rev()) {
        let successors = block.successors.iter().rev();
        let mut wanted: Registers = successors.flat_map(|&next| on_entry[next].clone()).collect();
        for (inst, held) in block.insts.iter().zip(&mut held[id]).rev() {
            for (index, number) in vgprs(inst, true) {
                held[index] = held[index].or(wanted.remove(&number));
            }
            for (index, number) in vgprs(inst, false) {
                held[index] = held[index].or(wanted.get(&number).copied());
                wanted.extend(held[index].map(|value| (number, value)));
            }
        }
        on_entry[id] = wanted;
    }
    std::mem::take(&mut on_entry[BlockId::ENTRY])
}

/// A spill or a copy takes the value that its register was last seen with.
fn learn_from_writers(function: &Function, held: &mut BlockHeld, mut arguments: Registers) {
    let mut on_exit: SecondaryMap<BlockId, Registers> = SecondaryMap::new();
    let mut in_slots: SecondaryMap<FrameIndex, Option<ValueId>> = SecondaryMap::new();
    for (id, predecessors) in &function.cfg().predecessors {
        let mut known = if let [only] = predecessors[..] {
            on_exit[only].clone()
        } else {
            std::mem::take(&mut arguments)
        };
        for (inst, held) in function.blocks[id].insts.iter().zip(&mut held[id]) {
            for (index, number) in vgprs(inst, false) {
                held[index] = held[index].or(known.get(&number).copied());
            }
            match inst.memory.map(|memory| memory.place) {
                Some(Place::Frame(slot)) if inst.opcode.is_load() => {
                    held[0] = held[0].or(in_slots[slot])
                }
                Some(Place::Frame(slot)) => in_slots[slot] = held[0],
                _ if is_copy(inst) => {
                    (held[0], held[1]) = (held[0].or(held[1]), held[1].or(held[0]))
                }
                _ => {}
            }
            for (index, number) in vgprs(inst, false).chain(vgprs(inst, true)) {
                known.remove(&number);
                known.extend(held[index].map(|value| (number, value)));
            }
        }
        on_exit[id] = known;
    }
}
