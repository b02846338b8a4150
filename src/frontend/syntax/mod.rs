//! A recursive-descent parser: a function for each rule of the grammar in `docs/language.md`. It
//! only builds the tree. Every rule that needs types is left to the checker.
//!
//! This file moves through the tokens. After a mistake, [`mistakes`] finds a place to go on.

mod declarations;
mod expressions;
mod literals;
mod mistakes;
mod specifiers;
mod statements;
mod typedefs;

use self::typedefs::Typedefs;
use super::ast::{Ast, Ident, Item};
use super::reporter::{Nesting, Reporter};
use super::tokens::{Keyword, Lexeme, Literal, Token, Tokens, ends_tokens};
use crate::diagnostic::Result;
use crate::dialect::{Dialect, Rule};
use crate::support::source::{File, Source, Span};

/// `None` if the tree is too far from what was meant for checking it to be of use.
pub(super) fn parse<'s>(
    source: &'s Source,
    unit: &'s File,
    dialect: Dialect,
    reporter: &Reporter,
) -> Option<Ast<'s>> {
    let start = Span { start: unit.start(), end: unit.start() };
    let mut parser = Parser {
        source,
        dialect,
        reporter,
        tokens: Tokens::new(source, unit, dialect, reporter),
        token: Token::Semicolon,
        text: "",
        span: start,
        previous: start,
        literal: Literal::ONE,
        ahead: Vec::new(),
        keywords_as_names: Vec::new(),
        ast: Ast::default(),
        typedefs: Typedefs::default(),
        statement_depth: Nesting::in_function(),
        depth: Nesting::default(),
        function_name: "",
        statement_start: start,
        open_braces: Vec::new(),
        brace_pairs: Vec::new(),
        is_in_library: false,
        is_worth_checking: true,
    };
    parser.advance();
    while parser.token != Token::End && !reporter.is_full() {
        parser.item();
    }
    let is_cut_short = reporter.is_full() || reporter.has(ends_tokens);
    (parser.is_worth_checking && !is_cut_short).then_some(parser.ast)
}

struct Parser<'s, 'r> {
    source: &'s Source,
    dialect: Dialect,
    reporter: &'r Reporter,

    tokens: Tokens<'s, 'r>,
    /// The next token, its text, where it is, and where the one before it was.
    token: Token,
    text: &'s str,
    span: Span,
    previous: Span,
    /// Its value, if it is a number or a character literal.
    literal: Literal,
    /// Those after it that have been looked at, the nearest last.
    ahead: Vec<Lexeme<'s>>,
    /// A SysY program may declare a variable `char`. From there on, it has no such keyword.
    keywords_as_names: Vec<Keyword>,

    ast: Ast<'s>,
    typedefs: Typedefs<'s>,
    statement_depth: Nesting,
    depth: Nesting,

    /// What `__func__` stands for.
    function_name: &'s str,
    statement_start: Span,
    /// The braces of the blocks around this point, and of those of this function that have ended.
    open_braces: Vec<Span>,
    brace_pairs: Vec<[Span; 2]>,
    is_in_library: bool,
    is_worth_checking: bool,
}

impl<'s> Parser<'s, '_> {
    fn item(&mut self) {
        self.brace_pairs.clear();
        self.statement_start = self.span;
        let is_library = self.is_in_library;
        match self.outer_declaration() {
            Ok(stmt) => self.ast.items.push(Item { stmt, is_library }),
            Err(error) => self.skip_item(error),
        }
    }

    /// A copy, so that the guards of a `match` on it may read on.
    fn current(&self) -> Token {
        self.token
    }

    /// Returns the span of the token that it leaves behind.
    fn advance(&mut self) -> Span {
        let lexeme = if let Some(peeked) = self.ahead.pop() { peeked } else { self.tokens.next() };
        let Lexeme { token, text, mut span } = lexeme;
        match token {
            Token::Library(is_start) => {
                self.is_in_library = is_start;
                return self.advance();
            }
            // Here, so that a wrong one is reported even if it is skipped.
            Token::Digits | Token::Quoted => self.literal = self.tokens.literal(lexeme),
            Token::End => span = Span { start: self.span.end, ..self.span },
            _ => {}
        }
        (self.token, self.text) = (self.as_declared(token), text);
        self.previous = std::mem::replace(&mut self.span, span);
        self.previous
    }

    /// The token after the next.
    fn peek(&mut self) -> Lexeme<'s> {
        if self.ahead.is_empty() {
            self.ahead.push(self.tokens.next());
        }
        let lexeme = self.ahead[self.ahead.len() - 1];
        Lexeme { token: self.as_declared(lexeme.token), ..lexeme }
    }

    fn as_declared(&self, token: Token) -> Token {
        match token {
            Token::Keyword(word) if self.keywords_as_names.contains(&word) => Token::Name,
            _ => token,
        }
    }

    #[inline(always)]
    fn eat(&mut self, token: Token) -> bool {
        let is_there = self.token == token;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, token: Token, symbol: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// Takes a `;`, or the bracket that closes the one at `opening`.
    #[inline(always)]
    fn close(&mut self, token: Token, opening: Span) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.supply(token, opening) }
    }

    fn name(&mut self) -> Result<Ident<'s>> {
        match self.token {
            Token::Name => Ok(Ident { text: self.text, span: self.advance() }),
            _ => Err(self.expected("a name")),
        }
    }

    /// From the start of `first` to the end of what has been read.
    fn since(&self, first: Span) -> Span {
        Span { end: self.previous.end.max(first.start), ..first }
    }

    fn is_c(&self) -> bool {
        !self.dialect.follows(Rule::TakesAllOfSysY)
    }

    /// Runs `parse` one level of nesting deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth.enter(self.previous)?;
        let result = parse(self);
        self.depth.leave();
        result
    }
}
