//! Checks the declarations of functions and variables.

use super::Checker;
use crate::diagnostic::{Diagnostic, Result};
use crate::frontend::ast::*;

/// The most scalars in one array: 2 GiB of them.
const MAX_ARRAY_SCALARS: u64 = 1 << 29;
const MAX_DIMENSIONS: usize = 256;

fn redefinition(name: Ident<'_>, earlier: Ident<'_>) -> Diagnostic {
    Diagnostic::at(name.span, format!("`{}` is defined twice", name.text))
        .with_label(earlier.span, "first defined here")
}

impl Checker<'_> {
    pub(super) fn function(&mut self, id: FunctionId) -> Result<()> {
        let Function { name, params, body, .. } = &self.ast.functions[id];
        if let Some(earlier) = self.functions.insert(name.text, id) {
            return Err(redefinition(*name, self.ast.functions[earlier].name));
        }
        if let Some(global) = self.scopes.lookup(name.text) {
            return Err(redefinition(*name, self.ast.vars[global].name));
        }
        self.current_function = id;
        // As in C, the parameters and the body's own variables share a scope.
        self.scopes.enter();
        params.iter().try_for_each(|&param| self.variable(param))?;
        self.statements_of(*body)?;
        self.scopes.leave();
        Ok(())
    }

    pub(super) fn main(&self) -> Result<()> {
        let Some(&main) = self.functions.get("main") else {
            return Err(Diagnostic::error("the program has no `main` function")
                .with_help("a program starts at `int main() { ... }`"));
        };
        let Function { name, result, params, .. } = &self.ast.functions[main];
        if *result != Some(Scalar::Int) || !params.is_empty() {
            return Err(Diagnostic::at(name.span, "`main` must be declared as `int main()`"));
        }
        Ok(())
    }

    pub(super) fn global(&mut self, id: VarId) -> Result<()> {
        let name = self.ast.vars[id].name;
        if let Some(&function) = self.functions.get(name.text) {
            return Err(redefinition(name, self.ast.functions[function].name));
        }
        self.variable(id)?;
        self.require_constant_initializer(id, "the initial value of a global variable")
    }

    pub(super) fn variable(&mut self, id: VarId) -> Result<()> {
        let var = &self.ast.vars[id];
        if let Some(Some(ignored_size)) = var.open_dim {
            self.extension(self.span(ignored_size), "a size in a parameter's first brackets")?;
            self.integer(ignored_size, "an array size")?;
        }
        self.dimensions(id)?;
        self.scopes
            .declare(var.name.text, id)
            .map_err(|earlier| redefinition(var.name, self.ast.vars[earlier].name))?;

        match var.init {
            Some(init) => self.initializer(id, init)?,
            None if var.is_const => {
                let message = format!("the constant `{}` needs a value", var.name.text);
                return Err(Diagnostic::at(var.name.span, message));
            }
            None => {}
        }
        if var.is_const {
            self.require_constant_initializer(id, "the value of a constant")?;
        }
        Ok(())
    }

    fn dimensions(&mut self, id: VarId) -> Result<()> {
        let Var { name, dims, .. } = &self.ast.vars[id];
        if dims.len() > MAX_DIMENSIONS {
            return Err(Diagnostic::at(
                name.span,
                format!("an array may have at most {MAX_DIMENSIONS} dimensions"),
            ));
        }
        let mut scalars = 1;
        for &dim in dims {
            self.integer(dim, "an array size")?;
            let len = self.require_constant(dim, "an array size")?.bits() as i32;
            let Ok(len) = u32::try_from(len) else {
                return Err(Diagnostic::at(
                    self.span(dim),
                    format!("an array size cannot be negative, but this is {len}"),
                ));
            };
            scalars *= u64::from(len.max(1));
            if scalars > MAX_ARRAY_SCALARS {
                return Err(Diagnostic::at(
                    name.span,
                    format!("the array `{}` is larger than 2 GiB", name.text),
                ));
            }
            self.facts.variables[id].dims.push(len);
        }
        Ok(())
    }

    fn require_constant_initializer(&self, id: VarId, what: &str) -> Result<()> {
        let mut values = self.facts.variables[id].initial.iter();
        values.try_for_each(|&(_, value)| self.require_constant(value, what).map(drop))
    }

    fn require_constant(&self, id: ExprId, what: &str) -> Result<Constant> {
        self.facts.constants[id].ok_or_else(|| {
            let (culprit, reason) = self.why_not_constant(id);
            Diagnostic::at(self.span(culprit), format!("{what} must be constant, but {reason}"))
        })
    }

    /// Finds the innermost part of `id` that has no value at compile time.
    fn why_not_constant(&self, mut id: ExprId) -> (ExprId, String) {
        let varies = |id: &ExprId| self.facts.constants[*id].is_none();
        loop {
            id = match &self.ast.exprs[id].kind {
                ExprKind::Paren(inner) | ExprKind::Unary { operand: inner, .. } => *inner,
                ExprKind::Binary { lhs, rhs, .. } => match [*lhs, *rhs].into_iter().find(varies) {
                    Some(operand) => operand,
                    None => return (id, "this divides by zero".into()),
                },
                ExprKind::Variable { name, indices } => {
                    let var = self.facts.bindings[id];
                    let is_own_value =
                        self.facts.variables[var].initial.iter().any(|(_, value)| varies(value));
                    match indices.iter().copied().find(varies) {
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
