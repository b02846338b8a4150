//! Characters that begin no token. Most come from an input method or a word processor.

use logos::Logos;

use super::Token;
use crate::diagnostic::look_alike::LookAlike;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::ast::Constant;
use crate::frontend::not_in_language::{INSTEAD_OF_STRUCTURES, not_in_language};
use crate::frontend::reporter::Reporter;
use crate::support::source::Span;

/// Reports what stands at `start`. Returns how many bytes to pass, and a token to take instead.
pub(super) fn explain<'s>(
    text: &'s str,
    start: usize,
    reporter: &Reporter,
) -> (usize, Option<Token<'s>>) {
    let rest = &text[start..];
    let stray = rest.chars().next().unwrap_or_default();
    let run = |belongs: &dyn Fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
    let span = |length| Span::new(start, start + length);
    let one = span(stray.len_utf8());

    let (diagnostic, length, token): (Diagnostic, _, _) = match (stray, LookAlike::of(stray)) {
        (_, Some(look_alike)) => {
            let (length, token) = match look_alike.meant {
                ' ' => (run(&|c| c == stray || c == ' '), None),
                '"' => (quoted(rest, '"'), Some(Token::String("\"\""))),
                '\'' => (quoted(rest, '\''), Some(Token::Number(Constant::Int(1)))),
                meant => (stray.len_utf8(), punctuation(meant)),
            };
            (look_alike.diagnostic(one), length, token)
        }
        ('"' | '\'', _) => {
            let diagnostic = Code::UnclosedQuote
                .at(one, "this quote is never closed")
                .with_help(format!("close it with `{stray}` on the same line"));
            (diagnostic, run(&|c| c != '\n'), None)
        }
        ('.', _) if rest.starts_with("...") => (
            not_in_language(span(3), "`...`", "give the function a fixed number of parameters"),
            3,
            None,
        ),
        ('.', _) => {
            (not_in_language(one, "a member of a structure", INSTEAD_OF_STRUCTURES), 1, None)
        }
        _ if stray.is_alphabetic() => {
            let length = run(&|c| c.is_alphanumeric() || c == '_');
            let diagnostic = Code::StrayCharacter
                .at(span(length), "a name may have only ASCII letters, digits and `_`")
                .with_help("if this is a comment, put `//` before it");
            // Later uses of the same name are no news.
            let is_new = reporter.excuse(&rest[..length]);
            (
                if is_new { diagnostic } else { Diagnostic::follow_on() },
                length,
                Some(Token::Name(&rest[..length])),
            )
        }
        (char::REPLACEMENT_CHARACTER, _) => {
            let diagnostic = Code::StrayCharacter
                .at(one, "these bytes are not text")
                .with_help("save the file as UTF-8");
            (diagnostic, run(&|c| c == stray), None)
        }
        _ if stray.is_ascii_graphic() => (
            Code::StrayCharacter.at(one, format!("`{stray}` has no meaning here")),
            run(&|c| c == stray),
            None,
        ),
        _ => {
            let message = format!("the character U+{:04X} has no meaning here", u32::from(stray));
            (Code::StrayCharacter.at(one, message), run(&|c| c == stray), None)
        }
    };
    reporter.error(diagnostic);
    (length, token)
}

/// The length up to the closing quote, of either style, if the line has one.
fn quoted(rest: &str, quote: char) -> usize {
    let mut line =
        rest.char_indices().take_while(|&(_, c)| c != '\n').map(|(at, c)| (at + c.len_utf8(), c));
    let opening = line.next().map_or(0, |(end, _)| end);
    let closing = line.find(|&(_, c)| LookAlike::of(c).map_or(c, |like| like.meant) == quote);
    closing.map_or(opening, |(end, _)| end)
}

fn punctuation(meant: char) -> Option<Token<'static>> {
    const ALL: &str = "()[]{},;?:=+-*/%!~&|^<>";
    let at = ALL.find(meant)?;
    Token::lexer(&ALL[at..=at]).next()?.ok()
}
