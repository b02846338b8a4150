//! The types of literals, in which the dialects differ. SysY's have 32 bits if they can.

use super::Parser;
use crate::diagnostic::{Code, Result};
use crate::dialect::Rule;
use crate::frontend::arithmetic::number;
use crate::frontend::ast::*;
use crate::frontend::escapes::unescape;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::{FloatSuffix, FloatingLiteral, IntegerLiteral, Token};
use crate::ir::Value;
use crate::support::source::Span;

impl<'s> Parser<'s, '_> {
    /// In C, its type is the first that it fits.
    pub(super) fn integer(&self, literal: IntegerLiteral) -> ExprKind<'s> {
        let IntegerLiteral { value, is_decimal, is_unsigned, is_long, is_long_long } = literal;
        let has_suffix = is_unsigned || is_long;
        if !has_suffix
            && value
                <= if self.dialect.follows(Rule::LiteralsOfC) {
                    i32::MAX as u64
                } else {
                    u32::MAX.into()
                }
        {
            // It wraps, which is what makes `-2147483648` and `0x80000000` work in SysY.
            let in_c = if value as i32 >= 0 { InC::Same } else { InC::Different };
            return ExprKind::Number { value: Value::Int(value as i32), ty: Ty::INT, in_c };
        }
        if !has_suffix && self.reporter.is_strict() {
            let error = Code::IntegerTooLarge.at(self.span, "this integer does not fit in 32 bits");
            self.reporter.error(error.with_help("for a `float`, add `.0`"));
        }
        let ranks =
            &[Ty::INT, Ty::LONG, Ty::LONG_LONG][usize::from(is_long) + usize::from(is_long_long)..];
        let is_allowed =
            |ty: &Ty| if ty.is_signed() { !is_unsigned } else { is_unsigned || !is_decimal };
        let fits = |ty: &Ty| value <= ty.as_number().wrap(u64::MAX) >> u32::from(ty.is_signed());
        let candidates = ranks.iter().flat_map(|&ty| [ty, ty.unsigned()]);
        let ty = candidates.filter(is_allowed).find(fits).unwrap_or(Ty::ULONG);
        ExprKind::Number { value: number(ty, value), ty, in_c: InC::Same }
    }

    pub(super) fn floating(&self, literal: FloatingLiteral) -> Result<ExprKind<'s>> {
        let FloatingLiteral { double, single, suffix } = literal;
        let single =
            |in_c| ExprKind::Number { value: Value::Float(single.to_bits()), ty: Ty::FLOAT, in_c };
        Ok(match suffix {
            FloatSuffix::L => {
                return Err(not_in_language(self.span, "`long double`", "leave the suffix out"));
            }
            FloatSuffix::F => single(InC::Same),
            _ if self.dialect.follows(Rule::LiteralsOfC) => {
                ExprKind::Number { value: Value::double(double), ty: Ty::DOUBLE, in_c: InC::Same }
            }
            _ => single(if f64::from(literal.single) == double {
                InC::Wider
            } else {
                InC::Different
            }),
        })
    }

    pub(super) fn character(&mut self, value: i32, span: Span) -> ExprId {
        self.ast
            .expr(ExprKind::Number { value: Value::Int(value), ty: Ty::INT, in_c: InC::Same }, span)
    }

    /// Strings that stand side by side are one.
    pub(super) fn string(&mut self) -> Result<ExprId> {
        let start = self.span;
        let (mut bytes, mut element, mut written) = (Vec::new(), Ty::CHAR, Vec::new());
        while self.token == Token::String {
            let literal = self.text;
            let (prefix, quoted) = literal.split_at(literal.find('"').unwrap_or(0));
            match prefix {
                "L" => element = Ty::INT,
                "U" => element = Ty::UINT,
                "u" => element = Ty::SHORT.unsigned(),
                _ => {}
            }
            bytes.extend(self.reporter.note(unescape(quoted, self.span)).unwrap_or_default());
            written.push(literal);
            self.advance();
        }
        let text = || String::from_utf8_lossy(&bytes);
        let units = match element {
            _ if written.is_empty() => return Err(self.expected("a string")),
            Ty::CHAR => bytes.iter().map(|&byte| byte.into()).collect(),
            Ty::INT | Ty::UINT => text().chars().map(u32::from).collect(),
            _ => text().encode_utf16().map(u32::from).collect(),
        };
        self.ast.strings.push(Text { element, units, written: written.join(" ") });
        Ok(self.ast.expr(ExprKind::String(self.ast.strings.len() - 1), self.since(start)))
    }

    pub(super) fn function_name(&mut self) -> ExprKind<'s> {
        self.reporter.keyword(self.span, "__func__");
        let units = self.function_name.bytes().map(u32::from).collect();
        self.ast.strings.push(Text { element: Ty::CHAR, units, written: "__func__".into() });
        ExprKind::String(self.ast.strings.len() - 1)
    }
}
