//! How loads and stores lie to each other.

use super::exec::{Lanes, ONE_LANE};
use crate::mir::{Inst, Opcode, Operand, Place, Reg};

/// The most words that one instruction moves.
pub(crate) const MAX_WORDS: usize = 4;

/// A load or store of one word of addressable memory.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub is_load: bool,
    pub data: Reg,
    /// The scalar and the vector part.
    pub address: [Reg; 2],
    pub offset: i32,
    pub mask: Option<Reg>,
}

impl Access {
    pub fn of(inst: &Inst) -> Option<Access> {
        let (is_load, data, base, register, offset) = match (inst.opcode, &inst.operands[..]) {
            (
                Opcode::GLOBAL_LOAD_DWORD_SADDR,
                &[data, base, register, Operand::Imm(offset), Operand::Imm(0), ..],
            ) => (true, data, base, register, offset),
            (
                Opcode::GLOBAL_STORE_DWORD_SADDR,
                &[register, data, base, Operand::Imm(offset), Operand::Imm(0), ..],
            ) => (false, data, base, register, offset),
            _ => return None,
        };
        Some(Access {
            is_load,
            data: data.reg()?,
            address: [base.reg()?, register.reg()?],
            offset,
            mask: inst.lane_mask(),
        })
    }

    /// Whether `next` does the same to the next word.
    pub fn is_followed_by(self, next: Access) -> bool {
        (self.is_load, self.address, self.mask) == (next.is_load, next.address, next.mask)
            && self.offset + 4 == next.offset
    }
}

/// The stretches of `insts` that could be one wide instruction, given the right registers.
pub(crate) fn runs(insts: &[Inst]) -> impl Iterator<Item = &[Inst]> {
    let continues = |a: &Inst, b: &Inst| {
        Access::of(a)
            .zip(Access::of(b))
            .is_some_and(|(a, b)| a.is_followed_by(b) && a.data != b.data)
    };
    insts.chunk_by(continues).flat_map(|run| run.chunks(MAX_WORDS)).filter(|run| run.len() > 1)
}

/// For two loads or stores in SSA form, where a register always holds the same address. On
/// several `lanes` different offsets prove nothing: one lane's `a[i + 1]` is the next one's `a[i]`.
pub(crate) fn may_overlap(a: &Inst, b: &Inst, lanes: Lanes) -> bool {
    let is_variable = |place| matches!(place, Place::Global(_) | Place::Array(_));
    match (
        Access::of(a).zip(Access::of(b)),
        [a, b].map(|inst| inst.memory.map(|memory| memory.place)),
    ) {
        (_, [Some(x), Some(y)]) if is_variable(x) && is_variable(y) && x != y => false,
        (Some((x, y)), _) => {
            lanes != ONE_LANE || x.address != y.address || x.offset.abs_diff(y.offset) < 4
        }
        (_, [Some(Place::Frame(x)), Some(Place::Frame(y))]) => x == y,
        (_, [Some(Place::Frame(_)), _]) => Access::of(b).is_none(),
        (_, [_, Some(Place::Frame(_))]) => Access::of(a).is_none(),
        _ => true,
    }
}
