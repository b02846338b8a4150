//! A value, and which of its bytes are uninitialised.

use crate::ir::{BinaryOp, CastOp, Type};

/// The top byte of a tag has a bit for each uninitialised byte of the value.
const MASK_SHIFT: u32 = 24;
const MAX_ORIGIN: u32 = (1 << MASK_SHIFT) - 1;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    /// Extended with zeros.
    pub bits: u64,
    /// If any byte is uninitialised, the lower bytes of the tag say where that comes from.
    /// Otherwise the tag is the number of the object that a pointer points into, or 0 if that is
    /// not known.
    pub tag: u32,
}

/// A bit for each of so many bytes.
#[inline(always)]
pub(super) fn byte_mask(size: u32) -> u32 {
    (1 << size) - 1
}

impl Cell {
    pub const ZERO: Cell = Cell::number(0);

    pub const fn number(bits: u64) -> Cell {
        Cell { bits, tag: 0 }
    }

    /// Its bits are zero, as in toyc's own code for an unset variable.
    pub fn unset(origin: usize) -> Cell {
        Cell { bits: 0, tag: 0xff << MASK_SHIFT | origin.min(MAX_ORIGIN as usize) as u32 }
    }

    #[inline(always)]
    pub fn is_unset(self) -> bool {
        self.tag > MAX_ORIGIN
    }

    pub fn origin(self) -> usize {
        (self.tag & MAX_ORIGIN) as usize
    }

    pub fn unset_bytes(self) -> u32 {
        self.tag >> MASK_SHIFT
    }

    /// `bits`, of which the bytes in `mask` are uninitialised for the same reason as this cell's.
    pub fn tainting(self, bits: u64, mask: u32) -> Cell {
        Cell {
            bits,
            tag: if mask & 0xff == 0 { 0 } else { mask << MASK_SHIFT | self.tag & MAX_ORIGIN },
        }
    }

    /// A result of `self` and `other`, which is uninitialised if either is.
    #[inline(always)]
    pub fn with(self, other: Cell, bits: u64) -> Cell {
        Cell { bits, tag: self.tag.max(other.tag) }
    }

    /// The pointer that lies `bytes` further on, which `index` has decided.
    #[inline(always)]
    pub fn advanced(self, index: Cell, bytes: i64) -> Cell {
        let tag = if index.is_unset() { index.tag } else { self.tag };
        Cell { bits: self.bits.wrapping_add_signed(bytes), tag }
    }

    /// A result whose bytes are uninitialised one by one. clang moves a small structure as one integer, padding and all, and
    /// takes the fields out with shifts and masks.
    #[cold]
    pub fn of_partly_unset(op: BinaryOp, ty: Type, a: Cell, b: Cell, bits: u64) -> Cell {
        let all = byte_mask(ty.width().div_ceil(8));
        let (own, (whole, part)) =
            (a.unset_bytes() & all, (b.bits as u32 / 8 % 8, u32::from(!b.bits.is_multiple_of(8))));
        let set_to = |cell: Cell, byte: u8| {
            let equal = cell
                .bits
                .to_le_bytes()
                .into_iter()
                .zip(0..)
                .map(|(own, index)| u32::from(own == byte) << index);
            equal.sum::<u32>() & !cell.unset_bytes()
        };
        let either = own | b.unset_bytes();
        let mask = match op {
            // C computes in no less than an `int`, so this sets a bit-field. The byte then counts as set.
            BinaryOp::And | BinaryOp::Or if ty == Type::I8 && !(a.is_unset() && b.is_unset()) => 0,
            BinaryOp::And => either & !set_to(a, 0) & !set_to(b, 0),
            BinaryOp::Or => either & !set_to(a, 0xff) & !set_to(b, 0xff),
            BinaryOp::Xor => either,
            BinaryOp::Shl if !b.is_unset() => own << whole | own << (whole + part),
            BinaryOp::LShr | BinaryOp::AShr if !b.is_unset() => {
                let sign = if op == BinaryOp::AShr && own > all / 2 { !(all >> whole) } else { 0 };
                own >> whole | own >> (whole + part) | sign
            }
            _ => all,
        };
        a.with(b, 0).tainting(bits, mask & all)
    }

    #[inline(always)]
    pub fn cast(self, op: CastOp, from: Type, to: Type) -> Cell {
        let bits = op.apply(from, to, self.bits);
        match op {
            CastOp::BitCast if !self.is_unset() => Cell { bits, ..self },
            _ if !self.is_unset() => Cell::number(bits),
            CastOp::Trunc | CastOp::ZExt | CastOp::BitCast => self.tainting(
                bits,
                self.unset_bytes() & byte_mask(from.width().min(to.width()).div_ceil(8)),
            ),
            _ => self.tainting(bits, 0xff),
        }
    }
}
