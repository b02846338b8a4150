//! Selects the uses of a condition other than a branch.

use super::{Comparison, Selector};
use crate::ir::{BinaryOp, InstKind, Predicate, Type, Value};
use crate::mir::{Opcode, Operand};

impl Selector<'_> {
    /// Gives the register that has `condition`, and whether it has the opposite.
    pub(super) fn test(&mut self, condition: Value) -> (Operand, bool) {
        let condition = self.module.uniform(self.function, condition);
        if self.lane_type(condition).is_some() {
            return (self.mask(condition), false);
        }
        // It is tested on the unit that makes the choice, whichever has its operands.
        let Comparison { opcode, operands: [a, b], is_inverted, .. } = self.comparison(condition);
        (self.out.compare(opcode, a, b), is_inverted)
    }

    pub(super) fn zero_or_one(&mut self, condition: Value) -> Operand {
        self.choose(condition, Value::Int(1), Value::Int(0))
    }

    pub(super) fn choose(&mut self, condition: Value, if_true: Value, if_false: Value) -> Operand {
        if let Some((opcode, lhs, rhs)) = self.extremum(condition, if_true, if_false) {
            let (a, b) = (self.operand(lhs), self.operand(rhs));
            return self.out.short(opcode, a, b);
        }
        // These may need VCC or SCC themselves, so they come first.
        let (a, b) = (self.operand(if_true), self.operand(if_false));
        match self.test(condition) {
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
            [lhs, rhs, if_true, if_false].map(|value| self.module.uniform(self.function, value));
        use Predicate::*;
        // `x < 0 ? -x : x` is the greater of the two, since `x < 0` says that `x < -x`.
        let is_negated = |value| {
            let difference = self.function.operands_of(BinaryOp::Sub, value);
            difference.is_some_and(|(zero, x)| {
                [zero, x].map(|it| self.module.uniform(self.function, it)) == [Value::Int(0), lhs]
            })
        };
        let negated = [if_true, if_false].into_iter().find(|&arm| is_negated(arm));
        let rhs = negated.filter(|_| predicate.is_signed() && rhs == Value::Int(0)).unwrap_or(rhs);
        [(lhs, rhs), (rhs, lhs)].contains(&(if_true, if_false)).then_some(())?;
        let [first_if_true, second_if_true] = match predicate {
            Slt | Sle => [Opcode::V_MIN_I32_e32, Opcode::V_MAX_I32_e32],
            Sgt | Sge => [Opcode::V_MAX_I32_e32, Opcode::V_MIN_I32_e32],
            Ult | Ule => [Opcode::V_MIN_U32_e32, Opcode::V_MAX_U32_e32],
            Ugt | Uge => [Opcode::V_MAX_U32_e32, Opcode::V_MIN_U32_e32],
            _ => return None,
        };
        let opcode = if if_true == lhs { first_if_true } else { second_if_true };
        // The simulator may take an unsigned minimum of equals for the end of a division by zero.
        let must_differ = matches!(self.function.definition(lhs),
            Some(&InstKind::Binary { op: BinaryOp::Sub, lhs: whole, rhs: step })
            if whole == rhs && self.module.uniform(self.function, step).integer().is_some_and(|it| it != 0));
        (opcode != Opcode::V_MIN_U32_e32 || must_differ).then_some((opcode, lhs, rhs))
    }
}

/// The opcode, and whether it tests for the opposite of `predicate`.
pub(super) fn comparison_opcode(predicate: Predicate, ty: Type) -> (Opcode, bool) {
    use Opcode::*;
    let (opcode, gives_opposite) = match predicate {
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
    };
    (opcode.form().double.filter(|_| ty == Type::DOUBLE).unwrap_or(opcode), gives_opposite)
}
