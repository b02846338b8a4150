//! By how many registers the pressure exceeds the limit, and what arguments add to it.

use super::{Point, Spiller};
use crate::analysis::loops::Loops;
use crate::backend::analysis::live_registers::LiveRegisters;
use crate::backend::events::{Demand, Eviction, Need, Spilling};
use crate::backend::regalloc::Limits;
use crate::mir::{Bank, BlockId, Function, RegFlags, VirtReg};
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
        let mut peak = 0;
        for block in function.blocks.keys() {
            in_block[block] = excess_in_block(function, block, liveness, limits, &mut peak, events);
        }
        // Beside pairs, a register that carries an argument wastes its partner. Only the spiller's
        // walk counts those.
        let may_waste = limits.has_pairs && limits.bank == Bank::Vector;
        let anywhere = may_waste && 2 * peak > limits.room_in(limits.registers)
            || in_block.values().any(|&excess| excess > 0);
        Excess { anywhere, in_loop: loops.max_over_loops(|block| in_block[block]) }
    }
}

fn excess_in_block(
    function: &Function,
    block: BlockId,
    liveness: &LiveRegisters,
    limits: &Limits,
    peak: &mut usize,
    events: &mut Recorder<Spilling>,
) -> usize {
    let mut pressure = limits.words(liveness, liveness.live_in[block]);
    let mut excess = 0;
    let limit = limits.room_in(limits.registers);
    for (position, inst) in function.blocks[block].insts.iter().enumerate() {
        let mut note = |need, pressure: usize, limit| {
            *peak = pressure.max(*peak);
            excess = excess.max(pressure.saturating_sub(limit));
            events.record(|| Spilling::Demand(Demand { block, position, need, pressure, limit }));
        };
        let (mut early, mut killed, mut defined, mut dead) = (0, 0, 0, 0);
        for (reg, flags) in inst.regs().filter(|&(reg, _)| limits.concerns(reg)) {
            let width = reg.virt_reg().map_or(reg.vgprs().count(), |reg| limits.width(reg));
            let if_set = |flag| if flags.contains(flag) { width } else { 0 };
            let is_argument = reg.vgpr().is_some() && !inst.opcode.is_call();
            if is_argument || width == 2 {
                early += if_set(RegFlags::DEF);
            }
            killed += if flags.reads() { if_set(RegFlags::KILLED) } else { 0 };
            defined += if_set(RegFlags::DEF);
            dead += if_set(RegFlags::DEAD);
        }
        note(Need::Operands, pressure + early, limit);
        pressure -= killed;
        if let Some(room) = limits.room_in_call(inst) {
            note(Need::Call, pressure, room);
        }
        pressure += defined;
        note(Need::Result, pressure, limit);
        pressure -= dead;
    }
    excess
}

impl Spiller<'_> {
    /// Setting an argument may push another value aside first, so it needs a register to spare
    /// while its source is still live. So does a pair.
    pub(super) fn make_room_for_arguments(&mut self, point: Point<'_>) {
        let (limits, inst) = (self.limits, point.inst);
        let arguments = limits.fixed(inst.defs()).map(|(number, _)| number).collect();
        let widths = limits.values(inst.defs()).map(|(reg, _)| limits.width(reg));
        let pairs: usize = widths.filter(|&width| width == 2).sum();
        if !inst.opcode.is_call() && (self.open & arguments).len() + pairs > 0 {
            self.evict_down_to(
                limits.room_in(self.open - arguments) - pairs,
                point,
                Need::Argument,
            );
        }
        let read = limits.fixed(inst.uses()).filter(|(_, flags)| flags.contains(RegFlags::KILLED));
        read.for_each(|(number, _)| self.open.insert(number));
        let set = limits.fixed(inst.defs()).filter(|(_, flags)| !flags.contains(RegFlags::DEAD));
        set.for_each(|(number, _)| self.open.remove(number));
    }

    pub(super) fn record_eviction(
        &mut self,
        reg: VirtReg,
        point: Point<'_>,
        need: Need,
        room: usize,
    ) {
        let Point { block, position, .. } = point;
        self.events.record(|| {
            let next = self.next_uses.after(reg, block, position + 1);
            let (loops_left, distance) =
                (next.loops_left, self.next_uses.distance(next, block, position));
            Spilling::Eviction(Eviction { reg, block, position, need, room, loops_left, distance })
        });
    }
}
