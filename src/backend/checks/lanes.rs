//! Checks that a virtual VGPR has a value in each lane that reads it. An instruction writes only
//! the lanes that are on, so this is what breaks if a pass moves or merges one across a write to
//! EXEC. The check applies in SSA form, wherever EXEC is a known constant.

use crate::analysis::liveness::BackwardScan;
use crate::backend::analysis::exec::{KnownLanes, ONE_LANE, changes_exec, lanes_after};
use crate::backend::analysis::live_registers::live_among;
use crate::mir::{
    ALL_LANES, Bank, FIRST_LANE, Function, FunctionPrinter, Inst, Opcode, Operand, Reg, VirtReg,
};
use crate::support::id::SecondaryMap;
use crate::support::rule::Violation;

/// Whether each lane that is on needs its own value of the operands. A move only hands them on.
pub(crate) fn reads_each_lane(inst: &Inst) -> bool {
    let is_move = matches!(inst.opcode, Opcode::PHI | Opcode::COPY | Opcode::V_READFIRSTLANE_B32);
    !is_move && !inst.opcode.is_call() && inst.stack_slot().is_none()
}

pub(crate) fn check(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let (function, known) = (at.function, KnownLanes::compute(at.function));
    let is_checked =
        function.virt_reg_count > 0 && !function.has_left_ssa && changes_exec(function);
    let needed = if is_checked { needed_lanes(function, &known) } else { SecondaryMap::new() };
    for (inst, on) in known.of_insts(function) {
        // An access with a mask of its own turns lanes off, so all must be on around it.
        if inst.lane_mask().is_some() && on != Some(ALL_LANES) {
            return Err(at.violation("an access with a mask needs EXEC to be -1", inst));
        }
        if on.is_some_and(|on| inst.virt_defs().any(|(reg, _)| needed[reg] & !on != 0)) {
            return Err(at.violation("the result is read in a lane that is off here", inst));
        }
    }
    Ok(())
}

/// The stronger rule that the allocator needs: those lanes also stay on while the value lives.
pub(crate) fn check_whole_values(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    let function = at.function;
    if function.has_left_ssa || !changes_exec(function) {
        return Ok(());
    }
    let known = KnownLanes::compute(function);
    let needed = needed_lanes(function, &known);
    let is_whole = |reg: VirtReg| needed[reg] & !FIRST_LANE != 0;
    let function = &without_reads_of_one_lane(function, &known, is_whole);
    let liveness =
        live_among(function, &function.cfg(), |reg| reg.virt_reg().is_some_and(is_whole));
    let mut scan = BackwardScan::new(&liveness);
    for (id, block) in &function.blocks {
        scan.start(id);
        let mut count = liveness.len(liveness.live_out[id]);
        for inst in block.insts[block.phis().len()..].iter().rev() {
            if count > 0 && inst.writes(Reg::Exec) && lanes_after(inst, None) == Some(FIRST_LANE) {
                return Err(at.violation(
                    "this turns off lanes in which a virtual VGPR is still needed",
                    inst,
                ));
            }
            let accesses =
                inst.virt_defs().chain(inst.virt_uses()).filter(|&(reg, _)| is_whole(reg));
            for (reg, flags) in accesses {
                count = count + usize::from(flags.reads()) - usize::from(scan.is_live(reg.into()));
                scan.set_live(reg.into(), flags.reads());
            }
        }
    }
    Ok(())
}

/// A value may live on in lane 0 after its last use in all lanes.
fn without_reads_of_one_lane(
    function: &Function,
    known: &KnownLanes,
    is_whole: impl Fn(VirtReg) -> bool,
) -> Function {
    let mut copy = function.clone();
    for (inst, (_, on)) in copy.insts_mut().zip(known.of_insts(function)) {
        let reads_all = match reads_each_lane(inst) {
            true => on != ONE_LANE,
            false => inst.virt_defs().any(|(reg, _)| is_whole(reg)),
        };
        if !reads_all {
            inst.operands
                .retain(|it| !matches!(it, Operand::Reg(Reg::Virtual(_), flags) if flags.reads()));
        }
    }
    copy
}

/// For each virtual VGPR, the mask of the lanes that read it.
fn needed_lanes(function: &Function, known: &KnownLanes) -> SecondaryMap<VirtReg, i32> {
    let vgprs = |inst| {
        Inst::virt_uses(inst)
            .map(|(reg, _)| reg)
            .filter(|&reg| function.classes[reg].bank == Bank::Vector)
    };
    let mut moves: SecondaryMap<VirtReg, Option<&Inst>> = SecondaryMap::new();
    let mut pending = Vec::new();
    for (inst, on) in known.of_insts(function) {
        if reads_each_lane(inst) {
            pending.extend(vgprs(inst).map(|reg| (reg, on.unwrap_or(0))));
        } else {
            inst.virt_defs().for_each(|(reg, _)| moves[reg] = Some(inst));
        }
    }
    let mut needed: SecondaryMap<VirtReg, i32> = SecondaryMap::new();
    while let Some((reg, lanes)) = pending.pop() {
        if lanes & !needed[reg] != 0 {
            needed[reg] |= lanes;
            pending.extend(moves[reg].into_iter().flat_map(vgprs).map(|source| (source, lanes)));
        }
    }
    needed
}
