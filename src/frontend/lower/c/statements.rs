//! Lowers C's other loops, and its jumps.

use crate::frontend::arithmetic::number;
use crate::frontend::ast::*;
use crate::frontend::lower::Lowering;
use crate::ir::BlockId;
use crate::support::source::Span;

impl<'a> Lowering<'a> {
    pub fn statement_of_c(&mut self, id: StmtId) {
        let Stmt { kind, span } = self.ast.stmts[id];
        match kind {
            StmtKind::Assert { .. } => {}
            StmtKind::For { init, condition, step, body } => {
                self.statement(init);
                self.loop_statement(condition, step, body, span);
            }
            StmtKind::DoWhile { body, condition } => self.do_statement(body, condition, span),
            StmtKind::Switch { value, body } => self.switch(id, value, body, span),
            StmtKind::Goto(name) => {
                let target = self.label(name);
                self.leave(target, span);
            }
            StmtKind::Label(name) => {
                let block = self.label(name);
                self.fall_into(block, span);
            }
            StmtKind::Case(_) => self.fall_into(self.body.cases[&id], span),
            _ => unreachable!("SysY has this kind of statement"),
        }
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

    pub fn switch(&mut self, id: StmtId, value: ExprId, body: StmtId, span: Span) {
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

    fn fall_into(&mut self, block: BlockId, span: Span) {
        self.builder.jump(block, span);
        self.builder.start(block);
    }

    fn label(&mut self, name: &'a str) -> BlockId {
        *self.body.labels.entry(name).or_insert_with(|| self.builder.new_block())
    }
}
