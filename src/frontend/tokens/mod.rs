//! The tokens that the parser sees. They pass through three stages, none of which stops at a
//! mistake: [`lexer`] splits the text, [`macros`] carries out the directives, and [`context`]
//! settles what C and SysY would read differently.

mod context;
mod lexer;
mod macros;
mod numbers;
mod strays;
mod token;

pub(super) use self::token::Token;
use super::reporter::Reporter;
use crate::support::source::Span;

/// A token that comes from a macro has the span of the macro's use.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'s> {
    pub token: Token<'s>,
    pub span: Span,
}

pub(super) fn tokens<'s>(text: &'s str, reporter: &Reporter) -> impl Iterator<Item = Lexeme<'s>> {
    context::Settled::new(text, macros::Expanded::new(lexer::lex(text, reporter), reporter))
}

/// Whether `second` starts on the line on which `first` ends.
pub(super) fn share_line(text: &str, first: Span, second: Span) -> bool {
    text.get(first.end as usize..second.start as usize)
        .is_none_or(|between| !between.contains('\n'))
}
