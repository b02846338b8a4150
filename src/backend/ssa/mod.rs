//! Optimisations of MIR while it is in SSA form. They see what IR cannot: the parts of an address
//! or of a division, and the constants that need a register.

pub(crate) mod cluster_accesses;
pub(crate) mod dead_mi_elimination;
pub(crate) mod early_machinelicm;
pub(crate) mod machine_cse;
pub(crate) mod machine_scheduler;
pub(crate) mod machine_sink;
pub(crate) mod peephole_opt;
pub(crate) mod splat_stores;

use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::backend::analysis::exec::Epochs;
use crate::mir::{Effect, Function, Inst, Reg, RegFlags, VirtReg};
use crate::support::id::SecondaryMap;

/// What the passes here need to know of a function's registers.
struct Values {
    use_counts: SecondaryMap<VirtReg, u32>,
    changes_exec: bool,
}

impl Values {
    fn of(function: &Function) -> Values {
        let mut values = Values { use_counts: function.register_table(), changes_exec: false };
        for (reg, flags) in function.insts().flat_map(Inst::regs) {
            match reg {
                Reg::Virtual(reg) => values.use_counts[reg] += u32::from(flags.reads()),
                Reg::Exec => values.changes_exec |= flags.contains(RegFlags::DEF),
                _ => {}
            }
        }
        values
    }

    fn epochs(&self, function: &Function, cfg: &Cfg) -> Epochs {
        match self.changes_exec {
            true => Epochs::compute(function, cfg, &Loops::compute(cfg)),
            false => Epochs::default(),
        }
    }
}

/// The result of an instruction that depends on nothing but its operands and EXEC, and does
/// nothing else that matters.
fn pure_result(inst: &Inst) -> Option<VirtReg> {
    let result =
        inst.operands.first()?.virt_reg().filter(|_| inst.opcode.form().effect == Effect::None)?;
    let is_steady = |(reg, flags): (Reg, RegFlags)| match (reg, flags.contains(RegFlags::DEF)) {
        (Reg::Virtual(reg), is_def) => reg == result || !is_def && flags.reads(),
        (Reg::Null, _) => true,
        (Reg::Scc, true) => flags.contains(RegFlags::DEAD),
        (_, true) => false,
        (_, false) => matches!(reg, Reg::Exec | Reg::Mode) || Reg::RESERVED.contains(&reg),
    };
    let is_result = inst.defs().next().is_some_and(|(reg, _)| reg == Reg::Virtual(result));
    (is_result && inst.regs().all(is_steady)).then_some(result)
}
