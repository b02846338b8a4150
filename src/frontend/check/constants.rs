//! What must be known at compile time, and the values of `const` variables, which are.

use std::fmt::Display;

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::Rule;
use crate::frontend::arithmetic::{convert, is_true, number};
use crate::frontend::ast::*;
use crate::frontend::facts::Initial;
use crate::ir::Value;

impl Checker<'_, '_> {
    pub(super) fn constant_integer(&mut self, id: ExprId, what: &str) -> Result<i64> {
        self.integer(id, what)?;
        self.facts.integer(id).ok_or_else(|| self.not_constant(id, what))
    }

    /// Whether a variable of type `ty` still has its initial value here. In BUAA's language one
    /// global may start from another.
    pub(super) fn has_known_value(&self, ty: Ty) -> bool {
        ty.is_const() || self.follows(Rule::GlobalsReadGlobals) && self.body.function.is_none()
    }

    /// The scalar of type `ty` that `var` has at `offset`, if that is known.
    pub(super) fn constant_at(&self, var: DeclId, offset: u64, ty: Ty) -> Option<Value> {
        let (declared, types) = (self.facts.declared[var], &self.facts.types);
        let is_zero =
            || declared.is_defined && !declared.ty.is_const() && self.ast.decls[var].init.is_none();
        if !self.has_known_value(declared.ty)
            || !(declared.has_value || is_zero())
            || !types.is_scalar(ty)
        {
            return None;
        }
        let initial = &self.facts.initial[var];
        match initial[..initial.partition_point(|part| u64::from(part.offset) <= offset)].last() {
            // It may be a string, of which later parts replace some characters.
            _ if ty.is_integer() && ty.unqualified() != Ty::INT && declared.ty != ty => None,
            Some(part) if u64::from(part.offset) + types.size(part.ty)? > offset => {
                Some(convert(self.facts.constants[part.value]?, self.facts.type_of[part.value], ty))
            }
            _ => Some(number(ty, 0)),
        }
    }

    /// The value of `root[i][j]...`
    pub(super) fn constant_element(
        &self,
        root: ExprId,
        subscripts: &[(ExprId, ExprId)],
    ) -> Option<Value> {
        let (mut ty, mut offset) = (self.facts.type_of[root], 0);
        for &(_, index) in subscripts {
            let (element, len) = self.facts.types.array(ty)?;
            let index = u32::try_from(self.facts.integer(index)?)
                .ok()
                .filter(|&index| Some(index) < len)?;
            (ty, offset) = (element, offset + u64::from(index) * self.facts.types.size(element)?);
        }
        self.constant_at(self.facts.bindings[root]?, offset, ty)
    }

    pub(super) fn require_constant_initializer(
        &self,
        var: DeclId,
        what: impl Display,
    ) -> Result<()> {
        let varies = |&&Initial { ty, value, bits, .. }: &&Initial| match () {
            () if self.facts.constants[value].is_some() || self.facts.types.array(ty).is_some() => {
                false
            }
            () if bits.is_some_and(|bits| (bits.shift, bits.width) != (0, 64)) => true,
            () if !self.facts.types.is_scalar(ty) || ty.as_number() != Ty::LONG.as_number() => true,
            () => self.facts.constant_address(self.ast, value).is_none(),
        };
        self.facts.initial[var]
            .iter()
            .find(varies)
            .map_or(Ok(()), |part| Err(self.not_constant(part.value, what)))
    }

    pub(super) fn not_constant(&self, id: ExprId, what: impl Display) -> Diagnostic {
        let (culprit, reason) = self.why_not_constant(id);
        Code::NotConstant
            .at(self.span(culprit), format!("{what} must be constant, but {reason}"))
            .with_help(
                "only numbers, `const` variables and operators on them are known at compile time",
            )
    }

    /// Finds the innermost part of `id` that has no value at compile time.
    fn why_not_constant(&self, mut id: ExprId) -> (ExprId, String) {
        let varies = |id: &ExprId| self.facts.constants[*id].is_none();
        let reason = loop {
            id = match self.ast.exprs[id].kind {
                ExprKind::Paren(inner)
                | ExprKind::Unary { operand: inner, .. }
                | ExprKind::Cast { operand: inner, .. } => inner,
                ExprKind::Step { target, .. } if self.facts.sign_pairs.contains(&id) => target,
                ExprKind::Step { .. } | ExprKind::Assign { .. } => {
                    break "this changes a variable".into();
                }
                ExprKind::Binary { op: BinaryOp::Comma, .. } => {
                    break "this has the comma operator".into();
                }
                ExprKind::Conditional { condition, if_true, if_false } => {
                    match self.facts.constants[condition] {
                        Some(truth) => {
                            if is_true(truth) {
                                if_true
                            } else {
                                if_false
                            }
                        }
                        None => condition,
                    }
                }
                ExprKind::Binary { lhs, rhs, .. } => match [lhs, rhs].into_iter().find(varies) {
                    Some(operand) => operand,
                    None => break "this divides by zero".into(),
                },
                ExprKind::Name(_) | ExprKind::Index { .. }
                    if let Some(name) = self.variable_of(id) =>
                {
                    let (root, subscripts) = self.ast.subscripts(id);
                    let declared =
                        self.facts.declared[self.facts.bindings[root].unwrap_or_default()];
                    match subscripts.iter().map(|&(_, index)| index).find(varies) {
                        _ if !declared.ty.is_const() => {
                            break format!("`{}` is a variable", name.text);
                        }
                        Some(index) => index,
                        None if !declared.has_value => {
                            break format!("`{}` has no value yet", name.text);
                        }
                        None if subscripts.is_empty() => {
                            break format!("`{}` gets its value when the program runs", name.text);
                        }
                        None => break "this index is outside the array".into(),
                    }
                }
                ExprKind::Call { .. } => break "this is a call".into(),
                _ => break "this is known only when the program runs".into(),
            }
        };
        (id, reason)
    }
}
