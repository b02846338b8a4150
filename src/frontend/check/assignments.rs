//! Checks the expressions that change a variable.

use super::Checker;
use super::conversions::Purpose;
use crate::diagnostic::{Code, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::ast::*;

impl Checker<'_, '_> {
    pub(super) fn assignment(
        &mut self,
        id: ExprId,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    ) -> Result<Ty> {
        let span = self.span(id);
        match op {
            Some(op) => {
                self.reporter.spelled_extension(span, Feature::CompoundAssignment, op.symbol())
            }
            None if self.unused != Some(id) => {
                self.reporter.extension(span, Feature::AssignmentValue)
            }
            None => {}
        }
        if target != self.ast.without_parentheses(target) {
            self.reporter.extension(self.span(target), Feature::ParenthesizedTarget);
        }
        let target_type = self.expression(target).and_then(|ty| self.changeable(target, ty));
        let (ty, found) = self.both(target_type, |checker| checker.value(value))?;
        match op {
            None => self.require_convertible(value, found, ty, Purpose::Other)?,
            Some(_) if !found.is_number() => return Err(self.not_a_number(value)),
            Some(op) => _ = self.operation(id, op, [(target, ty), (value, found)])?,
        }
        Ok(ty)
    }

    /// Before what cannot change, as in `--1`, `++` and `--` are the two signs that they are in SysY.
    pub(super) fn step(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        is_prefix: bool,
        target: ExprId,
    ) -> Result<Ty> {
        let ty = self.expression(target)?;
        let is_fixed = !self.is_place(target) || self.facts.constants[target].is_some();
        if is_prefix
            && is_fixed
            && matches!(ty.unqualified(), Ty::INT | Ty::FLOAT)
            && self.follows(Rule::TakesAllOfSysY)
        {
            self.facts.sign_pairs.insert(id);
            self.facts.constants[id] = self.facts.constants[target];
            return Ok(ty.unqualified());
        }
        self.reporter.spelled_extension(self.span(id), Feature::Step, op.symbol());
        let ty = self.changeable(target, ty)?;
        self.require_scalar(target, ty)?;
        self.require_stride(target, ty).map(|()| ty)
    }

    fn changeable(&self, target: ExprId, ty: Ty) -> Result<Ty> {
        let (span, types) = (self.span(target), &self.facts.types);
        if !self.is_place(target) || types.signature(ty).is_some() {
            let error = Code::NotAssignable
                .at(span, "only a variable, or a place in memory, can be changed");
            return Err(if self.in_condition {
                error.with_help("to compare, write `==`")
            } else {
                error
            });
        } else if types.is_read_only(ty) {
            let name = self.variable_of(target);
            let what = name
                .map_or("what is `const`".into(), |name| format!("the constant `{}`", name.text));
            let error = Code::ConstantChanged.at(span, format!("cannot change {what}"));
            return Err(error.with_label(name.unwrap_or_default().span, "declared `const` here"));
        } else if types.array(ty).is_some() {
            let error = Code::NotAssignable.at(span, "cannot assign to a whole array");
            return Err(error.with_help("assign to its elements one by one"));
        }
        self.size_of(ty, span, "what is changed").map(|_| ty)
    }
}
