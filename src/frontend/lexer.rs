//! Splits source text into tokens.

use logos::{FilterResult, Lexer, Logos};

use super::constant::Constant;
use crate::diagnostic::{Diagnostic, Result};
use crate::hex_float;
use crate::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(error = LexError)]
#[logos(skip r"[ \t\n\x0b\x0c]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub(super) enum Token<'s> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'s str),
    /// The pattern takes too much on purpose, so that `12ab` is one bad number.
    #[regex(r"0[xX]([0-9A-Za-z_.]|[pP][+-])*|\.?[0-9]([0-9.]|[eE][+-])*[0-9A-Za-z_]*", |lexer| number(lexer.slice()))]
    Number(Constant),
    /// With its quotes.
    #[regex(r#""([^"\\\n]|\\.)*""#)]
    String(&'s str),
    /// Never produced: the callback skips the comment.
    #[token("/*", block_comment)]
    Comment,
    #[token("int")]
    Int,
    #[token("float")]
    Float,
    #[token("void")]
    Void,
    #[token("const")]
    Const,
    #[token("if")]
    If,
    #[token("else")]
    Else,
    #[token("while")]
    While,
    #[token("break")]
    Break,
    #[token("continue")]
    Continue,
    #[token("return")]
    Return,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token("=")]
    Assign,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("!")]
    Not,
    #[token("==")]
    Eq,
    #[token("!=")]
    Ne,
    #[token("<")]
    Lt,
    #[token("<=")]
    Le,
    #[token(">")]
    Gt,
    #[token(">=")]
    Ge,
    #[token("&&")]
    And,
    #[token("||")]
    Or,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum LexError {
    #[default]
    StrayCharacter,
    UnclosedComment,
    MalformedNumber,
    NotOctal,
    IntegerTooLarge,
}

/// The tokens of `text`, each between its start and end, as the parser wants them.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Result<(usize, Token<'_>, usize)>> {
    Token::lexer(text).spanned().map(|(token, range)| match token {
        Ok(token) => Ok((range.start, token, range.end)),
        Err(error) => Err(explain(error, text, Span::new(range.start, range.end))),
    })
}

fn block_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> FilterResult<(), LexError> {
    match lexer.remainder().find("*/") {
        Some(length) => {
            lexer.bump(length + 2);
            FilterResult::Skip
        }
        None => FilterResult::Error(LexError::UnclosedComment),
    }
}

fn number(text: &str) -> std::result::Result<Constant, LexError> {
    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let float = |value: Option<f32>| value.map(Constant::Float).ok_or(LexError::MalformedNumber);
    let (digits, radix) = match hex {
        Some(hex) if hex.contains(['p', 'P']) => return float(hex_float::parse(hex)),
        Some(hex) => (hex, 16),
        None if text.contains(['.', 'e', 'E']) => return float(text.parse().ok()),
        None if text.starts_with('0') => (text, 8),
        None => (text, 10),
    };
    // Values up to 2^32 - 1 wrap, which is what makes `-2147483648` and `0x80000000` work.
    u32::from_str_radix(digits, radix).map(|value| Constant::Int(value as i32)).map_err(|error| {
        match error.kind() {
            std::num::IntErrorKind::PosOverflow => LexError::IntegerTooLarge,
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => LexError::NotOctal,
            _ => LexError::MalformedNumber,
        }
    })
}

fn explain(error: LexError, text: &str, span: Span) -> Diagnostic {
    let start = span.start as usize;
    let written = || &text[span.range()];
    match error {
        LexError::StrayCharacter => {
            let stray = text[start..].chars().next().unwrap_or_default();
            let span = Span::new(start, start + stray.len_utf8());
            match stray {
                '"' => Diagnostic::at(span, "this string is never closed"),
                '#' => Diagnostic::at(span, "SysY has no preprocessor").with_help(
                    "the runtime library needs no `#include`; for `#define`, use `const`",
                ),
                '\'' => Diagnostic::at(span, "SysY has no character literals")
                    .with_help("write the character's code, as in `putch(10)`"),
                _ if stray.is_ascii_graphic() => {
                    Diagnostic::at(span, format!("`{stray}` is not part of SysY"))
                }
                _ => {
                    Diagnostic::at(span, format!("unexpected character U+{:04X}", u32::from(stray)))
                }
            }
        }
        LexError::UnclosedComment => Diagnostic::at(span, "this comment is never closed"),
        LexError::MalformedNumber => {
            Diagnostic::at(span, format!("`{}` is not a number", written()))
        }
        LexError::NotOctal => {
            Diagnostic::at(span, format!("`{}` is not an octal number", written()))
                .with_help("a leading 0 means octal, which has the digits 0 to 7")
        }
        LexError::IntegerTooLarge => Diagnostic::at(span, "this integer does not fit in 32 bits"),
    }
}
