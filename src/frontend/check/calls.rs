//! Checks calls: to the program's functions, to the runtime library, and to `putf`.

use super::types::Type;
use super::{Callee, Checker};
use crate::diagnostic::{Diagnostic, Result};
use crate::frontend::ast::*;
use crate::frontend::format_string::{self, Piece};
use crate::runtime::{Builtin, Dialect, Kind};
use crate::source::Span;
use crate::text::counted;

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
    Err(Diagnostic::at(name.span, message).with_label(declaration, "defined here"))
}

impl Checker<'_> {
    /// A program's own function hides a library function of the same name.
    pub(super) fn call(&mut self, id: ExprId, name: Ident<'_>, args: &[ExprId]) -> Result<Type> {
        let (callee, result) = if let Some(&function) = self.functions.get(name.text) {
            self.defined_arguments(function, name, args)?;
            (Callee::Defined(function), self.ast.functions[function].result)
        } else if name.text == "putf" {
            (Callee::Putf(self.putf_arguments(name, args)?), None)
        } else {
            let builtin = self.find_builtin(name)?;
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
        check_count(name, function.params.len(), args, function.name.span)?;
        for (&arg, &param) in args.iter().zip(&function.params) {
            let declaration = self.ast.vars[param].name.span;
            match self.type_after_indexing(param, 0) {
                Some(expected @ Type::Array { .. }) => {
                    let found = self.expression(arg)?;
                    if found != expected {
                        return Err(self
                            .mismatch(arg, &expected, &found)
                            .with_label(declaration, "for this parameter"));
                    }
                }
                _ => _ = self.number(arg)?,
            }
        }
        Ok(())
    }

    fn find_builtin(&self, name: Ident<'_>) -> Result<Builtin> {
        let find = |dialect| {
            Builtin::ALL.into_iter().find(|builtin| builtin.source_name(dialect) == name.text)
        };
        if let Some(builtin) = find(self.dialect) {
            return Ok(builtin);
        }
        if let Some(builtin) = find(Dialect::SysY).or(find(Dialect::SysYF)) {
            self.extension(name.span, &format!("the other dialect's name `{}`", name.text))?;
            return Ok(builtin);
        }
        let error = Diagnostic::at(name.span, format!("there is no function `{}` here", name.text));
        Err(match self.ast.functions.values().find(|function| function.name.text == name.text) {
            Some(later) => error
                .with_label(later.name.span, "it is defined later")
                .with_help("a function must be defined before it is called"),
            None => error,
        })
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
            if is_filled
                && matches!(self.ast.exprs[arg].kind, ExprKind::Variable { .. })
                && self.ast.vars[self.facts.bindings[arg]].is_const
            {
                return Err(Diagnostic::at(
                    self.span(arg),
                    "cannot read input into a constant array",
                ));
            }
        }
        Ok(())
    }

    fn putf_arguments(&mut self, name: Ident<'_>, args: &[ExprId]) -> Result<Vec<Piece>> {
        if self.dialect == Dialect::SysYF {
            self.extension(name.span, "`putf` in SysYF")?;
        }
        let Some(&Expr { kind: ExprKind::String(literal), span }) =
            args.first().map(|&arg| &self.ast.exprs[arg])
        else {
            return Err(Diagnostic::at(name.span, "`putf` takes a string as its first argument"));
        };
        let pieces = format_string::parse(literal, span)?;
        let wanted = pieces.iter().filter(|piece| matches!(piece, Piece::Argument(_))).count();
        if wanted != args.len() - 1 {
            let message = format!(
                "this format needs {}, but is given {}",
                counted(wanted, "value"),
                args.len() - 1
            );
            return Err(Diagnostic::at(span, message));
        }
        args[1..].iter().try_for_each(|&arg| self.number(arg).map(drop))?;
        Ok(pieces)
    }

    fn mismatch(&self, arg: ExprId, expected: &Type, found: &Type) -> Diagnostic {
        Diagnostic::at(
            self.span(arg),
            format!("expected an argument of type `{expected}`, found `{found}`"),
        )
    }
}
