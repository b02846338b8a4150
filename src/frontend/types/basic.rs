//! `void` and the numbers, with C's rules for mixing them. The sizes are those of x86-64 Linux.

use super::Ty;
use crate::ir;

#[rustfmt::skip]
pub(super) const NAMES_AND_SIZES: [(&str, u64); 15] = [
    ("void", 0), ("_Bool", 1), ("char", 1), ("signed char", 1), ("unsigned char", 1),
    ("short", 2), ("unsigned short", 2), ("int", 4), ("unsigned int", 4),
    ("long", 8), ("unsigned long", 8), ("long long", 8), ("unsigned long long", 8),
    ("float", 4), ("double", 8),
];

/// In the order of their ranks.
impl Ty {
    pub const VOID: Ty = Ty::at(0);
    pub const BOOL: Ty = Ty::at(1);
    pub const CHAR: Ty = Ty::at(2);
    pub const SIGNED_CHAR: Ty = Ty::at(3);
    pub const SHORT: Ty = Ty::at(5);
    pub const INT: Ty = Ty::at(7);
    pub const UINT: Ty = Ty::at(8);
    pub const LONG: Ty = Ty::at(9);
    pub const ULONG: Ty = Ty::at(10);
    pub const LONG_LONG: Ty = Ty::at(11);
    pub const FLOAT: Ty = Ty::at(13);
    pub const DOUBLE: Ty = Ty::at(14);

    pub fn name(self) -> &'static str {
        NAMES_AND_SIZES[self.index()].0
    }

    pub fn is_void(self) -> bool {
        self.unqualified() == Ty::VOID
    }

    pub fn is_integer(self) -> bool {
        (Ty::BOOL.index()..Ty::FLOAT.index()).contains(&self.index())
    }

    pub fn is_floating(self) -> bool {
        matches!(self.unqualified(), Ty::FLOAT | Ty::DOUBLE)
    }

    pub fn is_number(self) -> bool {
        self.is_integer() || self.is_floating()
    }

    pub fn is_character(self) -> bool {
        (Ty::CHAR.index()..Ty::SHORT.index()).contains(&self.index())
    }

    pub fn is_signed(self) -> bool {
        use Ty as T;
        matches!(
            self.unqualified(),
            T::CHAR | T::SIGNED_CHAR | T::SHORT | T::INT | T::LONG | T::LONG_LONG
        )
    }

    pub fn unsigned(self) -> Ty {
        match self.unqualified() {
            Ty::CHAR => Ty::SIGNED_CHAR.unsigned(),
            signed if signed.is_signed() => Ty::at(signed.index() + 1),
            other => other,
        }
    }

    /// Nothing is computed in less than an `int`.
    pub fn promoted(self) -> Ty {
        if self.is_integer() && self.index() < Ty::INT.index() {
            Ty::INT
        } else {
            self.unqualified()
        }
    }

    /// How a value is passed where no parameter says what it should be.
    pub fn as_extra_argument(self) -> Ty {
        if self.unqualified() == Ty::FLOAT { Ty::DOUBLE } else { self.promoted() }
    }

    /// The *usual arithmetic conversions*: the type in which an operator works on two numbers.
    pub fn common(self, other: Ty) -> Ty {
        let (a, b) = (self.promoted(), other.promoted());
        let (low, high) = if a.index() < b.index() { (a, b) } else { (b, a) };
        if (low, high) == (Ty::ULONG, Ty::LONG_LONG) { high.unsigned() } else { high }
    }

    /// The IR's type for a number. A constant pointer is held as a number of 64 bits.
    pub fn as_number(self) -> ir::Type {
        match self.unqualified() {
            Ty::INT => ir::Type::I32,
            Ty::FLOAT => ir::Type::FLOAT,
            Ty::DOUBLE => ir::Type::DOUBLE,
            ty if ty.is_integer() => ir::Type::int(8 * NAMES_AND_SIZES[ty.index()].1 as u32),
            _ => ir::Type::I64,
        }
    }
}
