//! What the allocator takes: SSA form, with physical VGPRs only to carry arguments and results.
//!
//! `isel` writes nothing else. MIR from a file is checked first.

use super::vgprs;
use crate::mir::{
    BlockId, FrameRole, Function, FunctionPrinter, Inst, Opcode, Operand, Reg, RegFlags, VgprSet,
};
use crate::support::rule::{Check, Violation, require};

pub(crate) fn check(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let function = at.function;
    if function.virt_reg_count == 0 {
        return Ok(());
    }
    at.check_blocks(|id| {
        let block = &function.blocks[id];
        let has_edge = block.successors.contains(&BlockId::ENTRY)
            || id == BlockId::ENTRY && !block.phis().is_empty();
        require(!has_edge, "nothing may branch to the entry block")
    })?;
    for (id, block) in &function.blocks {
        let mut live = VgprSet::default();
        for inst in block.insts.iter().rev() {
            check_operands(function, inst, block.successors.is_empty())
                .and_then(|()| step_back(&mut live, inst, at.module.target.max_vgprs))
                .map_err(|complaint| at.violation(complaint, inst))?;
        }
        let reads_one = |inst: &&Inst| vgprs(inst.uses()).any(|vgpr| live.contains(vgpr));
        if let Some(inst) = block.insts.iter().find(reads_one).filter(|_| id != BlockId::ENTRY) {
            return Err(at.violation(
                "before allocation, a physical VGPR must be set in the block that reads it",
                inst,
            ));
        }
    }
    Ok(())
}

fn check_operands(function: &Function, inst: &Inst, is_in_exit_block: bool) -> Check {
    let is_argument = |slot| function.frame[slot].role == FrameRole::Argument;
    require(
        inst.opcode.is_load() || !inst.stack_slot().is_some_and(is_argument),
        "the allocator needs the arguments on the stack to stay as they are",
    )?;
    require(
        inst.regs().all(|(reg, _)| !matches!(reg, Reg::VgprTuple(..))),
        "wide loads and stores come after allocation",
    )?;
    let is_return = inst.opcode.is_terminator() && is_in_exit_block;
    let fits = |(reg, flags): (Reg, RegFlags)| {
        !(flags.contains(RegFlags::IMPLICIT) && Operand::from(reg).is_vgpr())
            || inst.opcode.is_call() && reg.vgpr().is_some()
            || is_return && !flags.contains(RegFlags::DEF)
    };
    require(
        inst.regs().all(fits),
        "only a call's arguments and a function's result may be implicit VGPRs",
    )
}

/// `live` are the physical VGPRs that later instructions read.
fn step_back(live: &mut VgprSet, inst: &Inst, max_vgprs: usize) -> Check {
    let written: VgprSet = vgprs(inst.defs()).collect();
    *live = *live - written;
    require(
        !inst.opcode.is_call() || live.len() == 0,
        "before allocation, no physical VGPR may live through a call",
    )?;
    *live = *live | vgprs(inst.uses()).collect();
    let needed = match inst.opcode {
        Opcode::PHI => 0,
        _ => live.len() + written.len() + inst.virt_uses().count() + inst.virt_defs().count(),
    };
    require(needed <= max_vgprs, "the limit leaves too few VGPRs beside those that carry arguments")
}

/// Removes the liberties that a file may take: jumps left out, unreachable blocks, `undef` reads.
pub(super) fn normalize(function: &mut Function) {
    function.forget_frame_text();
    function.make_jumps_explicit();
    let reachable = function.cfg().reachable();
    let layout: Vec<BlockId> = function.blocks.keys().filter(|&block| reachable[block]).collect();
    let has_unreachable = layout.len() < function.blocks.len();
    for inst in function.insts_mut() {
        if inst.opcode != Opcode::PHI {
            let undefined = inst.regs_mut().filter(|(_, flags)| flags.contains(RegFlags::UNDEF));
            for (reg, flags) in undefined.filter(|(reg, _)| reg.virt_reg().is_some()) {
                if !flags.contains(RegFlags::DEF) {
                    (*reg, *flags) =
                        (Reg::Vgpr(0), (*flags - RegFlags::KILLED) | RegFlags::RENAMABLE);
                }
            }
        } else if has_unreachable {
            let inputs = inst.phi_inputs().filter(|&(_, from)| reachable[from]);
            let pairs = inputs.flat_map(|(value, from)| [value.into(), Operand::Block(from)]);
            inst.operands = [inst.operands[0]].into_iter().chain(pairs).collect();
        }
    }
    function.set_layout(&layout);
}
