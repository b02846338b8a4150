//! The types of literals, in which the dialects differ. SysY's have 32 bits if they can.

use super::Tree;
use crate::diagnostic::{Code, Result};
use crate::dialect::Rule;
use crate::frontend::arithmetic::number;
use crate::frontend::ast::*;
use crate::frontend::escapes::{unescape, wide_element};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::{
    FloatSuffix, FloatingLiteral, IntegerLiteral, Lexeme, Literal, literal,
};
use crate::ir::Value;
use crate::support::source::Span;

/// A number that is the same in every dialect.
fn plain<'s>(value: Value, ty: Ty) -> ExprKind<'s> {
    ExprKind::Number { value, ty, in_c: InC::Same }
}

impl<'s> Tree<'s, '_> {
    pub fn number(&mut self, lexeme: Lexeme<'s>) -> ExprId {
        let typed =
            literal(lexeme, self.dialect, self.reporter).and_then(|literal| match literal {
                Literal::Integer(integer) => self.integer(integer, lexeme.span),
                Literal::Floating(floating) => self.floating(floating, lexeme.span),
                Literal::Character(value) => {
                    let ty = wide_element(lexeme.text).unwrap_or(Ty::INT);
                    Ok(plain(number(ty, value as u64), ty))
                }
            });
        // After a mistake, 1 is the number least likely to cause another.
        let kind = self.reporter.note(typed).unwrap_or(plain(Value::Int(1), Ty::INT));
        self.ast.expr(kind, lexeme.span)
    }

    /// In C, its type is the first that it fits.
    fn integer(&self, literal: IntegerLiteral, span: Span) -> Result<ExprKind<'s>> {
        let IntegerLiteral { value, is_decimal, is_unsigned, is_long, is_long_long } = literal;
        let has_suffix = is_unsigned || is_long;
        // In SysY it wraps, which is what makes `-2147483648` and `0x80000000` work.
        let wraps = || value <= u32::MAX.into() && !self.dialect.follows(Rule::LiteralsOfC);
        if !has_suffix && (value <= i32::MAX as u64 || wraps()) {
            let in_c = if value as i32 >= 0 { InC::Same } else { InC::Different };
            return Ok(ExprKind::Number { value: Value::Int(value as i32), ty: Ty::INT, in_c });
        }
        if !has_suffix && self.reporter.is_strict() {
            let error = Code::IntegerTooLarge.at(span, "this integer does not fit in 32 bits");
            return Err(error.with_help("for a `float`, add `.0`"));
        }
        let ranks =
            &[Ty::INT, Ty::LONG, Ty::LONG_LONG][usize::from(is_long) + usize::from(is_long_long)..];
        let is_allowed =
            |ty: &Ty| if ty.is_signed() { !is_unsigned } else { is_unsigned || !is_decimal };
        let fits = |ty: &Ty| value <= ty.as_number().wrap(u64::MAX) >> u32::from(ty.is_signed());
        let candidates = ranks.iter().flat_map(|&ty| [ty, ty.unsigned()]);
        let ty = candidates.filter(is_allowed).find(fits).unwrap_or(Ty::ULONG);
        Ok(plain(number(ty, value), ty))
    }

    fn floating(&self, literal: FloatingLiteral, span: Span) -> Result<ExprKind<'s>> {
        let FloatingLiteral { double, single, suffix } = literal;
        let in_c = match suffix {
            FloatSuffix::L => {
                return Err(not_in_language(span, "`long double`", "leave the suffix out"));
            }
            FloatSuffix::F => InC::Same,
            _ if self.dialect.follows(Rule::LiteralsOfC) => {
                return Ok(plain(Value::double(double), Ty::DOUBLE));
            }
            _ if f64::from(single) == double => InC::Wider,
            _ => InC::Different,
        };
        Ok(ExprKind::Number { value: Value::Float(single.to_bits()), ty: Ty::FLOAT, in_c })
    }

    /// Strings that stand side by side are one. A prefix on any of them makes it wide.
    pub fn string(&mut self, parts: &[Lexeme<'s>]) -> ExprKind<'s> {
        let element = parts.iter().find_map(|part| wide_element(part.text)).unwrap_or(Ty::CHAR);
        let units = parts
            .iter()
            .filter_map(|part| self.reporter.note(unescape(part.text, element, part.span)));
        let (units, written) = (
            units.flatten().collect(),
            Vec::from_iter(parts.iter().map(|part| part.text)).join(" "),
        );
        self.ast.strings.push(Text { element, units, written });
        ExprKind::String(self.ast.strings.len() - 1)
    }

    pub(super) fn function_name(&mut self, word: Lexeme<'s>) -> ExprKind<'s> {
        let units = self.function_name.bytes().map(u32::from).collect();
        self.ast.strings.push(Text { element: Ty::CHAR, units, written: word.text.into() });
        self.keyword(word, ExprKind::String(self.ast.strings.len() - 1))
    }
}
