//! Checks expressions, and notes the value of each constant one.

use super::Checker;
use super::types::Type;
use crate::diagnostic::{Diagnostic, Result};
use crate::frontend::ast::*;
use crate::text::counted;

impl Checker<'_> {
    pub(super) fn expression(&mut self, id: ExprId) -> Result<Type> {
        let Expr { ref kind, span } = self.ast.exprs[id];
        match *kind {
            ExprKind::Number(value) => {
                self.facts.constants[id] = Some(value);
                Ok(Type::Scalar(value.scalar()))
            }
            ExprKind::String(_) => {
                Err(Diagnostic::at(span, "a string can only be the first argument of `putf`"))
            }
            ExprKind::Paren(inner) => {
                let ty = self.nested(span, |checker| checker.expression(inner))?;
                self.facts.constants[id] = self.facts.constants[inner];
                Ok(ty)
            }
            ExprKind::Variable { name, ref indices } => self.variable_use(id, name, indices),
            ExprKind::Call { name, ref args } => {
                self.nested(span, |checker| checker.call(id, name, args))
            }
            ExprKind::Unary { op, operand } => {
                self.nested(span, |checker| checker.unary(id, op, operand))
            }
            ExprKind::Binary { .. } => self.binary(id),
        }
    }

    /// Checks an expression that must be an `int` or a `float`. Either converts to the other.
    pub(super) fn number(&mut self, id: ExprId) -> Result<Scalar> {
        let found = match self.expression(id)? {
            Type::Scalar(scalar) => return Ok(scalar),
            Type::Void => "a call to a `void` function".into(),
            array => format!("an array of type `{array}`"),
        };
        Err(Diagnostic::at(self.span(id), format!("expected a number, found {found}")))
    }

    pub(super) fn integer(&mut self, id: ExprId, what: &str) -> Result<()> {
        match self.number(id)? {
            Scalar::Int => Ok(()),
            Scalar::Float => Err(Diagnostic::at(
                self.span(id),
                format!("{what} must be an `int`, not a `float`"),
            )),
        }
    }

    fn variable_use(&mut self, id: ExprId, name: Ident<'_>, indices: &[ExprId]) -> Result<Type> {
        let Some(var) = self.scopes.lookup(name.text) else {
            let error =
                Diagnostic::at(name.span, format!("there is no variable `{}` here", name.text));
            return Err(match self.functions.get(name.text) {
                Some(_) => {
                    error.with_help(format!("to call the function, write `{}(...)`", name.text))
                }
                None => error,
            });
        };
        self.facts.bindings[id] = var;
        for &index in indices {
            self.nested(self.span(index), |checker| checker.integer(index, "an array index"))?;
        }
        let Some(ty) = self.type_after_indexing(var, indices.len()) else {
            let message = match self.rank(var) {
                0 => format!("`{}` is not an array", name.text),
                rank => format!("`{}` has only {}", name.text, counted(rank, "dimension")),
            };
            return Err(Diagnostic::at(self.span(id), message)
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

    fn rank(&self, var: VarId) -> usize {
        let Var { open_dim, dims, .. } = &self.ast.vars[var];
        usize::from(open_dim.is_some()) + dims.len()
    }

    /// The type of `var` with `count` subscripts, unless they are too many.
    pub(super) fn type_after_indexing(&self, var: VarId, count: usize) -> Option<Type> {
        let (scalar, dims) = (self.ast.vars[var].scalar, &self.facts.variables[var].dims);
        Some(match self.rank(var).checked_sub(count)? {
            0 => Type::Scalar(scalar),
            rank => Type::Array { scalar, rows: dims[dims.len() + 1 - rank..].to_vec() },
        })
    }

    fn constant_element(&self, var: VarId, indices: &[ExprId]) -> Option<Constant> {
        let variable = &self.facts.variables[var];
        let mut position = 0;
        for (&index, &len) in indices.iter().zip(&variable.dims) {
            let index = Some(self.facts.constants[index]?.bits()).filter(|&index| index < len)?;
            position = position * len + index;
        }
        let value =
            match variable.initial.binary_search_by_key(&position, |&(position, _)| position) {
                Ok(found) => self.facts.constants[variable.initial[found].1]?,
                Err(_) => Constant::Int(0),
            };
        Some(value.convert(self.ast.vars[var].scalar))
    }

    fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> Result<Type> {
        let scalar = self.number(operand)?;
        self.facts.constants[id] = self.facts.constants[operand].map(|value| value.unary(op));
        if op == UnaryOp::Not {
            self.truth_value(id, op.symbol())?;
            return Ok(Type::Scalar(Scalar::Int));
        }
        if !self.strict && self.is_increment_in_c(id, op, operand) {
            let sign = op.symbol();
            return Err(Diagnostic::at(
                self.span(id),
                format!("SysY has no `{sign}{sign}` operator"),
            )
            .with_help(format!(
                "write `x = x {sign} 1` to change the variable, or `{sign} {sign}x` for two signs"
            )));
        }
        Ok(Type::Scalar(scalar))
    }

    /// `--x` and `x-- - 1` are just signs in SysY, but change `x` in C. Guessing would be wrong for
    /// someone. Where C has no meaning, as for `--1` and `x--y`, there is no doubt.
    fn is_increment_in_c(&self, id: ExprId, op: UnaryOp, operand: ExprId) -> bool {
        let ExprKind::Unary { op: next, operand: mut inner } = self.ast.exprs[operand].kind else {
            return false;
        };
        while let ExprKind::Paren(enclosed) = self.ast.exprs[inner].kind {
            inner = enclosed;
        }
        let (before, rest) = self.ast.text.split_at(self.span(id).start as usize);
        let is_prefix = rest[1..].starts_with(op.symbol())
            && matches!(self.ast.exprs[inner].kind, ExprKind::Variable { .. })
            && self.facts.constants[inner].is_none();
        let ends_operand = |c: char| c.is_ascii_alphanumeric() || "_])".contains(c);
        let is_postfix = next != UnaryOp::Not
            && before
                .strip_suffix(op.symbol())
                .is_some_and(|text| text.trim_end().ends_with(ends_operand));
        is_prefix || is_postfix
    }

    fn binary(&mut self, id: ExprId) -> Result<Type> {
        let (mut lhs, links) = self.ast.chain(id, |_| true);
        let mut scalar = self.number(lhs)?;
        for Link { id, op, rhs } in links {
            let has_float = [scalar, self.number(rhs)?].contains(&Scalar::Float);
            if op == BinaryOp::Rem && has_float {
                return Err(Diagnostic::at(self.span(id), "`%` needs `int` operands, not `float`"));
            }
            if !op.is_arithmetic() {
                self.truth_value(id, op.symbol())?;
            }
            scalar = if op.is_arithmetic() && has_float { Scalar::Float } else { Scalar::Int };
            let constants = &mut self.facts.constants;
            constants[id] = constants[lhs].and_then(|lhs| lhs.binary(op, constants[rhs]));
            lhs = id;
        }
        Ok(Type::Scalar(scalar))
    }

    /// The dialects' definitions have comparisons and logic only in the condition of a statement.
    fn truth_value(&self, id: ExprId, symbol: &str) -> Result<()> {
        if self.in_condition || !self.strict {
            return Ok(());
        }
        self.extension(self.span(id), &format!("`{symbol}` outside a condition"))
    }
}
