//! Selects the instructions in which lanes differ or meet.

use crate::backend::isel::Selector;
use crate::ir::{ReduceOp, Value, VectorId};
use crate::mir::Opcode::*;
use crate::mir::Operand::{self, Imm};
use crate::mir::{ALL_LANES, ROW_XMASK};

const ROW: usize = 16;

impl Selector<'_> {
    /// 0 in lane 0, 1 in lane 1, and so on: each lane counts the bits of a full mask below its own.
    fn lane_numbers(&mut self) -> Operand {
        self.out.compute(V_MBCNT_LO_U32_B32_e64, &[Imm(ALL_LANES), Imm(0)])
    }

    pub fn vector_constant(&mut self, id: VectorId) -> Operand {
        let lanes = &self.module.vectors[id].lanes;
        if let [Value::Int(first), Value::Int(second), ..] = lanes[..] {
            let step = second.wrapping_sub(first);
            let expected =
                std::iter::successors(Some(first), |value| Some(value.wrapping_add(step)));
            if lanes.iter().zip(expected).all(|(&lane, value)| lane == Value::Int(value)) {
                let numbers = self.lane_numbers();
                let scaled = self.out.multiply(numbers, Imm(step));
                return if first == 0 { scaled } else { self.out.add(Imm(first), scaled) };
            }
        }
        let mut result = self.operand(lanes[0]);
        for (index, &lane) in lanes.iter().enumerate().filter(|&(_, &lane)| lane != lanes[0]) {
            let value = self.operand(lane);
            result = self.out.select(Imm(1 << index), value, result);
        }
        result
    }

    pub fn insert(&mut self, vector: Value, element: Value, index: Value) -> Operand {
        let element = self.operand(element);
        if let Value::Undef(_) = vector {
            return element;
        }
        let lane = match self.scalar(index) {
            Imm(index) => Imm(1i32.wrapping_shl(index as u32)),
            index => self.out.salu(S_LSHL_B32, Imm(1), index),
        };
        let vector = self.operand(vector);
        self.out.select(lane, element, vector)
    }

    pub fn extract(&mut self, vector: Value, index: Value) -> Operand {
        let index = match self.scalar(index) {
            // Any other index gives an undefined result.
            Imm(index) => Imm(index & 31),
            index => self.out.scalar(index),
        };
        let uniform = self.module.uniform(self.function, vector);
        if let Some(mask) =
            uniform.inst().and(self.lookup(uniform)).filter(|_| self.is_mask(uniform))
        {
            let shifted = self.out.salu(S_LSHR_B32, mask, index);
            return self.out.salu(S_AND_B32, shifted, Imm(1));
        }
        match self.operand(vector) {
            lanes if self.out.is_vgpr(lanes) => self.out.compute(V_READLANE_B32, &[lanes, index]),
            uniform => uniform,
        }
    }

    /// One instruction reads within each row of 16 lanes, and another from the other row. Either does
    /// the same in both rows, so an `order` takes up to four of them.
    pub fn shuffle(&mut self, vector: Value, order: VectorId) -> Operand {
        struct Part {
            crosses: bool,
            sources: [Option<u64>; ROW],
            lanes: i32,
        }
        let mut parts: Vec<Part> = Vec::new();
        for (lane, source) in self.module.vectors[order].lanes.iter().enumerate() {
            let source = source.all_bits().expect("the order has lanes' numbers");
            let (crosses, within) = (source as usize / ROW != lane / ROW, source % ROW as u64);
            let fits = |it: &Part| {
                it.crosses == crosses && it.sources[lane % ROW].is_none_or(|it| it == within)
            };
            let part = match parts.iter().position(fits) {
                Some(index) => &mut parts[index],
                None => parts.push_mut(Part { crosses, sources: [None; ROW], lanes: 0 }),
            };
            (part.sources[lane % ROW], part.lanes) = (Some(within), part.lanes | 1 << lane);
        }
        let (vector, mut result) = (self.vgpr(vector), None);
        for Part { crosses, sources, lanes } in parts {
            let nibbles = sources.iter().rfold(0, |all, source| all << 4 | source.unwrap_or(0));
            let [low, high] = [nibbles, nibbles >> 32].map(|word| self.out.sgpr(Imm(word as i32)));
            let opcode = if crosses { V_PERMLANEX16_B32_e64 } else { V_PERMLANE16_B32_e64 };
            let moved = self.out.compute(opcode, &[vector, low, high]);
            result =
                Some(result.map_or(moved, |others| self.out.select(Imm(lanes), moved, others)));
        }
        result.expect("there are lanes")
    }

    /// A butterfly: in each step, every lane combines its value with that of the lane whose number
    /// differs in one bit. DPP does so within a row of 16. All lanes end up with the result.
    pub fn reduce(&mut self, op: ReduceOp, vector: Value) -> Operand {
        let opcode = match op {
            ReduceOp::Add => V_ADD_U32_e32,
            ReduceOp::Mul => V_MUL_LO_U32_e64,
            ReduceOp::And => V_AND_B32_e32,
            ReduceOp::Or => V_OR_B32_e32,
            ReduceOp::Xor => V_XOR_B32_e32,
            ReduceOp::SMin => V_MIN_I32_e32,
            ReduceOp::SMax => V_MAX_I32_e32,
        };
        let mut total = self.vgpr(vector);
        for exchange in [1, 2, 4, 8].map(|bit| Imm(ROW_XMASK + bit)) {
            total = match opcode.form().exchanging {
                Some(both) => self.out.compute(both, &[total, total, exchange]),
                None => {
                    let other = self.out.compute(V_MOV_B32_dpp, &[total, exchange]);
                    self.out.compute(opcode, &[other, total])
                }
            };
        }
        let other_row = self.out.compute(V_PERMLANEX16_B32_e64, &[total, Imm(0), Imm(0)]);
        self.out.compute(opcode, &[other_row, total])
    }
}
