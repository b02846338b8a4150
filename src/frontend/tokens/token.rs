//! The tokens, and the patterns from which logos generates their automaton.

use logos::{Lexer, Logos};

use crate::frontend::operators::BinaryOp;

/// What kind of token it is. Its text is kept beside it, so that this fits in a register.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0b\x0c]+|\\[ \t]*\n")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(in crate::frontend) enum Token {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    /// The pattern takes too much on purpose, so that `12ab` is one bad number.
    #[regex(r"0[xX]([0-9A-Za-z_.]|[pP][+-])*")]
    #[regex(r"0|(\.[0-9]|[1-9]|0[0-9A-WYZa-wyz_.]|0[eE][+-])([0-9A-Za-z_.]|[eE][+-])*")]
    Digits,
    #[regex(r"[uUL]?'([^'\\\n]|\\.)*'")]
    Quoted,
    #[regex(r#"(u8|[uUL])?"([^"\\\n]|\\.|\\\n)*""#)]
    String,
    /// Comes before (`true`) and after the tokens of a built-in header.
    Library(bool),
    End,

    // The next five do not reach the parser.
    /// Characters that begin no token.
    Stray,
    /// One that is closed is skipped.
    #[token("/*", block_comment)]
    UnclosedComment,
    #[token("#")] #[token("%:")] Hash,
    #[token("##")] #[token("%:%:")] HashHash,
    #[token("\n")] Newline,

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
    #[token("for", |_| Keyword::For)] #[token("do", |_| Keyword::Do)]
    #[token("char", |_| Keyword::Char)] #[token("short", |_| Keyword::Short)]
    #[token("long", |_| Keyword::Long)] #[token("signed", |_| Keyword::Signed)]
    #[token("unsigned", |_| Keyword::Unsigned)] #[token("double", |_| Keyword::Double)]
    #[token("_Bool", |_| Keyword::Bool)] #[token("struct", |_| Keyword::Struct)]
    #[token("union", |_| Keyword::Union)] #[token("enum", |_| Keyword::Enum)]
    #[token("typedef", |_| Keyword::Typedef)] #[token("static", |_| Keyword::Static)]
    #[token("extern", |_| Keyword::Extern)] #[token("auto", |_| Keyword::Auto)]
    #[token("register", |_| Keyword::Register)] #[token("inline", |_| Keyword::Inline)]
    #[token("volatile", |_| Keyword::Volatile)] #[token("restrict", |_| Keyword::Restrict)]
    #[token("_Noreturn", |_| Keyword::Noreturn)] #[token("switch", |_| Keyword::Switch)]
    #[token("case", |_| Keyword::Case)] #[token("default", |_| Keyword::Default)]
    #[token("goto", |_| Keyword::Goto)] #[token("sizeof", |_| Keyword::Sizeof)]
    #[token("_Alignof", |_| Keyword::Alignof)] #[token("_Alignas", |_| Keyword::Alignas)]
    #[token("_Static_assert", |_| Keyword::StaticAssert)] #[token("_Generic", |_| Keyword::Generic)]
    #[token("_Complex", |_| Keyword::Complex)] #[token("_Atomic", |_| Keyword::Atomic)]
    #[token("_Thread_local", |_| Keyword::ThreadLocal)]
    Keyword(Keyword),

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] #[token("<:")] OpenBracket,
    #[token("]")] #[token(":>")] CloseBracket,
    #[token("{")] #[token("<%")] OpenBrace,
    #[token("}")] #[token("%>")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token("?")] Question,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token("->")] Arrow,
    #[token("...")] Ellipsis,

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

/// The words that C reserves and SysY does not. The parser knows where one is a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub(in crate::frontend) enum Keyword {
    For, Do, Char, Short, Long, Signed, Unsigned, Double, Bool, Struct, Union, Enum, Typedef,
    Static, Extern, Auto, Register, Inline, Volatile, Restrict, Noreturn, Switch, Case, Default,
    Goto, Sizeof, Alignof, Alignas, StaticAssert, Generic, Complex, Atomic, ThreadLocal,
}

impl Keyword {
    pub fn starts_expression(self) -> bool {
        matches!(self, Keyword::Sizeof | Keyword::Alignof | Keyword::Generic)
    }

    pub fn text(self) -> &'static str {
        #[rustfmt::skip]
        const TEXTS: &[&str] = &[
            "for", "do", "char", "short", "long", "signed", "unsigned", "double", "_Bool",
            "struct", "union", "enum", "typedef", "static", "extern", "auto", "register", "inline",
            "volatile", "restrict", "_Noreturn", "switch", "case", "default", "goto", "sizeof",
            "_Alignof", "_Alignas", "_Static_assert", "_Generic", "_Complex", "_Atomic",
            "_Thread_local",
        ];
        TEXTS[self as usize]
    }
}

/// The value of [`Token::Digits`] or [`Token::Quoted`].
#[derive(Clone, Copy)]
pub(in crate::frontend) enum Literal {
    Integer(IntegerLiteral),
    Floating(FloatingLiteral),
    Character(i32),
}

impl Literal {
    /// What stands in for one that is wrong.
    pub const ONE: Self = Literal::Integer(IntegerLiteral::decimal(1));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::frontend) struct IntegerLiteral {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// The suffix has `l` or `ll`.
    pub is_long: bool,
    pub is_long_long: bool,
}

impl IntegerLiteral {
    pub const fn decimal(value: u64) -> Self {
        let (is_unsigned, is_long, is_long_long) = (false, false, false);
        IntegerLiteral { value, is_decimal: true, is_unsigned, is_long, is_long_long }
    }
}

/// Each precision is rounded from the text, since rounding twice can give another result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::frontend) struct FloatingLiteral {
    pub double: f64,
    pub single: f32,
    pub suffix: FloatSuffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::frontend) enum FloatSuffix {
    None,
    F,
    L,
}

fn block_comment(lexer: &mut Lexer<'_, Token>) -> logos::Filter<()> {
    let Some(length) = lexer.remainder().find("*/") else { return logos::Filter::Emit(()) };
    lexer.bump(length + 2);
    logos::Filter::Skip
}
