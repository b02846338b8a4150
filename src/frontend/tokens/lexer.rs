//! Splits source text into tokens.

use logos::{Lexer, Logos};

use super::numbers::{character, number};
use super::{Lexeme, strays};
use crate::diagnostic::{Code, Result};
use crate::frontend::ast::{BinaryOp, Constant};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::reporter::Reporter;
use crate::support::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0b\x0c]+|\\[ \t]*\n")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(in crate::frontend) enum Token<'s> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'s str),
    /// What [`lex`] makes of the next two.
    Number(Constant),
    /// The pattern takes too much on purpose, so that `12ab` is one bad number.
    #[regex(r"0[xX]([0-9A-Za-z_.]|[pP][+-])*|\.?[0-9]([0-9.]|[eE][+-])*[0-9A-Za-z_]*")]
    Digits,
    #[regex(r"'([^'\\\n]|\\.)*'")]
    Character,
    /// With its quotes.
    #[regex(r#""([^"\\\n]|\\.|\\\n)*""#)]
    String(&'s str),
    /// One that is closed is skipped.
    #[token("/*", block_comment)]
    UnclosedComment,
    #[regex(r"#[ \t]*[a-z]*")]
    Directive,
    /// Only `#define` cares.
    #[token("\n")]
    Newline,

    #[token("int")] Int,
    #[token("float")] Float,
    #[token("void")] Void,
    #[token("const")] Const,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("while")] While,
    #[token("for")] For,
    #[token("do")] Do,
    #[token("break")] Break,
    #[token("continue")] Continue,
    #[token("return")] Return,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token("?")] Question,
    #[token(":")] Colon,

    #[token("=")] Assign,
    #[token("+=", |_| BinaryOp::Add)] #[token("-=", |_| BinaryOp::Sub)]
    #[token("*=", |_| BinaryOp::Mul)] #[token("/=", |_| BinaryOp::Div)]
    #[token("%=", |_| BinaryOp::Rem)] #[token("&=", |_| BinaryOp::BitAnd)]
    #[token("|=", |_| BinaryOp::BitOr)] #[token("^=", |_| BinaryOp::BitXor)]
    #[token("<<=", |_| BinaryOp::Shl)] #[token(">>=", |_| BinaryOp::Shr)]
    CompoundAssign(BinaryOp),
    #[token("++", |_| BinaryOp::Add)] #[token("--", |_| BinaryOp::Sub)]
    Step(BinaryOp),

    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("!")] Not,
    #[token("~")] Tilde,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("<<")] Shl,
    #[token(">>")] Shr,
    #[token("==")] Eq,
    #[token("!=")] Ne,
    #[token("<")] Lt,
    #[token("<=")] Le,
    #[token(">")] Gt,
    #[token(">=")] Ge,
    #[token("&&")] And,
    #[token("||")] Or,
}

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

fn block_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> logos::Filter<()> {
    let Some(length) = lexer.remainder().find("*/") else { return logos::Filter::Emit(()) };
    lexer.bump(length + 2);
    logos::Filter::Skip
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
