//! Rematerialisation: values that are cheaper to make again than to store and reload.
//!
//! These are constants, the address of the function's arrays, and arguments that came on the
//! stack and are still there (Briggs, Cooper and Torczon, "Rematerialization", 1992).

use rustc_hash::FxHashMap;

use crate::analysis::cfg::Cfg;
use crate::backend::analysis::live_registers::{LiveRegisters, live_registers, update_flags};
use crate::mir::{FrameRole, Function, Inst, Opcode, Operand, Reg, RegFlags, VirtReg};

/// The instruction that makes each such value.
pub(super) struct Recipes(FxHashMap<VirtReg, Inst>);

impl Recipes {
    pub fn find(function: &Function) -> Recipes {
        let def_counts = function.def_counts();
        let recipe = |inst: &Inst| {
            let (reg, _) = inst.virt_defs().next()?;
            let is_argument = inst
                .stack_slot()
                .is_some_and(|slot| function.frame[slot].role == FrameRole::Argument);
            (def_counts[reg] == 1 && (makes_constant(inst) || is_argument))
                .then(|| (reg, inst.clone()))
        };
        Recipes(function.insts().filter_map(recipe).collect())
    }

    pub fn contains(&self, reg: VirtReg) -> bool {
        self.0.contains_key(&reg)
    }

    /// Whether `reg` can be made without touching memory.
    pub fn is_constant(&self, reg: VirtReg) -> bool {
        self.0.get(&reg).is_some_and(makes_constant)
    }

    /// An instruction that puts the value of `reg` in `to`.
    pub fn remake(&self, reg: VirtReg, to: VirtReg) -> Option<Inst> {
        let mut inst = self.0.get(&reg)?.clone();
        inst.operands[0] = Operand::Reg(Reg::Virtual(to), RegFlags::DEF);
        Some(inst)
    }
}

fn makes_constant(inst: &Inst) -> bool {
    inst.opcode == Opcode::V_MOV_B32_e32
        && matches!(inst.operands[1], Operand::Imm(_) | Operand::Reg(Reg::ARRAY_POINTER, _))
}

/// Deletes the constants and loads from the stack whose result nothing reads: they have been made
/// again where they are needed. Returns the liveness, and leaves the flags up to date.
pub(super) fn remove_unused(function: &mut Function, cfg: &Cfg) -> LiveRegisters {
    // These instructions read no tracked register, so the liveness stays right without them.
    let liveness = live_registers(function, cfg);
    update_flags(function, &liveness);
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| {
            let is_unused = inst.virt_defs().any(|(_, flags)| flags.contains(RegFlags::DEAD));
            !(is_unused && (makes_constant(inst) || inst.stack_slot().is_some()))
        });
    }
    liveness
}
