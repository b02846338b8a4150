//! Sets of physical registers.

use std::ops::{BitAnd, BitOr, Index, IndexMut, Sub};

use super::{Bank, Reg};

/// Registers of both banks, such as those that a call preserves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RegMask {
    pub vgprs: RegSet,
    pub sgprs: RegSet,
}

impl RegMask {
    /// What a callee preserves in LLVM's C convention, of the registers that toyc allocates:
    /// v40-v47, v56-v63 and so on; s34, s35, s48-s55, s64-s71, s80-s87 and s96-s105.
    pub const CSR_AMDGPU: RegMask = RegMask {
        vgprs: RegSet([
            0xff00_ff00_0000_0000,
            0xff00_ff00_ff00_ff00,
            0xff00_ff00_ff00_ff00,
            0xff00_ff00_ff00_ff00,
        ]),
        sgprs: RegSet([0x00ff_000c_0000_0000, 0x03ff_00ff_00ff, 0, 0]),
    };

    /// What the allocator hands out. The other SGPRs have fixed jobs, for toyc or for LLVM.
    pub fn allocatable(max_vgprs: usize) -> RegMask {
        // s4-s29, s34, s35 and s40-s105.
        let sgprs = RegSet([0xffff_ff0c_3fff_fff0, 0x03ff_ffff_ffff, 0, 0]);
        RegMask { vgprs: RegSet::first(max_vgprs), sgprs }
    }

    /// Each as a register of one word, the scalar ones first.
    pub fn iter(self) -> impl Iterator<Item = Reg> + Clone {
        self.sgprs.iter().map(Reg::Sgpr).chain(self.vgprs.iter().map(Reg::Vgpr))
    }
}

impl FromIterator<Reg> for RegMask {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> RegMask {
        let mut mask = RegMask::default();
        for (class, first) in regs.into_iter().filter_map(Reg::physical) {
            (0..class.width).for_each(|word| mask[class.bank].insert(first + word));
        }
        mask
    }
}

impl Index<Bank> for RegMask {
    type Output = RegSet;

    fn index(&self, bank: Bank) -> &RegSet {
        if bank == Bank::Vector { &self.vgprs } else { &self.sgprs }
    }
}

impl IndexMut<Bank> for RegMask {
    fn index_mut(&mut self, bank: Bank) -> &mut RegSet {
        if bank == Bank::Vector { &mut self.vgprs } else { &mut self.sgprs }
    }
}

impl BitOr for RegMask {
    type Output = RegMask;

    fn bitor(self, other: RegMask) -> RegMask {
        RegMask { vgprs: self.vgprs | other.vgprs, sgprs: self.sgprs | other.sgprs }
    }
}

impl Sub for RegMask {
    type Output = RegMask;

    fn sub(self, other: RegMask) -> RegMask {
        RegMask { vgprs: self.vgprs - other.vgprs, sgprs: self.sgprs - other.sgprs }
    }
}

/// The numbers of some registers of one bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RegSet([u64; 4]);

impl RegSet {
    /// The numbers below `count`.
    pub fn first(count: usize) -> RegSet {
        RegSet(
            [0, 64, 128, 192]
                .map(|base| ((1u128 << count.saturating_sub(base).min(64)) - 1) as u64),
        )
    }

    pub fn contains(self, number: u8) -> bool {
        self.0[usize::from(number / 64)] >> (number % 64) & 1 == 1
    }

    pub fn insert(&mut self, number: u8) {
        self.0[usize::from(number / 64)] |= 1 << (number % 64);
    }

    pub fn remove(&mut self, number: u8) {
        self.0[usize::from(number / 64)] &= !(1 << (number % 64));
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn lowest(self) -> Option<u8> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word as u8 * 64 + self.0[word].trailing_zeros() as u8)
    }

    /// Those whose partner in an even-odd pair is in the set too.
    pub fn whole_pairs(self) -> RegSet {
        RegSet(self.0.map(|word| (word & word >> 1 & 0x5555_5555_5555_5555) * 3))
    }

    /// In increasing order.
    pub fn iter(mut self) -> impl Iterator<Item = u8> + Clone {
        std::iter::from_fn(move || self.lowest().inspect(|&number| self.remove(number)))
    }

    fn combine(self, other: RegSet, op: impl Fn(u64, u64) -> u64) -> RegSet {
        RegSet(std::array::from_fn(|i| op(self.0[i], other.0[i])))
    }
}

impl FromIterator<u8> for RegSet {
    fn from_iter<I: IntoIterator<Item = u8>>(numbers: I) -> RegSet {
        let mut set = RegSet::default();
        numbers.into_iter().for_each(|number| set.insert(number));
        set
    }
}

impl BitOr for RegSet {
    type Output = RegSet;

    fn bitor(self, other: RegSet) -> RegSet {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;

    fn bitand(self, other: RegSet) -> RegSet {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for RegSet {
    type Output = RegSet;

    fn sub(self, other: RegSet) -> RegSet {
        self.combine(other, |a, b| a & !b)
    }
}
