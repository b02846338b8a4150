//! The labels that an operand can name, and what passes ask of an operand.

use super::{BlockId, FuncId, Operand, Reg, RegFlags, VirtReg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Label {
    Block(BlockId),
    Function(FuncId),
    Data,
    InitialValues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Half {
    Low,
    High,
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg, RegFlags::empty())
    }
}

impl From<VirtReg> for Operand {
    fn from(reg: VirtReg) -> Operand {
        Reg::Virtual(reg).into()
    }
}

impl Operand {
    pub fn wide(bits: u64) -> Operand {
        Operand::WideImm([bits as i32, (bits >> 32) as i32])
    }

    pub fn reg(self) -> Option<Reg> {
        match self {
            Operand::Reg(reg, _) => Some(reg),
            _ => None,
        }
    }

    /// The block that it names. A far branch names its target to compute the address.
    pub fn block(mut self) -> Option<BlockId> {
        self.block_mut().copied()
    }

    pub fn block_mut(&mut self) -> Option<&mut BlockId> {
        match self {
            Operand::Block(id) | Operand::Relative(Label::Block(id), _) => Some(id),
            _ => None,
        }
    }

    pub fn virt_reg(self) -> Option<VirtReg> {
        self.reg()?.virt_reg()
    }

    pub fn without_flags(self) -> Operand {
        self.reg().map_or(self, |reg| Operand::Reg(reg, RegFlags::empty()))
    }

    /// Whether the operand needs the instruction's one extra word. Small integers and a few floats
    /// do not: they are *inline constants*.
    pub fn is_literal(self) -> bool {
        match self {
            Operand::Imm(-16..=64) => false,
            Operand::Imm(bits) => {
                ![0.5, 1.0, 2.0, 4.0].contains(&f32::from_bits(bits as u32).abs())
                    && bits != INVERSE_TWO_PI
            }
            Operand::Relative(..) => true,
            _ => false,
        }
    }
}

const INVERSE_TWO_PI: i32 = 0x3e22_f983;
