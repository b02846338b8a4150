//! Runs the parser generated from `grammar/sysy.lalrpop`, and puts its errors into words.

use lalrpop_util::{ParseError, lalrpop_mod};

use super::ast::Ast;
use super::lexer::{Token, tokens};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

lalrpop_mod!(
    #[allow(clippy::all, reason = "generated code")]
    sysy
);

pub(crate) fn parse(text: &str) -> Result<Ast<'_>> {
    let mut ast = Ast { text, ..Ast::default() };
    match sysy::ProgramParser::new().parse(&mut ast, tokens(text)) {
        Ok(()) => Ok(ast),
        Err(ParseError::User { error }) => Err(error),
        Err(ParseError::UnrecognizedToken { token: (start, _, end), expected }) => {
            Err(unexpected(text, Span::new(start, end), &expected))
        }
        Err(ParseError::UnrecognizedEof { location, expected }) => {
            Err(unexpected(text, Span::new(location, location), &expected))
        }
        Err(ParseError::ExtraToken { .. } | ParseError::InvalidToken { .. }) => {
            unreachable!("a program may go on after any item, and the lexer reports bad tokens")
        }
    }
}

/// Reports the token at `found`, or the end of the file if `found` is empty.
fn unexpected(text: &str, found: Span, expected: &[String]) -> Diagnostic {
    let before: Vec<_> = tokens(&text[..found.start as usize]).flatten().collect();
    let previous_end = before.last().map_or(0, |&(_, _, end)| end);
    let wanted = describe(expected);
    let written = &text[found.range()];
    let what = if found.is_empty() { "the end of the file".into() } else { format!("`{written}`") };
    let message = format!("expected {wanted}, found {what}");

    let on_later_line = text[previous_end..found.start as usize].contains('\n');
    let diagnostic = if wanted == "`;`" && on_later_line {
        Diagnostic::at(Span::new(previous_end, previous_end), message)
    } else {
        Diagnostic::at(found, message)
    };
    match (before.as_slice(), written) {
        (_, "") => diagnostic.with_label(unclosed_brace(&before), "this brace is never closed"),
        (
            [.., (_, Token::Plus, _), (_, Token::Plus, _)]
            | [.., (_, Token::Minus, _), (_, Token::Minus, _)],
            _,
        ) => diagnostic.with_help("SysY has no `++` or `--`; write `i = i + 1`"),
        (
            [.., (_, Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Percent, _)],
            "=",
        ) => diagnostic.with_help("SysY has no compound assignment; write `x = x + y`"),
        _ => diagnostic,
    }
}

/// Sums up the tokens that could have come next. Operators are left out: they can follow any
/// operand, and are rarely what is missing.
fn describe(expected: &[String]) -> String {
    let allows = |token: &str| expected.iter().any(|quoted| quoted.trim_matches('"') == token);
    if allows("while") {
        return if allows("}") { "a statement or `}`" } else { "a statement" }.into();
    }
    let phrases = [
        ("void", "a declaration"),
        ("number", "an expression"),
        ("name", "a name"),
        ("int", "a type"),
    ];
    if let Some((_, phrase)) = phrases.iter().find(|(token, _)| allows(token)) {
        return (*phrase).into();
    }
    let token = [";", ")", "]", "}", "{", "("].into_iter().find(|token| allows(token));
    token.map_or("something else".into(), |token| format!("`{token}`"))
}

/// The innermost `{` that `tokens` leave open, or an empty span.
fn unclosed_brace(tokens: &[(usize, Token<'_>, usize)]) -> Span {
    let mut open = Vec::new();
    for &(start, token, end) in tokens {
        match token {
            Token::OpenBrace => open.push(Span::new(start, end)),
            Token::CloseBrace => _ = open.pop(),
            _ => {}
        }
    }
    open.pop().unwrap_or_default()
}
