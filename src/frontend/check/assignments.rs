//! Checks the expressions that change a variable.

use super::Checker;
use super::types::Type;
use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        id: ExprId,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    ) -> Result<Type> {
        op.into_iter().for_each(|op| {
            self.reporter.extension(
                self.span(id),
                format_args!("the compound assignment `{}=`", op.symbol()),
            )
        });
        if target != self.ast.without_parentheses(target) {
            self.reporter.extension(self.span(target), "a target in parentheses");
        }
        let target_type = self.expression(target).and_then(|ty| self.changeable(target, ty));
        let (scalar, value) = self.both(target_type, |checker| checker.number(value))?;
        op.map(|op| self.operation(id, op, [scalar, value])).transpose()?;
        Ok(Type::Scalar(scalar))
    }

    /// Before what cannot change, as in `--1`, `++` and `--` are the two signs that they are in SysY.
    pub(super) fn step(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        is_prefix: bool,
        target: ExprId,
    ) -> Result<Type> {
        let scalar = self.number(target)?;
        let is_variable = matches!(
            self.ast.exprs[self.ast.without_parentheses(target)].kind,
            ExprKind::Variable { .. }
        );
        if is_prefix && (!is_variable || self.facts.constants[target].is_some()) {
            self.facts.sign_pairs.insert(id);
            self.facts.constants[id] = self.facts.constants[target];
        } else {
            self.reporter.extension(self.span(id), format_args!("`{0}{0}`", op.symbol()));
            self.changeable(target, Type::Scalar(scalar))?;
        }
        Ok(Type::Scalar(scalar))
    }

    fn changeable(&self, target: ExprId, ty: Type) -> Result<Scalar> {
        let (span, inner) = (self.span(target), self.ast.without_parentheses(target));
        let ExprKind::Variable { name, .. } = self.ast.exprs[inner].kind else {
            let error =
                Code::NotAssignable.at(span, "only a variable or an array element can be changed");
            return Err(if self.in_condition {
                error.with_help("to compare, write `==`")
            } else {
                error
            });
        };
        let var = &self.ast.vars[self.facts.bindings[inner]];
        match ty {
            _ if var.is_const => Err(Code::ConstantChanged
                .at(span, format!("cannot change the constant `{}`", name.text))
                .with_label(var.name.span, "declared `const` here")),
            Type::Scalar(scalar) => Ok(scalar),
            _ => Err(Code::NotAssignable
                .at(span, "cannot assign to a whole array")
                .with_help("assign to its elements one by one")),
        }
    }
}
