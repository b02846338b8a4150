//! Checks the expressions that stand for a place in memory, which C calls *lvalues*.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::{Declared, Linkage, Role};
use crate::frontend::not_in_language::{missing_feature, needs_header};
use crate::ir::Value;
use crate::runtime::{NEGATIVE_INDEX_SYMBOL, STREAMS};
use crate::support::text::counted;

impl<'s> Checker<'_, 's> {
    /// The first declaration of what `name` stands for here.
    pub(super) fn lookup(&mut self, name: &str) -> Option<DeclId> {
        let decl = self.scopes.lookup(name).or_else(|| self.library.get(name).copied())?;
        Some(self.facts.declared[decl].first)
    }

    pub(super) fn name(&mut self, id: ExprId, name: &'s str) -> Result<Ty> {
        match self.lookup(name) {
            Some(decl) => self.bind(id, name, decl),
            None => self
                .undeclared_library_function(name)
                .ok_or_else(|| self.unknown_variable(id, name)),
        }
    }

    pub(super) fn bind(&mut self, id: ExprId, name: &'s str, decl: DeclId) -> Result<Ty> {
        let Declared { ty, role, linkage, is_defined, .. } = self.sound(decl)?;
        self.facts.bindings[id] = Some(decl);
        match role {
            Role::Enumerator => {
                self.facts.constants[id] = Some(Value::Int(self.facts.enumerators[&decl]))
            }
            Role::Typedef => {
                return Err(Code::Unexpected
                    .at(self.span(id), format!("expected a value, found the type `{name}`")));
            }
            _ if self.has_known_value(ty) => {
                self.facts.constants[id] = self.constant_at(decl, 0, ty)
            }
            _ => {}
        }
        if linkage != Linkage::None && !is_defined {
            self.require_definition(id, name, decl)?;
        }
        Ok(ty)
    }

    /// In C, or among several files, the linker has the last word.
    fn require_definition(&mut self, id: ExprId, name: &'s str, decl: DeclId) -> Result<()> {
        let is_own = self.linked.get(name) == Some(&decl);
        if is_own && self.definitions.contains_key(name) {
            return Ok(());
        }
        let is_external = self.facts.declared[decl].linkage == Linkage::External;
        if is_external && (self.is_in_a_library(name) || STREAMS.contains(&name)) {
            self.facts.imports.insert(name);
        } else if self.role(decl) == Role::Function && (self.is_whole_sysy || !is_external) {
            let error = Code::NeverDefined
                .at(self.span(id), format!("`{name}` is called, but never defined"));
            let error =
                error.with_label(self.ast.decls[decl].name.span, "this is only a prototype");
            return Err(if self.reporter.excuse(name) { error } else { Diagnostic::follow_on() });
        }
        Ok(())
    }

    fn unknown_variable(&self, id: ExprId, name: &str) -> Diagnostic {
        if self.reporter.is_full() || !self.reporter.excuse(name) {
            return Diagnostic::follow_on();
        }
        let span = self.span(id);
        let start =
            self.body.function.map_or(0, |function| self.ast.decls[function].name.span.start);
        let names = self.ast.decls.values().map(|decl| decl.name);
        let near = names.filter(|other| other.text == name && other.span.start > start);
        let error = Code::UnknownVariable.at(span, format!("there is no variable `{name}` here"));
        match near.min_by_key(|other| other.span.start.abs_diff(span.start)) {
            Some(other) => error.with_label(
                other.span,
                "this one can be used only from here to the end of its block",
            ),
            None => missing_feature(name, span).unwrap_or_else(|| {
                needs_header(name, error)
                    .suggesting(name, self.scopes.visible().map(|(name, _)| name))
            }),
        }
    }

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

    pub(super) fn member(&mut self, id: ExprId, base: ExprId, name: &str) -> Result<Ty> {
        let ty = self.expression(base)?;
        let types = &self.facts.types;
        let Some(record) = types.record(ty) else {
            let error = Code::UnknownMember
                .at(self.span(id), format!("`{}` has no members", self.spell(ty)));
            let is_pointer = types.target(ty).is_some_and(|target| types.record(target).is_some());
            return Err(if is_pointer {
                error.with_help("to go through a pointer, write `->`")
            } else {
                error
            });
        };
        self.size_of(ty, self.span(base), "what is before the member")?;
        types.member(ty, name).map(|member| member.ty).ok_or_else(|| {
            let message = format!("`{}` has no member `{name}`", self.spell(ty.unqualified()));
            Code::UnknownMember.at(self.span(id), message).suggesting(name, record.names())
        })
    }

    pub(super) fn dereference(&mut self, id: ExprId, pointer: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Pointer);
        let ty = self.value(pointer)?;
        self.facts.types.target(ty).ok_or_else(|| {
            Code::TypeMismatch
                .at(self.span(pointer), format!("expected a pointer, found `{}`", self.spell(ty)))
        })
    }

    pub(super) fn address_of(&mut self, id: ExprId, place: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Pointer);
        let ty = self.expression(place)?;
        if !self.is_place(place) {
            return Err(Code::NotAssignable
                .at(self.span(place), "this is only a value, and has no address"));
        }
        if let Some(decl) = self.facts.bindings[self.facts.bare(self.ast, place)] {
            self.facts.declared[decl].is_only_a_value = false;
        }
        Ok(self.facts.types.pointer_to(ty))
    }

    pub(super) fn compound_literal(&mut self, decl: DeclId) -> Result<Ty> {
        let ty = self.declared_type(decl)?;
        let role = if self.body.function.is_some() { Role::Local } else { Role::Static };
        self.facts.declared[decl] =
            Declared { ty, role, first: decl, is_defined: true, ..Declared::default() };
        self.initializer(decl, self.ast.decls[decl].init.expect("a literal has its list"))?;
        if role == Role::Static {
            self.require_constant_initializer(decl, "a literal outside a function")?;
        }
        Ok(self.facts.declared[decl].ty)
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
