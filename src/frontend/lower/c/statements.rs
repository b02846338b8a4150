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
                self.release_arrays(usize::MAX, span);
            }
            StmtKind::Case(_) => self.fall_into(self.body.cases[&id], span),
            _ => unreachable!("SysY has this kind of statement"),
        }
    }

    fn do_statement(&mut self, body: StmtId, condition: ExprId, span: Span) {
        let [start, test, exit] = [(); 3].map(|()| self.layout.new_block());
        self.at(span).jump(start);
        self.layout.start(start);
        self.layout.place(test);
        self.layout.place(exit);
        self.loop_body(body, test, exit);
        self.layout.switch_to(test);
        self.condition(condition, start, exit);
        self.layout.switch_to(exit);
    }

    pub fn switch(&mut self, id: StmtId, value: ExprId, body: StmtId, span: Span) {
        let (value, exit) = (self.typed(value), self.layout.new_block());
        let (ty, mut cases, mut default) = (value.1.promoted(), Vec::new(), exit);
        for &label in self.facts.cases.get(&id).into_iter().flatten() {
            let block = self.layout.new_block();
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
        for block in self.at(span).switch(value, &mut cases, default) {
            self.layout.place(block);
        }
        self.layout.start_unreachable();
        let outer = std::mem::replace(&mut self.body.on_break, exit);
        self.statement_then_jump(body, exit);
        self.body.on_break = outer;
        self.layout.start(exit);
    }

    fn fall_into(&mut self, block: BlockId, span: Span) {
        self.at(span).jump(block);
        self.layout.start(block);
    }

    fn label(&mut self, name: &'a str) -> BlockId {
        *self.body.labels.entry(name).or_insert_with(|| self.layout.new_block())
    }
}
