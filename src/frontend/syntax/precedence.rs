//! Builds the tree of `a + b * c - d` as it is read, by Dijkstra's shunting-yard method. A rule in
//! the grammar for each level would cost ten more steps for every operand.

use crate::frontend::ast::{Ast, BinaryOp, ExprId, ExprKind};
use crate::support::source::Span;

/// The operands that wait for what follows their operators, from the loosest to the tightest.
#[derive(Default)]
pub(super) struct Chain(Vec<(ExprId, BinaryOp)>);

impl Chain {
    pub fn then(mut self, ast: &mut Ast<'_>, operand: ExprId, op: BinaryOp) -> Chain {
        let lhs = self.join(ast, operand, precedence(op));
        self.0.push((lhs, op));
        self
    }

    pub fn end(mut self, ast: &mut Ast<'_>, last: ExprId) -> ExprId {
        self.join(ast, last, 0)
    }

    /// Gives `rhs` to the operators that are at least as tight as `level`.
    fn join(&mut self, ast: &mut Ast<'_>, mut rhs: ExprId, level: u8) -> ExprId {
        while let Some((lhs, op)) = self.0.pop_if(|&mut (_, op)| precedence(op) >= level) {
            let span = Span { start: ast.exprs[lhs].span.start, end: ast.exprs[rhs].span.end };
            rhs = ast.expr(ExprKind::Binary { op, lhs, rhs }, span);
        }
        rhs
    }
}

fn precedence(op: BinaryOp) -> u8 {
    use BinaryOp::*;
    match op {
        Comma => 0,
        Or => 1,
        And => 2,
        BitOr => 3,
        BitXor => 4,
        BitAnd => 5,
        Eq | Ne => 6,
        Lt | Le | Gt | Ge => 7,
        Shl | Shr => 8,
        Add | Sub => 9,
        Mul | Div | Rem => 10,
    }
}
