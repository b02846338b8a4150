//! The tokens that the parser sees. They pass through three stages, which go on after most
//! mistakes: [`lexer`] splits the text, [`preprocessor`] carries out directives and expands macros,
//! and then [`numbers`] and [`strays`] find what the literals and the unknown characters mean.

pub(super) mod lexer;
pub(super) mod numbers;
pub(super) mod strays;
mod token;

pub(super) use self::token::{
    FloatSuffix, FloatingLiteral, IntegerLiteral, Keyword, Literal, Token,
};
use super::preprocessor::Preprocessor;
use super::reporter::Reporter;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::support::source::{File, Source, Span};

/// A token that comes from a macro has the span of the macro's use.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'s> {
    pub token: Token,
    pub text: &'s str,
    pub span: Span,
}

pub(super) struct Tokens<'s, 'r> {
    pieces: Preprocessor<'s, 'r>,
    dialect: Dialect,
    reporter: &'r Reporter,
}

impl<'s, 'r> Tokens<'s, 'r> {
    pub fn new(
        source: &'s Source,
        unit: &'s File,
        dialect: Dialect,
        reporter: &'r Reporter,
    ) -> Self {
        Tokens { pieces: Preprocessor::new(source, unit, dialect, reporter), dialect, reporter }
    }

    /// Where the text is wrong, this gives the token that was probably meant, or the next.
    #[inline(always)]
    pub fn next(&mut self) -> Lexeme<'s> {
        while let Some(lexer::Piece { token, text, span, .. }) = self.pieces.next_expanded() {
            let (token, text) = match token {
                Token::Stray | Token::Hash | Token::HashHash => {
                    match strays::explain(text, span, self.reporter) {
                        _ if self.reporter.is_full() => break,
                        Some(meant) => meant,
                        None => continue,
                    }
                }
                _ => (token, text),
            };
            return Lexeme { token, text, span };
        }
        Lexeme { token: Token::End, text: "", span: Span::default() }
    }

    /// The value of a number or a character literal.
    pub fn literal(&self, Lexeme { token, text, span }: Lexeme<'s>) -> Literal {
        let (dialect, reporter) = (self.dialect, self.reporter);
        let literal = match token {
            Token::Digits => numbers::number(text, span, self.dialect, reporter),
            _ => numbers::character(text, span, dialect, reporter).map(Literal::Character),
        };
        reporter.note(literal).unwrap_or(Literal::ONE)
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
