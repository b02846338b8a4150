//! Checks calls of the functions that need no declaration: SysY's library, `putf`, and C's library.

use super::Checker;
use super::conversions::Purpose;
use super::mistakes::wrong_count;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Dialect, Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::{Role, SpecialCall};
use crate::frontend::format_string;
use crate::frontend::format_string::Piece;
use crate::frontend::types::Signature;
use crate::runtime::{Builtin, CType, Kind, library_function};
use crate::support::source::Span;
use crate::support::text::counted;

fn find_builtin(name: &str, dialect: Dialect) -> Option<Builtin> {
    Builtin::ALL.into_iter().find(|builtin| builtin.source_name(dialect) == name)
}

fn no_format(Ident { text, span }: Ident<'_>) -> Diagnostic {
    Code::Format
        .at(span, format!("`{text}` takes a string as its first argument"))
        .with_help(format!("to print a number, write `{text}(\"%d\", x)`"))
}

impl<'s> Checker<'_, 's> {
    /// A program's own function hides a library function of the same name. A mere prototype does so
    /// only in C, where another file may have the definition.
    pub(super) fn hides_library(&self, name: &str, declared: Option<DeclId>) -> bool {
        declared.is_some_and(|decl| {
            let is_defined =
                self.linked.get(name) == Some(&decl) && self.definitions.contains_key(name);
            let may_be_elsewhere =
                self.is_c() && !(self.is_alone && self.follows(Rule::TakesAllOfSysY));
            is_defined || may_be_elsewhere || self.role(decl) != Role::Function
        })
    }

    /// `None` if SysY's library has no such function. In C, `printf` is an ordinary one.
    pub(super) fn library_call(
        &mut self,
        id: ExprId,
        callee: ExprId,
        name: Ident<'_>,
        args: &[ExprId],
    ) -> Option<Result<Ty>> {
        match (self.builtin(name), name.text) {
            (Some(builtin), _) => Some(self.builtin_call(id, builtin, name, args)),
            (_, "putf") if self.follows(Rule::TakesAllOfSysY) => {
                Some(self.print(id, callee, name, args))
            }
            (_, "printf") if !self.is_c() => Some(self.print(id, callee, name, args)),
            _ => None,
        }
    }

    fn builtin(&self, name: Ident<'_>) -> Option<Builtin> {
        find_builtin(name.text, self.dialect).or_else(|| {
            let other = [Dialect::SysY, Dialect::SysYF]
                .into_iter()
                .find_map(|dialect| find_builtin(name.text, dialect))?;
            self.reporter.spelled_extension(name.span, Feature::OtherLibraryName, name.text);
            Some(other)
        })
    }

    fn builtin_call(
        &mut self,
        id: ExprId,
        builtin: Builtin,
        name: Ident<'_>,
        args: &[ExprId],
    ) -> Result<Ty> {
        let number_of =
            |kind| if matches!(kind, Kind::Int | Kind::IntArray) { Ty::INT } else { Ty::FLOAT };
        let params = if builtin.is_timer() { &[] } else { builtin.params() };
        if args.len() != params.len() {
            return Err(wrong_count(name, params.len(), args));
        }
        for (&arg, &param) in args.iter().zip(params) {
            if matches!(param, Kind::Int | Kind::Float) {
                self.number(arg)?;
                continue;
            }
            // The library takes an array of any rank: programs hand it whole matrices.
            let (found, types) = (self.value(arg)?, &mut self.facts.types);
            let element = types.target(found).map(|target| types.innermost(target));
            if element.is_none_or(|element| element.unqualified() != number_of(param)) {
                let wanted = types.pointer_to(number_of(param));
                self.require_convertible(arg, found, wanted, Purpose::Argument(Span::default()))?;
            } else if builtin.result().is_some() && element.is_some_and(Ty::is_const) {
                return Err(Code::ConstantChanged
                    .at(self.span(arg), "cannot read input into a constant array"));
            }
        }
        self.facts.special_calls.insert(id, SpecialCall::Builtin(builtin));
        Ok(builtin.result().map_or(Ty::VOID, number_of))
    }

    /// SysY's own `putf` or `printf` if that can do it, and else C's.
    fn print(
        &mut self,
        id: ExprId,
        callee: ExprId,
        name: Ident<'_>,
        args: &[ExprId],
    ) -> Result<Ty> {
        let feature = if name.text == "putf" { Feature::Putf } else { Feature::Printf };
        self.reporter.extension(name.span, feature);
        let is_unused = self.unused == Some(id);
        let (format, values) = args.split_first().ok_or_else(|| no_format(name))?;
        let pieces = match self.ast.exprs[*format].kind {
            ExprKind::String(text) => format_string::parse(&self.ast.strings[text].units),
            _ => None,
        };
        let wanted = pieces
            .as_ref()
            .map(|pieces| pieces.iter().filter(|it| matches!(it, Piece::Argument(_))).count());
        if let Some(wanted) = wanted.filter(|&wanted| wanted != values.len()) {
            let message = format!(
                "this format needs {}, but is given {}",
                counted(wanted, "value"),
                values.len()
            );
            return Err(Code::Format.at(self.span(*format), message));
        }
        let check = if pieces.is_some() { Self::number } else { Self::value };
        let mut are_narrow = true;
        for &value in values {
            are_narrow &= check(self, value)?.promoted().as_number().width() == 32;
        }
        if let Some(pieces) = pieces.filter(|_| is_unused && are_narrow && !self.is_c()) {
            self.facts.special_calls.insert(id, SpecialCall::Putf(pieces));
            return Ok(Ty::VOID);
        }
        self.reporter.extension(self.span(*format), Feature::FormatOfC);
        let text = self.value(*format)?;
        if !self.facts.types.target(text).is_some_and(Ty::is_character) {
            return Err(no_format(name));
        }
        self.facts.type_of[callee] = self.library_type("printf").expect("the library has `printf`");
        values.iter().try_for_each(|&value| self.extra_argument(value))?;
        self.check_format("printf", args);
        Ok(Ty::INT)
    }

    /// Students forget headers, and gcc lets them.
    pub(super) fn undeclared_library_function(&mut self, name: &'s str) -> Option<Ty> {
        let is_hidden =
            self.definitions.contains_key(name) || Builtin::from_link_name(name).is_some();
        let is_allowed = !self.reporter.is_strict() || self.dialect.own_functions().contains(&name);
        (!is_hidden && is_allowed && self.is_in_a_library(name)).then(|| self.library_type(name))?
    }

    pub(super) fn is_in_a_library(&self, name: &str) -> bool {
        library_function(name).is_some_and(|it| it.only_in.is_none_or(|own| own == self.dialect))
    }

    fn library_type(&mut self, name: &'s str) -> Option<Ty> {
        let function = library_function(name)?;
        self.facts.imports.insert(name);
        let mut type_of = |ty| match ty {
            CType::Int => Ty::INT,
            CType::Long => Ty::LONG,
            CType::Float => Ty::FLOAT,
            CType::Double => Ty::DOUBLE,
            CType::Pointer => self.facts.types.pointer_to(Ty::VOID),
        };
        let result = function.result.map_or(Ty::VOID, &mut type_of);
        let params = function.params.iter().copied().map(type_of).collect();
        let is_variadic = function.is_variadic;
        Some(self.facts.types.function(Signature {
            result,
            params,
            is_variadic,
            has_prototype: true,
        }))
    }
}
