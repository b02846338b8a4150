//! The tokens of LLVM assembly, and a cursor over them.

use logos::Logos;

use crate::diagnostic::{Diagnostic, Result};
use crate::support::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\f]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
#[logos(subpattern name = r#"[-a-zA-Z$._0-9]+|"[^"\n]*""#)]
pub(super) enum Kind {
    #[regex(r"[a-zA-Z_][a-zA-Z_0-9.]*")]
    Word,
    #[regex("%(?&name)")]
    Local,
    #[regex("@(?&name)")]
    Global,
    #[regex("(?&name):")]
    Label,
    #[regex("-?[0-9]+")]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[0-9a-fA-F]+")]
    Float,
    #[regex(r#""[^"]*""#)]
    String,
    #[regex(r"![-a-zA-Z$._0-9]*")]
    Metadata,
    /// An attribute group such as `#0`, a debug record, or a comdat.
    #[regex(r"[#$](?&name)")]
    Annotation,
    #[regex(r"[\[\](){}<>,=*|]|\.\.\.")]
    Punctuation,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct NewName<'a> {
    pub text: Option<&'a str>,
    pub span: Span,
}

pub(super) fn tokenize(text: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    for (kind, range) in Kind::lexer(text).spanned() {
        let span = Span::new(range.start, text.ceil_char_boundary(range.end));
        let kind = kind.map_err(|()| Diagnostic::at(span, "this cannot be part of LLVM IR"))?;
        if tokens.last().is_some_and(|last: &Token| &text[last.span.range()] == "align") {
            check_alignment(&text[span.range()], span)?;
        }
        tokens.push(Token { kind, span });
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: Kind::End, span: Span::new(end, end) });
    Ok(tokens)
}

/// This is done here because much that can hold an alignment is passed over unread.
fn check_alignment(text: &str, span: Span) -> Result<()> {
    match text.parse::<u64>() {
        Ok(bytes) if bytes.is_power_of_two() && bytes <= 1 << 32 => Ok(()),
        _ if text == "(" || text == "=" => Ok(()),
        _ => Err(Diagnostic::at(span, "an alignment must be a power of two, up to 2^32")),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    /// Ends in [`Kind::End`], which the cursor never passes.
    tokens: &'a [Token],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        Cursor { text, tokens, position: 0 }
    }

    pub fn kind(&self) -> Kind {
        self.tokens[self.position].kind
    }

    pub fn span(&self) -> Span {
        self.tokens[self.position].span
    }

    pub fn peek(&self) -> &'a str {
        &self.text[self.span().range()]
    }

    /// A cursor at the next token.
    pub fn ahead(mut self) -> Self {
        self.advance();
        self
    }

    pub fn is_at(&self, first: &str, second: &str) -> bool {
        self.peek() == first && self.ahead().peek() == second
    }

    /// From the start of `first` to the end of the last token passed.
    pub fn since(&self, first: Span) -> Span {
        let last = self.tokens[self.position.saturating_sub(1)].span;
        Span { start: first.start, end: last.end.max(first.end) }
    }

    pub fn advance(&mut self) -> &'a str {
        let text = self.peek();
        self.position += usize::from(self.kind() != Kind::End);
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        (self.peek() == text).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Takes a local, a global or a label, and gives its name without sigil, colon or quotes.
    pub fn name(&mut self, kind: Kind, what: &str) -> Result<&'a str> {
        if self.kind() == kind { Ok(self.take_name()) } else { Err(self.expected(what)) }
    }

    /// Takes the name that a parameter, block or result is given, if it is given one.
    pub fn definition(&mut self, kind: Kind) -> NewName<'a> {
        let span = self.span();
        NewName { text: (self.kind() == kind).then(|| self.take_name()), span }
    }

    fn take_name(&mut self) -> &'a str {
        let (kind, text) = (self.kind(), self.advance());
        let name = if kind == Kind::Label { &text[..text.len() - 1] } else { &text[1..] };
        let unquoted = name.trim_matches('"');
        if is_identifier(unquoted) { unquoted } else { name }
    }

    pub fn integer(&mut self) -> Result<i64> {
        let value = self.peek().parse().map_err(|_| self.expected("a 64-bit integer"))?;
        self.advance();
        Ok(value)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::expected(self.span(), what, self.peek())
    }

    pub fn starts_line(&self) -> bool {
        let Some(previous) = self.tokens[..self.position].last() else { return true };
        self.kind() == Kind::End
            || self.text[previous.span.end as usize..self.span().start as usize].contains('\n')
    }

    /// Passes one token or, if that opens a bracket, all up to the closing one.
    pub fn skip_group(&mut self) -> Result<()> {
        let (opening, mut depth) = (self.span(), 0usize);
        loop {
            match self.advance() {
                "" => return Err(Diagnostic::at(opening, "this is never closed")),
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Passes a local name or a constant. Its type is known only once the arguments are read.
    pub fn skip_callee(&mut self) -> Result<()> {
        let is_expression =
            self.kind() == Kind::Word && !matches!(self.peek(), "null" | "undef" | "poison");
        while self.advance() != "" && is_expression && self.kind() == Kind::Word {}
        if is_expression { self.skip_group() } else { Ok(()) }
    }

    /// What `, align N` says on the rest of the line.
    pub fn alignment(mut self) -> Option<u64> {
        while !self.starts_line() {
            if self.advance() == "align" {
                return self.peek().parse().ok();
            }
        }
        None
    }

    pub fn skip_rest_of_line(&mut self) -> Result<()> {
        while !self.starts_line() {
            self.skip_group()?;
        }
        Ok(())
    }
}

/// Whether `name` needs no quotes, and is not a number.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte))
}
