//! Optimisations of MIR while it is in SSA form. They see what IR cannot: the parts of an address
//! or of a division, and the constants that need a register.

pub(crate) mod cluster_accesses;
pub(crate) mod dead_mi_elimination;
pub(crate) mod early_machinelicm;
pub(crate) mod machine_cse;
pub(crate) mod machine_scheduler;
pub(crate) mod peephole_opt;
pub(crate) mod splat_stores;

use crate::mir::{Function, Inst, Operand, Reg, RegFlags, Unit, VirtReg};
use crate::support::id::SecondaryMap;

/// Which virtual registers have one definition. In a file, not all need to.
struct Values(SecondaryMap<VirtReg, u32>);

impl Values {
    fn of(function: &Function) -> Values {
        Values(function.def_counts())
    }

    /// The result of an instruction that depends on nothing but its operands, and does nothing else.
    fn pure_result(&self, inst: &Inst) -> Option<VirtReg> {
        let result = inst
            .operands
            .first()?
            .virt_reg()
            .filter(|_| inst.opcode.form().unit == Unit::Vector)?;
        let is_steady = |(reg, flags): (Reg, RegFlags)| match reg {
            Reg::Virtual(reg) => self.0[reg] == 1,
            Reg::Null => true,
            _ => {
                !flags.contains(RegFlags::DEF)
                    && (matches!(reg, Reg::Exec | Reg::Mode) || Reg::RESERVED.contains(&reg))
            }
        };
        (inst.virt_defs().count() == 1 && inst.regs().all(is_steady)).then_some(result)
    }
}

/// The operand without the flags that say where a value's life ends.
fn bare(operand: Operand) -> Operand {
    operand.reg().map_or(operand, Operand::from)
}
