//! Flattens the instructions that cross lanes, or leave some of them out.

use super::code::{LaneOp, Op, Reg};
use super::flatten::Flattener;
use crate::ir::{BinaryOp, CastOp, Inst, InstKind, LANES, ReduceOp, Type, Value};

impl Flattener<'_> {
    /// Emits what gives the current lane of the result. Returns the last step.
    pub(super) fn lane_inst(&mut self, inst: &Inst, to: Reg) -> Op {
        match inst.kind {
            InstKind::Broadcast(vector) => Op::Move(to, self.lane_reg(vector, 0)),
            InstKind::Shuffle { vector, order: Value::Vector(order) } => {
                let source = self.module.vectors[order].lanes[self.lane as usize].bits();
                Op::Move(to, self.lane_reg(vector, source.expect("the order has lanes' numbers")))
            }
            InstKind::InsertElement { vector, element, index } => {
                self.emit_move(to, vector);
                let [from, index] = [element, index].map(|value| self.reg(value));
                Op::Lane(LaneOp::Move { to, from, index, lane: self.lane as u8 })
            }
            InstKind::ExtractElement { vector, index } => {
                self.emit_move(to, Value::Undef(inst.ty));
                let index = self.reg(index);
                self.over_lanes(vector, 0..LANES, |from, lane| {
                    Op::Lane(LaneOp::Move { to, from, index, lane: lane as u8 })
                })
            }
            InstKind::Gather { addresses, mask, otherwise } => {
                self.emit_move(to, otherwise);
                let [address, is_on] = [addresses, mask].map(|it| self.reg(it));
                Op::Lane(LaneOp::Load { size: self.lane_size(otherwise), to, address, is_on })
            }
            InstKind::Scatter { values, addresses, mask } => {
                let [value, address, is_on] = [values, addresses, mask].map(|it| self.reg(it));
                Op::Lane(LaneOp::Store { size: self.lane_size(values), value, address, is_on })
            }
            InstKind::Reduce { op, vector } => {
                self.emit_move(to, vector);
                self.over_lanes(vector, 1..LANES, |from, _| {
                    Op::Lane(LaneOp::Combine(op, to, to, from))
                })
            }
            // A mask as a number: the lanes are shifted in from the right.
            InstKind::Cast { value: mask, .. } if inst.ty == Type::I32 => {
                self.emit_move(to, Value::Int(0));
                for lane in (1..LANES).rev() {
                    let bit = self.lane_reg(mask, lane);
                    self.emit(Op::Add(to, to, bit));
                    self.emit(Op::Add(to, to, to));
                }
                Op::Lane(LaneOp::Combine(ReduceOp::Or, to, to, self.reg(mask)))
            }
            InstKind::Cast { value: number, .. } => {
                let [number, lane] = [number, Value::Int(self.lane as i32)].map(|it| self.reg(it));
                self.emit(Op::Binary(BinaryOp::LShr, Type::I32, to, number, lane));
                Op::Cast(CastOp::Trunc, [Type::I32, Type::I1], to, to)
            }
            _ => unreachable!("this works on each lane alone"),
        }
    }

    fn lane_size(&self, vector: Value) -> u8 {
        let types = &self.module.types;
        types.access_size(types.lanes(self.module.type_of(self.function, vector)).1) as u8
    }

    fn emit_move(&mut self, to: Reg, value: Value) {
        let from = self.reg(value);
        self.emit(Op::Move(to, from));
    }

    /// Emits a step for each of `lanes` but the last, which it returns.
    fn over_lanes(
        &mut self,
        vector: Value,
        lanes: std::ops::Range<u32>,
        step: impl Fn(Reg, u32) -> Op,
    ) -> Op {
        let last = lanes.end - 1;
        for lane in lanes.start..last {
            let from = self.lane_reg(vector, lane);
            self.emit(step(from, lane));
        }
        step(self.lane_reg(vector, last), last)
    }
}
