//! Selects comparisons, and the branches on them.

use super::selector::{Selected, Selector};
use crate::ir::{BlockId, InstId, InstKind, Predicate, Type, Value};
use crate::mir::{Opcode, Operand, Reg};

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

    /// Gives the register that has `condition`, and whether it has the opposite.
    pub(super) fn test(&mut self, condition: Value, is_for_branch: bool) -> (Operand, bool) {
        let (mut condition, mut is_inverted) = (self.uniform(condition), false);
        if self.lane_type(condition).is_some() {
            return (self.mask(condition), false);
        }
        while let Some((inner, inverts)) = self.function.retested(condition) {
            condition = inner;
            is_inverted ^= inverts;
        }
        let (opcode, lhs, rhs, is_scalar) = if let (Value::Inst(id), Selected::Condition) =
            (condition, self.lookup(condition))
            && let InstKind::Compare { predicate, lhs, rhs } = self.function.insts[id].kind
        {
            let (opcode, gives_opposite) = comparison_opcode(predicate);
            let opcode = opcode
                .form()
                .double
                .filter(|_| self.type_of(lhs) == Type::DOUBLE)
                .unwrap_or(opcode);
            is_inverted ^= gives_opposite;
            (opcode, self.operand(lhs), self.operand(rhs), self.suits_scalar_unit(id))
        } else {
            let value = self.operand(condition);
            let is_scalar = value.reg().is_some() && !self.out.is_vgpr(value);
            (Opcode::V_CMP_NE_U32_e32, Operand::Imm(0), value, is_scalar)
        };
        // A choice is tested on the unit that makes it. A branch can follow either.
        if is_for_branch {
            self.out.on_scalar_unit = is_scalar;
            return (self.out.compare_for_branch(opcode, lhs, rhs), is_inverted);
        }
        (self.out.compare(opcode, lhs, rhs), is_inverted)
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
        // These may need VCC or SCC themselves, so they come first.
        let (a, b) = (self.operand(if_true), self.operand(if_false));
        match self.test(condition, false) {
            (opposite, true) => self.out.select(opposite, b, a),
            (condition, false) => self.out.select(condition, a, b),
        }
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
        let [lhs, rhs, if_true, if_false] =
            [lhs, rhs, if_true, if_false].map(|value| self.uniform(value));
        (predicate.is_signed() && [(lhs, rhs), (rhs, lhs)].contains(&(if_true, if_false)))
            .then_some(())?;
        let takes_lesser = matches!(predicate, Predicate::Slt | Predicate::Sle) == (if_true == lhs);
        Some((if takes_lesser { Opcode::V_MIN_I32_e32 } else { Opcode::V_MAX_I32_e32 }, lhs, rhs))
    }

    pub(super) fn branch(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        if if_true != if_false {
            let (flag, is_inverted) = self.test(condition, true);
            let opcode = match (flag == Reg::Scc.into(), is_inverted) {
                (true, false) => Opcode::S_CBRANCH_SCC1,
                (true, true) => Opcode::S_CBRANCH_SCC0,
                (false, false) => Opcode::S_CBRANCH_VCCNZ,
                (false, true) => Opcode::S_CBRANCH_VCCZ,
            };
            self.out.emit(opcode, &[Operand::Block(if_true)]);
            self.out.function.blocks[self.out.block].successors.push(if_true);
        }
        self.out.jump(if_false);
    }
}

/// The opcode, and whether it tests for the opposite of `predicate`.
pub(super) fn comparison_opcode(predicate: Predicate) -> (Opcode, bool) {
    use Opcode::*;
    match predicate {
        Predicate::Eq => (V_CMP_EQ_U32_e32, false),
        Predicate::Ne => (V_CMP_NE_U32_e32, false),
        Predicate::Slt => (V_CMP_LT_I32_e32, false),
        Predicate::Sle => (V_CMP_LE_I32_e32, false),
        Predicate::Sgt => (V_CMP_GT_I32_e32, false),
        Predicate::Sge => (V_CMP_GE_I32_e32, false),
        Predicate::Ult => (V_CMP_LT_U32_e32, false),
        Predicate::Ule => (V_CMP_LE_U32_e32, false),
        Predicate::Ugt => (V_CMP_GT_U32_e32, false),
        Predicate::Uge => (V_CMP_GE_U32_e32, false),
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
