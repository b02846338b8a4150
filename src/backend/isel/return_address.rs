//! Keeps the return address safe from the function's own calls.
//!
//! Where SGPRs are allocated, it is simply a value of two words. The allocator keeps it in a pair
//! that the callees leave alone, or else spills it on the paths that need that. Otherwise it goes
//! to the frame. That happens as late as possible, so that a path without calls, such as the base
//! case of a recursion, need not pay for it. This is *shrink-wrapping* (Chow, "Minimizing Register
//! Usage Penalty at Procedure Calls", 1988).

use super::Selector;
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Function, InstKind};
use crate::mir::{FrameIndex, FrameRole, Inst, Opcode, Operand, Reg, RegClass, RegFlags};
use crate::support::id::SecondaryMap;

/// Where the return address has got to.
#[derive(Clone, Copy)]
pub(super) enum ReturnAddress {
    InPlace,
    Pair(Operand),
    Vgprs([Operand; 2]),
    Slots([FrameIndex; 2]),
}

impl Selector<'_> {
    pub(super) fn save_return_address(&mut self) {
        let Some(saved_in) = self.plan.return_address.saved_in else { return };
        let halves = Reg::RETURN_ADDRESS.halves();
        if self.out.block == BlockId::ENTRY {
            // What runs once is not worth the allocator's time.
            self.return_address = match self.plan.uses_sgprs && self.function.name != "main" {
                true => ReturnAddress::Pair(self.out.compute_in(
                    RegClass::SGPR_PAIR,
                    Opcode::COPY,
                    &[Reg::RETURN_ADDRESS.into()],
                )),
                // Only vector registers can be stored.
                false => ReturnAddress::Vgprs(
                    halves.map(|half| self.out.compute(Opcode::V_MOV_B32_e32, &[half.into()])),
                ),
            };
        }
        if let ReturnAddress::Vgprs(copies) = self.return_address
            && saved_in == self.out.block
        {
            self.return_address = ReturnAddress::Slots([0, 1].map(|index| {
                let slot = self.out.function.new_slot(FrameRole::SavedRegister(halves[index]));
                self.out.push(Inst::store_slot(copies[index], slot, self.out.span));
                slot
            }));
        }
    }

    /// Gives the operand that says so, if the address had to be brought back.
    pub(super) fn restore_return_address(&mut self) -> Option<Operand> {
        match self.return_address {
            ReturnAddress::InPlace | ReturnAddress::Vgprs(_) => return None,
            _ if !self.plan.return_address.is_saved[self.out.block] => return None,
            ReturnAddress::Pair(pair) => {
                self.out.emit(Opcode::COPY, &[Reg::RETURN_ADDRESS.into(), pair])
            }
            ReturnAddress::Slots(slots) => {
                let copies = slots.map(|slot| self.load_slot(slot));
                for (half, copy) in Reg::RETURN_ADDRESS.halves().into_iter().zip(copies) {
                    self.out.emit(Opcode::V_READFIRSTLANE_B32, &[half.into(), copy]);
                }
            }
        }
        Some(Operand::Reg(Reg::RETURN_ADDRESS, RegFlags::IMPLICIT))
    }
}

/// Where a function saves its return address.
#[derive(Default)]
pub(super) struct SavePoint {
    /// `None` if the function makes no calls.
    pub saved_in: Option<BlockId>,
    /// That block and those after it.
    pub is_saved: SecondaryMap<BlockId, bool>,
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
