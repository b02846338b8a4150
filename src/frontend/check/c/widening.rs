//! Warns where a literal with SysY's meaning ends up in one of C's wider types.

use crate::diagnostic::Code;
use crate::dialect::Rule;
use crate::frontend::ast::*;
use crate::frontend::check::Checker;

impl<'s> Checker<'_, 's> {
    /// Warns if `id` comes to 64 bits by way of SysY's 32, where C's literal would have had 64.
    #[inline]
    pub fn note_widening(&mut self, id: ExprId, from: Ty, to: Ty) {
        if from == to
            || self.follows(Rule::LiteralsOfC)
            || !to.is_number()
            || to.as_number().width() < 64
        {
            return;
        }
        let is_narrow = from == Ty::INT || (from, to.unqualified()) == (Ty::FLOAT, Ty::DOUBLE);
        if is_narrow && let Some(literal) = self.narrow_literal(id, from) {
            let (own, in_c) = if from == Ty::INT {
                ("wraps to an `int`", "stays positive")
            } else {
                ("is a `float`", "is a `double`")
            };
            let warning = Code::DiffersFromC
                .at(
                    self.span(literal),
                    format!(
                        "this literal {own} on its way into a `{}`",
                        self.spell(to.unqualified())
                    ),
                )
                .with_help(format!("that is SysY's rule; with `--dialect c` it {in_c}"));
            self.reporter.warn(warning);
        }
    }

    fn narrow_literal(&self, id: ExprId, ty: Ty) -> Option<ExprId> {
        let mut pending = vec![(id, false)];
        while let Some((id, is_operand)) = pending.pop() {
            match self.ast.exprs[id].kind {
                _ if self.facts.type_of[id] != ty => {}
                ExprKind::Number { in_c, .. }
                    if in_c == InC::Different || in_c == InC::Wider && is_operand =>
                {
                    return Some(id);
                }
                ExprKind::Paren(inner) | ExprKind::Unary { operand: inner, .. } => {
                    pending.push((inner, is_operand))
                }
                ExprKind::Binary { op, lhs, rhs } if !op.is_comparison() => {
                    pending.extend([(rhs, true), (lhs, true)])
                }
                ExprKind::Conditional { if_true, if_false, .. } => {
                    pending.extend([(if_false, is_operand), (if_true, is_operand)])
                }
                _ => {}
            }
        }
        None
    }
}
