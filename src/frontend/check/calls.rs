//! Checks calls: to the program's functions, to the runtime library, and to `putf` or `printf`.

use super::types::Type;
use super::{Callee, Checker};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frontend::ast::*;
use crate::frontend::format_string::{self, Piece};
use crate::frontend::not_in_language::word_of_c;
use crate::runtime::{Builtin, Dialect, Kind};
use crate::support::source::Span;
use crate::support::text::counted;

const PRINTERS: [&str; 2] = ["putf", "printf"];

fn find_builtin(name: &str, dialect: Dialect) -> Option<Builtin> {
    Builtin::ALL.into_iter().find(|builtin| builtin.source_name(dialect) == name)
}

fn scalar_of(kind: Kind) -> Scalar {
    match kind {
        Kind::Int | Kind::IntArray => Scalar::Int,
        Kind::Float | Kind::FloatArray => Scalar::Float,
    }
}

fn check_count(name: Ident<'_>, expected: usize, args: &[ExprId], declaration: Span) -> Result<()> {
    if args.len() == expected {
        return Ok(());
    }
    let message = format!(
        "`{}` takes {}, but is given {}",
        name.text,
        counted(expected, "argument"),
        args.len()
    );
    Err(Code::ArgumentCount.at(name.span, message).with_label(declaration, "defined here"))
}

impl Checker<'_> {
    /// A program's own function hides a library function of the same name. A mere prototype does not.
    pub(super) fn call(&mut self, id: ExprId, name: Ident<'_>, args: &[ExprId]) -> Result<Type> {
        let declared = self.functions.get(name.text).copied();
        let (callee, result) =
            if let Some((declared, &definition)) = declared.zip(self.definitions.get(name.text)) {
                self.defined_arguments(declared, name, args)?;
                (Callee::Defined(definition), self.ast.functions[declared].result)
            } else if PRINTERS.contains(&name.text) {
                (Callee::Putf(self.putf_arguments(name, args)?), None)
            } else {
                let builtin =
                    self.builtin(name).ok_or_else(|| self.unknown_function(name, declared))?;
                self.builtin_arguments(builtin, name, args)?;
                (Callee::Builtin(builtin), builtin.result().map(scalar_of))
            };
        self.facts.callees.insert(id, callee);
        Ok(result.map_or(Type::Void, Type::Scalar))
    }

    fn defined_arguments(
        &mut self,
        function: FunctionId,
        name: Ident<'_>,
        args: &[ExprId],
    ) -> Result<()> {
        let function = &self.ast.functions[function];
        check_count(name, self.ast[function.params].len(), args, function.name.span)?;
        for (&arg, &param) in args.iter().zip(&self.ast[function.params]) {
            let (found, expected) =
                (self.reporter.note(self.expression(arg)), self.parameter_type(param)?);
            if let Some(found) = found.filter(|found| {
                !matches!((found, &expected), (Type::Scalar(_), Type::Scalar(_)))
                    && *found != expected
            }) {
                let error = self.mismatch(arg, &expected, &found);
                self.reporter
                    .error(error.with_label(self.ast.vars[param].name.span, "for this parameter"));
            }
        }
        Ok(())
    }

    fn builtin(&self, name: Ident<'_>) -> Option<Builtin> {
        find_builtin(name.text, self.dialect).or_else(|| {
            let other = [Dialect::SysY, Dialect::SysYF]
                .into_iter()
                .find_map(|dialect| find_builtin(name.text, dialect))?;
            self.reporter
                .extension(name.span, format_args!("the other dialect's name `{}`", name.text));
            Some(other)
        })
    }

    fn unknown_function(&self, name: Ident<'_>, prototype: Option<FunctionId>) -> Diagnostic {
        if self.reporter.is_full() || !self.reporter.excuse(name.text) {
            return Diagnostic::follow_on();
        }
        let span_of = |function: FunctionId| self.ast.functions[function].name.span;
        if let Some(prototype) = prototype {
            let error = Code::NeverDefined
                .at(name.span, format!("`{}` is called, but never defined", name.text));
            return error.with_label(span_of(prototype), "this is only a prototype");
        }
        let error = Code::UnknownFunction
            .at(name.span, format!("there is no function `{}` here", name.text));
        let library = Builtin::ALL.map(|builtin| builtin.source_name(self.dialect));
        let variable = self.scopes.visible().find(|&(own, _)| own == name.text);
        match (self.definitions.get(name.text), variable) {
            (Some(&later), _) => error
                .with_label(span_of(later), "it is defined later")
                .with_help("move the definition up, or put a prototype before the call"),
            (_, Some((_, var))) => {
                error.with_label(self.ast.vars[var].name.span, "this is a variable")
            }
            _ => word_of_c(name.text, name.span).unwrap_or_else(|| {
                error.suggesting(
                    name.text,
                    self.functions.keys().copied().chain(library).chain(PRINTERS),
                )
            }),
        }
    }

    fn builtin_arguments(
        &mut self,
        builtin: Builtin,
        name: Ident<'_>,
        args: &[ExprId],
    ) -> Result<()> {
        let params = if builtin.is_timer() { &[] } else { builtin.params() };
        check_count(name, params.len(), args, Span::default())?;
        for (&arg, &param) in args.iter().zip(params) {
            let scalar = scalar_of(param);
            if matches!(param, Kind::Int | Kind::Float) {
                self.number(arg)?;
                continue;
            }
            // The library takes an array of any rank: programs hand it whole matrices.
            let found = self.expression(arg)?;
            if !matches!(found, Type::Array { scalar: element, .. } if element == scalar) {
                return Err(self.mismatch(arg, &Type::Array { scalar, rows: Vec::new() }, &found));
            }
            let is_filled = matches!(builtin, Builtin::GetIntArray | Builtin::GetFloatArray);
            let arg = self.ast.without_parentheses(arg);
            if is_filled
                && matches!(self.ast.exprs[arg].kind, ExprKind::Variable { .. })
                && self.ast.vars[self.facts.bindings[arg]].is_const
            {
                return Err(Code::ConstantChanged
                    .at(self.span(arg), "cannot read input into a constant array"));
            }
        }
        Ok(())
    }

    fn putf_arguments(&mut self, name: Ident<'_>, args: &[ExprId]) -> Result<Vec<Piece>> {
        match (name.text, self.dialect) {
            ("putf", Dialect::SysY) => {}
            ("putf", _) => self.reporter.extension(name.span, "`putf` in SysYF"),
            _ => self.reporter.extension(name.span, "`printf`"),
        }
        let Some(&Expr { kind: ExprKind::String(literal), span }) =
            args.first().map(|&arg| &self.ast.exprs[arg])
        else {
            return Err(Code::Format
                .at(name.span, format!("`{}` takes a string as its first argument", name.text))
                .with_help(format!("to print a number, write `{}(\"%d\", x)`", name.text)));
        };
        let pieces = format_string::parse(literal, span)?;
        let wanted = pieces.iter().filter(|piece| matches!(piece, Piece::Argument(_))).count();
        if wanted != args.len() - 1 {
            let message = format!(
                "this format needs {}, but is given {}",
                counted(wanted, "value"),
                args.len() - 1
            );
            return Err(Code::Format.at(span, message));
        }
        args[1..].iter().try_for_each(|&arg| self.number(arg).map(drop))?;
        Ok(pieces)
    }

    fn mismatch(&self, arg: ExprId, expected: &Type, found: &Type) -> Diagnostic {
        Code::ArgumentType.at(
            self.span(arg),
            format!("expected an argument of type `{expected}`, found `{found}`"),
        )
    }
}
