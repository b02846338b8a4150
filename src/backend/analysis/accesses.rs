//! How loads and stores lie to each other.

use super::exec::{Lanes, ONE_LANE};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Effect, Inst, Place, Reg};

/// The most words that one instruction moves.
pub(crate) const MAX_WORDS: usize = 4;

/// A load or store of one value in addressable memory.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub is_load: bool,
    pub data: Reg,
    /// The scalar and the vector part.
    pub address: [Reg; 2],
    pub offset: i32,
    /// From 1 to 8.
    pub bytes: i32,
    pub mask: Option<Reg>,
}

impl Access {
    #[inline]
    pub fn of(inst: &Inst) -> Option<Access> {
        let form = inst.opcode.form();
        let (Effect::Load(words @ 1..=2) | Effect::Store(words @ 1..=2)) = form.effect else {
            return None;
        };
        // An access to the stack has fewer registers.
        let [Operand::Reg(a, _), Operand::Reg(b, _), Operand::Reg(c, _), Imm(offset), Imm(0), ..] =
            inst.operands[..]
        else {
            return None;
        };
        let is_load = inst.opcode.is_load();
        let (data, address) = if is_load { (a, [b, c]) } else { (b, [c, a]) };
        let bytes = form.narrow.unwrap_or(4 * words).into();
        Some(Access { is_load, data, address, offset, bytes, mask: inst.lane_mask() })
    }

    /// Whether `next` does the same to the next word, or to the next two.
    pub fn is_followed_by(self, next: Access) -> bool {
        (self.is_load, self.address, self.mask) == (next.is_load, next.address, next.mask)
            && (self.bytes, self.offset + self.bytes) == (next.bytes, next.offset)
            && self.bytes >= 4
    }
}

/// Cuts a run of neighbouring accesses into groups that one instruction can do.
pub(crate) fn groups(run: &[Inst]) -> impl Iterator<Item = &[Inst]> {
    let has_pairs = Access::of(&run[0]).is_some_and(|access| access.bytes == 8);
    run.chunks(if has_pairs { MAX_WORDS / 2 } else { MAX_WORDS })
}

/// The stretches of `insts` that could be one wide instruction, given the right registers.
pub(crate) fn runs(insts: &[Inst]) -> impl Iterator<Item = &[Inst]> {
    let continues = |a: &Inst, b: &Inst| {
        Access::of(a)
            .zip(Access::of(b))
            .is_some_and(|(a, b)| a.is_followed_by(b) && a.data != b.data)
    };
    insts.chunk_by(continues).flat_map(groups).filter(|run| run.len() > 1)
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
            lanes != ONE_LANE
                || x.address != y.address
                || (1 - x.bytes..y.bytes).contains(&(x.offset - y.offset))
        }
        (_, [Some(Place::Frame(x)), Some(Place::Frame(y))]) => x == y,
        (_, [Some(Place::Frame(_)), _]) => Access::of(b).is_none(),
        (_, [_, Some(Place::Frame(_))]) => Access::of(a).is_none(),
        _ => true,
    }
}
