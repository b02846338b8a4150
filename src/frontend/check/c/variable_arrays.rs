//! Checks variable-length arrays, such as `int a[n]`.
//!
//! The length is computed when the declaration is reached. So the array cannot outlive its block,
//! and no jump may pass the declaration into its scope.

use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::check::Checker;
use crate::frontend::facts::{Declared, Linkage, Role};
use crate::frontend::not_in_language::not_in_language;
use crate::support::id::EntityRef;
use crate::support::source::Span;

impl Checker<'_, '_> {
    /// The type of `element[length]`, if its size is variable and may be so here.
    pub fn variable_array(&mut self, element: Ty, length: ExprId) -> Option<Ty> {
        let is_constant =
            self.facts.integer(length).is_some() && !self.facts.types.has_variable_size(element);
        if is_constant || self.scopes.is_outermost() {
            return None;
        }
        self.reporter.extension(self.span(length), Feature::VariableLength);
        Some(self.facts.types.variable_array_of(element, length.index()))
    }

    /// For the declaration of a name whose type is variably modified.
    pub fn variably_modified(&mut self, id: DeclId) -> Result<()> {
        let (Decl { name, init, specifiers, .. }, Declared { ty, role, linkage, .. }) =
            (self.ast.decls[id], self.facts.declared[id]);
        let types = &self.facts.types;
        let is_array = types.has_variable_size(ty);
        let has_variable_rows =
            types.array(ty).is_some_and(|(row, _)| types.has_variable_size(row));
        self.body.jumps.variable_types.push(id);
        if linkage != Linkage::None || is_array && role == Role::Static {
            let message =
                format!("`{}` outlives its block, so its size must be constant", name.text);
            Err(Code::NotConstant.at(name.span, message))
        } else if role == Role::Typedef {
            self.refuse_value(id, "a `typedef`")
        } else if init.is_some() && (is_array || has_variable_rows) {
            let message = "a variable-length array cannot have an initialiser";
            Err(Code::Initializer
                .at(name.span, message)
                .with_help("fill it with a loop, or `memset`"))
        } else if !is_array {
            self.variable(id)
        } else if !specifiers.attributes.is_empty() {
            Err(not_in_language(name.span, "an alignment for a variable-length array", "it has 16"))
        } else {
            self.facts.with_variable_arrays.extend(self.body.function);
            Ok(())
        }
    }

    /// For a member or a compound literal.
    pub fn require_fixed(&self, ty: Ty, span: Span, what: &str) -> Result<()> {
        match self.facts.types.is_variably_modified(ty) {
            true => Err(Code::NotConstant.at(span, format!("{what} must have a constant size"))),
            false => Ok(()),
        }
    }

    /// `from` and `to` are the names of variably modified type that are in scope at the two ends.
    pub fn check_jump(&self, span: Span, from: &[DeclId], to: &[DeclId]) {
        if let Some(&passed) = to.last().filter(|&last| from.get(to.len() - 1) != Some(last)) {
            let name = self.ast.decls[passed].name;
            let message =
                format!("this jumps into the scope of `{}`, whose size is variable", name.text);
            self.reporter
                .error(Code::Label.at(span, message).with_label(name.span, "declared here"));
        }
    }
}
