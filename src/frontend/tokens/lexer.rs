//! Splits source text into tokens.

use logos::{Lexer, Logos};

use super::numbers::{character, number};
use super::{Lexeme, Token, strays};
use crate::diagnostic::{Code, Result};
use crate::frontend::ast::Constant;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::reporter::Reporter;
use crate::support::source::Span;

/// Where the text is wrong, this gives the token that was probably meant, or none.
pub(super) fn lex<'s>(text: &'s str, reporter: &Reporter) -> impl Iterator<Item = Lexeme<'s>> {
    let mut lexer = Token::lexer(text);
    std::iter::from_fn(move || {
        loop {
            let token = lexer.next()?;
            let (written, span) = (lexer.slice(), span_of(&lexer));
            let constant = |value: Result<Constant>| {
                Some(Token::Number(reporter.note(value).unwrap_or(Constant::Int(1))))
            };
            let token = match token {
                Ok(Token::Digits) => constant(number(written, span, reporter)),
                Ok(Token::Character) => constant(character(written, span, reporter)),
                Ok(Token::Directive) => directive(&mut lexer, reporter),
                Ok(Token::UnclosedComment) => {
                    reporter.error(
                        Code::UnclosedComment
                            .at(span, "this comment is never closed")
                            .with_help("end it with `*/`"),
                    );
                    return None;
                }
                Ok(token) => Some(token),
                Err(()) => {
                    let (length, token) = strays::explain(text, span.start as usize, reporter);
                    let span = Span::new(span.start as usize, span.start as usize + length);
                    lexer = Token::lexer(text);
                    lexer.bump(span.end as usize);
                    match token {
                        _ if reporter.is_full() => return None,
                        Some(token) => return Some(Lexeme { token, span }),
                        None => None,
                    }
                }
            };
            if let Some(token) = token {
                return Some(Lexeme { token, span });
            }
        }
    })
}

fn span_of<'s>(lexer: &Lexer<'s, Token<'s>>) -> Span {
    Span::new(lexer.span().start, lexer.span().end)
}

/// Leaves `#define` to the next stage, and deals with the others.
fn directive<'s>(lexer: &mut Lexer<'s, Token<'s>>, reporter: &Reporter) -> Option<Token<'s>> {
    let (name, span) = (lexer.slice()[1..].trim_start(), span_of(lexer));
    let line = lexer.remainder().lines().next().unwrap_or_default();
    let header =
        line.trim_start().strip_prefix(['<', '"']).and_then(|rest| rest.split_once(['>', '"']));
    match (name, header) {
        ("define", _) => {
            reporter.extension(span, "`#define`");
            return Some(Token::Directive);
        }
        ("include", Some((path, rest))) => {
            lexer.bump(line.len() - rest.len());
            match path.rsplit(['/', '\\']).next() {
                Some("sylib.h" | "stdio.h") => reporter.extension(span, "`#include`"),
                _ => reporter.error(not_in_language(
                    span_of(lexer),
                    format_args!("the header `{path}`"),
                    "remove the line: a program is one file, and the runtime library needs no header",
                )),
            }
        }
        _ => {
            lexer.bump(line.len());
            let instead = "there are only `#define NAME value`, `#include <stdio.h>` and `#include \"sylib.h\"`";
            reporter.error(not_in_language(span, "this directive", instead));
        }
    }
    None
}
