//! Selects address arithmetic, loads and stores.
//!
//! A pointer is a 32-bit offset into the program's memory. A global load or store adds three
//! things: the memory's 64-bit base in two SGPRs, an unsigned VGPR, and a signed constant.

use super::{Selected, Selector};
use crate::ir::{GlobalId, InstId, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Data, FrameIndex, FrameRole, Inst, MemOperand, Opcode, Place, Reg};

/// The constant in a load or store has 24 bits.
const OFFSET_LIMIT: i64 = 1 << 23;

/// `base + offset`, with the addition left for a load or store to do.
#[derive(Clone, Copy)]
pub(super) struct Address {
    base: Option<Operand>,
    /// Wider than an address, so that one near 4 GiB is not mistaken for a small negative number.
    offset: i64,
    place: Place,
}

impl Address {
    pub fn of_global(id: GlobalId, data: &Data) -> Address {
        Address { base: None, offset: data.globals[id].address.into(), place: Place::Global(id) }
    }
}

impl Selector<'_> {
    pub(super) fn alloca(&mut self, id: InstId) -> Selected {
        if self.is_variable[id] {
            return Selected::Slot(self.out.function.new_slot(FrameRole::Variable));
        }
        let offset = self.program.arrays.offsets[&(self.id, id)] as i64;
        Selected::Address(Address {
            base: Some(Reg::ARRAY_POINTER.into()),
            offset,
            place: Place::Data,
        })
    }

    pub(super) fn gep(&mut self, pointee: Type, base: Value, indices: &[Value]) -> Address {
        let types = &self.program.module.types;
        let mut address = self.address(base);
        let steps = std::iter::successors(Some(pointee), |&ty| types.element(ty));
        for (&index, step) in indices.iter().zip(steps) {
            let stride = 4 * types.scalar_count(step) as i64;
            match self.operand(index) {
                Imm(index) => {
                    address.offset =
                        address.offset.wrapping_add(i64::from(index).wrapping_mul(stride))
                }
                index => {
                    // A global's address goes into the register, which then cannot be negative.
                    let base = address
                        .base
                        .unwrap_or_else(|| Imm(std::mem::take(&mut address.offset) as i32));
                    address.base = Some(self.add_scaled(base, index, stride as i32));
                }
            }
        }
        address
    }

    fn add_scaled(&mut self, base: Operand, index: Operand, stride: i32) -> Operand {
        if stride.count_ones() == 1 {
            return self.out.long(
                Opcode::V_LSHL_ADD_U32_e64,
                [index, Imm(stride.trailing_zeros() as i32), base],
            );
        }
        let scaled = self.out.multiply(index, Imm(stride));
        self.out.add(base, scaled)
    }

    fn address(&mut self, pointer: Value) -> Address {
        match self.lookup(pointer) {
            Selected::Address(address) => address,
            _ => Address { base: Some(self.vgpr(pointer)), offset: 0, place: Place::Data },
        }
    }

    /// The address as one constant or VGPR.
    pub(super) fn address_value(&mut self, address: Address) -> Operand {
        match address {
            Address { base: None, offset, .. } => Imm(offset as i32),
            Address { base: Some(base), offset: 0, .. } => self.out.vgpr(base),
            Address { base: Some(base), offset, .. } => self.out.add(Imm(offset as i32), base),
        }
    }

    /// The VGPR and the constant for a load or store.
    fn split_address(&mut self, address: Address) -> (Operand, Operand) {
        let lowest = if address.base.is_some() { -OFFSET_LIMIT } else { 0 };
        if (lowest..OFFSET_LIMIT).contains(&address.offset) {
            return (self.out.vgpr(address.base.unwrap_or(Imm(0))), Imm(address.offset as i32));
        }
        let whole = self.address_value(address);
        (self.out.vgpr(whole), Imm(0))
    }

    pub(super) fn load(&mut self, pointer: Value) -> Operand {
        if let Selected::Slot(slot) = self.lookup(pointer) {
            return self.load_slot(slot);
        }
        let address = self.address(pointer);
        let (base, offset) = self.split_address(address);
        let value = self
            .out
            .compute(Opcode::GLOBAL_LOAD_DWORD_SADDR, &[Reg::DATA_BASE.into(), base, offset]);
        self.out.last_inst().memory = Some(MemOperand { place: address.place, is_last_use: false });
        value
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value) {
        let value = self.vgpr(value);
        if let Selected::Slot(slot) = self.lookup(pointer) {
            return self.out.push(Inst::store_slot(value, slot, self.out.span));
        }
        let address = self.address(pointer);
        let (base, offset) = self.split_address(address);
        let operands = [base, value, Reg::DATA_BASE.into(), offset];
        self.out.push(
            Inst::new(Opcode::GLOBAL_STORE_DWORD_SADDR, &operands, self.out.span)
                .accessing(address.place),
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
