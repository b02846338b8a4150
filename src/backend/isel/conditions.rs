//! Selects comparisons, and the branches on them.

use super::{Selected, Selector};
use crate::ir::{BlockId, InstId, InstKind, Predicate, Type, Value};
use crate::mir::{Opcode, Operand};

impl Selector<'_> {
    /// A comparison is left to its users, unless it compares conditions: each user would then
    /// compute a whole tree of them.
    pub(super) fn comparison(&mut self, id: InstId, lhs: Value) -> Selected {
        if self.program.module.type_of(self.function, lhs) != Type::I1 {
            return Selected::Condition;
        }
        self.selected[id] = Some(Selected::Condition);
        Selected::Operand(self.condition_value(Value::Inst(id)))
    }

    /// Sets VCC from `condition`. Returns whether VCC holds its opposite.
    fn set_vcc(&mut self, mut condition: Value) -> bool {
        let mut is_inverted = false;
        while let Some((inner, inverts)) = self.function.retested(condition) {
            condition = inner;
            is_inverted ^= inverts;
        }
        if let (Value::Inst(id), Selected::Condition) = (condition, self.lookup(condition))
            && let InstKind::Compare { predicate, lhs, rhs } = self.function.insts[id].kind
        {
            let (lhs, rhs) = (self.operand(lhs), self.operand(rhs));
            let (opcode, gives_opposite) = comparison_opcode(predicate);
            self.out.compare(opcode, lhs, rhs);
            is_inverted ^= gives_opposite;
        } else {
            let value = self.operand(condition);
            self.out.compare(Opcode::V_CMP_NE_U32_e32, Operand::Imm(0), value);
        }
        is_inverted
    }

    /// `condition` as 0 or 1 in a register.
    pub(super) fn condition_value(&mut self, condition: Value) -> Operand {
        self.choose(condition, Value::Int(1), Value::Int(0))
    }

    pub(super) fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Operand {
        if let Some((opcode, lhs, rhs)) = self.extremum(condition, if_true, if_false) {
            let (a, b) = (self.operand(lhs), self.operand(rhs));
            return self.out.short(opcode, a, b);
        }
        // These may need VCC themselves, so they come first.
        let (a, b) = (self.operand(if_true), self.operand(if_false));
        if self.set_vcc(condition) { self.out.select(b, a) } else { self.out.select(a, b) }
    }

    /// `a < b ? a : b` and the like.
    fn extremum(
        &self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<(Opcode, Value, Value)> {
        let InstKind::Compare { predicate, lhs, rhs } = *self.function.definition(condition)?
        else {
            return None;
        };
        (predicate.is_signed() && [(lhs, rhs), (rhs, lhs)].contains(&(if_true, if_false)))
            .then_some(())?;
        let takes_lesser = matches!(predicate, Predicate::Slt | Predicate::Sle) == (if_true == lhs);
        Some((if takes_lesser { Opcode::V_MIN_I32_e32 } else { Opcode::V_MAX_I32_e32 }, lhs, rhs))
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

/// The opcode, and whether it tests for the opposite of `predicate`.
fn comparison_opcode(predicate: Predicate) -> (Opcode, bool) {
    use Opcode::*;
    match predicate {
        Predicate::Eq => (V_CMP_EQ_U32_e32, false),
        Predicate::Ne => (V_CMP_NE_U32_e32, false),
        Predicate::Slt => (V_CMP_LT_I32_e32, false),
        Predicate::Sle => (V_CMP_LE_I32_e32, false),
        Predicate::Sgt => (V_CMP_GT_I32_e32, false),
        Predicate::Sge => (V_CMP_GE_I32_e32, false),
        Predicate::Uge | Predicate::Ult => (V_CMP_GE_U32_e32, predicate == Predicate::Ult),
        Predicate::Ugt | Predicate::Ule => (V_CMP_GT_U32_e32, predicate == Predicate::Ule),
        Predicate::Oeq => (V_CMP_EQ_F32_e32, false),
        Predicate::Une => (V_CMP_NEQ_F32_e32, false),
        Predicate::Olt | Predicate::FUge => (V_CMP_LT_F32_e32, predicate == Predicate::FUge),
        Predicate::Ole | Predicate::FUgt => (V_CMP_LE_F32_e32, predicate == Predicate::FUgt),
        Predicate::Ogt | Predicate::FUle => (V_CMP_GT_F32_e32, predicate == Predicate::FUle),
        Predicate::Oge | Predicate::FUlt => (V_CMP_GE_F32_e32, predicate == Predicate::FUlt),
        Predicate::One | Predicate::Ueq => (V_CMP_LG_F32_e32, predicate == Predicate::Ueq),
        Predicate::Ord | Predicate::Uno => (V_CMP_O_F32_e32, predicate == Predicate::Uno),
    }
}
