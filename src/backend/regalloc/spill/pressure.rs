//! By how many registers the pressure exceeds the limit.

use crate::analysis::loops::Loops;
use crate::backend::analysis::live_registers::{LiveRegisters, RegUnit};
use crate::backend::events::{Demand, Need, Spilling};
use crate::backend::regalloc::{Limits, vgprs};
use crate::mir::{BlockId, Function, Operand, Reg, RegFlags};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

pub(super) struct Excess {
    pub anywhere: bool,
    /// For each loop header, the excess at the loop's worst point.
    pub in_loop: SecondaryMap<BlockId, usize>,
}

impl Excess {
    pub fn compute(
        function: &Function,
        loops: &Loops,
        liveness: &LiveRegisters,
        limits: &Limits,
        events: &mut Recorder<Spilling>,
    ) -> Excess {
        let mut in_block: SecondaryMap<BlockId, usize> = SecondaryMap::new();
        for block in function.blocks.keys() {
            in_block[block] = excess_in_block(function, block, liveness, limits, events);
        }
        let anywhere = in_block.values().any(|&excess| excess > 0);
        Excess { anywhere, in_loop: loops.max_over_loops(|block| in_block[block]) }
    }
}

fn excess_in_block(
    function: &Function,
    block: BlockId,
    liveness: &LiveRegisters,
    limits: &Limits,
    events: &mut Recorder<Spilling>,
) -> usize {
    // The return address, on entry, is the only scalar value that lives into a block.
    let live_in = liveness.live_in[block];
    let scalars =
        RegUnit::of(Reg::RETURN_ADDRESS).filter(|&unit| liveness.contains(live_in, unit)).count();
    let mut pressure = liveness.len(live_in) - scalars;

    let mut excess = 0;
    let limit = limits.registers.len();
    for (position, inst) in function.blocks[block].insts.iter().enumerate() {
        let mut note = |need, pressure: usize, limit| {
            excess = excess.max(pressure.saturating_sub(limit));
            events.record(|| Spilling::Demand(Demand { block, position, need, pressure, limit }));
        };
        let arguments_set = if inst.opcode.is_call() { 0 } else { vgprs(inst.defs()).count() };
        note(Need::Operands, pressure + arguments_set, limit);
        pressure -= count(inst.uses(), RegFlags::KILLED);
        if let Some(preserved) = limits.preserved_by(inst) {
            note(Need::Call, pressure, preserved.len());
        }
        pressure += count(inst.defs(), RegFlags::DEF);
        note(Need::Result, pressure, limit);
        pressure -= count(inst.defs(), RegFlags::DEAD);
    }
    excess
}

/// How many of `regs` are vector registers, virtual or physical, with `flag`.
fn count(regs: impl Iterator<Item = (Reg, RegFlags)>, flag: RegFlags) -> usize {
    regs.filter(|&(reg, flags)| Operand::from(reg).is_vgpr() && flags.contains(flag)).count()
}
