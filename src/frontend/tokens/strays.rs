//! Characters that begin no token. Most come from an input method or a word processor.

use logos::Logos;

use super::token::Token;
use crate::diagnostic::look_alike::{LookAlike, wrong_encoding};
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::reporter::Reporter;
use crate::support::encoding::is_byte;
use crate::support::source::Span;

/// How many bytes at the start of `rest` make one mistake.
pub(in crate::frontend) fn length(rest: &str) -> usize {
    let stray = rest.chars().next().unwrap_or_default();
    let run = |belongs: &dyn Fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
    match (stray, LookAlike::of(stray).map(|like| like.meant)) {
        (_, Some(' ')) => run(&|c| c == stray || c == ' '),
        (_, Some(quote @ ('"' | '\''))) => quoted(rest, quote),
        (_, Some(_)) => stray.len_utf8(),
        ('\0', _) => rest.len(),
        _ if is_byte(stray) => run(&|c| !c.is_ascii()),
        ('"' | '\'', _) => run(&|c| c != '\n'),
        _ if stray.is_alphabetic() => run(&|c| c.is_alphanumeric() || c == '_'),
        _ => run(&|c| c == stray),
    }
}

/// Reports `text`, and returns a token to take instead, with its text.
#[cold]
pub(in crate::frontend) fn explain<'s>(
    text: &'s str,
    span: Span,
    reporter: &Reporter,
) -> Option<(Token, &'s str)> {
    let stray = text.chars().next().unwrap_or_default();
    let one = Span { end: span.start + stray.len_utf8() as u32, ..span };
    // The span of a macro's use does not have this text.
    let one = if span.range().len() == text.len() { one } else { span };

    let (diagnostic, token) = match (stray, LookAlike::of(stray)) {
        (_, Some(look_alike)) => {
            let token = match look_alike.meant {
                '"' => Some((Token::String, "\"\"")),
                '\'' => Some((Token::Number, "1")),
                meant => punctuation(meant),
            };
            (look_alike.diagnostic(one), token)
        }
        _ if let Some(diagnostic) = wrong_encoding(stray, one) => (diagnostic, None),
        ('"' | '\'', _) => {
            let diagnostic = Code::UnclosedQuote
                .at(one, "this quote is never closed")
                .with_help(format!("close it with `{stray}` on the same line"));
            (diagnostic, None)
        }
        _ if stray.is_alphabetic() => {
            let diagnostic = Code::StrayCharacter
                .at(span, "a name may have only ASCII letters, digits and `_`")
                .with_help("if this is a comment, put `//` before it");
            // Later uses of the same name are no news.
            let is_new = reporter.excuse(text);
            (if is_new { diagnostic } else { Diagnostic::follow_on() }, Some((Token::Name, text)))
        }
        _ if stray.is_ascii_graphic() => {
            (Code::StrayCharacter.at(one, format!("`{stray}` has no meaning here")), None)
        }
        _ => {
            let message = format!("the character U+{:04X} has no meaning here", u32::from(stray));
            (Code::StrayCharacter.at(one, message), None)
        }
    };
    reporter.error(diagnostic);
    token
}

/// The length up to the closing quote, of either style, if the line has one.
fn quoted(rest: &str, quote: char) -> usize {
    let mut line =
        rest.char_indices().take_while(|&(_, c)| c != '\n').map(|(at, c)| (at + c.len_utf8(), c));
    let opening = line.next().map_or(0, |(end, _)| end);
    let closing = line.find(|&(_, c)| LookAlike::of(c).map_or(c, |like| like.meant) == quote);
    closing.map_or(opening, |(end, _)| end)
}

fn punctuation(meant: char) -> Option<(Token, &'static str)> {
    const ALL: &str = "()[]{},;?:=+-*/%!~&|^<>.";
    let text = ALL.matches(meant).next()?;
    Some((Token::lexer(text).next()?.ok()?, text))
}
