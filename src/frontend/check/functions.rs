//! Checks the definitions and prototypes of functions.

use super::Checker;
use super::declarations::redefinition;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frontend::ast::*;

impl Checker<'_> {
    pub(super) fn function(&mut self, id: FunctionId) {
        let Function { name, params, void, body, .. } = self.ast.functions[id];
        void.into_iter().for_each(|span| self.reporter.extension(span, "`void` for no parameters"));
        if body.is_none() {
            self.reporter.extension(name.span, "a prototype");
        }
        if let Some(global) = self.scopes.lookup(name.text) {
            self.reporter.error(redefinition(name, self.ast.vars[global].name));
        }
        self.current_function = id;
        // As in C, the parameters and the body's own variables share a scope.
        self.scopes.enter();
        for &param in &self.ast[params] {
            let name = self.ast.vars[param].name;
            if name.text.is_empty() && body.is_some() {
                self.reporter
                    .error(Code::Unexpected.at(name.span, "expected a name for this parameter"));
            }
            self.variable(param);
        }
        let declared = self.declare_function(id);
        self.reporter.note(declared);
        body.into_iter().for_each(|body| self.statements_of(body));
        self.scopes.leave();
    }

    fn declare_function(&mut self, id: FunctionId) -> Result<()> {
        let Function { name, body, .. } = self.ast.functions[id];
        let earlier = *self.functions.entry(name.text).or_insert(id);
        if let Some(&first) =
            self.definitions.get(name.text).filter(|&&first| body.is_some() && first != id)
        {
            self.functions.insert(name.text, id);
            return Err(redefinition(name, self.ast.functions[first].name));
        }
        if self.signature(earlier)? == self.signature(id)? {
            return Ok(());
        }
        let message = format!("`{}` is `{}` here", name.text, self.signature(id)?);
        let label = format!("but `{}` here", self.signature(earlier)?);
        Err(Code::PrototypeMismatch
            .at(name.span, message)
            .with_label(self.ast.functions[earlier].name.span, label))
    }

    /// Such as `int (float, int[][3])`.
    fn signature(&self, id: FunctionId) -> Result<String> {
        let Function { result, params, .. } = &self.ast.functions[id];
        let params = self.ast[*params]
            .iter()
            .map(|&param| Ok(self.parameter_type(param)?.to_string()))
            .collect::<Result<Vec<_>>>()?;
        Ok(format!("{} ({})", result.map_or("void", Scalar::keyword), params.join(", ")))
    }

    /// Only running needs a `main`. But SysY's definition requires one, and a file without any
    /// function is surely not the one that was meant.
    pub(super) fn main(&self) -> Result<()> {
        let Some(&main) = self.definitions.get("main") else {
            return match self.reporter.is_strict() || self.definitions.is_empty() {
                true => Err(Diagnostic::no_main(self.definitions.keys().copied())),
                false => Ok(()),
            };
        };
        let Function { name, result, params, .. } = &self.ast.functions[main];
        if *result != Some(Scalar::Int) || !params.is_empty() {
            return Err(Code::Main.at(name.span, "`main` must be declared as `int main()`"));
        }
        Ok(())
    }
}
