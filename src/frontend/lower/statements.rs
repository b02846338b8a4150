//! Lowers statements.

use super::Lowering;
use crate::frontend::arithmetic::number;
use crate::frontend::ast::{ExprId, Stmt, StmtId, StmtKind};
use crate::ir::BlockId;
use crate::support::source::Span;

impl<'a> Lowering<'a> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let Stmt { ref kind, span } = self.ast.stmts[id];
        match *kind {
            StmtKind::Empty | StmtKind::Assert { .. } => {}
            StmtKind::Declare(decls) => {
                self.ast[decls].iter().for_each(|&decl| self.declaration(decl))
            }
            StmtKind::Block(stmts) => self.ast[stmts].iter().for_each(|&stmt| self.statement(stmt)),
            StmtKind::Expr(value) => _ = self.expression(value),
            StmtKind::If { .. } => self.if_statement(id),
            StmtKind::While { condition, body } => {
                self.loop_statement(Some(condition), None, body, span)
            }
            StmtKind::For { init, condition, step, body } => {
                self.statement(init);
                self.loop_statement(condition, step, body, span);
            }
            StmtKind::DoWhile { body, condition } => self.do_statement(body, condition, span),
            StmtKind::Switch { value, body } => self.switch(id, value, body, span),
            StmtKind::Break => self.leave(self.body.on_break, span),
            StmtKind::Continue => self.leave(self.body.on_continue, span),
            StmtKind::Goto(name) => {
                let target = self.label(name);
                self.leave(target, span);
            }
            StmtKind::Label(name) => {
                let block = self.label(name);
                self.fall_into(block, span);
            }
            StmtKind::Case(_) => self.fall_into(self.body.cases[&id], span),
            StmtKind::Return(value) => {
                let value = value.map(|value| self.typed(value));
                self.leave_function(value, span);
                self.builder.start_unreachable();
            }
        }
    }

    /// All arms of an `else if` chain meet in one block.
    fn if_statement(&mut self, id: StmtId) {
        let (arms, otherwise) = self.ast.if_chain(id);
        let join = self.builder.new_block();
        for (index, &(condition, then)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len();
            let if_true = self.builder.new_block();
            let if_false =
                if is_last && otherwise.is_none() { join } else { self.builder.new_block() };
            self.condition(condition, if_true, if_false);
            // As in the lab, a statement's own blocks come before those of the statements in it.
            self.builder.place(if_true);
            if if_false != join {
                self.builder.place(if_false);
            }
            if is_last {
                self.builder.place(join);
            }
            self.builder.switch_to(if_true);
            self.statement_then_jump(then, join);
            self.builder.switch_to(if_false);
        }
        if let Some(otherwise) = otherwise {
            self.statement_then_jump(otherwise, join);
        }
        self.builder.switch_to(join);
    }

    /// `while`, or `for` after its first part.
    fn loop_statement(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        span: Span,
    ) {
        let [test, start, exit] = [(); 3].map(|()| self.builder.new_block());
        self.builder.jump(test, condition.map_or(span, |condition| self.ast.exprs[condition].span));
        self.builder.start(test);
        match condition {
            Some(condition) => self.condition(condition, start, exit),
            None => self.builder.jump(start, span),
        }
        self.builder.start(start);
        let next = step.map_or(test, |_| self.builder.new_block());
        step.into_iter().for_each(|_| self.builder.place(next));
        self.builder.place(exit);
        self.loop_body(body, next, exit);
        if let Some(step) = step {
            self.builder.switch_to(next);
            self.expression(step);
            self.builder.jump(test, self.ast.exprs[step].span);
        }
        self.builder.switch_to(exit);
    }

    fn do_statement(&mut self, body: StmtId, condition: ExprId, span: Span) {
        let [start, test, exit] = [(); 3].map(|()| self.builder.new_block());
        self.builder.jump(start, span);
        self.builder.start(start);
        self.builder.place(test);
        self.builder.place(exit);
        self.loop_body(body, test, exit);
        self.builder.switch_to(test);
        self.condition(condition, start, exit);
        self.builder.switch_to(exit);
    }

    fn loop_body(&mut self, body: StmtId, on_continue: BlockId, on_break: BlockId) {
        let outer = (self.body.on_continue, self.body.on_break);
        (self.body.on_continue, self.body.on_break) = (on_continue, on_break);
        self.statement_then_jump(body, on_continue);
        (self.body.on_continue, self.body.on_break) = outer;
    }

    fn switch(&mut self, id: StmtId, value: ExprId, body: StmtId, span: Span) {
        let (value, exit) = (self.typed(value), self.builder.new_block());
        let (ty, mut cases, mut default) = (value.1.promoted(), Vec::new(), exit);
        for &label in self.facts.cases.get(&id).into_iter().flatten() {
            let block = self.builder.new_block();
            self.body.cases.insert(label, block);
            match self.ast.stmts[label].kind {
                StmtKind::Case(Some(constant)) => {
                    let constant =
                        self.facts.integer(constant).expect("the checker requires a constant");
                    cases.push((number(ty, constant as u64), block));
                }
                _ => default = block,
            }
        }
        let value = self.convert(value, ty, span);
        self.builder.switch(value, &mut cases, default, span);
        let outer = std::mem::replace(&mut self.body.on_break, exit);
        self.statement_then_jump(body, exit);
        self.body.on_break = outer;
        self.builder.start(exit);
    }

    fn statement_then_jump(&mut self, id: StmtId, target: BlockId) {
        self.statement(id);
        let end = self.ast.stmts[id].span.end;
        self.builder.jump(target, Span { start: end - 1, end });
    }

    fn leave(&mut self, target: BlockId, span: Span) {
        self.builder.jump(target, span);
        self.builder.start_unreachable();
    }

    fn fall_into(&mut self, block: BlockId, span: Span) {
        self.builder.jump(block, span);
        self.builder.start(block);
    }

    fn label(&mut self, name: &'a str) -> BlockId {
        *self.body.labels.entry(name).or_insert_with(|| self.builder.new_block())
    }
}
