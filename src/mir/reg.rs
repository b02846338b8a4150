//! Registers, the flags on a register operand, and sets of vector registers.

use std::ops::{BitAnd, BitOr, Sub};

use super::VirtReg;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reg {
    Virtual(VirtReg),
    /// A vector register: 32 bits for each lane of the wave.
    Vgpr(u8),
    /// The first of two to four consecutive vector registers, and their number.
    VgprTuple(u8, u8),
    /// A scalar register: 32 bits for the whole wave.
    Sgpr(u8),
    /// An even-numbered scalar register and the next.
    SgprPair(u8),
    /// The result of a vector comparison, a bit per lane. LLVM calls it `$vcc` as an implicit
    /// operand and `$vcc_lo` as an explicit one.
    Vcc,
    /// The scalar unit's condition code.
    Scc,
    /// The lanes that are active.
    Exec,
    /// The rounding and denormal modes.
    Mode,
    /// The base of scratch memory.
    FlatScratch,
    /// Discards what is written to it.
    Null,
    /// One from a file that toyc has no model of, or `$noreg`. The instruction keeps its name.
    Other,
}

impl Reg {
    /// The address of a callee, or of a far branch's target.
    pub const JUMP_TARGET: Reg = Reg::SgprPair(0);
    pub const RETURN_ADDRESS: Reg = Reg::SgprPair(30);
    /// Where the current function's frame starts in scratch.
    pub const STACK_POINTER: Reg = Reg::Sgpr(32);
    /// The 64-bit address of the program's memory.
    pub const DATA_BASE: Reg = Reg::SgprPair(36);
    /// Where the current function's arrays start in the program's memory.
    pub const ARRAY_POINTER: Reg = Reg::Sgpr(38);
    /// These hold their values throughout the program, and every call preserves them.
    pub const RESERVED: [Reg; 5] =
        [Reg::STACK_POINTER, Reg::Sgpr(36), Reg::Sgpr(37), Reg::DATA_BASE, Reg::ARRAY_POINTER];

    /// The number of a physical vector register.
    pub fn vgpr(self) -> Option<u8> {
        match self {
            Reg::Vgpr(number) => Some(number),
            _ => None,
        }
    }

    /// The same for all that a tuple has.
    pub fn vgprs(self) -> impl Iterator<Item = u8> + Clone {
        let (first, count) = match self {
            Reg::Vgpr(number) => (number, 1),
            Reg::VgprTuple(first, count) => (first, count),
            _ => (0, 0),
        };
        (0..count).map(move |index| first + index)
    }

    pub fn virt_reg(self) -> Option<VirtReg> {
        match self {
            Reg::Virtual(reg) => Some(reg),
            _ => None,
        }
    }

    /// The low and the high register of a pair.
    pub fn halves(self) -> [Reg; 2] {
        match self {
            Reg::SgprPair(first) => [Reg::Sgpr(first), Reg::Sgpr(first + 1)],
            _ => unreachable!("{self:?} is not a pair"),
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct RegFlags: u16 {
        /// The instruction writes the register. Without this flag it reads it.
        const DEF = 1;
        /// The register does not appear in the assembly.
        const IMPLICIT = 1 << 1;
        /// Nothing reads the value written here.
        const DEAD = 1 << 2;
        /// This is the last read of the value.
        const KILLED = 1 << 3;
        /// The allocator chose the register: neither the instruction nor the ABI demands it.
        const RENAMABLE = 1 << 4;
        /// The value read does not matter.
        const UNDEF = 1 << 5;
        /// The value read comes from an earlier instruction of the same bundle.
        const INTERNAL = 1 << 6;
        /// The register is written before all sources have been read.
        const EARLY_CLOBBER = 1 << 7;
        /// Only debug information reads the register.
        const DEBUG_USE = 1 << 8;
    }
}

impl RegFlags {
    /// In the order in which they are printed. `implicit-def` is two flags.
    pub const KEYWORDS: [(&str, RegFlags); 10] = [
        ("implicit-def", RegFlags::IMPLICIT.union(RegFlags::DEF)),
        ("implicit", RegFlags::IMPLICIT),
        ("def", RegFlags::DEF),
        ("internal", RegFlags::INTERNAL),
        ("dead", RegFlags::DEAD),
        ("killed", RegFlags::KILLED),
        ("undef", RegFlags::UNDEF),
        ("early-clobber", RegFlags::EARLY_CLOBBER),
        ("renamable", RegFlags::RENAMABLE),
        ("debug-use", RegFlags::DEBUG_USE),
    ];

    /// Whether the operand needs a value in its register.
    pub fn reads(self) -> bool {
        !self.intersects(RegFlags::DEF | RegFlags::UNDEF | RegFlags::DEBUG_USE)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct VgprSet([u64; 4]);

impl VgprSet {
    /// What a callee preserves in LLVM's C convention: v40-v47, v56-v63, and so on.
    pub const CSR_AMDGPU: VgprSet = VgprSet([
        0xff00_ff00_0000_0000,
        0xff00_ff00_ff00_ff00,
        0xff00_ff00_ff00_ff00,
        0xff00_ff00_ff00_ff00,
    ]);

    /// v0 to v(`count` - 1).
    pub fn first(count: usize) -> VgprSet {
        VgprSet(
            [0, 64, 128, 192]
                .map(|base| ((1u128 << count.saturating_sub(base).min(64)) - 1) as u64),
        )
    }

    pub fn contains(self, vgpr: u8) -> bool {
        self.0[usize::from(vgpr / 64)] >> (vgpr % 64) & 1 == 1
    }

    pub fn insert(&mut self, vgpr: u8) {
        self.0[usize::from(vgpr / 64)] |= 1 << (vgpr % 64);
    }

    pub fn remove(&mut self, vgpr: u8) {
        self.0[usize::from(vgpr / 64)] &= !(1 << (vgpr % 64));
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn lowest(self) -> Option<u8> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word as u8 * 64 + self.0[word].trailing_zeros() as u8)
    }

    /// In increasing order.
    pub fn iter(mut self) -> impl Iterator<Item = u8> + Clone {
        std::iter::from_fn(move || self.lowest().inspect(|&vgpr| self.remove(vgpr)))
    }

    fn combine(self, other: VgprSet, op: impl Fn(u64, u64) -> u64) -> VgprSet {
        VgprSet(std::array::from_fn(|i| op(self.0[i], other.0[i])))
    }
}

impl FromIterator<u8> for VgprSet {
    fn from_iter<I: IntoIterator<Item = u8>>(vgprs: I) -> VgprSet {
        let mut set = VgprSet::default();
        vgprs.into_iter().for_each(|vgpr| set.insert(vgpr));
        set
    }
}

impl BitOr for VgprSet {
    type Output = VgprSet;

    fn bitor(self, other: VgprSet) -> VgprSet {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for VgprSet {
    type Output = VgprSet;

    fn bitand(self, other: VgprSet) -> VgprSet {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for VgprSet {
    type Output = VgprSet;

    fn sub(self, other: VgprSet) -> VgprSet {
        self.combine(other, |a, b| a & !b)
    }
}
