//! Which types may stand where: as a number, as a condition, or in place of another type.

use super::Checker;
use crate::diagnostic::{Code, Result};
use crate::dialect::Rule;
use crate::frontend::ast::*;
use crate::support::source::Span;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// With the parameter's declaration.
    Argument(Span),
    Other,
}

impl Checker<'_, '_> {
    pub(super) fn as_value(&mut self, id: ExprId, ty: Ty) -> Result<Ty> {
        if self.facts.types.record(ty).is_some() {
            self.size_of(ty, self.span(id), "a value")?;
        }
        Ok(self.facts.types.decayed(ty))
    }

    /// SysY has no pointers, so under `--strict` an array is no scalar.
    pub(super) fn require_scalar(&self, id: ExprId, ty: Ty) -> Result<()> {
        let is_pointer = || self.facts.types.is_pointer(ty) && !self.reporter.is_strict();
        if ty.is_number() || is_pointer() { Ok(()) } else { Err(self.not_a_number(id)) }
    }

    pub(super) fn number(&mut self, id: ExprId) -> Result<Ty> {
        Some(self.value(id)?).filter(|ty| ty.is_number()).ok_or_else(|| self.not_a_number(id))
    }

    pub(super) fn integer(&mut self, id: ExprId, what: &str) -> Result<Ty> {
        let ty = self.number(id)?;
        if ty.is_integer() {
            return Ok(ty);
        }
        Err(Code::NotAnInteger
            .at(self.span(id), format!("{what} must be an `int`, not a `{}`", self.spell(ty)))
            .with_help("`(int)` before a value drops its fraction"))
    }

    pub(super) fn require_integers(&self, id: ExprId, symbol: &str, operands: &[Ty]) -> Result<()> {
        let Some(&real) = operands.iter().find(|ty| ty.is_floating()) else { return Ok(()) };
        let message = format!("`{symbol}` works on `int`, not on `{}`", self.spell(real));
        Err(Code::NotAnInteger
            .at(self.span(id), message)
            .with_help("`(int)` before a value drops its fraction"))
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
        let mistake = match purpose {
            Purpose::Argument(param) => Code::ArgumentType
                .at(
                    self.span(id),
                    format!("expected an argument of type `{expected}`, found `{found}`"),
                )
                .with_label(param, "for this parameter"),
            Purpose::Other if to.is_number() => self.not_a_number(id),
            Purpose::Other => Code::TypeMismatch
                .at(self.span(id), format!("expected `{expected}`, found `{found}`")),
        };
        // Pointers and integers are converted to each other as a cast would do it.
        let is_castable = |ty: Ty| ty.is_integer() || self.facts.types.is_pointer(ty);
        if is_castable(from) && is_castable(to) {
            self.reporter.allow(mistake)
        } else {
            Err(mistake)
        }
    }

    fn is_convertible(&self, id: ExprId, from: Ty, to: Ty) -> bool {
        match [from, to].map(|ty| self.facts.types.target(ty)) {
            [None, None] => from.is_number() && to.is_number() || from == to && !to.is_void(),
            [Some(_), None] => to == Ty::BOOL,
            [None, Some(_)] => self.is_null(id) && !self.reporter.is_strict(),
            [Some(a), Some(b)] => a.is_void() || b.is_void() || self.are_same_targets(a, b),
        }
    }

    /// Outside `--dialect c`, a pointer to `char` will do for one to `unsigned char` with no warning.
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
}
