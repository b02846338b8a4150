//! What the allocator takes: virtual registers that are set before they are read, and physical
//! VGPRs only to carry arguments and results.
//!
//! `isel` and `spill` write nothing else. MIR from a file is checked first.

use super::limits::free_sgprs;
use crate::backend::analysis::exec::KnownLanes;
use crate::backend::analysis::live_registers::live_among;
use crate::backend::checks::lanes;
use crate::mir::{
    ALL_LANES, Bank, BlockId, FIRST_LANE, FrameRole, Function, FunctionPrinter, Inst, Opcode,
    Operand, Reg, RegClass, RegFlags, RegMask, RegSet, VirtReg,
};
use crate::support::rule::{Check, Violation, require};

/// More than any instruction reads and writes.
const MIN_SGPRS: usize = 8;

fn vgprs(regs: impl Iterator<Item = (Reg, RegFlags)>) -> impl Iterator<Item = u8> {
    regs.flat_map(|(reg, _)| reg.vgprs())
}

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
    if function.has_left_ssa {
        check_values_are_set(at)?;
    }
    let pairs = function.classes.any(|class| class == RegClass::VGPR_PAIR);
    for (id, block) in &function.blocks {
        check_scc(at, id)?;
        let mut live = RegSet::default();
        for inst in block.insts.iter().rev() {
            check_operands(function, inst, block.successors.is_empty())
                .and_then(|()| step_back(&mut live, inst, at, pairs))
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

/// What `regalloc` needs beyond the other passes on SSA form. Its copies and spills run on whatever
/// lanes are on, so those must be all that matter.
pub(crate) fn check_lanes(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let function = at.function;
    if function.virt_reg_count == 0 {
        return Ok(());
    }
    let known = KnownLanes::compute(function);
    for (inst, on) in known.of_insts(function) {
        if !matches!(on, Some(FIRST_LANE | ALL_LANES)) {
            return Err(
                at.violation("the allocator needs EXEC to be known, and to be 1 or -1", inst)
            );
        }
    }
    let wants_sgprs = (function.insts().flat_map(Inst::virt_defs))
        .any(|(reg, _)| function.classes[reg].bank == Bank::Scalar);
    let has_sgprs = !wants_sgprs
        || free_sgprs(function, RegMask::allocatable(0)).whole_pairs().len() >= MIN_SGPRS;
    at.check_blocks(|_| {
        require(has_sgprs, "the code names too many SGPRs, and leaves too few to allocate")
    })?;
    lanes::check_whole_values(at)
}

/// In SSA form the verifier has seen to this.
fn check_values_are_set(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let liveness = live_among(at.function, &at.function.cfg(), |reg| reg.virt_reg().is_some());
    let is_unset = |reg: VirtReg| liveness.contains(liveness.live_in[BlockId::ENTRY], reg.into());
    at.check_insts(|_, _, inst| {
        let reads_unset = inst.virt_uses().any(|(reg, _)| is_unset(reg));
        require(!reads_unset, "on some path, a virtual register is read before it is set")
    })
}

/// Passes put scalar arithmetic, which overwrites SCC, at the ends of blocks.
fn check_scc(at: FunctionPrinter<'_>, block: BlockId) -> Result<(), Violation> {
    let mut insts = at.function.blocks[block].insts.iter();
    match insts.find(|inst| inst.reads(Reg::Scc) || inst.writes(Reg::Scc)) {
        Some(inst) if inst.reads(Reg::Scc) => {
            Err(at.violation("before allocation, SCC must be set in the block that reads it", inst))
        }
        _ => Ok(()),
    }
}

fn check_operands(function: &Function, inst: &Inst, is_in_exit_block: bool) -> Check {
    let is_argument = |slot| function.frame[slot].role == FrameRole::Argument;
    require(
        inst.opcode.is_load() || !inst.stack_slot().is_some_and(is_argument),
        "the allocator needs the arguments on the stack to stay as they are",
    )?;
    require(
        inst.regs().all(|(reg, _)| match reg {
            Reg::VgprTuple(first, count) => {
                inst.opcode == Opcode::COPY && (first % 2, count) == (0, 2)
            }
            _ => true,
        }),
        "before allocation, only a virtual register may have several words, or an even pair in a copy",
    )?;
    let is_return = inst.opcode.is_terminator() && is_in_exit_block;
    let fits = |(reg, flags): (Reg, RegFlags)| {
        !(flags.contains(RegFlags::IMPLICIT) && function.classes.of(reg).is_some())
            || matches!(reg, Reg::Sgpr(_) | Reg::SgprPair(_))
            || inst.lane_mask() == Some(reg) && !function.classes.is_vgpr(reg.into())
            || inst.opcode.is_call() && reg.vgpr().is_some()
            || is_return && !flags.contains(RegFlags::DEF)
    };
    require(
        inst.regs().all(fits),
        "only a call's arguments and a function's result may be implicit VGPRs",
    )
}

/// `live` are the physical VGPRs that later instructions read.
fn step_back(live: &mut RegSet, inst: &Inst, at: FunctionPrinter<'_>, pairs: bool) -> Check {
    let written: RegSet = vgprs(inst.defs()).collect();
    *live = *live - written;
    require(
        !inst.opcode.is_call() || live.len() == 0,
        "before allocation, no physical VGPR may live through a call",
    )?;
    *live = *live | vgprs(inst.uses()).collect();
    let classes = inst.regs().filter_map(|(reg, _)| Some(at.function.classes[reg.virt_reg()?]));
    let words =
        classes.filter(|class| class.bank == Bank::Vector).map(|class| usize::from(class.width));
    let open = RegSet::first(at.module.target.max_vgprs) - *live - written;
    let room = if pairs { open.whole_pairs().len() } else { open.len() };
    require(
        inst.opcode == Opcode::PHI || words.sum::<usize>() <= room,
        "the limit leaves too few VGPRs beside those that carry arguments",
    )
}

/// Removes the liberties that a file may take: jumps left out, unreachable blocks, `undef` reads.
pub(super) fn normalize(function: &mut Function) {
    function.forget_frame_text();
    function.make_jumps_explicit();
    let reachable = function.cfg().reachable();
    let layout: Vec<BlockId> = function.blocks.keys().filter(|&block| reachable[block]).collect();
    let has_unreachable = layout.len() < function.blocks.len();
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if inst.opcode != Opcode::PHI {
            let undefined = inst.regs_mut().filter(|(_, flags)| flags.contains(RegFlags::UNDEF));
            for (reg, flags) in undefined.filter(|(reg, _)| reg.virt_reg().is_some()) {
                if !flags.contains(RegFlags::DEF) {
                    let any = function.classes.of(*reg).unwrap_or_default().reg(0);
                    (*reg, *flags) = (any, (*flags - RegFlags::KILLED) | RegFlags::RENAMABLE);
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
