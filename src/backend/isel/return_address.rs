//! Keeps the return address safe from the function's own calls.
//!
//! It is saved as late as possible, so that a path without calls, such as the base case of a
//! recursion, does not pay for it. This is *shrink-wrapping* (Chow, "Minimizing Register Usage
//! Penalty at Procedure Calls", 1988).

use super::selector::Selector;
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Function, InstKind};
use crate::mir::{FrameIndex, FrameRole, Inst, Opcode, Operand, Reg, RegFlags};
use crate::support::id::SecondaryMap;

#[derive(Default)]
pub(super) struct SavePoint {
    saved_in: Option<BlockId>,
    /// That block and those after it.
    is_saved: SecondaryMap<BlockId, bool>,
}

/// Where selection has put the two halves so far.
#[derive(Default)]
pub(super) struct ReturnAddress {
    copies: Option<[Operand; 2]>,
    slots: Option<[FrameIndex; 2]>,
}

impl SavePoint {
    pub fn find(function: &Function, cfg: &Cfg, loops: &Loops) -> SavePoint {
        let dominators = &loops.dominators;
        let blocks = || function.blocks.keys().filter(|&block| dominators.is_reachable(block));
        let callers = blocks().filter(|&block| function.has_call_in(block));
        let Some(mut start) = callers.reduce(|a, b| dominators.common(a, b)) else {
            return SavePoint::default();
        };
        while let Some(outside) = dominators.immediate(start).filter(|_| loops.depth(start) > 0) {
            start = outside;
        }
        // No path on which it is saved may meet one on which it is not.
        let leaves = |block| {
            dominators.dominates(start, block)
                && cfg.successors[block].iter().any(|&next| !dominators.dominates(start, next))
        };
        let gains = |block| {
            matches!(function.exit(block), InstKind::Return(_))
                && !dominators.dominates(start, block)
        };
        let start =
            if blocks().any(gains) && !blocks().any(leaves) { start } else { BlockId::ENTRY };
        let mut is_saved = SecondaryMap::new();
        blocks().for_each(|block| is_saved[block] = dominators.dominates(start, block));
        SavePoint { saved_in: Some(start), is_saved }
    }
}

impl Selector<'_> {
    /// To be called at the start of each block. Only vector registers can be stored, so the address
    /// passes through them.
    pub(super) fn save_return_address(&mut self) {
        let (halves, saved_in) = (Reg::RETURN_ADDRESS.halves(), self.plan.return_address.saved_in);
        if self.out.block == BlockId::ENTRY && saved_in.is_some() {
            let copies = halves.map(|half| self.out.compute(Opcode::V_MOV_B32_e32, &[half.into()]));
            self.return_address.copies = Some(copies);
        }
        if let Some(copies) =
            self.return_address.copies.filter(|_| saved_in == Some(self.out.block))
        {
            self.return_address.slots = Some([0, 1].map(|index| {
                let (half, copy) = (halves[index], copies[index]);
                let slot = self.out.function.new_slot(FrameRole::SavedRegister(half));
                self.out.push(Inst::store_slot(copy, slot, self.out.span));
                slot
            }));
        }
    }

    /// Gives the operand that says so, if the address had to be loaded.
    pub(super) fn restore_return_address(&mut self) -> Option<Operand> {
        let slots = self
            .return_address
            .slots
            .filter(|_| self.plan.return_address.is_saved[self.out.block])?;
        let copies = slots.map(|slot| self.load_slot(slot));
        for (half, copy) in Reg::RETURN_ADDRESS.halves().into_iter().zip(copies) {
            self.out.emit(Opcode::V_READFIRSTLANE_B32, &[half.into(), copy]);
        }
        Some(Operand::Reg(Reg::RETURN_ADDRESS, RegFlags::IMPLICIT))
    }
}
