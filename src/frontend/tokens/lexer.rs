//! Splits the text of one file into pieces: tokens that still know how they were written.

use std::ops::Range;

use bumpalo::Bump;
use logos::Logos;

use super::token::Token;
use super::{Lexeme, strays};
use crate::dialect::{Dialect, Rule};
use crate::support::source::{File, Span};

#[derive(Clone, Copy)]
pub(in crate::frontend) struct Piece<'s> {
    pub token: Token,
    pub text: &'s str,
    pub span: Span,
    pub follows_space: bool,
    /// It named a macro inside that macro's own expansion, and so is never expanded.
    pub is_hidden: bool,
}

impl<'s> Piece<'s> {
    pub fn new(token: Token, text: &'s str, span: Span) -> Self {
        Piece { token, text, span, follows_space: false, is_hidden: false }
    }

    /// `None` unless `text` is exactly one token.
    pub fn of(text: &'s str, span: Span) -> Option<Self> {
        let mut lexer = Token::lexer(text);
        let token = lexer.next()?.ok().filter(|&token| token != Token::UnclosedComment)?;
        (lexer.slice() == text).then(|| Piece::new(token, text, span))
    }

    /// The tokens of `text`, up to its first mistake.
    pub fn all_of(text: &'s str, span: Span) -> Vec<Self> {
        let tokens = Token::lexer(text).spanned();
        tokens
            .map_while(|(token, range)| Some(Piece::new(token.ok()?, &text[range], span)))
            .collect()
    }

    pub fn is_word(&self) -> bool {
        Lexeme::from(*self).is_word()
    }
}

impl<'s> From<Piece<'s>> for Lexeme<'s> {
    fn from(Piece { token, text, span, .. }: Piece<'s>) -> Self {
        Lexeme { token, text, span }
    }
}

pub(in crate::frontend) struct Lexer<'s> {
    tokens: logos::Lexer<'s, Token>,
    /// The offset of the file in its source.
    start: usize,
    /// Where in the text a backslash and a newline were removed, and how many bytes up to there.
    splices: Vec<(usize, usize)>,
}

impl<'s> Lexer<'s> {
    /// In C, a backslash at the end of a line joins even the halves of a token or a comment. In SysY
    /// it is a space.
    pub fn new(arena: &'s Bump, file: &'s File, dialect: Dialect) -> Self {
        let (mut text, mut splices) = (file.text(), Vec::new());
        if dialect.follows(Rule::JoinsLines)
            && let Some(joined) = join_lines(text, &mut splices)
        {
            text = arena.alloc_str(&joined);
        }
        Lexer { tokens: Token::lexer(text), start: file.start() as usize, splices }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<Piece<'s>> {
        let previous_end = self.tokens.span().end;
        let (token, text, range) = match self.tokens.next()? {
            Ok(token) => (token, self.tokens.slice(), self.tokens.span()),
            Err(()) => self.stray(),
        };
        let span = match self.splices.is_empty() {
            true => Span::new(self.start + range.start, self.start + range.end),
            false => Span::new(self.offset(range.start), self.offset(range.end - 1) + 1),
        };
        let follows_space = range.start != previous_end;
        Some(Piece { token, text, span, follows_space, is_hidden: false })
    }

    fn offset(&self, at: usize) -> usize {
        let before = &self.splices[..self.splices.partition_point(|&(place, _)| place <= at)];
        self.start + at + before.last().map_or(0, |&(_, removed)| removed)
    }

    /// Goes on just after the mistake, however far the automaton has come.
    #[cold]
    fn stray(&mut self) -> (Token, &'s str, Range<usize>) {
        let (text, start) = (self.tokens.source(), self.tokens.span().start);
        let end = start + strays::length(&text[start..]);
        self.tokens = Token::lexer(text);
        self.tokens.bump(end);
        (Token::Stray, &text[start..end], start..end)
    }

    /// The `<name>` or `"name"` after `#include`, in which nothing is an escape or a comment.
    pub fn header_name(&mut self) -> Option<(&'s str, Span)> {
        let rest = self.tokens.remainder();
        let name = rest.trim_start_matches([' ', '\t']);
        let closing = match name.bytes().next()? {
            b'<' => '>',
            b'"' => '"',
            _ => return None,
        };
        let inside =
            name[1..].find([closing, '\n']).filter(|&at| name[1 + at..].starts_with(closing))?;
        self.tokens.bump(rest.len() - name.len() + inside + 2);
        let end = self.tokens.span().end;
        Some((
            &name[..inside + 2],
            Span::new(self.offset(end - inside - 2), self.offset(end - 1) + 1),
        ))
    }
}

/// `None` if no line ends in a backslash.
fn join_lines(text: &str, splices: &mut Vec<(usize, usize)>) -> Option<String> {
    let (mut joined, mut done) = (String::new(), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if let Some(rest) = text[at + 1..].trim_start_matches([' ', '\t']).strip_prefix('\n') {
            joined += &text[done..at];
            done = text.len() - rest.len();
            splices.push((joined.len(), done - joined.len()));
        }
    }
    (done > 0).then(|| joined + &text[done..])
}
