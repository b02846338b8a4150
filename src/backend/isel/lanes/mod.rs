//! Selection for the blocks in which all 32 lanes are on. Only -O3 makes such code.
//!
//! | In IR    | In MIR                                                          |
//! |----------|-----------------------------------------------------------------|
//! | a vector | all lanes of a VGPR, which [`regions`] turns on                 |
//! | a mask   | an SGPR with a bit for each lane; see [`masks`]                 |
//! | a scalar | an SGPR, which every lane can read, or the same in all of a VGPR |
//!
//! Arithmetic on vectors needs nothing of its own: it is that on scalars, with more lanes on.

mod masks;
pub(super) mod regions;
mod vectors;

use super::Selector;
use crate::ir::{BlockId, CastOp, InstId, InstKind, Type, Value};
use crate::mir::Operand::{self, Imm};
use crate::mir::{ALL_LANES, FIRST_LANE, Inst, RegClass};

impl Selector<'_> {
    pub(super) fn has_all_lanes(&self) -> bool {
        self.plan.regions.has_all_lanes(self.out.block)
    }

    /// A function starts and ends on one lane.
    pub(super) fn turn_on_lanes_at_entry(&mut self) {
        if self.out.block == BlockId::ENTRY && self.has_all_lanes() {
            self.out.push(Inst::set_exec(Imm(ALL_LANES), self.out.span));
        }
    }

    pub(super) fn return_to_one_lane(&mut self) {
        if self.has_all_lanes() {
            self.out.push(Inst::set_exec(Imm(FIRST_LANE), self.out.span));
        }
    }

    pub(super) fn select_on_lanes(&mut self, id: InstId) -> Option<Operand> {
        match self.is_mask(Value::Inst(id)) {
            true => Some(self.select_mask(id)),
            false => self.select_vector(id),
        }
    }

    fn select_vector(&mut self, id: InstId) -> Option<Operand> {
        Some(match self.function.insts[id].kind {
            InstKind::Cast { op: CastOp::BitCast, value } if self.is_mask(value) => {
                self.mask(value)
            }
            InstKind::Cast { op: CastOp::SExt, value } if self.is_mask(value) => {
                let mask = self.mask(value);
                self.out.select(mask, Imm(-1), Imm(0))
            }
            InstKind::InsertElement { vector, element, index } => {
                self.insert(vector, element, index)
            }
            InstKind::ExtractElement { vector, index } => self.extract(vector, index),
            InstKind::Broadcast(vector) if self.scalar_type(vector) == Type::DOUBLE => {
                self.operand(vector)
            }
            InstKind::Broadcast(vector) => self.extract(vector, Value::Int(0)),
            InstKind::Shuffle { vector, order: Value::Vector(order) } => {
                self.shuffle(vector, order)
            }
            InstKind::Reduce { op, vector } => self.reduce(op, vector),
            // The machine has an address for each lane anyway, so these are accesses with a mask.
            InstKind::Gather { addresses, mask, otherwise } => {
                let mask = self.mask(mask);
                let loaded = self.load_global(self.scalar_type(otherwise), addresses, mask);
                if matches!(otherwise, Value::Undef(_)) || mask == Imm(ALL_LANES) {
                    return Some(loaded);
                }
                let otherwise = self.operand(otherwise);
                self.out.select(mask, loaded, otherwise)
            }
            InstKind::Scatter { values, addresses, mask } => {
                let mask = self.mask(mask);
                self.store_global(values, addresses, mask);
                return None;
            }
            _ => return self.expand(id),
        })
    }

    /// `value` as a register or a constant that every lane can read.
    pub(super) fn operand_on_lanes(&mut self, value: Value) -> Operand {
        let value = regions::as_read(self.module, self.function, value);
        match (value, self.lookup(value)) {
            (Value::Vector(id), _) => self.vector_constant(id),
            (Value::Inst(_), Some(mask)) if self.is_mask(value) => {
                self.out.select(mask, Imm(1), Imm(0))
            }
            (_, Some(operand)) if !self.is_in_every_lane(value) => self.spread(operand),
            _ => self.scalar(value),
        }
    }

    /// What to hand to the phi in `block` whose register is `result`.
    pub(super) fn phi_input_on_lanes(
        &mut self,
        block: BlockId,
        result: Operand,
        value: Value,
    ) -> Operand {
        let needs_one_lane = self.out.is_sgpr(result) || !self.plan.regions.has_whole_phis(block);
        match self.lane_type(value) {
            Some(Type::I1) => self.mask(value),
            None if needs_one_lane => self.scalar(value),
            _ => self.operand(value),
        }
    }

    /// Whether all the lanes that are on have `value`.
    pub(super) fn is_in_every_lane(&self, value: Value) -> bool {
        !self.has_all_lanes()
            || self.lane_type(value).is_some()
            || self.plan.regions.is_whole(self.function, value, self.out.block)
    }

    /// Makes a value that is in lane 0 available to all the lanes that are on.
    pub(super) fn spread(&mut self, value: Operand) -> Operand {
        match value.reg().and_then(|reg| self.out.function.classes.of(reg)) {
            _ if !self.has_all_lanes() => value,
            Some(RegClass::VGPR_PAIR) => {
                let words = self.unpack(value).map(|word| self.out.scalar(word));
                self.pack(words)
            }
            _ => self.out.scalar(value),
        }
    }

    /// The type of each lane, if `value` is a vector.
    pub(super) fn lane_type(&self, value: Value) -> Option<Type> {
        self.module.types.lane(self.type_of(value))
    }

    /// The type of a scalar, or of each lane of a vector.
    pub(super) fn scalar_type(&self, value: Value) -> Type {
        self.module.types.lanes(self.type_of(value)).1
    }

    fn is_mask(&self, value: Value) -> bool {
        self.lane_type(value) == Some(Type::I1)
    }
}
