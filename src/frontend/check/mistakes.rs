//! Words the commonest errors, with help, and goes on after them.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::facts::Role;
use crate::frontend::not_in_language::{missing_feature, needs_header};
use crate::runtime::{Builtin, library_function};
use crate::support::source::Span;
use crate::support::text::counted;

const PRINTERS: [&str; 2] = ["putf", "printf"];

pub(super) fn redefinition(name: Ident<'_>, earlier: Ident<'_>) -> Diagnostic {
    Code::Redefinition
        .at(name.span, format!("`{}` is defined twice", name.text))
        .with_label(earlier.span, "first defined here")
}

pub(super) fn wrong_count(callee: Ident<'_>, expected: usize, args: &[ExprId]) -> Diagnostic {
    let what =
        if callee.text.is_empty() { "this function".into() } else { format!("`{}`", callee.text) };
    let message =
        format!("{what} takes {}, but is given {}", counted(expected, "argument"), args.len());
    Code::ArgumentCount.at(callee.span, message)
}

impl Checker<'_, '_> {
    /// Runs `check` one level of nesting deeper.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.depth.enter(span)?;
        let result = check(self);
        self.depth.leave();
        result
    }

    /// Goes on to `second` even if `first` has failed, since its mistakes are its own.
    pub(super) fn both<A, B>(
        &mut self,
        first: Result<A>,
        second: impl FnOnce(&mut Self) -> Result<B>,
    ) -> Result<(A, B)> {
        let (first, second) = (self.reporter.note(first), second(self)?);
        first.map(|first| (first, second)).ok_or_else(Diagnostic::follow_on)
    }

    pub(super) fn spell(&self, ty: Ty) -> String {
        self.facts.types.spell(ty)
    }

    pub(super) fn unknown_variable(&self, id: ExprId, name: &str) -> Diagnostic {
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

    pub(super) fn unknown_function(&self, Ident { text, span }: Ident<'_>) -> Diagnostic {
        if self.reporter.is_full() || !self.reporter.excuse(text) {
            return Diagnostic::follow_on();
        }
        let span_of = |decl: DeclId| self.ast.decls[decl].name.span;
        let error = Code::UnknownFunction.at(span, format!("there is no function `{text}` here"));
        let library = Builtin::ALL.map(|builtin| builtin.source_name(self.dialect));
        let functions =
            self.scopes.visible().filter(|&(_, decl)| self.role(decl) == Role::Function);
        match (self.definitions.get(text), self.scopes.visible().find(|&(own, _)| own == text)) {
            (Some(&later), _) => error
                .with_label(span_of(later), "it is defined later")
                .with_help("move the definition up, or put a prototype before the call"),
            (_, Some((_, var))) => error.with_label(span_of(var), "this is a variable"),
            _ if self.is_in_a_library(text) => Code::Extension
                .at(span, format!("`{text}` is an extension, which `--strict` refuses")),
            _ if let Some(other) = library_function(text).and_then(|it| it.only_in) => error
                .with_help(format!("another language has it: add `--dialect {}`", other.name())),
            _ => missing_feature(text, span).unwrap_or_else(|| {
                needs_header(text, error).suggesting(
                    text,
                    functions.map(|(name, _)| name).chain(library).chain(PRINTERS),
                )
            }),
        }
    }

    pub(super) fn not_a_number(&self, id: ExprId) -> Diagnostic {
        let (ty, types) = (self.facts.type_of[id], &self.facts.types);
        let error = |found: String| {
            Code::NotANumber.at(self.span(id), format!("expected a number, found {found}"))
        };
        match self.ast.exprs[self.facts.bare(self.ast, id)].kind {
            ExprKind::Call { .. } if ty.is_void() => error("a call to a `void` function".into())
                .with_help("call it in a statement of its own"),
            ExprKind::String(_) => {
                error("a string".into()).with_help("one character goes in single quotes")
            }
            ExprKind::Name(name) if types.signature(ty).is_some() => error("a function".into())
                .with_help(format!("to call the function, write `{name}(...)`")),
            _ if types.array(ty).is_some() => {
                error(format!("an array of type `{}`", self.spell(ty)))
                    .with_help("give an index for each dimension, as in `a[i]`")
            }
            _ => error(format!("`{}`", self.spell(ty))),
        }
    }

    pub(super) fn clash(
        &self,
        id: ExprId,
        what: impl std::fmt::Display,
        operands: [ExprId; 2],
    ) -> Diagnostic {
        let [a, b] = operands.map(|operand| self.spell(self.facts.type_of[operand]));
        Code::TypeMismatch.at(self.span(id), format!("{what} cannot take `{a}` and `{b}` together"))
    }

    /// A `return` without a value where one is needed, or the other way round.
    pub(super) fn unsuited_return(
        &mut self,
        function: DeclId,
        result: Ty,
        value: Option<ExprId>,
        span: Span,
    ) -> Result<()> {
        let name = self.ast.decls[function].name;
        let message = match value {
            Some(value) if self.effect(value)?.is_void() => {
                self.reporter.extension(span, Feature::VoidReturnValue);
                return Ok(());
            }
            Some(_) => format!("`{}` is `void`, and cannot return a value", name.text),
            None => format!("`{}` must return a value of type `{}`", name.text, self.spell(result)),
        };
        self.reporter
            .allow(Code::WrongReturn.at(span, message).with_label(name.span, "declared here"))?;
        // A `void main` has a result after all.
        match value.filter(|_| !result.is_void()) {
            Some(value) if !self.facts.type_of[value].is_number() => Err(self.not_a_number(value)),
            _ => Ok(()),
        }
    }
}
