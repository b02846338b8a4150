//! Loads finish some time after they are issued, and their results must be waited for.

use super::isa::{Inst, Op};
use super::registers::{NULL, Reg, V0, is_vgpr};

/// The loads that have been issued and not yet waited for. They are numbered from 1.
pub(super) struct PendingLoads {
    issued: u64,
    finished: u64,
    /// For each VGPR, the number and the instruction of the last load into it.
    latest: [(u64, usize); 256],
}

impl Default for PendingLoads {
    fn default() -> Self {
        PendingLoads { issued: 0, finished: 0, latest: [(0, 0); 256] }
    }
}

impl PendingLoads {
    #[inline(always)]
    pub fn any(&self) -> bool {
        self.finished != self.issued
    }

    /// Lets the oldest loads finish until at most `count` are left.
    #[inline(always)]
    pub fn wait(&mut self, count: u64) {
        self.finished = self.finished.max(self.issued.saturating_sub(count));
    }

    /// Counts `inst` if it is a load.
    pub fn note(&mut self, inst: &Inst, pc: usize) {
        if matches!(inst.op, Op::GlobalLoad | Op::ScratchLoad) {
            self.issued += 1;
            (inst.dst..inst.dst + Reg::from(inst.width))
                .for_each(|reg| self.latest[(reg - V0) as usize] = (self.issued, pc));
        }
    }

    /// A register of `inst` that a load has yet to write, and that load.
    pub fn missing_for(&self, inst: &Inst) -> Option<(Reg, usize)> {
        let [first, second, third] = inst.src;
        let has_wide_address = matches!(inst.op, Op::GlobalLoad | Op::GlobalStore) && third == NULL;
        let data = if is_vgpr(inst.dst) { inst.dst } else { second };
        let regs = [inst.dst, first, second, third]
            .into_iter()
            .chain(has_wide_address.then_some(first + 1));
        regs.chain(data + 1..data + Reg::from(inst.width)).find_map(|reg| {
            let &(number, pc) = self.latest.get(reg.wrapping_sub(V0) as usize)?;
            (number > self.finished).then_some((reg, pc))
        })
    }
}
