//! Checks calls: to the program's functions, to the two libraries, and to `putf` or `printf`.

use super::Checker;
use super::conversions::Purpose;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Dialect, Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::{Role, SpecialCall};
use crate::frontend::format_string::{self, Piece};
use crate::frontend::not_in_language::{missing_feature, needs_header};
use crate::frontend::types::Signature;
use crate::runtime::{Builtin, CType, Kind, library_function};
use crate::support::source::Span;
use crate::support::text::counted;

const PRINTERS: [&str; 2] = ["putf", "printf"];

fn find_builtin(name: &str, dialect: Dialect) -> Option<Builtin> {
    Builtin::ALL.into_iter().find(|builtin| builtin.source_name(dialect) == name)
}

fn wrong_count(callee: Ident<'_>, expected: usize, args: &[ExprId]) -> Diagnostic {
    let what =
        if callee.text.is_empty() { "this function".into() } else { format!("`{}`", callee.text) };
    let message =
        format!("{what} takes {}, but is given {}", counted(expected, "argument"), args.len());
    Code::ArgumentCount.at(callee.span, message)
}

impl<'s> Checker<'_, 's> {
    /// A program's own function hides a library function of the same name. In SysY a mere prototype
    /// does not.
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) -> Result<Ty> {
        let ExprKind::Name(text) = self.ast.exprs[callee].kind else {
            self.reporter.extension(self.span(callee), Feature::IndirectCall);
            self.expression(callee)?;
            return self.ordinary_call(callee, args);
        };
        let (name, declared) = (Ident { text, span: self.span(callee) }, self.function_named(text));
        let is_own = declared.is_some_and(|decl| {
            let is_defined =
                self.linked.get(text) == Some(&decl) && self.definitions.contains_key(text);
            let may_be_elsewhere =
                self.is_c() && !(self.is_alone && self.follows(Rule::TakesAllOfSysY));
            may_be_elsewhere || is_defined || self.role(decl) != Role::Function
        });
        if !is_own && let Some(builtin) = self.builtin(name) {
            return self.builtin_call(id, builtin, name, args);
        } else if !is_own && self.is_printer(text) {
            return self.print(id, callee, name, args);
        }
        self.facts.type_of[callee] = match declared {
            Some(decl) => self.bind(callee, text, decl)?,
            None => {
                self.undeclared_library_function(text).ok_or_else(|| self.unknown_function(name))?
            }
        };
        self.ordinary_call(callee, args)
    }

    /// In C `printf` is an ordinary function.
    fn is_printer(&self, name: &str) -> bool {
        name == "putf" && self.follows(Rule::TakesAllOfSysY) || name == "printf" && !self.is_c()
    }

    /// In SysY functions have a name space of their own: `int f; f(f);` is fine in a block.
    fn function_named(&mut self, name: &str) -> Option<DeclId> {
        let visible = self.lookup(name);
        let types = &self.facts.types;
        let is_callable = |decl: &DeclId| {
            let declared = self.facts.declared[*decl];
            declared.is_broken
                || types.target(declared.ty).is_some_and(|target| types.signature(target).is_some())
        };
        visible.filter(|decl| !self.follows(Rule::TakesAllOfSysY) || is_callable(decl)).or_else(
            || {
                let hidden = [&self.linked, &self.library]
                    .into_iter()
                    .filter_map(|names| names.get(name).copied());
                hidden.filter(|_| visible.is_some()).find(|&decl| self.role(decl) == Role::Function)
            },
        )
    }

    fn ordinary_call(&mut self, callee: ExprId, args: &[ExprId]) -> Result<Ty> {
        let (span, ty, types) = (self.span(callee), self.facts.type_of[callee], &self.facts.types);
        let Some(signature) = types.target(ty).and_then(|target| types.signature(target)).cloned()
        else {
            return Err(Code::TypeMismatch
                .at(span, format!("expected a function, found `{}`", self.spell(ty))));
        };
        let Signature { result, params, is_variadic, has_prototype } = signature;
        let decl = self.facts.bindings[callee];
        let name = decl.map(|decl| self.ast.decls[decl].name).unwrap_or_default();
        if args.len() < params.len() || args.len() > params.len() && has_prototype && !is_variadic {
            return Err(wrong_count(Ident { span, ..name }, params.len(), args)
                .with_label(name.span, "defined here"));
        }
        let written = decl.and_then(|decl| self.ast.params(decl)).unwrap_or_default();
        for (index, (&arg, &param)) in args.iter().zip(&params).enumerate() {
            let place = written
                .get(index)
                .map_or(Span::default(), |&param| self.ast.decls[param].name.span);
            self.reporter.note(self.value_for(arg, param, Purpose::Argument(place)));
        }
        args[params.len()..]
            .iter()
            .try_for_each(|&arg| self.value(arg).and_then(|_| self.extra_argument(arg)))?;
        if is_variadic
            && !params.is_empty()
            && let ExprKind::Name(name) = self.ast.exprs[callee].kind
        {
            self.check_format(name, &args[params.len() - 1..]);
        }
        if result.is_void() {
            Ok(result)
        } else {
            self.size_of(result, span, "the result of a call").map(|_| result)
        }
    }

    /// One for which there is no parameter.
    fn extra_argument(&mut self, arg: ExprId) -> Result<()> {
        let ty = self.facts.type_of[arg].unqualified();
        self.note_widening(arg, ty, ty.as_extra_argument());
        if ty.is_void() { Err(self.not_a_number(arg)) } else { Ok(()) }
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

    fn builtin(&self, name: Ident<'_>) -> Option<Builtin> {
        find_builtin(name.text, self.dialect).or_else(|| {
            let other = [Dialect::SysY, Dialect::SysYF]
                .into_iter()
                .find_map(|dialect| find_builtin(name.text, dialect))?;
            self.reporter.spelled_extension(name.span, Feature::OtherLibraryName, name.text);
            Some(other)
        })
    }

    fn unknown_function(&self, Ident { text, span }: Ident<'_>) -> Diagnostic {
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
}

fn no_format(Ident { text, span }: Ident<'_>) -> Diagnostic {
    Code::Format
        .at(span, format!("`{text}` takes a string as its first argument"))
        .with_help(format!("to print a number, write `{text}(\"%d\", x)`"))
}
