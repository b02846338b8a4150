//! Selects comparisons, and the branches on them.

use super::{Selected, Selector};
use crate::ir::{BlockId, CastOp, InstId, InstKind, Predicate, Value};
use crate::mir::{Opcode, Operand};

impl Selector<'_> {
    /// Sees through the front end's `icmp ne (zext c), 0`. Gives `c`, and whether the test is
    /// for its opposite.
    pub(super) fn retested_condition(&self, id: InstId) -> Option<(Value, bool)> {
        let InstKind::Compare { predicate, lhs: Value::Inst(lhs), rhs: Value::Int(0) } =
            self.function.insts[id].kind
        else {
            return None;
        };
        match (predicate, &self.function.insts[lhs].kind) {
            (Predicate::Ne | Predicate::Eq, &InstKind::Cast { op: CastOp::ZExt, value }) => {
                Some((value, predicate == Predicate::Eq))
            }
            _ => None,
        }
    }

    /// Sets VCC from `condition`. Returns whether VCC holds its opposite.
    fn set_vcc(&mut self, mut condition: Value) -> bool {
        let mut is_inverted = false;
        while let Value::Inst(id) = condition
            && let Some((inner, inverts)) = self.retested_condition(id)
        {
            condition = inner;
            is_inverted ^= inverts;
        }
        if let (Value::Inst(id), Selected::Condition) = (condition, self.lookup(condition))
            && let InstKind::Compare { predicate, lhs, rhs } = self.function.insts[id].kind
        {
            let (lhs, rhs) = (self.operand(lhs), self.operand(rhs));
            self.out.compare(comparison_opcode(predicate), lhs, rhs);
        } else {
            let value = self.operand(condition);
            self.out.compare(Opcode::V_CMP_NE_U32_e32, Operand::Imm(0), value);
        }
        is_inverted
    }

    /// `condition` as 0 or 1 in a register.
    pub(super) fn condition_value(&mut self, condition: Value) -> Operand {
        let is_inverted = self.set_vcc(condition);
        self.out.select(Operand::Imm((!is_inverted).into()), Operand::Imm(is_inverted.into()))
    }

    pub(super) fn branch(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        if if_true != if_false {
            let opcode = if self.set_vcc(condition) {
                Opcode::S_CBRANCH_VCCZ
            } else {
                Opcode::S_CBRANCH_VCCNZ
            };
            self.out.emit(opcode, &[Operand::Block(if_true)]);
            self.out.function.blocks[self.out.block].successors.push(if_true);
        }
        self.jump(if_false);
    }
}

fn comparison_opcode(predicate: Predicate) -> Opcode {
    match predicate {
        Predicate::Eq => Opcode::V_CMP_EQ_U32_e32,
        Predicate::Ne => Opcode::V_CMP_NE_U32_e32,
        Predicate::Slt => Opcode::V_CMP_LT_I32_e32,
        Predicate::Sle => Opcode::V_CMP_LE_I32_e32,
        Predicate::Sgt => Opcode::V_CMP_GT_I32_e32,
        Predicate::Sge => Opcode::V_CMP_GE_I32_e32,
        Predicate::Oeq => Opcode::V_CMP_EQ_F32_e32,
        Predicate::Une => Opcode::V_CMP_NEQ_F32_e32,
        Predicate::Olt => Opcode::V_CMP_LT_F32_e32,
        Predicate::Ole => Opcode::V_CMP_LE_F32_e32,
        Predicate::Ogt => Opcode::V_CMP_GT_F32_e32,
        Predicate::Oge => Opcode::V_CMP_GE_F32_e32,
    }
}
