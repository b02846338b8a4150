//! Lowers the expressions that change a variable.

use super::Lowering;
use crate::frontend::ast::{BinaryOp, ExprId};
use crate::ir::Value;
use crate::support::source::Span;

impl Lowering<'_> {
    /// As in C++17, the value comes before the target's subscripts, which are evaluated once.
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Value {
        let value = self.expression(value);
        let address = self.address(self.ast.without_parentheses(target));
        match op {
            Some(op) => self.update(address, op, value, span).1,
            None => self.assign(value, address, span),
        }
    }

    /// `++` or `--`.
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        is_prefix: bool,
        target: ExprId,
        span: Span,
    ) -> Value {
        let address = self.address(self.ast.without_parentheses(target));
        let (old, new) = self.update(address, op, Value::Int(1), span);
        if is_prefix { new } else { old }
    }

    /// Returns the old value and the new.
    fn update(
        &mut self,
        address: Value,
        op: BinaryOp,
        operand: Value,
        span: Span,
    ) -> (Value, Value) {
        let old = self.load(address, span);
        let new = self.binary(op, old, operand, span);
        (old, self.assign(new, address, span))
    }
}
