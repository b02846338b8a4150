//! Selects loads and stores.

use super::Selector;
use crate::ir::{CastOp, InstId, InstKind, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{
    ALL_LANES, FrameIndex, FrameRole, Inst, MemOperand, Opcode, Place, Reg, RegFlags,
};

impl Selector<'_> {
    /// A scalar variable gets a stack slot. Any other address is left to its users.
    pub(super) fn alloca(&mut self, id: InstId, ty: Type) -> Option<Operand> {
        let slot =
            self.plan.is_variable[id].then(|| self.out.function.new_slot(FrameRole::Variable))?;
        self.out.function.frame[slot].size = if ty == Type::DOUBLE { 8 } else { 4 };
        Some(Operand::Frame(slot))
    }

    pub(super) fn load(&mut self, pointer: Value, ty: Type) -> Operand {
        match self.lookup(pointer) {
            Some(Operand::Frame(slot)) => {
                let value = self.load_slot(slot);
                self.spread(value)
            }
            _ => self.load_global(ty, pointer, Imm(ALL_LANES)),
        }
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value) {
        let ty = self.type_of(value);
        if let Some(Operand::Frame(slot)) = self.lookup(pointer) {
            let mut store = Inst::store_slot(self.vgpr(value), slot, self.out.span);
            if ty == Type::DOUBLE {
                store.opcode = Opcode::SCRATCH_STORE_DWORDX2_SADDR;
            }
            return self.out.push(store);
        }
        self.store_global(value, pointer, Imm(ALL_LANES))
    }

    pub(super) fn load_global(&mut self, ty: Type, pointer: Value, mask: Operand) -> Operand {
        let ((base, offset, place), mask) = (self.split_address(pointer), self.lane_mask(mask));
        let value = self.out.compute(opcodes(ty)[0], &[Reg::DATA_BASE.into(), base, offset]);
        self.describe_access(place, mask);
        value
    }

    pub(super) fn store_global(&mut self, value: Value, pointer: Value, mask: Operand) {
        let ty = self.scalar_type(value);
        let value = match self.function.definition(value) {
            Some(&InstKind::Cast { op: CastOp::Trunc, value })
                if matches!(ty, Type::I8 | Type::I16) =>
            {
                self.vgpr(value)
            }
            _ => self.vgpr(value),
        };
        let ((base, offset, place), mask) = (self.split_address(pointer), self.lane_mask(mask));
        self.out.emit(opcodes(ty)[1], &[base, value, Reg::DATA_BASE.into(), offset]);
        self.describe_access(place, mask);
    }

    fn lane_mask(&mut self, mask: Operand) -> Option<Reg> {
        (mask != Imm(ALL_LANES)).then(|| self.out.sgpr(mask))?.reg()
    }

    pub(super) fn describe_access(&mut self, place: Place, mask: Option<Reg>) {
        let access = self.out.last_inst();
        access.memory = Some(MemOperand { place, is_last_use: false });
        access.operands.extend(mask.map(|mask| Operand::Reg(mask, RegFlags::IMPLICIT)));
    }

    pub(super) fn load_slot(&mut self, slot: FrameIndex) -> Operand {
        let is_pair = self.out.function.frame[slot].size == 8;
        let opcode = if is_pair {
            Opcode::SCRATCH_LOAD_DWORDX2_SADDR
        } else {
            Opcode::SCRATCH_LOAD_DWORD_SADDR
        };
        let value = self.out.compute(opcode, &[Operand::Frame(slot), Imm(0)]);
        self.describe_access(Place::Frame(slot), None);
        value
    }
}

/// The load and the store. Only the low word of a pointer matters.
fn opcodes(ty: Type) -> [Opcode; 2] {
    use Opcode::*;
    match ty {
        Type::I1 | Type::I8 => [GLOBAL_LOAD_UBYTE_SADDR, GLOBAL_STORE_BYTE_SADDR],
        Type::I16 => [GLOBAL_LOAD_USHORT_SADDR, GLOBAL_STORE_SHORT_SADDR],
        Type::DOUBLE => [GLOBAL_LOAD_DWORDX2_SADDR, GLOBAL_STORE_DWORDX2_SADDR],
        _ => [GLOBAL_LOAD_DWORD_SADDR, GLOBAL_STORE_DWORD_SADDR],
    }
}
