//! Checks the declarations of variables.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frontend::ast::*;

/// The most scalars in one array: 2 GiB of them.
const MAX_ARRAY_SCALARS: u64 = 1 << 29;
const MAX_DIMENSIONS: usize = 256;

pub(super) fn redefinition(name: Ident<'_>, earlier: Ident<'_>) -> Diagnostic {
    Code::Redefinition
        .at(name.span, format!("`{}` is defined twice", name.text))
        .with_label(earlier.span, "first defined here")
}

impl Checker<'_> {
    pub(super) fn global(&mut self, id: VarId) {
        let name = self.ast.vars[id].name;
        if let Some(&function) = self.functions.get(name.text) {
            self.reporter.error(redefinition(name, self.ast.functions[function].name));
        }
        self.variable(id);
        if !self.broken.contains(&id) {
            self.reporter.note(
                self.require_constant_initializer(id, "the initial value of a global variable"),
            );
        }
    }

    pub(super) fn variable(&mut self, id: VarId) {
        let var = &self.ast.vars[id];
        let has_type = self.reporter.note(self.dimensions(id)).is_some();
        if let (false, Err(earlier)) = (var.name.text.is_empty(), self.scopes.declare(id)) {
            self.reporter.error(redefinition(var.name, self.ast.vars[earlier].name));
        }
        let has_value = has_type && self.reporter.note(self.value(id)).is_some();
        if !has_type || !has_value && (var.is_const || var.is_unsized) {
            self.broken.insert(id);
        }
    }

    fn value(&mut self, id: VarId) -> Result<()> {
        let Var { name, is_const, is_unsized, init, .. } = self.ast.vars[id];
        match init {
            Some(init) => self.initializer(id, init)?,
            None if is_const => {
                return Err(Code::MissingValue
                    .at(name.span, format!("the constant `{}` needs a value", name.text)));
            }
            None if is_unsized => {
                return Err(Code::ArraySize.at(
                    name.span,
                    format!("the array `{}` needs a size or an initialiser", name.text),
                ));
            }
            None => {}
        }
        if is_const {
            self.require_constant_initializer(id, "the value of a constant")
        } else {
            Ok(())
        }
    }

    /// Until its initialiser has been read, an array without a size has the largest there can be.
    fn dimensions(&mut self, id: VarId) -> Result<()> {
        let Var { name, dims, open_dim, is_unsized, .. } = &self.ast.vars[id];
        let dims = &self.ast[*dims];
        if let Some(Some(ignored_size)) = *open_dim {
            self.reporter
                .extension(self.span(ignored_size), "a size in a parameter's first brackets");
            self.integer(ignored_size, "an array size")?;
        }
        if dims.len() > MAX_DIMENSIONS {
            return Err(Code::DataTooLarge
                .at(name.span, format!("an array may have at most {MAX_DIMENSIONS} dimensions")));
        }
        let mut scalars = 1;
        for &dim in dims {
            self.integer(dim, "an array size")?;
            let len = self.require_constant(dim, "an array size")?.bits() as i32;
            let Ok(len) = u32::try_from(len) else {
                return Err(Code::ArraySize.at(
                    self.span(dim),
                    format!("an array size cannot be negative, but this is {len}"),
                ));
            };
            scalars *= u64::from(len.max(1));
            if scalars > MAX_ARRAY_SCALARS {
                return Err(Code::DataTooLarge
                    .at(name.span, format!("the array `{}` is larger than 2 GiB", name.text)));
            }
            self.facts.dims.push(id, len);
        }
        if *is_unsized {
            self.reporter.extension(name.span, "an array whose initialiser gives its size");
            self.facts.dims.push(id, (MAX_ARRAY_SCALARS / scalars) as u32);
            self.facts.dims[id].rotate_right(1);
        }
        Ok(())
    }

    fn require_constant_initializer(&self, id: VarId, what: &str) -> Result<()> {
        let mut values = self.facts.initial[id].iter();
        values.try_for_each(|&(_, value)| self.require_constant(value, what).map(drop))
    }

    fn require_constant(&self, id: ExprId, what: &str) -> Result<Constant> {
        self.facts.constants[id].ok_or_else(|| {
            let (culprit, reason) = self.why_not_constant(id);
            Code::NotConstant
                .at(self.span(culprit), format!("{what} must be constant, but {reason}"))
                .with_help("only numbers, `const` variables and operators on them are known at compile time")
        })
    }

    /// Finds the innermost part of `id` that has no value at compile time.
    fn why_not_constant(&self, mut id: ExprId) -> (ExprId, String) {
        let varies = |id: &ExprId| self.facts.constants[*id].is_none();
        loop {
            id = match &self.ast.exprs[id].kind {
                ExprKind::Paren(inner)
                | ExprKind::Unary { operand: inner, .. }
                | ExprKind::Cast { operand: inner, .. } => *inner,
                ExprKind::Step { target, .. } if self.facts.sign_pairs.contains(&id) => *target,
                ExprKind::Step { .. } | ExprKind::Assign { .. } => {
                    return (id, "this changes a variable".into());
                }
                ExprKind::Binary { op: BinaryOp::Comma, .. } => {
                    return (id, "this has the comma operator".into());
                }
                ExprKind::Conditional { condition, if_true, if_false } => {
                    match self.facts.constants[*condition] {
                        Some(truth) => *(if truth.is_true() { if_true } else { if_false }),
                        None => *condition,
                    }
                }
                ExprKind::Binary { lhs, rhs, .. } => match [*lhs, *rhs].into_iter().find(varies) {
                    Some(operand) => operand,
                    None => return (id, "this divides by zero".into()),
                },
                ExprKind::Variable { name, indices } => {
                    let var = self.facts.bindings[id];
                    let is_own_value =
                        self.facts.initial[var].iter().any(|(_, value)| varies(value));
                    match self.ast[*indices].iter().copied().find(varies) {
                        _ if !self.ast.vars[var].is_const => {
                            return (id, format!("`{}` is a variable", name.text));
                        }
                        Some(index) => index,
                        None if is_own_value => {
                            return (id, format!("`{}` has no value yet", name.text));
                        }
                        None => return (id, "this index is outside the array".into()),
                    }
                }
                _ => return (id, "this is a call".into()),
            }
        }
    }
}
