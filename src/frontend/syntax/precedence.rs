//! Builds the tree of `a + b * c - d` as it is read, by Dijkstra's shunting-yard method. A rule in
//! the grammar for each level would cost ten more steps for every operand.

use crate::frontend::ast::{Ast, BinaryOp, ExprId, ExprKind};
use crate::support::source::Span;

/// The operands that wait for what follows their operators. A chain in parentheses lies on top of
/// the one around it, and each goes from the loosest operator to the tightest.
#[derive(Default)]
pub(super) struct Chains(Vec<(ExprId, BinaryOp)>);

/// Where one chain starts in [`Chains`].
#[derive(Clone, Copy)]
pub(super) struct Chain(usize);

impl Chains {
    pub fn start(&mut self, first: ExprId, op: BinaryOp) -> Chain {
        self.0.push((first, op));
        Chain(self.0.len() - 1)
    }

    pub fn extend(&mut self, ast: &mut Ast<'_>, chain: Chain, next: ExprId, op: BinaryOp) -> Chain {
        let lhs = self.join(ast, chain, next, precedence(op));
        self.0.push((lhs, op));
        chain
    }

    pub fn end(&mut self, ast: &mut Ast<'_>, chain: Chain, last: ExprId) -> ExprId {
        self.join(ast, chain, last, 0)
    }

    /// Gives `rhs` to the operators that are at least as tight as `level`.
    fn join(
        &mut self,
        ast: &mut Ast<'_>,
        Chain(start): Chain,
        mut rhs: ExprId,
        level: u8,
    ) -> ExprId {
        while self.0.len() > start
            && let Some((lhs, op)) = self.0.pop_if(|&mut (_, op)| precedence(op) >= level)
        {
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
