//! The classes of a function's virtual registers.

use std::ops::Index;

use super::{Bank, Operand, Reg, RegClass, VirtReg};
use crate::support::id::SecondaryMap;

/// Only the exceptions to one VGPR take room.
#[derive(Clone, Default)]
pub(crate) struct RegClasses(SecondaryMap<VirtReg, RegClass>);

impl RegClasses {
    pub fn set(&mut self, reg: VirtReg, class: RegClass) {
        if self.0[reg] != class {
            self.0[reg] = class;
        }
    }

    /// `None` for a special register, such as VCC.
    pub fn of(&self, reg: Reg) -> Option<RegClass> {
        match reg {
            Reg::Virtual(reg) => Some(self.0[reg]),
            _ => Some(reg.physical()?.0),
        }
    }

    /// Whether `operand` is a vector register, physical or virtual.
    pub fn is_vgpr(&self, operand: Operand) -> bool {
        match operand {
            Operand::Reg(Reg::Virtual(reg), _) => self.0[reg].bank == Bank::Vector,
            _ => matches!(operand, Operand::Reg(Reg::Vgpr(_) | Reg::VgprTuple(..), _)),
        }
    }

    /// Whether some register's class is `wanted`, which one VGPR must not be.
    pub fn any(&self, wanted: impl Fn(RegClass) -> bool) -> bool {
        self.0.values().any(|&class| wanted(class))
    }
}

impl Index<VirtReg> for RegClasses {
    type Output = RegClass;

    fn index(&self, reg: VirtReg) -> &RegClass {
        &self.0[reg]
    }
}
