//! Checks expressions, and notes the value of each constant one.

use super::Checker;
use super::types::Type;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frontend::ast::*;
use crate::frontend::not_in_language::{not_in_language, word_of_c};
use crate::support::text::counted;

impl Checker<'_> {
    pub(super) fn expression(&mut self, id: ExprId) -> Result<Type> {
        let Expr { ref kind, span } = self.ast.exprs[id];
        match *kind {
            ExprKind::Number(value) => {
                self.facts.constants[id] = Some(value);
                Ok(Type::Scalar(value.scalar()))
            }
            ExprKind::String(_) => Err(not_in_language(
                span,
                "a string as a value",
                "a string can only be the format of `printf`; use an array of `int`",
            )),
            ExprKind::Paren(inner) => {
                let ty = self.nested(span, |checker| checker.expression(inner))?;
                self.facts.constants[id] = self.facts.constants[inner];
                Ok(ty)
            }
            ExprKind::Variable { name, indices } => self.variable_use(id, name, &self.ast[indices]),
            ExprKind::Call { name, args } => {
                self.nested(span, |checker| checker.call(id, name, &checker.ast[args]))
            }
            ExprKind::Unary { op, operand } => {
                self.nested(span, |checker| checker.unary(id, op, operand))
            }
            ExprKind::Binary { op: BinaryOp::Comma, .. } => self.comma(id),
            ExprKind::Binary { .. } => self.binary(id),
            ExprKind::Assign { op, target, value } => {
                if op.is_none() {
                    self.reporter.extension(span, "an assignment as an expression");
                }
                self.nested(span, |checker| checker.assignment(id, op, target, value))
            }
            ExprKind::Step { op, is_prefix, target } => {
                self.nested(span, |checker| checker.step(id, op, is_prefix, target))
            }
            ExprKind::Conditional { condition, if_true, if_false } => {
                self.nested(span, |checker| checker.conditional(id, condition, [if_true, if_false]))
            }
            ExprKind::Cast { to, operand } => {
                self.nested(span, |checker| checker.cast(id, to, operand))
            }
        }
    }

    /// Checks an expression that must be an `int` or a `float`. Either converts to the other.
    pub(super) fn number(&mut self, id: ExprId) -> Result<Scalar> {
        let ty = self.expression(id)?;
        self.as_number(id, ty)
    }

    pub(super) fn as_number(&self, id: ExprId, ty: Type) -> Result<Scalar> {
        let (found, help) = match ty {
            Type::Scalar(scalar) => return Ok(scalar),
            Type::Void => {
                ("a call to a `void` function".into(), "call it in a statement of its own")
            }
            array => (
                format!("an array of type `{array}`"),
                "give an index for each dimension, as in `a[i]`",
            ),
        };
        Err(Code::NotANumber
            .at(self.span(id), format!("expected a number, found {found}"))
            .with_help(help))
    }

    pub(super) fn integer(&mut self, id: ExprId, what: &str) -> Result<()> {
        match self.number(id)? {
            Scalar::Int => Ok(()),
            Scalar::Float => Err(Code::NotAnInteger
                .at(self.span(id), format!("{what} must be an `int`, not a `float`"))
                .with_help("`(int)` before a value drops its fraction")),
        }
    }

    fn variable_use(&mut self, id: ExprId, name: Ident<'_>, indices: &[ExprId]) -> Result<Type> {
        let var = self.scopes.lookup(name.text).ok_or_else(|| self.unknown_variable(name))?;
        if self.broken.contains(&var) {
            return Err(Diagnostic::follow_on());
        }
        self.facts.bindings[id] = var;
        for &index in indices {
            self.nested(self.span(index), |checker| checker.integer(index, "an array index"))?;
        }
        let Some(ty) = self.type_after_indexing(var, indices.len()) else {
            let message = match self.rank(var) {
                0 => format!("`{}` is not an array", name.text),
                rank => format!("`{}` has only {}", name.text, counted(rank, "dimension")),
            };
            return Err(Code::TooManySubscripts
                .at(self.span(id), message)
                .with_label(self.ast.vars[var].name.span, "declared here"));
        };
        if self.ast.vars[var].is_const
            && indices.len() == self.rank(var)
            && self.being_initialized != Some(var)
        {
            self.facts.constants[id] = self.constant_element(var, indices);
        }
        Ok(ty)
    }

    fn unknown_variable(&self, name: Ident<'_>) -> Diagnostic {
        if self.reporter.is_full() || !self.reporter.excuse(name.text) {
            return Diagnostic::follow_on();
        }
        let error = Code::UnknownVariable
            .at(name.span, format!("there is no variable `{}` here", name.text));
        let is_near = |var: &&Var<'_>| {
            var.name.text == name.text
                && var.name.span.start > self.ast.functions[self.current_function].name.span.start
        };
        let elsewhere = self
            .ast
            .vars
            .values()
            .filter(is_near)
            .min_by_key(|var| var.name.span.start.abs_diff(name.span.start));
        match (self.functions.get(name.text), elsewhere) {
            (Some(_), _) => {
                error.with_help(format!("to call the function, write `{}(...)`", name.text))
            }
            (_, Some(var)) => error.with_label(
                var.name.span,
                "this one can be used only from here to the end of its block",
            ),
            _ => word_of_c(name.text, name.span).unwrap_or_else(|| {
                error.suggesting(name.text, self.scopes.visible().map(|(name, _)| name))
            }),
        }
    }

    fn rank(&self, var: VarId) -> usize {
        usize::from(self.ast.vars[var].open_dim.is_some()) + self.facts.dims[var].len()
    }

    pub(super) fn parameter_type(&self, param: VarId) -> Result<Type> {
        self.type_after_indexing(param, 0)
            .filter(|_| !self.broken.contains(&param))
            .ok_or_else(Diagnostic::follow_on)
    }

    /// The type of `var` with `count` subscripts, unless they are too many.
    fn type_after_indexing(&self, var: VarId, count: usize) -> Option<Type> {
        let (scalar, dims) = (self.ast.vars[var].scalar, &self.facts.dims[var]);
        Some(match self.rank(var).checked_sub(count)? {
            0 => Type::Scalar(scalar),
            rank => Type::Array { scalar, rows: dims[dims.len() + 1 - rank..].to_vec() },
        })
    }

    fn constant_element(&self, var: VarId, indices: &[ExprId]) -> Option<Constant> {
        let initial = &self.facts.initial[var];
        let mut position = 0;
        for (&index, &len) in indices.iter().zip(&self.facts.dims[var]) {
            let index = Some(self.facts.constants[index]?.bits()).filter(|&index| index < len)?;
            position = position * len + index;
        }
        let value = match initial.binary_search_by_key(&position, |&(position, _)| position) {
            Ok(found) => self.facts.constants[initial[found].1]?,
            Err(_) => Constant::Int(0),
        };
        Some(value.convert(self.ast.vars[var].scalar))
    }
}
