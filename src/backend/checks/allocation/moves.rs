//! The places that hold values, word by word, and the instructions that only move them.

use smallvec::SmallVec;

use crate::mir::{
    Bank, FrameIndex, Inst, Label, Opcode, Operand, Reg, RegClasses, RegFlags, RegMask, Target,
    VirtReg,
};

/// What a move can read. A number after a name counts the words of a wide value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    Constant(i32),
    Address(Label, u8),
    /// Constant within a function: it is moved only for the length of a call.
    ArrayPointer,
    Register(Bank, u8),
    Slot(FrameIndex, u8),
    Virtual(VirtReg, u8),
}

/// Pairs of places, one for each word.
pub(super) type Words = SmallVec<[(Place, Place); 4]>;

impl Place {
    /// `None` also for a register with a fixed job, which the allocator does not touch.
    pub fn of(operand: Operand, word: u8) -> Option<Place> {
        Some(match operand {
            Operand::Imm(value) => Place::Constant(value),
            Operand::WideImm(words) => Place::Constant(words[usize::from(word)]),
            Operand::Relative(label, _) => Place::Address(label, word),
            Operand::Reg(Reg::ARRAY_POINTER, _) => Place::ArrayPointer,
            Operand::Reg(Reg::Virtual(reg), _) => Place::Virtual(reg, word),
            Operand::Reg(reg, _) => {
                let (class, first) = reg.physical()?;
                let is_allocatable =
                    RegMask::allocatable(Target::ALL_VGPRS)[class.bank].contains(first);
                is_allocatable.then_some(Place::Register(class.bank, first + word))?
            }
            Operand::Frame(slot) => Place::Slot(slot, word),
            _ => return None,
        })
    }

    pub fn is_constant(self) -> bool {
        self <= Place::ArrayPointer
    }

    /// Whether it has a word for each lane.
    pub fn has_lanes(self) -> bool {
        matches!(self, Place::Register(Bank::Vector, _) | Place::Slot(..))
    }
}

/// `register` is one, and tells the width.
fn word_pairs(classes: &RegClasses, register: Operand, other: Operand) -> Option<Words> {
    let width = classes.of(register.reg()?)?.width;
    (0..width).map(|word| Place::of(register, word).zip(Place::of(other, word))).collect()
}

/// The destination and the source, if the instruction only moves a value.
pub(super) fn as_move(classes: &RegClasses, inst: &Inst) -> Option<Words> {
    use Opcode::*;
    let [first, second, ..] = inst.operands[..] else { return None };
    let is_defined =
        |operand| !matches!(operand, Operand::Reg(_, flags) if flags.contains(RegFlags::UNDEF));
    let words =
        || word_pairs(classes, first, second).filter(|_| is_defined(first) && is_defined(second));
    match inst.opcode {
        _ if inst.writes(Reg::Exec) || inst.writes(Reg::ARRAY_POINTER) => None,
        COPY | V_READFIRSTLANE_B32 | SI_PC_ADD_REL_OFFSET => words(),
        opcode if opcode.is_move() => words(),
        _ if inst.stack_slot().is_none() => None,
        opcode if opcode.is_load() => words(),
        _ => Some(words()?.into_iter().map(|(value, slot)| (slot, value)).collect()),
    }
}

/// `a ^= b; b ^= a; a ^= b`
pub(super) fn as_swap(insts: &[Inst]) -> Option<(Place, Place)> {
    let xor = |inst: &Inst| match (inst.opcode, &inst.operands[..]) {
        (Opcode::V_XOR_B32_e32 | Opcode::S_XOR_B32, &[to, a, b, ..]) if to.reg() == a.reg() => {
            Place::of(a, 0).zip(Place::of(b, 0))
        }
        _ => None,
    };
    let (a, b) = xor(insts.first()?)?;
    (a != b && xor(insts.get(1)?)? == (b, a) && xor(insts.get(2)?)? == (a, b)).then_some((a, b))
}

/// The register operands whose flags are `wanted`, as they were and as they are.
pub(super) fn operand_pairs(
    classes: &RegClasses,
    before: &Inst,
    after: &Inst,
    wanted: fn(RegFlags) -> bool,
) -> Words {
    let operands = before.operands.iter().zip(&after.operands);
    let picked =
        operands.filter(|(old, _)| matches!(old, Operand::Reg(_, flags) if wanted(*flags)));
    let words = picked.filter_map(|(&old, &new)| word_pairs(classes, old, new)).flatten();
    words.filter(|(old, _)| !old.is_constant()).collect()
}
