//! Which types become which: silently, as in an assignment, or with a cast.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::arithmetic::{convert, number};
use crate::frontend::ast::*;

use crate::support::source::Span;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// With the parameter's declaration.
    Argument(Span),
    Other,
}

impl Checker<'_, '_> {
    /// Checks an expression that will be converted to `to`.
    pub(super) fn value_for(&mut self, id: ExprId, to: Ty, purpose: Purpose) -> Result<()> {
        let from = self.value(id)?;
        self.require_convertible(id, from, to, purpose)
    }

    #[inline]
    pub(super) fn require_convertible(
        &mut self,
        id: ExprId,
        from: Ty,
        to: Ty,
        purpose: Purpose,
    ) -> Result<()> {
        if from == to && !to.is_void() || self.is_convertible(id, from, to.unqualified()) {
            self.note_widening(id, from, to);
            return Ok(());
        }
        let [expected, found] = [to.unqualified(), self.facts.type_of[id]].map(|ty| self.spell(ty));
        Err(match purpose {
            Purpose::Argument(param) => Code::ArgumentType
                .at(
                    self.span(id),
                    format!("expected an argument of type `{expected}`, found `{found}`"),
                )
                .with_label(param, "for this parameter"),
            Purpose::Other if to.is_number() => self.not_a_number(id),
            Purpose::Other => Code::TypeMismatch
                .at(self.span(id), format!("expected `{expected}`, found `{found}`")),
        })
    }

    fn is_convertible(&self, id: ExprId, from: Ty, to: Ty) -> bool {
        match [from, to].map(|ty| self.facts.types.target(ty)) {
            [None, None] => from.is_number() && to.is_number() || from == to && !to.is_void(),
            [Some(_), None] => to == Ty::BOOL,
            [None, Some(_)] => self.is_null(id) && !self.reporter.is_strict(),
            [Some(a), Some(b)] => a.is_void() || b.is_void() || self.are_same_targets(a, b),
        }
    }

    /// Outside `--dialect c`, a pointer to `char` will do for one to `unsigned char`, as with gcc.
    pub(super) fn are_same_targets(&self, a: Ty, b: Ty) -> bool {
        self.facts.types.are_compatible(a, b)
            || self.follows(Rule::TakesAllOfSysY) && a.is_integer() && a.unsigned() == b.unsigned()
    }

    /// A constant 0, or `(void *)0`.
    pub(super) fn is_null(&self, id: ExprId) -> bool {
        let ty = self.facts.type_of[id];
        (ty.is_integer() || self.facts.types.target(ty) == Some(Ty::VOID))
            && self.facts.integer(id) == Some(0)
    }

    pub(super) fn not_a_number(&self, id: ExprId) -> Diagnostic {
        let (ty, types) = (self.facts.type_of[id], &self.facts.types);
        let error = |found: String| {
            Code::NotANumber.at(self.span(id), format!("expected a number, found {found}"))
        };
        match self.ast.exprs[self.facts.bare(self.ast, id)].kind {
            ExprKind::Call { .. } if ty.is_void() => error("a call to a `void` function".into())
                .with_help("call it in a statement of its own"),
            ExprKind::String(_) => {
                error("a string".into()).with_help("one character goes in single quotes")
            }
            ExprKind::Name(name) if types.signature(ty).is_some() => error("a function".into())
                .with_help(format!("to call the function, write `{name}(...)`")),
            _ if types.array(ty).is_some() => {
                error(format!("an array of type `{}`", self.spell(ty)))
                    .with_help("give an index for each dimension, as in `a[i]`")
            }
            _ => error(format!("`{}`", self.spell(ty))),
        }
    }

    pub(super) fn cast(&mut self, id: ExprId, to: DeclId, operand: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Cast);
        let to = self.declared_type(to);
        let (to, from) = self.both(to, |checker| checker.value(operand))?;
        let (to, types) = (to.unqualified(), &self.facts.types);
        let is_mixed = |a: Ty, b| a.is_floating() && types.is_pointer(b);
        if to.is_void() || to == from && !types.is_scalar(to) {
            return Ok(to);
        } else if !types.is_scalar(from)
            || !types.is_scalar(to)
            || is_mixed(from, to)
            || is_mixed(to, from)
        {
            let message = format!(
                "cannot cast `{}` to `{}`",
                self.spell(self.facts.type_of[operand]),
                self.spell(to)
            );
            return Err(Code::TypeMismatch.at(self.span(id), message));
        }
        // This is how `offsetof` comes to be constant.
        let plain_address = || {
            let address = types
                .is_pointer(from)
                .then(|| self.facts.constant_address(self.ast, operand))??;
            address.root.is_none().then(|| number(from, address.offset as u64))
        };
        let constant = self.facts.constants[operand].or_else(plain_address);
        self.facts.constants[id] = constant.map(|constant| convert(constant, from, to));
        self.note_widening(operand, from, to);
        Ok(to)
    }

    /// Warns if `id` comes to 64 bits by way of SysY's 32, where C's literal would have had 64.
    #[inline]
    pub(super) fn note_widening(&mut self, id: ExprId, from: Ty, to: Ty) {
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
