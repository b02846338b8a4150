//! Lowers statements and conditions to basic blocks and branches.
//!
//! The builder always has a current block, to which it appends. A block is made before it is
//! filled, so that a branch can name a block that lies ahead.

use super::Lowering;
use crate::frontend::arithmetic::is_true;
use crate::frontend::ast::*;
use crate::ir::{BlockId, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let (&Stmt { kind, span }, arrays) = (&self.ast.stmts[id], self.body.arrays.mark());
        match kind {
            StmtKind::Empty => {}
            StmtKind::Declare(decls) => {
                self.ast[decls].iter().for_each(|&decl| self.declaration(decl))
            }
            StmtKind::Block(stmts) => self.ast[stmts].iter().for_each(|&stmt| self.statement(stmt)),
            StmtKind::Expr(value) => _ = self.expression(value),
            StmtKind::If { .. } => self.if_statement(id),
            StmtKind::While { condition, body } => {
                self.loop_statement(Some(condition), None, body, span)
            }
            StmtKind::Break => self.leave(self.body.on_break, span),
            StmtKind::Continue => {
                self.leave_loop_body(span);
                self.leave(self.body.on_continue, span)
            }
            StmtKind::Return(value) => {
                let value = value.map(|value| self.typed(value)).filter(|(_, ty)| !ty.is_void());
                self.leave_function(value, span);
                self.layout.start_unreachable();
            }
            _ => self.statement_of_c(id),
        }
        self.end_statement(id, arrays);
    }

    /// All arms of an `else if` chain meet in one block.
    fn if_statement(&mut self, id: StmtId) {
        let (arms, otherwise) = self.ast.if_chain(id);
        let join = self.layout.new_block();
        for (index, &(condition, then)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len();
            let if_true = self.layout.new_block();
            let if_false =
                if is_last && otherwise.is_none() { join } else { self.layout.new_block() };
            self.condition(condition, if_true, if_false);
            // As in the lab, a statement's own blocks come before those of the statements in it.
            self.layout.place(if_true);
            if if_false != join {
                self.layout.place(if_false);
            }
            if is_last {
                self.layout.place(join);
            }
            self.layout.switch_to(if_true);
            self.statement_then_jump(then, join);
            self.layout.switch_to(if_false);
        }
        if let Some(otherwise) = otherwise {
            self.statement_then_jump(otherwise, join);
        }
        self.layout.switch_to(join);
    }

    /// A `while` loop. C's `for` is the same with a `step`, and perhaps without a condition.
    ///
    /// ```text
    ///        br test
    /// test:  br condition, start, exit
    /// start: body; br test
    /// exit:
    /// ```
    pub(super) fn loop_statement(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        span: Span,
    ) {
        let [test, start, exit] = [(); 3].map(|()| self.layout.new_block());
        self.at(condition.map_or(span, |condition| self.ast.exprs[condition].span)).jump(test);
        self.layout.start(test);
        match condition {
            Some(condition) => self.condition(condition, start, exit),
            None => self.at(span).jump(start),
        }
        self.layout.start(start);
        let next = step.map_or(test, |_| self.layout.new_block());
        step.into_iter().for_each(|_| self.layout.place(next));
        self.layout.place(exit);
        self.loop_body(body, next, exit);
        if let Some(step) = step {
            self.layout.switch_to(next);
            self.expression(step);
            self.at(self.ast.exprs[step].span).jump(test);
        }
        self.layout.switch_to(exit);
    }

    pub(super) fn loop_body(&mut self, body: StmtId, on_continue: BlockId, on_break: BlockId) {
        let outer = (self.body.on_continue, self.body.on_break, self.body.arrays.outside_loop);
        self.body.arrays.outside_loop = self.body.arrays.mark().0;
        (self.body.on_continue, self.body.on_break) = (on_continue, on_break);
        self.statement_then_jump(body, on_continue);
        (self.body.on_continue, self.body.on_break, self.body.arrays.outside_loop) = outer;
    }

    pub(super) fn statement_then_jump(&mut self, id: StmtId, target: BlockId) {
        self.statement(id);
        let end = self.ast.stmts[id].span.end;
        self.at(Span { start: end - 1, end }).jump(target);
    }

    /// `break` or `continue`. What follows it in its block can never run.
    pub(super) fn leave(&mut self, target: BlockId, span: Span) {
        self.at(span).jump(target);
        self.layout.start_unreachable();
    }

    /// Ends the current block, and goes on at `if_true` or `if_false`. `&&`, `||` and `!` compute
    /// nothing: they only decide where the branches of their operands go.
    pub(super) fn condition(&mut self, id: ExprId, if_true: BlockId, if_false: BlockId) {
        let Expr { ref kind, span } = self.ast.exprs[id];
        if let Some(constant) = self.facts.constants[id] {
            return self.at(span).jump(if is_true(constant) { if_true } else { if_false });
        }
        match *kind {
            ExprKind::Paren(inner) => self.condition(inner, if_true, if_false),
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                self.condition(operand, if_false, if_true)
            }
            ExprKind::Binary { op, .. } if op.is_logical() => {
                let (mut operand, links) = self.ast.chain(id, |link| link.op == op);
                for link in links {
                    let undecided = self.layout.new_block();
                    match op {
                        BinaryOp::And => self.condition(operand, undecided, if_false),
                        _ => self.condition(operand, if_true, undecided),
                    }
                    self.layout.start(undecided);
                    operand = link.rhs;
                }
                self.condition(operand, if_true, if_false);
            }
            _ => {
                let value = self.typed(id);
                let holds = self.test(BinaryOp::Ne, value, span);
                self.at(span).branch(holds, if_true, if_false);
            }
        }
    }

    /// The value of `&&` or `||`. It goes through a slot, since the front end writes no phis.
    pub(super) fn condition_as_value(&mut self, id: ExprId) -> Value {
        let span = self.ast.exprs[id].span;
        let slot = self.alloca(Type::I32, span);
        let [if_true, if_false, join] = [(); 3].map(|()| self.layout.new_block());
        self.condition(id, if_true, if_false);
        for (block, value) in [(if_true, 1), (if_false, 0)] {
            self.layout.start(block);
            self.at(span).store(Value::Int(value), slot);
            self.at(span).jump(join);
        }
        self.layout.start(join);
        self.load(slot, span)
    }
}
