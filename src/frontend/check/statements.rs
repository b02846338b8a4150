//! Checks statements. A mistake in one does not keep the next from being checked.

use rustc_hash::FxHashMap;

use super::Checker;
use super::conversions::Purpose;
use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::arithmetic;
use crate::frontend::ast::*;
use crate::frontend::facts::Role;
use crate::ir::Value;
use crate::support::source::Span;

/// Where in its function the checker is.
#[derive(Default)]
pub(super) struct Body<'s> {
    pub function: Option<DeclId>,
    in_loop: bool,
    switch: Option<Switch>,
    labels: FxHashMap<&'s str, Span>,
    gotos: Vec<Ident<'s>>,
}

impl Body<'_> {
    pub fn of(function: DeclId) -> Self {
        Body { function: Some(function), ..Body::default() }
    }
}

struct Switch {
    id: StmtId,
    /// `None` after a mistake.
    ty: Option<Ty>,
    /// `None` is for `default`.
    seen: FxHashMap<Option<Value>, Span>,
}

impl<'s> Checker<'_, 's> {
    /// Checks a block's statements in the current scope, or the one statement `id`.
    pub(super) fn statements_of(&mut self, id: StmtId) {
        match self.ast.stmts[id].kind {
            StmtKind::Block(stmts) => self.ast[stmts].iter().for_each(|&stmt| self.statement(stmt)),
            _ => self.statement(id),
        }
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        let Stmt { kind, span } = self.ast.stmts[id];
        let reporter = self.reporter;
        let keyword = |word: &str| {
            reporter
                .keyword(Span { end: span.end.min(span.start + word.len() as u32), ..span }, word)
        };
        match kind {
            _ if reporter.is_full() => {}
            StmtKind::Empty => {}
            StmtKind::Declare(decls) => {
                self.ast[decls].iter().for_each(|&decl| self.declaration(decl))
            }
            StmtKind::Assert { condition, message } => {
                _ = reporter.note(self.assertion(condition, message))
            }
            StmtKind::Block(_) => self.part(id),
            StmtKind::Expr(value) => self.evaluate(value),
            StmtKind::If { .. } => {
                let (arms, otherwise) = self.ast.if_chain(id);
                for (condition, then) in arms {
                    self.condition(condition);
                    self.part(then);
                }
                otherwise.into_iter().for_each(|otherwise| self.part(otherwise))
            }
            StmtKind::While { condition, body } => {
                self.condition(condition);
                self.loop_body(body);
            }
            StmtKind::DoWhile { body, condition } => {
                keyword("do");
                self.loop_body(body);
                self.condition(condition);
            }
            StmtKind::For { init, condition, step, body } => {
                keyword("for");
                self.in_scope(|checker| {
                    checker.for_init(init);
                    condition.into_iter().for_each(|condition| checker.condition(condition));
                    step.into_iter().for_each(|step| checker.evaluate(step));
                    checker.loop_body(body);
                });
            }
            StmtKind::Switch { value, body } => {
                keyword("switch");
                let ty =
                    reporter.note(self.integer(value, "the value of a `switch`")).map(Ty::promoted);
                let outer = self.body.switch.replace(Switch { id, ty, seen: FxHashMap::default() });
                self.part(body);
                self.body.switch = outer;
            }
            StmtKind::Break | StmtKind::Continue if self.body.in_loop => {}
            StmtKind::Break if self.body.switch.is_some() => {}
            StmtKind::Break => reporter
                .error(Code::OutsideLoop.at(span, "`break` is outside any loop or `switch`")),
            StmtKind::Continue => {
                reporter.error(Code::OutsideLoop.at(span, "`continue` is outside any loop"))
            }
            StmtKind::Return(value) => _ = reporter.note(self.return_statement(value, span)),
            StmtKind::Goto(text) => {
                keyword("goto");
                self.body.gotos.push(Ident { text, span });
            }
            StmtKind::Label(text) => {
                if let Some(earlier) = self.body.labels.insert(text, span) {
                    let error =
                        Code::Label.at(span, format!("the label `{text}` is defined twice"));
                    reporter.error(error.with_label(earlier, "first defined here"));
                }
            }
            StmtKind::Case(value) => _ = reporter.note(self.case(id, value, span)),
        }
    }

    /// Only here is `=` part of SysY itself.
    fn evaluate(&mut self, id: ExprId) {
        self.reporter.note(self.effect(id));
    }

    fn part(&mut self, id: StmtId) {
        self.in_scope(|checker| checker.statements_of(id));
    }

    fn loop_body(&mut self, id: StmtId) {
        let was_in_loop = std::mem::replace(&mut self.body.in_loop, true);
        self.part(id);
        self.body.in_loop = was_in_loop;
    }

    fn for_init(&mut self, id: StmtId) {
        self.statement(id);
        if let StmtKind::Declare(decls) = self.ast.stmts[id].kind
            && let Some(&decl) =
                self.ast[decls].iter().find(|&&decl| self.role(decl) != Role::Local)
        {
            let span = self.ast.decls[decl].name.span;
            self.reporter.error(Code::Storage.at(span, "a `for` can declare only local variables"));
        }
    }

    fn condition(&mut self, id: ExprId) {
        self.in_condition = true;
        self.reporter.note(self.scalar(id));
        self.in_condition = false;
    }

    fn case(&mut self, id: StmtId, value: Option<ExprId>, span: Span) -> Result<()> {
        let number =
            value.map(|value| self.constant_integer(value, "the value of a `case`")).transpose()?;
        let word = if value.is_some() { "case" } else { "default" };
        let Some(switch) = &mut self.body.switch else {
            return Err(Code::Label.at(span, format!("this `{word}` is outside any `switch`")));
        };
        self.facts.cases.entry(switch.id).or_default().push(id);
        let constant =
            number.map(|number| arithmetic::number(switch.ty.unwrap_or(Ty::LONG), number as u64));
        switch.seen.insert(constant, span).map_or(Ok(()), |earlier| {
            Err(Code::Label
                .at(span, format!("the `switch` has this `{word}` twice"))
                .with_label(earlier, "here is the first"))
        })
    }

    pub(super) fn check_gotos(&self) {
        let Body { labels, gotos, .. } = &self.body;
        for Ident { text, span } in gotos.iter().filter(|goto| !labels.contains_key(goto.text)) {
            if !self.reporter.is_full() && self.reporter.excuse(text) {
                let error =
                    Code::Label.at(*span, format!("there is no label `{text}` in this function"));
                self.reporter.error(error.suggesting(text, labels.keys().copied()));
            }
        }
    }

    fn assertion(&mut self, condition: ExprId, message: ExprId) -> Result<()> {
        match (self.constant_integer(condition, "an assertion")?, self.ast.exprs[message].kind) {
            (0, ExprKind::String(text)) => {
                let message = format!("this assertion fails: {}", self.ast.strings[text].written);
                Err(Code::Assertion.at(self.span(condition), message))
            }
            _ => Ok(()),
        }
    }

    fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Result<()> {
        let function = self.body.function.expect("a statement is in a function");
        let (name, ty) = (self.ast.decls[function].name, self.facts.declared[function].ty);
        let Some(result) = self.facts.types.signature(ty).map(|signature| signature.result) else {
            return Ok(());
        };
        let message = match (value, result.is_void() || self.is_void_main(function)) {
            (None, true) => return Ok(()),
            (Some(value), false) => return self.value_for(value, result, Purpose::Other),
            (Some(value), true) if self.effect(value)?.is_void() => {
                self.reporter.extension(span, Feature::VoidReturnValue);
                return Ok(());
            }
            (None, false) => {
                format!("`{}` must return a value of type `{}`", name.text, self.spell(result))
            }
            (Some(_), true) => format!("`{}` is `void`, and cannot return a value", name.text),
        };
        Err(Code::WrongReturn.at(span, message).with_label(name.span, "declared here"))
    }
}
