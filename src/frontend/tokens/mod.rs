//! Splits text into tokens. [`token`] has their patterns, and [`lexer`] runs them over a file.
//! [`numbers`] and [`strays`] find what the literals and the unknown characters mean.

pub(super) mod lexer;
mod numbers;
pub(super) mod strays;
mod token;

pub(super) use self::numbers::{FloatSuffix, FloatingLiteral, IntegerLiteral, Literal, literal};
pub(super) use self::token::Token;
use super::ast::Ident;
use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::{Source, Span};

/// A token with its text and its place. One that comes from a macro has the span of the macro's use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'s> {
    pub token: Token,
    pub text: &'s str,
    pub span: Span,
}

impl Lexeme<'_> {
    /// To the preprocessor, a keyword is a name like any other.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic())
            && !matches!(self.token, Token::String | Token::Number)
    }
}

impl<'s> From<Lexeme<'s>> for Ident<'s> {
    fn from(Lexeme { text, span, .. }: Lexeme<'s>) -> Self {
        Ident { text, span }
    }
}

/// Whether the tokens end early after `error`, so that the parser's complaints would be no news.
pub(super) fn ends_tokens(error: &Diagnostic) -> bool {
    matches!(error.code(), Some(Code::UnclosedComment | Code::MacroTooLarge | Code::Include))
}

/// Whether `second` starts on the line on which `first` ends.
pub(super) fn share_line(source: &Source, first: Span, second: Span) -> bool {
    source.file_at(first).index() == source.file_at(second).index()
        && !source.slice(Span { start: first.end, end: second.start }).contains('\n')
}
