//! Checks the definitions of functions.

use super::statements::Body;
use super::{Checker, redefinition};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::types::Signature;

impl Checker<'_, '_> {
    pub(super) fn function(&mut self, id: DeclId) {
        let Some(body) = self.ast.decls[id].body else {
            self.reporter.extension(self.ast.decls[id].name.span, Feature::Prototype);
            self.reporter.note(self.refuse_value(id, "a function"));
            return;
        };
        self.reporter.note(self.define(id));
        self.body = Body::of(id);
        // As in C, the parameters and the body's own variables share a scope.
        self.in_scope(|checker| {
            for &param in checker.ast.params(id).unwrap_or_default() {
                checker.reporter.note(checker.named_parameter(param));
            }
            checker.statements_of(body);
        });
        self.check_gotos();
        self.body = Body::default();
    }

    fn define(&mut self, id: DeclId) -> Result<()> {
        let (name, own) = (self.ast.decls[id].name, self.sound(id)?);
        let first = &mut self.facts.declared[own.first];
        if std::mem::replace(&mut first.is_defined, true) {
            return Err(redefinition(name, self.ast.decls[self.definitions[name.text]].name));
        }
        let signature = self.facts.types.signature(own.ty).expect("this is a function").clone();
        if signature.is_variadic {
            return Err(not_in_language(
                name.span,
                "defining a variadic function",
                "pass an array and its length",
            ));
        } else if !signature.result.is_void() {
            self.size_of(signature.result, name.span, "a function's result")?;
        }
        // Here `()` does mean that there are no parameters.
        let ty = self.facts.types.function(Signature { has_prototype: true, ..signature });
        let declared = std::mem::replace(&mut self.facts.declared[own.first].ty, ty);
        match self.facts.types.are_compatible(declared, ty) {
            true => Ok(()),
            false => Err(Code::PrototypeMismatch
                .at(name.span, format!("`{}` has no parameters here", name.text))
                .with_label(self.ast.decls[own.first].name.span, "but it has here")),
        }
    }

    fn named_parameter(&mut self, param: DeclId) -> Result<()> {
        let name = self.ast.decls[param].name;
        if name.text.is_empty() {
            return Err(Code::Unexpected.at(name.span, "expected a name for this parameter"));
        }
        // The parameter list has reported the names that it has twice.
        _ = self.scopes.declare(param);
        let size = self.size_of(self.sound(param)?.ty, name.span, "a parameter");
        self.facts.declared[param].is_broken = size.is_err();
        size.map(drop)
    }

    /// cminus-f writes `void main(void)` for a `main` that returns 0.
    pub(super) fn is_void_main(&self, id: DeclId) -> bool {
        let decl = &self.ast.decls[id];
        self.follows(Rule::VoidMain)
            && decl.name.text == "main"
            && matches!(decl.specifiers.base, Base::Basic(Ty::VOID))
    }

    /// Only running needs a `main`. But SysY's definition requires one, and a file without any
    /// function is surely not the one that was meant.
    pub(super) fn main(&mut self) -> Result<()> {
        let Some(&main) = self.definitions.get("main") else {
            return match self.is_whole_sysy
                && (self.reporter.is_strict() || self.definitions.is_empty())
            {
                true => Err(Diagnostic::no_main(self.definitions.keys().copied())),
                false => Ok(()),
            };
        };
        let (ty, types) = (self.sound(main)?.ty, &mut self.facts.types);
        let text = types.pointer_to(Ty::CHAR);
        let texts = types.pointer_to(text);
        let is_right =
            types.signature(ty).is_some_and(|Signature { result, params, .. }| match params[..] {
                _ if *result != Ty::INT => false,
                [Ty::INT, arguments] => types.are_compatible(arguments, texts),
                _ => params.is_empty(),
            });
        let error = || {
            Code::Main.at(self.ast.decls[main].name.span, "`main` must be declared as `int main()`")
        };
        if is_right {
            Ok(())
        } else {
            Err(error().with_note("or as `int main(int argc, char **argv)`"))
        }
    }
}
