//! Where in a block the stores and reloads go, and which instructions they are.
//!
//! A store goes as early as it can. That costs the same, and lets the value's last use free its
//! register. But a value that is being loaded is stored late, so as not to wait for it. A reload
//! goes just before the use, unless registers are plenty, as after a call. Then it is brought
//! forward, so that several reloads wait for memory together.
//!
//! An SGPR cannot be stored. It is copied to a new virtual VGPR, which is allocated later.

use super::working_set::Resident;
use super::{Point, Spiller};
use crate::analysis::liveness::BackwardScan;
use crate::backend::analysis::accesses::Access;
use crate::backend::analysis::live_stacks::slot_liveness;
use crate::backend::regalloc::Limits;
use crate::mir::{
    Bank, BlockId, FrameIndex, FrameRole, Function, Inst, Opcode, Operand, Place, Reg, RegClass,
    VirtReg,
};
use crate::support::id::SecondaryMap;
use crate::support::source::Span;

/// An early reload must leave this many registers free. That covers what an instruction needs for a
/// moment.
const MIN_SPARE: usize = 8;

#[derive(Default)]
pub(super) struct SpillCode {
    pub slots: SecondaryMap<VirtReg, Option<FrameIndex>>,
    /// For an SGPR, the VGPR that serves as its slot.
    holders: SecondaryMap<VirtReg, Option<VirtReg>>,
    /// The block of each value's latest definition, and the position from which to store it.
    store_from: SecondaryMap<VirtReg, Option<(BlockId, usize)>>,
    /// What to insert into the current block, and before which position.
    transfers: Vec<(usize, Transfer, VirtReg)>,
    /// A reload can move up to here, but not over a call, the copy of its result, or a write to
    /// EXEC.
    earliest: usize,
    /// How many registers have been free all the way from there.
    spare: usize,
}

/// At one position the stores come first, to make room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Transfer {
    Store,
    Reload,
}

impl SpillCode {
    /// The walk has come to `position` in `insts`, with `free` registers.
    pub fn arrive_at(&mut self, position: usize, insts: &[Inst], free: usize, limits: &Limits) {
        let stops_reloads = |inst: &Inst| {
            inst.opcode.is_call()
                || limits.fixed(inst.uses()).next().is_some()
                || inst.writes(Reg::Exec)
        };
        if insts[..position].last().is_none_or(stops_reloads) {
            (self.earliest, self.spare) = (position, usize::MAX);
        }
        self.spare = self.spare.min(free);
    }

    pub fn note_definition(&mut self, reg: VirtReg, point: Point<'_>) {
        let is_slow = Access::of(point.inst).is_some();
        self.store_from[reg] =
            Some((point.block, if is_slow { usize::MAX } else { point.position + 1 }));
    }

    pub fn evict(&mut self, Resident { reg, is_saved, .. }: Resident, point: Point<'_>) {
        self.spare = 0;
        if !is_saved {
            let start = self.store_from[reg].filter(|&(block, _)| block == point.block);
            let position = start.map_or(0, |(_, position)| position.min(point.position));
            self.transfers.push((position, Transfer::Store, reg));
        }
    }
}

impl Spiller<'_> {
    pub(super) fn add_reload(&mut self, reg: VirtReg, point: Point<'_>) {
        let is_load = self.limits.bank == Bank::Vector && !self.recipes.is_constant(reg);
        let code = &mut self.code;
        let position =
            if is_load && code.spare > MIN_SPARE { code.earliest } else { point.position };
        code.spare = code.spare.saturating_sub(self.limits.width(reg));
        code.transfers.push((position, Transfer::Reload, reg));
    }

    pub(super) fn with_spill_code(&mut self, insts: Vec<Inst>) -> Vec<Inst> {
        let mut spill_code = std::mem::take(&mut self.code.transfers);
        spill_code.sort_by_key(|&(position, transfer, _)| (position, transfer));
        let mut result: Vec<Inst> = Vec::with_capacity(insts.len() + spill_code.len());
        let mut pending = spill_code.into_iter().peekable();
        for (position, inst) in insts.into_iter().enumerate() {
            while let Some((_, transfer, reg)) = pending.next_if(|&(before, ..)| before == position)
            {
                result.push(match transfer {
                    Transfer::Store => self.store(reg, result.last().unwrap_or(&inst).span),
                    Transfer::Reload => self.reload(reg, inst.span),
                });
            }
            result.push(inst);
        }
        result
    }

    pub(super) fn store(&mut self, reg: VirtReg, span: Span) -> Inst {
        match self.limits.bank {
            Bank::Scalar => Inst::copy(self.holder(reg), reg, span),
            Bank::Vector => {
                self.slot_access([Opcode::SI_SPILL_V32_SAVE, Opcode::SI_SPILL_V64_SAVE], reg, span)
            }
        }
    }

    pub(super) fn reload(&mut self, reg: VirtReg, span: Span) -> Inst {
        match (self.recipes.remake(reg, reg), self.limits.bank) {
            (Some(inst), _) => Inst { span, ..inst },
            (None, Bank::Scalar) => Inst::copy(reg, self.holder(reg), span),
            (None, Bank::Vector) => self.slot_access(
                [Opcode::SI_SPILL_V32_RESTORE, Opcode::SI_SPILL_V64_RESTORE],
                reg,
                span,
            ),
        }
    }

    fn holder(&mut self, reg: VirtReg) -> VirtReg {
        let class = RegClass::vgprs(self.limits.class(reg).width);
        *self.code.holders[reg].get_or_insert_with(|| self.function.new_virt_reg_of(class))
    }

    /// `opcodes` are those for one word and for two.
    fn slot_access(&mut self, opcodes: [Opcode; 2], reg: VirtReg, span: Span) -> Inst {
        let width = self.limits.width(reg);
        let slot = *self.code.slots[reg]
            .get_or_insert_with(|| self.function.new_slot(FrameRole::SpillSlot));
        self.function.frame[slot].size = 4 * width as u32;
        let operands =
            [reg.into(), Operand::Frame(slot), Reg::STACK_POINTER.into(), Operand::Imm(0)];
        Inst::new(opcodes[width - 1], &operands, span).accessing(Place::Frame(slot))
    }
}

/// Returns whether there were any.
pub(super) fn remove_dead_stores(function: &mut Function, limits: &Limits) -> bool {
    if limits.bank == Bank::Scalar {
        return false;
    }
    let liveness = slot_liveness(function, |role| role == FrameRole::SpillSlot);
    let (mut scan, mut has_removed) = (BackwardScan::new(&liveness), false);
    for (id, block) in &mut function.blocks {
        scan.start(id);
        block.retain_backward(|inst| {
            let Some(slot) = inst.stack_slot() else { return true };
            let is_spill = function.frame[slot].role == FrameRole::SpillSlot;
            let is_dead_store = is_spill && !inst.opcode.is_load() && !scan.is_live(slot);
            scan.set_live(slot, inst.opcode.is_load());
            has_removed |= is_dead_store;
            !is_dead_store
        });
    }
    has_removed
}
