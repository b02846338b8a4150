//! Checks the operators that compute a value, and folds them if they can be.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::arithmetic::{convert, fold_binary, fold_unary, is_true, operand_type};
use crate::frontend::ast::*;

/// An operand, with the type of its value.
type Operand = (ExprId, Ty);

impl Checker<'_, '_> {
    pub(super) fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> Result<Ty> {
        let own = if op == UnaryOp::Not { self.scalar(operand) } else { self.number(operand) }?;
        match op {
            UnaryOp::Not => self.truth_value(id, op.symbol()),
            UnaryOp::BitNot => {
                self.reporter.spelled_extension(self.span(id), Feature::BitOperator, "~");
                self.require_integers(id, op.symbol(), &[own])?
            }
            UnaryOp::Plus | UnaryOp::Minus => {}
        }
        let ty = own.promoted();
        self.facts.constants[id] =
            self.facts.constants[operand].map(|value| fold_unary(op, ty, convert(value, own, ty)));
        Ok(if op == UnaryOp::Not { Ty::INT } else { ty })
    }

    pub(super) fn binary(&mut self, id: ExprId) -> Result<Ty> {
        let (mut lhs, links) = self.ast.chain(id, |link| link.op != BinaryOp::Comma);
        let mut result = self.scalar(lhs);
        for Link { id, op, rhs } in links {
            let feature = match op {
                BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => Some(Feature::BitOperator),
                BinaryOp::Shl | BinaryOp::Shr => Some(Feature::Shift),
                _ => None,
            };
            if let Some(feature) = feature {
                self.reporter.spelled_extension(self.span(id), feature, op.symbol());
            }
            result = self.both(result, |checker| checker.scalar(rhs)).and_then(|(a, b)| {
                self.facts.type_of[id] = self.operation(id, op, [(lhs, a), (rhs, b)])?;
                let constants = &mut self.facts.constants;
                if a.is_number() && b.is_number() || op.is_logical() {
                    constants[id] =
                        constants[lhs].and_then(|lhs| fold_binary(op, [a, b], lhs, constants[rhs]));
                }
                Ok(self.facts.type_of[id])
            });
            lhs = id;
        }
        result
    }

    /// The type of the result. `id` is the operation, or the compound assignment.
    pub(super) fn operation(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        operands: [Operand; 2],
    ) -> Result<Ty> {
        let [(_, a), (_, b)] = operands;
        let is_test = op.is_comparison() || op.is_logical();
        if is_test {
            self.truth_value(id, op.symbol());
        }
        if op.is_logical() {
            return Ok(Ty::INT);
        } else if !a.is_number() || !b.is_number() {
            return self.pointer_operation(id, op, operands);
        } else if op.needs_integers() {
            self.require_integers(id, op.symbol(), &[a, b])?;
        }
        let ty = operand_type(op, a, b);
        operands.into_iter().for_each(|(operand, own)| self.note_widening(operand, own, ty));
        Ok(if is_test { Ty::INT } else { ty })
    }

    fn pointer_operation(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        operands: [Operand; 2],
    ) -> Result<Ty> {
        let [(lhs, a), (rhs, b)] = operands;
        let targets = [a, b].map(|ty| self.facts.types.target(ty));
        let agree = matches!(targets, [Some(a), Some(b)] if self.are_same_targets(a, b));
        let can_meet = self.common_pointer(operands).is_some();
        let (pointer, result) = match (op, targets) {
            (BinaryOp::Add | BinaryOp::Sub, [Some(_), None]) if b.is_integer() => (operands[0], a),
            (BinaryOp::Add, [None, Some(_)]) if a.is_integer() => (operands[1], b),
            (BinaryOp::Sub, _) if agree => (operands[0], Ty::LONG),
            (BinaryOp::Eq | BinaryOp::Ne, _) if can_meet => {
                return Ok(Ty::INT);
            }
            _ if op.is_comparison() && agree => return Ok(Ty::INT),
            _ if op.is_comparison() || matches!(op, BinaryOp::Add | BinaryOp::Sub) => {
                return Err(self.clash(id, format_args!("`{}`", op.symbol()), [lhs, rhs]));
            }
            _ => return Err(self.not_a_number(if a.is_number() { rhs } else { lhs })),
        };
        self.require_stride(pointer.0, pointer.1).map(|()| result)
    }

    /// A pointer can step only over what has a size.
    pub(super) fn require_stride(&self, id: ExprId, ty: Ty) -> Result<()> {
        let target = self.facts.types.target(ty);
        target.map_or(Ok(()), |target| {
            self.size_of(target, self.span(id), "what a pointer steps over").map(drop)
        })
    }

    /// The type in which two pointers meet, one of which may be a null constant.
    fn common_pointer(&mut self, [(lhs, a), (rhs, b)]: [Operand; 2]) -> Option<Ty> {
        let targets = [a, b].map(|ty| self.facts.types.target(ty));
        let (target, other) = match targets {
            [Some(_), _] if self.is_null(rhs) => return Some(a),
            [_, Some(_)] if self.is_null(lhs) => return Some(b),
            [Some(x), Some(y)] if y.is_void() => (y, x),
            [Some(x), Some(y)] if x.is_void() || self.are_same_targets(x, y) => (x, y),
            _ => return None,
        };
        Some(self.facts.types.pointer_to(target.qualified_as(other)))
    }

    fn clash(&self, id: ExprId, what: impl std::fmt::Display, operands: [ExprId; 2]) -> Diagnostic {
        let [a, b] = operands.map(|operand| self.spell(self.facts.type_of[operand]));
        Code::TypeMismatch.at(self.span(id), format!("{what} cannot take `{a}` and `{b}` together"))
    }

    /// `a, b, c` has the type and the value of `c`. As in C, it is never constant.
    pub(super) fn comma(&mut self, id: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Comma);
        let is_unused = self.unused == Some(id);
        let (first, links) = self.ast.chain(id, |link| link.op == BinaryOp::Comma);
        let mut result = self.effect(first);
        for link in links {
            let check = if is_unused || link.id != id { Self::effect } else { Self::value };
            result = self.both(result, |checker| check(checker, link.rhs)).map(|(_, ty)| ty);
            self.facts.type_of[link.id] = *result.as_ref().unwrap_or(&Ty::VOID);
        }
        result
    }

    pub(super) fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        arms: [ExprId; 2],
        is_unused: bool,
    ) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Conditional);
        let check = if is_unused { Self::effect } else { Self::value };
        let checked = self.scalar(condition);
        let (_, (a, b)) = self.both(checked, |checker| {
            let first = check(checker, arms[0]);
            checker.both(first, |checker| check(checker, arms[1]))
        })?;
        let operands = [(arms[0], a), (arms[1], b)];
        let ty = match self.common_pointer(operands) {
            _ if a.is_number() && b.is_number() => a.common(b),
            Some(pointer) => pointer,
            None if a == b => return Ok(a),
            // One arm may be a `printf` that has lost its result.
            None if is_unused
                && self.follows(Rule::TakesAllOfSysY)
                && (a.is_void() || b.is_void()) =>
            {
                return Ok(Ty::VOID);
            }
            None => return Err(self.clash(id, "`?:`", arms)),
        };
        operands.into_iter().for_each(|(arm, own)| self.note_widening(arm, own, ty));
        let constants = &mut self.facts.constants;
        let chosen = constants[condition].map(|truth| operands[usize::from(!is_true(truth))]);
        constants[id] = chosen.and_then(|(arm, own)| Some(convert(constants[arm]?, own, ty)));
        Ok(ty)
    }

    fn require_integers(&self, id: ExprId, symbol: &str, operands: &[Ty]) -> Result<()> {
        let Some(&real) = operands.iter().find(|ty| ty.is_floating()) else { return Ok(()) };
        let message = format!("`{symbol}` works on `int`, not on `{}`", self.spell(real));
        Err(Code::NotAnInteger
            .at(self.span(id), message)
            .with_help("`(int)` before a value drops its fraction"))
    }

    /// The dialects' definitions have comparisons and logic only in the condition of a statement.
    fn truth_value(&self, id: ExprId, symbol: &str) {
        if !self.in_condition {
            self.reporter.spelled_extension(self.span(id), Feature::TruthValue, symbol);
        }
    }
}
