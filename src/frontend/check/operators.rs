//! Checks the operators that compute a number, and folds them if they can be.

use super::Checker;
use super::types::Type;
use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;

impl Checker<'_> {
    pub(super) fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> Result<Type> {
        let scalar = self.number(operand)?;
        match op {
            UnaryOp::Not => self.truth_value(id, op.symbol()),
            UnaryOp::BitNot => {
                self.reporter.extension(self.span(id), "the bit operator `~`");
                self.require_integers(id, op.symbol(), &[scalar])?
            }
            UnaryOp::Plus | UnaryOp::Minus => {}
        }
        self.facts.constants[id] = self.facts.constants[operand].map(|value| value.unary(op));
        Ok(Type::Scalar(if op == UnaryOp::Not { Scalar::Int } else { scalar }))
    }

    pub(super) fn cast(&mut self, id: ExprId, to: Scalar, operand: ExprId) -> Result<Type> {
        self.reporter.extension(self.span(id), "a cast");
        self.number(operand)?;
        self.facts.constants[id] = self.facts.constants[operand].map(|value| value.convert(to));
        Ok(Type::Scalar(to))
    }

    pub(super) fn binary(&mut self, id: ExprId) -> Result<Type> {
        let (mut lhs, links) = self.ast.chain(id, |link| link.op != BinaryOp::Comma);
        let mut result = self.number(lhs);
        for Link { id, op, rhs } in links {
            let what = match op {
                BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => Some("the bit operator"),
                BinaryOp::Shl | BinaryOp::Shr => Some("the shift"),
                _ => None,
            };
            what.into_iter().for_each(|what| {
                self.reporter.extension(self.span(id), format_args!("{what} `{}`", op.symbol()))
            });
            result = self
                .both(result, |checker| checker.number(rhs))
                .and_then(|(a, b)| self.operation(id, op, [a, b]));
            let constants = &mut self.facts.constants;
            constants[id] = constants[lhs].and_then(|lhs| lhs.binary(op, constants[rhs]));
            lhs = id;
        }
        result.map(Type::Scalar)
    }

    /// The type of the result. `id` is the operation, or the compound assignment.
    pub(super) fn operation(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        operands: [Scalar; 2],
    ) -> Result<Scalar> {
        if op.needs_integers() {
            self.require_integers(id, op.symbol(), &operands)?;
        } else if !op.is_arithmetic() {
            self.truth_value(id, op.symbol());
        } else if operands.contains(&Scalar::Float) {
            self.facts.is_float[id] = true;
            return Ok(Scalar::Float);
        }
        Ok(Scalar::Int)
    }

    /// `a, b, c` has the type and the value of `c`. As in C, it is never constant.
    pub(super) fn comma(&mut self, id: ExprId) -> Result<Type> {
        self.reporter.extension(self.span(id), "the comma operator");
        let (first, links) = self.ast.chain(id, |link| link.op == BinaryOp::Comma);
        let next = |checker: &mut Self, earlier, link: &Link| {
            Ok(checker.both(earlier, |checker| checker.expression(link.rhs))?.1)
        };
        let first = self.expression(first);
        links.iter().fold(first, |earlier, link| next(self, earlier, link))
    }

    /// The arms are both numbers, or both calls to `void` functions.
    pub(super) fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        [if_true, if_false]: [ExprId; 2],
    ) -> Result<Type> {
        self.reporter.extension(self.span(id), "`?:`");
        let checked = self.number(condition);
        let (_, (first, second)) = self.both(checked, |checker| {
            let first = checker.expression(if_true);
            checker.both(first, |checker| checker.expression(if_false))
        })?;
        if first == Type::Void && second == Type::Void {
            self.facts.void_conditionals.insert(id);
            return Ok(Type::Void);
        }
        let scalars = [self.as_number(if_true, first)?, self.as_number(if_false, second)?];
        let scalar = if scalars.contains(&Scalar::Float) { Scalar::Float } else { Scalar::Int };
        self.facts.is_float[id] = scalar == Scalar::Float;
        let constants = &mut self.facts.constants;
        let chosen = constants[condition]
            .and_then(|truth| constants[if truth.is_true() { if_true } else { if_false }]);
        constants[id] = chosen.map(|value| value.convert(scalar));
        Ok(Type::Scalar(scalar))
    }

    fn require_integers(&self, id: ExprId, symbol: &str, operands: &[Scalar]) -> Result<()> {
        if !operands.contains(&Scalar::Float) {
            return Ok(());
        }
        let error = Code::NotAnInteger
            .at(self.span(id), format!("`{symbol}` works on `int`, not on `float`"));
        Err(error.with_help("`(int)` before a value drops its fraction"))
    }

    /// The dialects' definitions have comparisons and logic only in the condition of a statement.
    fn truth_value(&self, id: ExprId, symbol: &str) {
        if !self.in_condition {
            self.reporter.extension(self.span(id), format_args!("`{symbol}` outside a condition"));
        }
    }
}
