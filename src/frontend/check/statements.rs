//! Checks statements. A mistake in one does not keep the next from being checked.

use super::Checker;
use super::types::Type;
use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;
use crate::support::source::Span;

impl Checker<'_> {
    /// Checks a block's statements in the current scope, or the one statement `id`.
    pub(super) fn statements_of(&mut self, id: StmtId) {
        match self.ast.stmts[id].kind {
            StmtKind::Block(stmts) => self.ast[stmts].iter().for_each(|&stmt| self.statement(stmt)),
            _ => self.statement(id),
        }
    }

    fn statement(&mut self, id: StmtId) {
        let Stmt { ref kind, span } = self.ast.stmts[id];
        let keyword = |length: u32| Span { end: span.end.min(span.start + length), ..span };
        match *kind {
            _ if self.reporter.is_full() => {}
            StmtKind::Empty => {}
            StmtKind::Declare(vars) => self.ast[vars].iter().for_each(|&var| self.variable(var)),
            StmtKind::Block(_) => self.body(id),
            StmtKind::Expr(value) => self.evaluate(value),
            StmtKind::If { .. } => {
                let (arms, otherwise) = self.ast.if_chain(id);
                for (condition, then) in arms {
                    self.condition(condition);
                    self.body(then);
                }
                otherwise.into_iter().for_each(|otherwise| self.body(otherwise))
            }
            StmtKind::While { condition, body } => {
                self.condition(condition);
                self.loop_body(body);
            }
            StmtKind::DoWhile { body, condition } => {
                self.reporter.extension(keyword(2), "`do`/`while`");
                self.loop_body(body);
                self.condition(condition);
            }
            StmtKind::For { init, condition, step, body } => {
                self.reporter.extension(keyword(3), "`for`");
                self.scopes.enter();
                self.statement(init);
                condition.into_iter().for_each(|condition| self.condition(condition));
                step.into_iter().for_each(|step| self.evaluate(step));
                self.loop_body(body);
                self.scopes.leave();
            }
            StmtKind::Break | StmtKind::Continue if self.in_loop => {}
            StmtKind::Break => {
                self.reporter.error(Code::OutsideLoop.at(span, "`break` is outside any loop"))
            }
            StmtKind::Continue => {
                self.reporter.error(Code::OutsideLoop.at(span, "`continue` is outside any loop"))
            }
            StmtKind::Return(value) => _ = self.reporter.note(self.return_statement(value, span)),
        }
    }

    /// An expression whose value is not used. Only here is `=` part of SysY itself.
    fn evaluate(&mut self, id: ExprId) {
        self.reporter.note(match self.ast.exprs[id].kind {
            ExprKind::Assign { op, target, value } => self.assignment(id, op, target, value),
            _ => self.expression(id),
        });
    }

    fn body(&mut self, id: StmtId) {
        self.scopes.enter();
        self.reporter.note(self.deeper(
            super::Nesting::Statements,
            self.ast.stmts[id].span,
            |checker| {
                checker.statements_of(id);
                Ok(())
            },
        ));
        self.scopes.leave();
    }

    fn loop_body(&mut self, id: StmtId) {
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        self.body(id);
        self.in_loop = was_in_loop;
    }

    fn condition(&mut self, id: ExprId) {
        self.in_condition = true;
        self.reporter.note(self.number(id));
        self.in_condition = false;
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let Function { name, result, .. } = self.ast.functions[self.current_function];
        let message = match (value, result) {
            (None, None) => return Ok(()),
            (Some(value), Some(_)) => return self.number(value).map(drop),
            (Some(value), None) if self.expression(value)? == Type::Void => {
                self.reporter.extension(span, "returning a call to a `void` function");
                return Ok(());
            }
            (None, Some(scalar)) => {
                format!("`{}` must return a value of type `{}`", name.text, scalar.keyword())
            }
            (Some(_), None) => format!("`{}` is `void`, and cannot return a value", name.text),
        };
        Err(Code::WrongReturn.at(span, message).with_label(name.span, "declared here"))
    }
}
