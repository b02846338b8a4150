//! The tokens, and the patterns from which logos generates their automaton.

use logos::{Lexer, Logos};

use crate::frontend::ast::{BinaryOp, Constant};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0b\x0c]+|\\[ \t]*\n")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
// With a tag of one byte, each copy of a token is made in pieces, and the CPU stalls on them.
#[repr(u64)]
#[rustfmt::skip]
pub(in crate::frontend) enum Token<'s> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'s str),
    /// What the lexer makes of the next two.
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

fn block_comment<'s>(lexer: &mut Lexer<'s, Token<'s>>) -> logos::Filter<()> {
    let Some(length) = lexer.remainder().find("*/") else { return logos::Filter::Emit(()) };
    lexer.bump(length + 2);
    logos::Filter::Skip
}
