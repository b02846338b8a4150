//! Selects loads and stores.

use super::selector::{Selected, Selector};
use crate::ir::{InstId, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{
    ALL_LANES, FrameIndex, FrameRole, Inst, MemOperand, Opcode, Place, Reg, RegFlags,
};

impl Selector<'_> {
    pub(super) fn alloca(&mut self, id: InstId) -> Selected {
        match self.plan.is_variable[id] {
            true => Selected::Slot(self.out.function.new_slot(FrameRole::Variable)),
            false => Selected::Address,
        }
    }

    pub(super) fn load(&mut self, pointer: Value) -> Operand {
        match self.lookup(pointer) {
            Selected::Slot(slot) => {
                let value = self.load_slot(slot);
                self.spread(value)
            }
            _ => self.load_global(pointer, Imm(ALL_LANES)),
        }
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value) {
        let value = self.vgpr(value);
        match self.lookup(pointer) {
            Selected::Slot(slot) => self.out.push(Inst::store_slot(value, slot, self.out.span)),
            _ => self.store_global(value, pointer, Imm(ALL_LANES)),
        }
    }

    /// The machine has an address for each lane anyway, so this is a load with a mask.
    pub(super) fn gather(&mut self, addresses: Value, mask: Value, otherwise: Value) -> Operand {
        let mask = self.mask(mask);
        let loaded = self.load_global(addresses, mask);
        if matches!(otherwise, Value::Undef(_)) || mask == Imm(ALL_LANES) {
            return loaded;
        }
        let otherwise = self.operand(otherwise);
        self.out.select(mask, loaded, otherwise)
    }

    pub(super) fn scatter(&mut self, values: Value, addresses: Value, mask: Value) {
        let (values, mask) = (self.vgpr(values), self.mask(mask));
        self.store_global(values, addresses, mask);
    }

    fn load_global(&mut self, pointer: Value, mask: Operand) -> Operand {
        let ((base, offset, place), mask) = (self.split_address(pointer), self.lane_mask(mask));
        let value = self
            .out
            .compute(Opcode::GLOBAL_LOAD_DWORD_SADDR, &[Reg::DATA_BASE.into(), base, offset]);
        self.describe_access(place, mask);
        value
    }

    fn store_global(&mut self, value: Operand, pointer: Value, mask: Operand) {
        let ((base, offset, place), mask) = (self.split_address(pointer), self.lane_mask(mask));
        self.out
            .emit(Opcode::GLOBAL_STORE_DWORD_SADDR, &[base, value, Reg::DATA_BASE.into(), offset]);
        self.describe_access(place, mask);
    }

    fn lane_mask(&mut self, mask: Operand) -> Option<Reg> {
        (mask != Imm(ALL_LANES)).then(|| self.out.sgpr(mask))?.reg()
    }

    fn describe_access(&mut self, place: Place, mask: Option<Reg>) {
        let access = self.out.last_inst();
        access.memory = Some(MemOperand { place, is_last_use: false });
        access.operands.extend(mask.map(|mask| Operand::Reg(mask, RegFlags::IMPLICIT)));
    }

    /// Makes a value that arrives in lane 0 available to all the lanes that are on.
    pub(super) fn spread(&mut self, value: Operand) -> Operand {
        if self.is_wide() { self.out.scalar(value) } else { value }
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
