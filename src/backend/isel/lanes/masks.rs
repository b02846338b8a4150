//! Selects the instructions that give a mask. A mask is an SGPR with a bit for each lane, so the
//! scalar unit combines all 32 conditions at once.

use crate::backend::isel::Selector;
use crate::backend::isel::conditions::comparison_opcode;
use crate::ir::{BinaryOp, CastOp, InstId, InstKind, Value};
use crate::mir::ALL_LANES;
use crate::mir::Opcode::{self, S_AND_B32, S_OR_B32, S_XOR_B32};
use crate::mir::Operand::{self, Imm};

impl Selector<'_> {
    pub fn select_mask(&mut self, id: InstId) -> Operand {
        match self.function.insts[id].kind {
            InstKind::Compare { predicate, lhs, rhs } => {
                let (opcode, gives_opposite) = comparison_opcode(predicate, self.scalar_type(lhs));
                let (lhs, rhs) = (self.operand(lhs), self.operand(rhs));
                let mask = self.out.compare(opcode, lhs, rhs);
                if gives_opposite { self.not(mask) } else { mask }
            }
            InstKind::Binary { op, lhs, rhs } => {
                let opcode = match op {
                    BinaryOp::And => S_AND_B32,
                    BinaryOp::Or => S_OR_B32,
                    BinaryOp::Xor => S_XOR_B32,
                    _ => unreachable!("only the bitwise operations take `i1`"),
                };
                let (lhs, rhs) = (self.mask(lhs), self.mask(rhs));
                self.combine(opcode, lhs, rhs)
            }
            InstKind::Select { condition, if_true, if_false } => {
                let [condition, if_true, if_false] =
                    [condition, if_true, if_false].map(|value| self.mask(value));
                self.blend(condition, if_true, if_false)
            }
            InstKind::Cast { op: CastOp::BitCast, value } => {
                let bits = self.scalar(value);
                self.out.scalar(bits)
            }
            InstKind::Freeze(value) => self.mask(value),
            // The rest are rare, and go by way of a 0 or 1 in each lane.
            _ => {
                let lanes = self.select_vector(id).expect("a vector has a register");
                self.out.compare(Opcode::V_CMP_NE_U32_e32, Imm(0), lanes)
            }
        }
    }

    /// `value` as an SGPR or a constant. A scalar condition counts for every lane.
    pub fn mask(&mut self, value: Value) -> Operand {
        let value = self.module.uniform(self.function, value);
        match (value, self.lookup(value)) {
            (_, Some(mask)) if self.is_mask(value) => mask,
            (_, Some(Imm(bit))) => Imm(-bit),
            (Value::Vector(id), _) => {
                let lanes = self.module.vectors[id].lanes.iter().rev();
                Imm(lanes.fold(0, |bits, &lane| bits << 1 | i32::from(lane == Value::Bool(true))))
            }
            _ => match self.test(value) {
                (mask, true) => self.not(mask),
                (mask, false) => mask,
            },
        }
    }

    fn blend(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        if if_true == Imm(ALL_LANES) {
            return self.combine(S_OR_B32, condition, if_false);
        }
        let taken = self.combine(S_AND_B32, condition, if_true);
        if if_false == Imm(0) {
            return taken;
        }
        let opposite = self.not(condition);
        let rest = self.combine(S_AND_B32, opposite, if_false);
        self.combine(S_OR_B32, taken, rest)
    }

    fn not(&mut self, mask: Operand) -> Operand {
        self.combine(S_XOR_B32, mask, Imm(ALL_LANES))
    }

    fn combine(&mut self, opcode: Opcode, a: Operand, b: Operand) -> Operand {
        let neutral = Imm(if opcode == S_AND_B32 { ALL_LANES } else { 0 });
        match (a, b) {
            (constant, other) | (other, constant) if constant == neutral => other,
            (Imm(0), _) | (_, Imm(0)) => Imm(0),
            _ => self.out.salu(opcode, a, b),
        }
    }
}
