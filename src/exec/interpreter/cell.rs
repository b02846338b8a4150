//! A value with its tag.

/// The tags from here up mark a value as uninitialised. The rest of such a tag says why.
const UNSET: u32 = 1 << 31;
/// A `double` needs the tag for its upper half. With this one, a NaN, it is uninitialised.
const UNSET_DOUBLE: u32 = 0x7ff7_dead;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Cell {
    /// A number, or the address of a word.
    pub bits: u32,
    /// For a pointer, its array. On a number, a tag that is not [`UNSET`] means nothing.
    pub tag: u32,
}

impl Cell {
    pub const ZERO: Cell = Cell { bits: 0, tag: 0 };

    pub fn number(bits: u32) -> Cell {
        Cell { bits, tag: 0 }
    }

    /// Its bits are zero, as in toyc's own code for an unset variable.
    pub fn unset(origin: usize) -> Cell {
        Cell { bits: 0, tag: UNSET | origin as u32 }
    }

    #[inline(always)]
    pub fn is_unset(self) -> bool {
        self.tag >= UNSET
    }

    pub fn origin(self) -> usize {
        (self.tag & !UNSET) as usize
    }

    /// A result of `self` and `other`, which is uninitialised if either is.
    #[inline(always)]
    pub fn with(self, other: Cell, bits: u32) -> Cell {
        Cell { bits, tag: self.tag.max(other.tag) }
    }

    #[inline(always)]
    pub fn float(self) -> f32 {
        f32::from_bits(self.bits)
    }

    /// `value`, unless `source` is uninitialised.
    pub fn double(value: f64, source: Cell) -> Cell {
        let bits = value.to_bits();
        match source.is_unset() {
            true => Cell { bits: source.tag, tag: UNSET_DOUBLE },
            false => Cell { bits: bits as u32, tag: (bits >> 32) as u32 },
        }
    }

    /// The value of a `double`, and a cell that is uninitialised if that is.
    pub fn as_double(self) -> (f64, Cell) {
        match self.tag {
            UNSET_DOUBLE => (0.0, Cell { bits: 0, tag: self.bits }),
            upper => (f64::from_bits(u64::from(upper) << 32 | u64::from(self.bits)), Cell::ZERO),
        }
    }
}
