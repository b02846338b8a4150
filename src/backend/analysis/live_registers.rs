//! Which registers, virtual or physical, are live at each block's start and end; and from that,
//! the `killed` and `dead` flags and the blocks' live-in lists.

use super::live_intervals::{register_accesses, solve_liveness};
use crate::analysis::cfg::Cfg;
use crate::analysis::liveness::{BackwardScan, Liveness};
use crate::mir::{Function, Inst, Opcode, Reg, RegFlags, VirtReg};
use crate::support::id::{EntityRef, define_id};

define_id! {
    /// A register, or half of a pair. Two registers overlap if they have a unit in common.
    RegUnit
}

const FIRST_SGPR: usize = 256;
const VCC: usize = 384;
const SCC: usize = 385;
const FIRST_VIRTUAL: usize = 386;

impl RegUnit {
    /// Those that LLVM reserves, such as the stack pointer, have no units and appear in no live-in
    /// list. EXEC is one, and has [a liveness of its own](super::exec).
    pub fn of(reg: Reg) -> impl Iterator<Item = RegUnit> + Clone {
        let (first, count) = match reg {
            Reg::Virtual(reg) => (FIRST_VIRTUAL + reg.index(), 1),
            Reg::Vgpr(number) => (number.into(), 1),
            Reg::VgprTuple(first, count) => (first.into(), count.into()),
            Reg::Exec | Reg::Mode | Reg::FlatScratch | Reg::Null | Reg::Other => (0, 0),
            _ if Reg::RESERVED.contains(&reg) => (0, 0),
            Reg::Sgpr(number) => (FIRST_SGPR + usize::from(number), 1),
            Reg::SgprPair(number) => (FIRST_SGPR + usize::from(number), 2),
            Reg::Vcc => (VCC, 1),
            Reg::Scc => (SCC, 1),
        };
        (first..first + count).map(RegUnit::new)
    }

    pub fn reg(self) -> Reg {
        match self.index() {
            index @ ..FIRST_SGPR => Reg::Vgpr(index as u8),
            index @ FIRST_SGPR..VCC => Reg::Sgpr((index - FIRST_SGPR) as u8),
            VCC => Reg::Vcc,
            SCC => Reg::Scc,
            index => Reg::Virtual(VirtReg::new(index - FIRST_VIRTUAL)),
        }
    }
}

impl From<VirtReg> for RegUnit {
    fn from(reg: VirtReg) -> RegUnit {
        RegUnit::new(FIRST_VIRTUAL + reg.index())
    }
}

pub(crate) type LiveRegisters = Liveness<RegUnit>;

pub(crate) fn live_registers(function: &Function, cfg: &Cfg) -> LiveRegisters {
    live_among(function, cfg, |_| true)
}

/// The same for some of the registers.
pub(crate) fn live_among(
    function: &Function,
    cfg: &Cfg,
    is_tracked: impl Fn(Reg) -> bool,
) -> LiveRegisters {
    let units = |reg| RegUnit::of(if is_tracked(reg) { reg } else { Reg::Null });
    solve_liveness(function, cfg, |inst, report| register_accesses(inst, units, report))
}

/// Sets and clears the `killed` and `dead` flags of the registers that `liveness` tracks.
pub(crate) fn update_flags(
    function: &mut Function,
    liveness: &LiveRegisters,
    is_tracked: impl Fn(Reg) -> bool,
) {
    let mut scan = BackwardScan::new(liveness);
    for (id, block) in &mut function.blocks {
        scan.start(id);
        for inst in block.insts.iter_mut().rev() {
            step_back(&mut scan, inst, RegFlags::DEAD, &is_tracked);
            if inst.opcode != Opcode::PHI {
                step_back(&mut scan, inst, RegFlags::KILLED, &is_tracked);
            }
        }
    }
}

/// Passes over the instruction's definitions, or its uses, and flags those not live after it.
fn step_back(
    scan: &mut BackwardScan<'_, RegUnit>,
    inst: &mut Inst,
    flag: RegFlags,
    is_tracked: impl Fn(Reg) -> bool,
) {
    let defs = flag == RegFlags::DEAD;
    let is_wanted =
        |flags: RegFlags| if defs { flags.contains(RegFlags::DEF) } else { flags.reads() };
    for (reg, flags) in
        inst.regs_mut().filter(|(reg, flags)| is_wanted(**flags) && is_tracked(**reg))
    {
        let mut is_last = false;
        for (position, unit) in RegUnit::of(*reg).enumerate() {
            is_last = (position == 0 || is_last) && !scan.is_live(unit);
            scan.set_live(unit, !defs);
        }
        flags.set(flag, is_last);
    }
}

/// Brings the flags and the live-in lists up to date. Passes leave that to whoever reads them.
pub(crate) fn refresh(function: &mut Function) {
    let liveness = live_registers(function, &function.cfg());
    update_flags(function, &liveness, |_| true);
    for (id, block) in &mut function.blocks {
        let mut units = Vec::new();
        liveness.for_each(liveness.live_in[id], |unit| {
            units.extend((unit.index() < FIRST_VIRTUAL).then_some(unit))
        });
        units.sort_unstable();
        block.live_ins = units.into_iter().map(RegUnit::reg).collect();
        if let Some(text) = &mut block.text {
            (text.live_ins, text.omits_successors) = (None, false);
        }
    }
}
