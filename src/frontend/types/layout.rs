//! Where the members of a structure lie. These are gcc's rules for x86-64 (the System V ABI, 3.1.2).
//!
//! A member goes at the next multiple of its alignment. A bit-field goes at the next free bit, from
//! the lowest up, unless it would then cross a boundary of its type:
//!
//! ```text
//! struct { char c; int a : 20; int b : 20; }    c: bits 0 to 7, a: 8 to 27, b: 32 to 51
//! ```

use super::{Ty, Types};

/// What attributes and `#pragma pack` ask for, in bytes.
#[derive(Clone, Copy, Default)]
pub(in crate::frontend) struct Packing {
    /// The alignment of the type counts for nothing.
    pub is_packed: bool,
    /// The least alignment.
    pub at_least: Option<u64>,
    /// The greatest alignment, which has the last word.
    pub at_most: Option<u64>,
}

/// A member as it is declared.
pub(in crate::frontend) struct Declarator<'s> {
    pub name: &'s str,
    pub ty: Ty,
    /// In bits, for a bit-field.
    pub width: Option<u8>,
    pub packing: Packing,
}

/// A record so far.
pub(super) struct Layout {
    pub is_union: bool,
    pub bits: u64,
    pub align: u64,
}

impl Layout {
    /// Returns the position of the member's first bit.
    pub fn place(&mut self, types: &Types<'_>, member: &Declarator<'_>) -> u64 {
        let Packing { is_packed, at_least, at_most } = member.packing;
        let (size, natural) = (8 * types.size(member.ty).unwrap_or(0), types.align(member.ty));
        let limited = |align: u64| align.min(at_most.unwrap_or(u64::MAX));
        // For a bit-field, the pragma overrules the attribute.
        let is_loose = is_packed && (member.width.is_none() || at_most.is_none());
        let align = limited(at_least.unwrap_or(1).max(if is_loose { 1 } else { natural }));

        let mut start = if self.is_union { 0 } else { self.bits };
        match member.width.map(u64::from) {
            None => start = start.next_multiple_of(8 * align),
            Some(0) => start = start.next_multiple_of(8 * natural),
            Some(width) => {
                start = start.next_multiple_of(at_least.map_or(1, |least| 8 * limited(least)));
                if start % size + width > size && !is_packed && at_most.is_none() {
                    start = start.next_multiple_of(size);
                }
            }
        }
        self.bits = self.bits.max(start + member.width.map_or(size, u64::from));
        if !member.is_padding() {
            self.align = self.align.max(align);
        }
        start
    }
}

impl Declarator<'_> {
    /// A bit-field without a name only takes room.
    pub fn is_padding(&self) -> bool {
        self.width.is_some() && self.name.is_empty()
    }
}
