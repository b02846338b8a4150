//! Checks statements.

use super::Checker;
use super::types::Type;
use crate::diagnostic::{Diagnostic, Result};
use crate::frontend::ast::*;
use crate::source::Span;

impl Checker<'_> {
    /// Checks a block's statements in the current scope, or the one statement `id`.
    pub(super) fn statements_of(&mut self, id: StmtId) -> Result<()> {
        match &self.ast.stmts[id].kind {
            StmtKind::Block(stmts) => stmts.iter().try_for_each(|&stmt| self.statement(stmt)),
            _ => self.statement(id),
        }
    }

    fn statement(&mut self, id: StmtId) -> Result<()> {
        let Stmt { ref kind, span } = self.ast.stmts[id];
        match *kind {
            StmtKind::Empty => Ok(()),
            StmtKind::Declare(ref vars) => vars.iter().try_for_each(|&var| self.variable(var)),
            StmtKind::Block(_) => self.body(id),
            StmtKind::Expr(value) => self.expression(value).map(drop),
            StmtKind::Assign { target, value } => {
                self.assignment_target(target)?;
                self.number(value).map(drop)
            }
            StmtKind::If { .. } => {
                let (arms, otherwise) = self.ast.if_chain(id);
                for (condition, then) in arms {
                    self.condition(condition)?;
                    self.body(then)?;
                }
                otherwise.map_or(Ok(()), |otherwise| self.body(otherwise))
            }
            StmtKind::While { condition, body } => {
                self.condition(condition)?;
                let was_in_loop = std::mem::replace(&mut self.in_loop, true);
                self.body(body)?;
                self.in_loop = was_in_loop;
                Ok(())
            }
            StmtKind::Break | StmtKind::Continue if self.in_loop => Ok(()),
            StmtKind::Break => Err(Diagnostic::at(span, "`break` is outside any loop")),
            StmtKind::Continue => Err(Diagnostic::at(span, "`continue` is outside any loop")),
            StmtKind::Return(value) => self.return_statement(value, span),
        }
    }

    fn body(&mut self, id: StmtId) -> Result<()> {
        self.scopes.enter();
        self.nested(self.ast.stmts[id].span, |checker| checker.statements_of(id))?;
        self.scopes.leave();
        Ok(())
    }

    fn condition(&mut self, id: ExprId) -> Result<()> {
        self.in_condition = true;
        self.number(id)?;
        self.in_condition = false;
        Ok(())
    }

    fn assignment_target(&mut self, target: ExprId) -> Result<()> {
        let span = self.span(target);
        let ExprKind::Variable { name, .. } = self.ast.exprs[target].kind else {
            return Err(Diagnostic::at(
                span,
                "only a variable or an array element can be assigned to",
            ));
        };
        let ty = self.expression(target)?;
        let var = &self.ast.vars[self.facts.bindings[target]];
        if var.is_const {
            return Err(Diagnostic::at(
                span,
                format!("cannot assign to the constant `{}`", name.text),
            )
            .with_label(var.name.span, "declared `const` here"));
        }
        match ty {
            Type::Scalar(_) => Ok(()),
            _ => Err(Diagnostic::at(span, "cannot assign to a whole array")
                .with_help("assign to its elements one by one")),
        }
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let Function { name, result, .. } = self.ast.functions[self.current_function];
        let message = match (value, result) {
            (None, None) => return Ok(()),
            (Some(value), Some(_)) => return self.number(value).map(drop),
            (Some(value), None) if self.expression(value)? == Type::Void => {
                return self.extension(span, "returning a call to a `void` function");
            }
            (None, Some(scalar)) => {
                format!("`{}` must return a value of type `{}`", name.text, scalar.keyword())
            }
            (Some(_), None) => format!("`{}` is `void`, and cannot return a value", name.text),
        };
        Err(Diagnostic::at(span, message).with_label(name.span, "declared here"))
    }
}
