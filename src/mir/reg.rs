//! Registers, their classes, and the flags on a register operand.

use super::{Reg, VirtReg};

/// The machine's two files of registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Bank {
    /// VGPRs: 32 bits for each lane of the wave.
    #[default]
    Vector,
    /// SGPRs: 32 bits for the whole wave. One can hold a *mask*, with a bit for each lane.
    Scalar,
}

/// The registers that can hold a value: `width` consecutive ones of a bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegClass {
    pub bank: Bank,
    pub width: u8,
}

impl RegClass {
    pub const VGPR: RegClass = RegClass::vgprs(1);
    pub const VGPR_PAIR: RegClass = RegClass::vgprs(2);
    pub const SGPR: RegClass = RegClass { bank: Bank::Scalar, width: 1 };
    pub const SGPR_PAIR: RegClass = RegClass { bank: Bank::Scalar, width: 2 };

    /// Those that a virtual register can have, under LLVM's names. toyc prints the first name.
    pub const NAMES: [(&str, RegClass); 9] = [
        ("vgpr_32", RegClass::VGPR),
        ("vreg_64", RegClass::vgprs(2)),
        ("sgpr_32", RegClass::SGPR),
        ("sgpr_64", RegClass::SGPR_PAIR),
        ("sreg_32", RegClass::SGPR),
        ("sreg_32_xm0", RegClass::SGPR),
        ("sreg_32_xm0_xexec", RegClass::SGPR),
        ("sreg_64", RegClass::SGPR_PAIR),
        ("sreg_64_xexec", RegClass::SGPR_PAIR),
    ];

    pub const fn vgprs(width: u8) -> RegClass {
        RegClass { bank: Bank::Vector, width }
    }

    /// The physical register of this class that starts at number `first`.
    pub fn reg(self, first: u8) -> Reg {
        match (self.bank, self.width) {
            (Bank::Vector, 1) => Reg::Vgpr(first),
            (Bank::Vector, width) => Reg::VgprTuple(first, width),
            (Bank::Scalar, 1) => Reg::Sgpr(first),
            (Bank::Scalar, _) => Reg::SgprPair(first),
        }
    }
}

impl Default for RegClass {
    fn default() -> RegClass {
        RegClass::VGPR
    }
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

    /// A bit at the hardware's number of each SGPR that this covers, or of VCC.
    pub const fn scalar_bits(self) -> u128 {
        match self {
            Reg::Sgpr(number) => 1 << number,
            Reg::SgprPair(first) => 0b11 << first,
            Reg::Vcc => 1 << 106,
            _ => 0,
        }
    }

    pub fn virt_reg(self) -> Option<VirtReg> {
        match self {
            Reg::Virtual(reg) => Some(reg),
            _ => None,
        }
    }

    /// The class of a physical VGPR or SGPR, and the number of its first word.
    pub fn physical(self) -> Option<(RegClass, u8)> {
        match self {
            Reg::Vgpr(first) => Some((RegClass::VGPR, first)),
            Reg::VgprTuple(first, width) => Some((RegClass::vgprs(width), first)),
            Reg::Sgpr(first) => Some((RegClass::SGPR, first)),
            Reg::SgprPair(first) => Some((RegClass::SGPR_PAIR, first)),
            _ => None,
        }
    }

    /// The registers of one word that make up a physical VGPR or SGPR.
    pub fn words(self) -> impl Iterator<Item = Reg> + Clone {
        self.physical().into_iter().flat_map(|(class, first)| {
            (0..class.width).map(move |word| RegClass { width: 1, ..class }.reg(first + word))
        })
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
