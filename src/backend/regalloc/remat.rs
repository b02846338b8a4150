//! Rematerialisation: values that are cheaper to make again than to store and reload.
//!
//! These are constants, addresses of functions and of the function's arrays, and arguments that came on the
//! stack and are still there (Briggs, Cooper and Torczon, "Rematerialization", 1992).

use rustc_hash::FxHashMap;

use super::Limits;
use crate::analysis::cfg::Cfg;
use crate::backend::analysis::exec::changes_exec;
use crate::backend::analysis::live_registers::{LiveRegisters, live_among, update_flags};
use crate::mir::{FrameRole, Function, Inst, Opcode, Operand, Reg, RegFlags, VirtReg};

/// The instruction that makes each such value.
pub(super) struct Recipes(FxHashMap<VirtReg, Inst>);

impl Recipes {
    pub fn find(function: &Function) -> Recipes {
        let def_counts = function.def_counts();
        // The caller has stored one lane only.
        let has_arguments =
            function.frame.values().any(|object| object.role == FrameRole::Argument);
        let can_reload = has_arguments && !changes_exec(function);
        let recipe = |inst: &Inst| {
            let (reg, _) = inst.virt_defs().next()?;
            let is_argument = inst
                .stack_slot()
                .is_some_and(|slot| function.frame[slot].role == FrameRole::Argument);
            (def_counts[reg] == 1 && (makes_constant(inst) || can_reload && is_argument))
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
        let mut inst = Inst { origins: Default::default(), ..self.0.get(&reg)?.clone() };
        inst.operands[0] = Operand::Reg(Reg::Virtual(to), RegFlags::DEF);
        Some(inst)
    }
}

fn makes_constant(inst: &Inst) -> bool {
    match inst.opcode {
        Opcode::V_MOV_B32_e32 | Opcode::S_MOV_B32 => {
            matches!(inst.operands[1], Operand::Imm(_) | Operand::Reg(Reg::ARRAY_POINTER, _))
        }
        Opcode::V_MOV_B64_PSEUDO => true,
        // It overwrites SCC, so it must not be remade behind a comparison. It is not: only calls
        // read it, and no comparison's result lives into one, or over an edge.
        opcode => opcode == Opcode::SI_PC_ADD_REL_OFFSET,
    }
}

/// Deletes the constants and loads from the stack whose result nothing reads: they have been made
/// again where they are needed. Returns the bank's liveness, and leaves its flags up to date.
pub(super) fn remove_unused(function: &mut Function, cfg: &Cfg, limits: &Limits) -> LiveRegisters {
    // These instructions read no register of the bank, so the liveness stays right without them.
    let liveness = live_among(function, cfg, |reg| limits.concerns(reg));
    update_flags(function, &liveness, |reg| limits.concerns(reg));
    let changes_bank = |inst: &Inst| {
        let is_of_other_bank = |reg| reg != Reg::RETURN_ADDRESS && !limits.concerns(reg);
        inst.opcode == Opcode::COPY && inst.uses().all(|(reg, _)| is_of_other_bank(reg))
    };
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| {
            let is_unused =
                limits.values(inst.defs()).any(|(_, flags)| flags.contains(RegFlags::DEAD));
            !(is_unused
                && (makes_constant(inst) || inst.stack_slot().is_some() || changes_bank(inst)))
        });
    }
    liveness
}
