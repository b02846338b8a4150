//! Selects loads and stores.

use super::{Selected, Selector};
use crate::ir::{InstId, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{FrameIndex, FrameRole, Inst, MemOperand, Opcode, Place, Reg};

impl Selector<'_> {
    pub(super) fn alloca(&mut self, id: InstId) -> Selected {
        match self.is_variable[id] {
            true => Selected::Slot(self.out.function.new_slot(FrameRole::Variable)),
            false => Selected::Address,
        }
    }

    pub(super) fn load(&mut self, pointer: Value) -> Operand {
        if let Selected::Slot(slot) = self.lookup(pointer) {
            return self.load_slot(slot);
        }
        let (base, offset, place) = self.split_address(pointer);
        let value = self
            .out
            .compute(Opcode::GLOBAL_LOAD_DWORD_SADDR, &[Reg::DATA_BASE.into(), base, offset]);
        self.out.last_inst().memory = Some(MemOperand { place, is_last_use: false });
        value
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value) {
        let value = self.vgpr(value);
        if let Selected::Slot(slot) = self.lookup(pointer) {
            return self.out.push(Inst::store_slot(value, slot, self.out.span));
        }
        let (base, offset, place) = self.split_address(pointer);
        let operands = [base, value, Reg::DATA_BASE.into(), offset];
        self.out.push(
            Inst::new(Opcode::GLOBAL_STORE_DWORD_SADDR, &operands, self.out.span).accessing(place),
        );
    }

    pub(super) fn load_slot(&mut self, slot: FrameIndex) -> Operand {
        let value = self.out.function.new_virt_reg().into();
        let load = Inst::new(
            Opcode::SCRATCH_LOAD_DWORD_SADDR,
            &[value, Operand::Frame(slot), Imm(0)],
            self.out.span,
        );
        self.out.push(load.accessing(Place::Frame(slot)));
        value
    }
}
