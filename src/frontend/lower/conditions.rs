//! Lowers conditions to branches. `&&`, `||` and `!` compute nothing: they only decide where the
//! branches of their operands go.

use super::Lowering;
use crate::frontend::arithmetic::is_true;
use crate::frontend::ast::{BinaryOp, Expr, ExprId, ExprKind, UnaryOp};
use crate::ir::{BlockId, Type, Value};

impl Lowering<'_> {
    /// Ends the current block, and goes on at `if_true` or `if_false`.
    pub(super) fn condition(&mut self, id: ExprId, if_true: BlockId, if_false: BlockId) {
        let Expr { ref kind, span } = self.ast.exprs[id];
        if let Some(constant) = self.facts.constants[id] {
            return self.builder.jump(if is_true(constant) { if_true } else { if_false }, span);
        }
        match *kind {
            ExprKind::Paren(inner) => self.condition(inner, if_true, if_false),
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                self.condition(operand, if_false, if_true)
            }
            ExprKind::Binary { op, .. } if op.is_logical() => {
                let (mut operand, links) = self.ast.chain(id, |link| link.op == op);
                for link in links {
                    let undecided = self.builder.new_block();
                    match op {
                        BinaryOp::And => self.condition(operand, undecided, if_false),
                        _ => self.condition(operand, if_true, undecided),
                    }
                    self.builder.start(undecided);
                    operand = link.rhs;
                }
                self.condition(operand, if_true, if_false);
            }
            _ => {
                let value = self.typed(id);
                let holds = self.test(BinaryOp::Ne, value, span);
                self.builder.branch(holds, if_true, if_false, span);
            }
        }
    }

    /// `?:`, whose value goes through a slot too.
    pub(super) fn choice(&mut self, id: ExprId, condition: ExprId, arms: [ExprId; 2]) -> Value {
        let span = self.ast.exprs[id].span;
        let ty = self.facts.type_of[id];
        let lowered = self.value_type(ty);
        let slot = (!ty.is_void()).then(|| self.alloca(lowered, span));
        let [if_true, if_false, join] = [(); 3].map(|()| self.builder.new_block());
        self.condition(condition, if_true, if_false);
        for (block, arm) in [if_true, if_false].into_iter().zip(arms) {
            self.builder.start(block);
            let value = self.typed(arm);
            if let Some(slot) = slot {
                let value = self.convert(value, ty, span);
                self.builder.store(value, slot, span);
            }
            self.builder.jump(join, span);
        }
        self.builder.start(join);
        slot.map_or(Value::Undef(Type::VOID), |slot| self.load(slot, span))
    }

    /// The value of `&&` or `||`. It goes through a slot, since the front end writes no phis.
    pub(super) fn condition_as_value(&mut self, id: ExprId) -> Value {
        let span = self.ast.exprs[id].span;
        let slot = self.alloca(Type::I32, span);
        let [if_true, if_false, join] = [(); 3].map(|()| self.builder.new_block());
        self.condition(id, if_true, if_false);
        for (block, value) in [(if_true, 1), (if_false, 0)] {
            self.builder.start(block);
            self.builder.store(Value::Int(value), slot, span);
            self.builder.jump(join, span);
        }
        self.builder.start(join);
        self.load(slot, span)
    }
}
