//! Checks what the code assumes about registers:
//!
//! - No condition is read before it is set.
//! - A register that lives through a call is one that the call's mask preserves.
//! - What a file says about liveness is true: `liveins`, `killed` and `dead`.

use crate::analysis::liveness::BackwardScan;
use crate::backend::analysis::live_registers::{RegUnit, live_registers};
use crate::mir::{
    BlockId, Function, FunctionPrinter, Inst, Opcode, Reg, RegFlags, RegMask, Target,
};
use crate::support::rule::{Check, Violation, require};

/// The function must be known. With `has_flags`, its flags and live-in lists claim to be current.
pub(crate) fn check(at: FunctionPrinter<'_>, has_flags: bool) -> Result<(), Violation> {
    let function = at.function;
    let cfg = function.cfg();
    let (liveness, reachable) = (live_registers(function, &cfg), cfg.reachable());
    let used = allocatable_in_use(function);
    let mut scan = BackwardScan::new(&liveness);
    for (id, block) in function.blocks.iter().filter(|&(id, _)| reachable[id]) {
        scan.start(id);
        for inst in block.insts.iter().rev() {
            let clobbered = inst.reg_mask().map(|mask| used - function.masks[mask]);
            step_back(&mut scan, inst, clobbered.unwrap_or_default(), has_flags)
                .map_err(|complaint| at.violation(complaint, inst))?;
        }

        let listed: Vec<RegUnit> =
            block.live_ins.iter().flat_map(|&reg| RegUnit::of(reg)).collect();
        let complaint = |reg: Reg| match reg {
            Reg::Vcc | Reg::Scc if id == BlockId::ENTRY => {
                Some("a condition is read before it is set")
            }
            Reg::Virtual(_) => None,
            _ if !has_flags || function.text.omits_live_ins => None,
            _ => Some("a register is read, but is neither set in the block nor in its `liveins`"),
        };
        for inst in &block.insts {
            let units = inst.uses().flat_map(|(reg, _)| RegUnit::of(reg));
            let mut missing = units.filter(|&unit| scan.is_live(unit) && !listed.contains(&unit));
            if let Some(complaint) = missing.find_map(|unit| complaint(unit.reg())) {
                return Err(at.violation(complaint, inst));
            }
        }
    }

    // A register that only passes through a block must be listed too.
    at.check_blocks(|id| {
        let is_listed_here = |unit| {
            function.blocks[id].live_ins.iter().any(|&reg| RegUnit::of(reg).any(|own| own == unit))
        };
        let mut needed = cfg.successors[id]
            .iter()
            .flat_map(|&next| &function.blocks[next].live_ins)
            .flat_map(|&reg| RegUnit::of(reg));
        let has_gap = needed
            .any(|unit| liveness.contains(liveness.live_in[id], unit) && !is_listed_here(unit));
        require(
            !has_gap || !has_flags || function.text.omits_live_ins,
            "a successor's live-in is missing from this block's",
        )
    })
}

/// The registers that `function` reads, less those with fixed jobs.
pub(super) fn allocatable_in_use(function: &Function) -> RegMask {
    let used: RegMask = function.insts().flat_map(Inst::uses).map(|(reg, _)| reg).collect();
    used - (used - RegMask::allocatable(Target::ALL_VGPRS))
}

fn step_back(
    scan: &mut BackwardScan<'_, RegUnit>,
    inst: &Inst,
    clobbered: RegMask,
    has_flags: bool,
) -> Check {
    let is_live =
        |scan: &BackwardScan<'_, RegUnit>, reg| RegUnit::of(reg).any(|unit| scan.is_live(unit));
    let is_wrong = |scan: &_, (reg, flags): (Reg, RegFlags), flag| {
        has_flags && flags.contains(flag) && is_live(scan, reg)
    };
    require(
        !inst.defs().any(|def| is_wrong(scan, def, RegFlags::DEAD)),
        "a `dead` register is read later",
    )?;
    inst.defs().flat_map(|(reg, _)| RegUnit::of(reg)).for_each(|unit| scan.set_live(unit, false));
    require(
        !clobbered.iter().any(|reg| is_live(scan, reg)),
        "a register that the call's mask does not preserve is read later",
    )?;
    if inst.opcode != Opcode::PHI {
        require(
            !inst.uses().any(|used| is_wrong(scan, used, RegFlags::KILLED)),
            "a `killed` register is read again",
        )?;
        inst.uses()
            .flat_map(|(reg, _)| RegUnit::of(reg))
            .for_each(|unit| scan.set_live(unit, true));
    }
    Ok(())
}

/// For allocated code from a file. If a result that is not `dead` is overwritten before it is read,
/// two live values have been given one register.
pub(crate) fn check_results_are_read(at: FunctionPrinter<'_>) -> Result<(), Violation> {
    for block in at.function.blocks.values() {
        let mut unread = RegMask::default();
        for inst in &block.insts {
            unread = unread - inst.uses().map(|(reg, _)| reg).collect();
            // Under another EXEC, a write leaves some lanes as they are.
            if inst.writes(Reg::Exec) || inst.opcode.is_call() {
                unread = RegMask::default();
            }
            let written: RegMask = inst.defs().map(|(reg, _)| reg).collect();
            if unread - written != unread {
                let complaint =
                    "this overwrites a result that is not `dead`, and has not been read";
                return Err(at.violation(complaint, inst));
            }
            let is_chosen = |flags: RegFlags| {
                flags.contains(RegFlags::RENAMABLE) && !flags.contains(RegFlags::DEAD)
            };
            unread = unread | inst.defs().filter(|it| is_chosen(it.1)).map(|it| it.0).collect();
        }
    }
    Ok(())
}
