//! The tokens, and the patterns from which logos generates their automaton.

use logos::{Lexer, Logos};

use crate::frontend::ast::{BinaryOp, UnaryOp};

/// What kind of token it is. Its text is kept beside it, in a [`Lexeme`](super::Lexeme).
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0b\x0c]+|\\[ \t]*\n")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(in crate::frontend) enum Token {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    /// The first two patterns take too much on purpose, so that `12ab` is one bad number. The third
    /// is for a character, such as `'a'`.
    #[regex(r"0[xX]([0-9A-Za-z_.]|[pP][+-])*")]
    #[regex(r"0|(\.[0-9]|[1-9]|0[0-9A-WYZa-wyz_.]|0[eE][+-])([0-9A-Za-z_.]|[eE][+-])*")]
    #[regex(r"[uUL]?'([^'\\\n]|\\.)*'")]
    Number,
    #[regex(r#"(u8|[uUL])?"([^"\\\n]|\\.|\\\n)*""#)]
    String,

    // SysY's keywords and signs. `<:` and its like are old spellings that C still has.
    #[token("int")] Int,
    #[token("float")] Float,
    #[token("void")] Void,
    #[token("const")] Const,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("while")] While,
    #[token("break")] Break,
    #[token("continue")] Continue,
    #[token("return")] Return,
    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] #[token("<:")] OpenBracket,
    #[token("]")] #[token(":>")] CloseBracket,
    #[token("{")] #[token("<%")] OpenBrace,
    #[token("}")] #[token("%>")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token("=")] Assign,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("!")] Not,
    #[token("==")] Eq,
    #[token("!=")] Ne,
    #[token("<")] Lt,
    #[token("<=")] Le,
    #[token(">")] Gt,
    #[token(">=")] Ge,
    #[token("&&")] And,
    #[token("||")] Or,

    // What C adds.
    #[regex("char|short|long|signed|unsigned|double|_Bool")] TypeWord,
    #[regex("typedef|static|extern|auto|register|inline|volatile|restrict|_Noreturn|_Thread_local")]
    Qualifier,
    #[regex("struct|union")] Record,
    #[regex("_Atomic|_Complex")] Unsupported,
    #[token("enum")] Enum,
    #[token("for")] For,
    #[token("do")] Do,
    #[token("switch")] Switch,
    #[token("case")] Case,
    #[token("default")] Default,
    #[token("goto")] Goto,
    #[token("sizeof")] Sizeof,
    #[token("_Alignof")] Alignof,
    #[token("_Alignas")] Alignas,
    #[token("_Static_assert")] StaticAssert,
    #[token("_Generic")] Generic,
    #[token("__builtin_va_arg")] VaArg,
    #[token("?")] Question,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token("->")] Arrow,
    #[token("...")] Ellipsis,
    #[token("~")] Tilde,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("<<")] Shl,
    #[token(">>")] Shr,
    #[token("+=", |_| BinaryOp::Add)] #[token("-=", |_| BinaryOp::Sub)]
    #[token("*=", |_| BinaryOp::Mul)] #[token("/=", |_| BinaryOp::Div)]
    #[token("%=", |_| BinaryOp::Rem)] #[token("&=", |_| BinaryOp::BitAnd)]
    #[token("|=", |_| BinaryOp::BitOr)] #[token("^=", |_| BinaryOp::BitXor)]
    #[token("<<=", |_| BinaryOp::Shl)] #[token(">>=", |_| BinaryOp::Shr)]
    CompoundAssign(BinaryOp),
    #[token("++", |_| BinaryOp::Add)] #[token("--", |_| BinaryOp::Sub)]
    Step(BinaryOp),

    // These do not get past the preprocessor. A `Stray` is characters that begin no token.
    #[token("/*", block_comment)] UnclosedComment,
    #[token("#")] #[token("%:")] Hash,
    #[token("##")] #[token("%:%:")] HashHash,
    #[token("\n")] Newline,
    Stray,

    // Later steps make these. Part 2 of the grammar says what they are for.
    Condition, Packed, Aligned, Pack(u8), OldTypedef, IsVisible, IsHidden,
    FirstHalf(BinaryOp), SecondHalf(UnaryOp), End,
}

impl Token {
    /// Whether C reserves this word and SysY does not, so that a SysY program may use it as a name.
    #[rustfmt::skip]
    pub fn is_keyword_of_c(self) -> bool {
        use Token::*;
        matches!(self, TypeWord | Qualifier | Record | Unsupported | Enum | For | Do | Switch | Case
            | Default | Goto | Sizeof | Alignof | Alignas | StaticAssert | Generic)
    }
}

/// Skips a comment that is closed.
fn block_comment(lexer: &mut Lexer<'_, Token>) -> logos::Filter<()> {
    let Some(length) = lexer.remainder().find("*/") else { return logos::Filter::Emit(()) };
    lexer.bump(length + 2);
    logos::Filter::Skip
}
