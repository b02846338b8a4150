//! Keeps the return address safe from the function's own calls.
//!
//! Where SGPRs are allocated, it is simply a value of two words. The allocator keeps it in a pair
//! that the callees leave alone, or else spills it on the paths that need that. Otherwise it goes
//! to the frame at the [save point](super::save_point).

use super::selector::{ReturnAddress, Selector};
use crate::ir::BlockId;
use crate::mir::{FrameRole, Inst, Opcode, Operand, Reg, RegClass, RegFlags};

impl Selector<'_> {
    /// To be called at the start of each block.
    pub(super) fn save_return_address(&mut self) {
        let Some(saved_in) = self.plan.return_address.saved_in else { return };
        let halves = Reg::RETURN_ADDRESS.halves();
        if self.out.block == BlockId::ENTRY {
            // What runs once is not worth the allocator's time.
            self.return_address = match self.program.uses_sgprs && self.function.name != "main" {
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
