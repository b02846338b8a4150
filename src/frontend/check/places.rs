//! Checks the expressions that stand for a place in memory, which C calls *lvalues*.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::Rule;
use crate::frontend::ast::*;
use crate::frontend::facts::Role;
use crate::runtime::NEGATIVE_INDEX_SYMBOL;
use crate::support::text::counted;

impl<'s> Checker<'_, 's> {
    /// cminus-f converts a `float`, and checks the sign when the program runs.
    fn subscript(&mut self, index: ExprId) -> Result<Ty> {
        if !self.follows(Rule::CheckedSubscripts) {
            return self.integer(index, "an array index");
        }
        self.facts.imports.insert(NEGATIVE_INDEX_SYMBOL);
        self.number(index)
    }

    /// `a[i][j]...`
    pub(super) fn subscripts(&mut self, whole: ExprId) -> Result<Ty> {
        let (root, subscripts) = self.ast.subscripts(whole);
        let (mut base, mut ty) = (root, self.expression(root)?);
        for (rank, &(id, index)) in subscripts.iter().enumerate() {
            let target = match self.facts.types.target(ty) {
                Some(target) => self
                    .nested(self.span(index), |checker| checker.subscript(index))
                    .map(|_| target)?,
                None => {
                    let other = self.nested(self.span(index), |checker| checker.scalar(index))?;
                    let target = self.facts.types.target(other).filter(|_| ty.is_integer());
                    target.ok_or_else(|| self.not_an_array(whole, root, rank))?
                }
            };
            self.size_of(target, self.span(base), "an element")?;
            self.facts.type_of[id] = target;
            self.inherit_packing(id, base);
            (base, ty) = (id, target);
        }
        if self.has_known_value(ty) {
            self.facts.constants[whole] = self.constant_element(root, &subscripts);
        }
        Ok(ty)
    }

    fn not_an_array(&self, whole: ExprId, root: ExprId, rank: usize) -> Diagnostic {
        let name = self.facts.bindings[root].map(|decl| self.ast.decls[decl].name);
        let what = name.map_or("this".into(), |name| format!("`{}`", name.text));
        let message = match rank {
            0 => format!("{what} is not an array"),
            _ => format!("{what} has only {}", counted(rank, "dimension")),
        };
        Code::TooManySubscripts
            .at(self.span(whole), message)
            .with_label(name.unwrap_or_default().span, "declared here")
    }

    pub(super) fn changeable(&self, target: ExprId, ty: Ty) -> Result<Ty> {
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

    pub(super) fn is_place(&self, mut id: ExprId) -> bool {
        loop {
            id = self.facts.bare(self.ast, id);
            match self.ast.exprs[id].kind {
                ExprKind::Member { base, .. } => id = base,
                ExprKind::Name(_) => {
                    return !matches!(
                        self.facts.bindings[id].map(|decl| self.role(decl)),
                        Some(Role::Enumerator)
                    );
                }
                ExprKind::Index { .. }
                | ExprKind::Deref(_)
                | ExprKind::String(_)
                | ExprKind::Compound(_) => return true,
                _ => return false,
            }
        }
    }

    /// The variable of which `id` is a part, or through which it points.
    pub(super) fn variable_of(&self, id: ExprId) -> Option<Ident<'s>> {
        let (root, _) = self.ast.subscripts(self.facts.bare(self.ast, id));
        self.facts.bindings[root].map(|decl| self.ast.decls[decl].name)
    }
}
