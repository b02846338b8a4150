//! Which value each operand of a machine instruction holds once the registers are allocated.
//!
//! An instruction that the allocator was given has its origin, and so its virtual registers. The
//! copies, spills and reloads that it has added only move values, which are followed along them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::values::ValueId;
use crate::mir::{BlockId, FrameIndex, Function, Inst, Opcode, Operand, Place, Reg, RegFlags};
use crate::support::id::{PrimaryMap, SecondaryMap};
use crate::views::explain::origins::originals;

/// For each operand of an instruction.
pub(super) type Held = SmallVec<[Option<ValueId>; 6]>;

/// For each instruction of `allocated`. `given` is the function that the allocator was given, with
/// the values of its virtual registers.
pub(super) fn held_values(allocated: &Function, given: &Function, known: Vec<Held>) -> Vec<Held> {
    // Before allocation, the copies tell what is in the registers for arguments and results.
    let mut held = by_block(given, known.into_iter());
    learn_from_writers(given, &mut held, Registers::default());
    let arguments = learn_from_readers(given, &mut held, false);
    let before = Vec::from_iter(held.into_iter().flat_map(|(_, block)| block));

    let inherited = allocated.insts().zip(originals(given, allocated)).map(|(inst, original)| {
        let mut held = original.map(|index| before[index].clone()).unwrap_or_default();
        held.resize(inst.operands.len(), None);
        held
    });
    let mut held = by_block(allocated, inherited);
    learn_from_readers(allocated, &mut held, false);
    learn_from_writers(allocated, &mut held, arguments);
    learn_from_readers(allocated, &mut held, true);
    held.into_iter().flat_map(|(_, block)| block).collect()
}

/// From a register that holds a value, rather than from a constant or one with a fixed job.
pub(super) fn is_copy(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::COPY | Opcode::V_MOV_B32_e32)
        && matches!(inst.operands[1], Operand::Reg(reg, flags)
            if matches!(reg, Reg::Virtual(_) | Reg::Vgpr(_)) || flags.contains(RegFlags::RENAMABLE))
}

fn by_block(function: &Function, mut all: impl Iterator<Item = Held>) -> BlockHeld {
    function.blocks.values().map(|block| all.by_ref().take(block.insts.len()).collect()).collect()
}

type BlockHeld = PrimaryMap<BlockId, Vec<Held>>;
/// The value in each physical register, as far as it is known. A pair goes by its first word.
type Registers = FxHashMap<Reg, ValueId>;
type Slots = SecondaryMap<FrameIndex, Option<ValueId>>;

/// The positions of the physical registers that `inst` writes, or else reads.
fn registers(inst: &Inst, writes: bool) -> impl Iterator<Item = (usize, Reg)> {
    inst.operands.iter().enumerate().filter_map(move |(index, operand)| match *operand {
        Operand::Reg(reg, flags) if flags.contains(RegFlags::DEF) == writes => {
            Some((index, reg.words().next()?))
        }
        _ => None,
    })
}

fn forget_overwritten(inst: &Inst, registers: &mut Registers) {
    for word in inst.defs().flat_map(|(reg, _)| reg.words()) {
        registers.remove(&word);
    }
}

fn slot_of(inst: &Inst) -> Option<FrameIndex> {
    match inst.memory?.place {
        Place::Frame(slot) => Some(slot),
        _ => None,
    }
}

/// A reload or a copy makes the value that the next reader of its register takes. Returns the
/// values that the function expects on entry. If it `passes_back`, a copy or a spill of something
/// that is still unknown, such as a constant, reads that value too.
fn learn_from_readers(function: &Function, held: &mut BlockHeld, passes_back: bool) -> Registers {
    let (mut on_entry, mut in_slots) = (SecondaryMap::<BlockId, Registers>::new(), Slots::new());
    // The second sweep carries what a loop's header reads to the loop's end.
    for (id, block) in function.blocks.iter().rev().chain(function.blocks.iter().rev()) {
        let successors = block.successors.iter().rev();
        let mut wanted: Registers = successors.flat_map(|&next| on_entry[next].clone()).collect();
        for (inst, held) in block.insts.iter().zip(&mut held[id]).rev() {
            for (index, reg) in registers(inst, true) {
                held[index] = held[index].or(wanted.get(&reg).copied());
            }
            forget_overwritten(inst, &mut wanted);
            match slot_of(inst) {
                _ if !passes_back => {}
                Some(slot) if inst.opcode.is_load() => in_slots[slot] = held[0],
                Some(slot) => held[0] = held[0].or(in_slots[slot]),
                None if is_copy(inst) => held[1] = held[1].or(held[0]),
                None => {}
            }
            for (index, reg) in registers(inst, false) {
                held[index] = held[index].or(wanted.get(&reg).copied());
                wanted.extend(held[index].map(|value| (reg, value)));
            }
        }
        on_entry[id] = wanted;
    }
    std::mem::take(&mut on_entry[BlockId::ENTRY])
}

/// A spill or a copy takes the value that its register was last seen with.
fn learn_from_writers(function: &Function, held: &mut BlockHeld, mut arguments: Registers) {
    let (mut on_exit, mut in_slots) = (SecondaryMap::<BlockId, Registers>::new(), Slots::new());
    for (id, predecessors) in &function.cfg().predecessors {
        let mut known = if let [only] = predecessors[..] {
            on_exit[only].clone()
        } else {
            std::mem::take(&mut arguments)
        };
        for (inst, held) in function.blocks[id].insts.iter().zip(&mut held[id]) {
            for (index, reg) in registers(inst, false) {
                held[index] = held[index].or(known.get(&reg).copied());
            }
            match slot_of(inst) {
                Some(slot) if inst.opcode.is_load() => held[0] = held[0].or(in_slots[slot]),
                Some(slot) => in_slots[slot] = held[0],
                None if is_copy(inst) => share(held),
                None => {}
            }
            let with_value = |(index, reg): (usize, Reg)| Some((reg, held[index]?));
            known.extend(registers(inst, false).filter_map(with_value));
            forget_overwritten(inst, &mut known);
            known.extend(registers(inst, true).filter_map(with_value));
        }
        on_exit[id] = known;
    }
}

/// Both sides of a copy have the same value.
pub(super) fn share(held: &mut Held) {
    (held[0], held[1]) = (held[0].or(held[1]), held[1].or(held[0]));
}
