//! Checks C's other loops, its jumps and its assertions.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Result};
use crate::frontend::arithmetic;
use crate::frontend::ast::*;
use crate::frontend::check::Checker;
use crate::frontend::facts::Role;
use crate::ir::Value;
use crate::support::source::Span;

/// What the checker knows of a function's `switch`es and `goto`s so far.
#[derive(Default)]
pub(in crate::frontend::check) struct Jumps<'s> {
    switch: Option<Switch>,
    /// The names of variably modified type that are in scope. Each jump and label has those of its place.
    pub variable_types: Vec<DeclId>,
    labels: FxHashMap<&'s str, (Span, Vec<DeclId>)>,
    gotos: Vec<(Ident<'s>, Vec<DeclId>)>,
}

struct Switch {
    id: StmtId,
    variable_types: Vec<DeclId>,
    /// `None` after a mistake.
    ty: Option<Ty>,
    /// `None` is for `default`.
    seen: FxHashMap<Option<Value>, Span>,
}

impl Checker<'_, '_> {
    pub fn statement_of_c(&mut self, id: StmtId) {
        let Stmt { kind, span } = self.ast.stmts[id];
        let (reporter, variable_types) = (self.reporter, self.body.jumps.variable_types.clone());
        let keyword = |word: &str| {
            reporter
                .keyword(Span { end: span.end.min(span.start + word.len() as u32), ..span }, word)
        };
        match kind {
            StmtKind::Assert { condition, message } => {
                _ = reporter.note(self.assertion(condition, message))
            }
            StmtKind::DoWhile { body, condition } => {
                keyword("do");
                self.loop_body(body);
                self.in_scope(|checker| checker.condition(condition));
            }
            StmtKind::For { init, condition, step, body } => {
                keyword("for");
                self.in_scope(|checker| {
                    checker.for_init(init);
                    condition.into_iter().for_each(|condition| checker.condition(condition));
                    step.into_iter().for_each(|step| _ = reporter.note(checker.effect(step)));
                    checker.loop_body(body);
                });
            }
            StmtKind::Switch { value, body } => {
                keyword("switch");
                self.in_scope(|checker| checker.switch(id, value, body));
            }

            StmtKind::Break if self.body.jumps.switch.is_some() => {}
            StmtKind::Break => reporter
                .error(Code::OutsideLoop.at(span, "`break` is outside any loop or `switch`")),
            StmtKind::Continue => {
                reporter.error(Code::OutsideLoop.at(span, "`continue` is outside any loop"))
            }
            StmtKind::Goto(text) => {
                keyword("goto");
                self.body.jumps.gotos.push((Ident { text, span }, variable_types));
            }
            StmtKind::Label(text) => {
                if let Some((earlier, _)) =
                    self.body.jumps.labels.insert(text, (span, variable_types))
                {
                    let error =
                        Code::Label.at(span, format!("the label `{text}` is defined twice"));
                    reporter.error(error.with_label(earlier, "first defined here"));
                }
            }
            StmtKind::Case(value) => {
                if let Some(switch) = &self.body.jumps.switch {
                    self.check_jump(span, &switch.variable_types, &variable_types);
                }
                reporter.note(self.case(id, value, span));
            }
            _ => unreachable!("SysY has this kind of statement"),
        }
    }

    fn switch(&mut self, id: StmtId, value: ExprId, body: StmtId) {
        let ty =
            self.reporter.note(self.integer(value, "the value of a `switch`")).map(Ty::promoted);
        let outer = self.body.jumps.switch.replace(Switch {
            id,
            variable_types: self.body.jumps.variable_types.clone(),
            ty,
            seen: FxHashMap::default(),
        });
        self.part(body);
        self.body.jumps.switch = outer;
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

    fn case(&mut self, id: StmtId, value: Option<ExprId>, span: Span) -> Result<()> {
        let number =
            value.map(|value| self.constant_integer(value, "the value of a `case`")).transpose()?;
        let word = if value.is_some() { "case" } else { "default" };
        let Some(switch) = &mut self.body.jumps.switch else {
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

    pub fn check_gotos(&self) {
        let Jumps { labels, gotos, .. } = &self.body.jumps;
        for (Ident { text, span }, from) in gotos {
            if let Some((_, to)) = labels.get(text) {
                self.check_jump(*span, from, to);
            } else if !self.reporter.is_full() && self.reporter.excuse(text) {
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
}
