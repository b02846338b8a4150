//! C's preprocessor. It works on demand: each call gives the next piece of the program, after the
//! directives before it have been carried out and any macro that it names has been replaced.
//!
//! This file reads the files. [`directives`] and [`includes`] act on the lines that start with `#`,
//! [`macros`] reads a definition, [`expand`] uses it, and [`attributes`] sifts GNU's attributes.

mod attributes;
mod directives;
mod expand;
mod includes;
mod macros;
mod print;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::includes::read_headers;
use self::macros::{Macro, Macros};
pub(crate) use self::print::preprocessed;
use super::tokens::lexer::{Lexer, Piece};
use super::tokens::{Lexeme, Token, strays};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, Rule};
use crate::frontend::reporter::Reporter;
use crate::support::source::{File, Source, Span};

pub(super) struct Preprocessor<'s, 'r> {
    source: &'s Source,
    /// Holds the text that no file has, such as a name that `##` has made.
    arena: &'s Bump,
    dialect: Dialect,
    reporter: &'r Reporter,

    reading: Reading<'s>,
    /// The files that wait for the end of the one being read, the next last.
    waiting: Vec<Reading<'s>>,
    /// By index, the files that have said `#pragma once`.
    read_once: FxHashSet<usize>,
    /// For [`read_headers`]: where `#include` has looked, though the source does not say what is there.
    unread: Option<Vec<PathBuf>>,

    macros: Macros<'s>,
    /// What comes before the rest of the file, the first last.
    expansions: Vec<Expansion<'s>>,
    /// What `#pragma push_macro` has put aside.
    saved_macros: FxHashMap<&'s str, Vec<Option<Rc<Macro<'s>>>>>,
    /// What `#pragma pack` says now, last, and what it has put aside. 0 is no limit.
    packings: Vec<u8>,
    /// The next value of `__COUNTER__`.
    counter: u32,

    spent: Spent,
    is_stopped: bool,
}

struct Reading<'s> {
    file: &'s File,
    lexer: Lexer<'s>,
    is_at_line_start: bool,
    conditionals: Vec<Conditional>,
    /// What `#line` has said: how much to add to a line's number, and the file's name in quotes.
    line_shift: i64,
    quoted_name: Option<&'s str>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    has_chosen: bool,
    has_else: bool,
}

struct Expansion<'s> {
    rest: std::vec::IntoIter<Piece<'s>>,
    origin: Origin<'s>,
}

enum Origin<'s> {
    Macro(Rc<Macro<'s>>),
    /// An argument or the line of a directive. Nothing is read beyond its end.
    Alone,
    PutBack,
}

/// What counts toward the limits.
#[derive(Default)]
struct Spent {
    tokens: usize,
    bytes: usize,
    argument_depth: usize,
    inclusions: usize,
    included_bytes: usize,
}

impl<'s> Reading<'s> {
    fn new(arena: &'s Bump, file: &'s File, dialect: Dialect) -> Self {
        Reading {
            file,
            lexer: Lexer::new(arena, file, dialect),
            is_at_line_start: true,
            conditionals: Vec::new(),
            line_shift: 0,
            quoted_name: None,
        }
    }
}

impl<'s> Iterator for Preprocessor<'s, '_> {
    type Item = Lexeme<'s>;

    /// Where the text is wrong, this gives the token that was probably meant, or the next.
    #[inline(always)]
    fn next(&mut self) -> Option<Lexeme<'s>> {
        while !self.reporter.is_full() {
            let lexeme @ Lexeme { token, text, span } = self.next_expanded()?.into();
            if !matches!(token, Token::Stray | Token::Hash | Token::HashHash) {
                return Some(lexeme);
            }
            if let Some((token, text)) = strays::explain(text, span, self.reporter) {
                return Some(Lexeme { token, text, span });
            }
        }
        None
    }
}

impl<'s, 'r> Preprocessor<'s, 'r> {
    pub fn new(
        source: &'s Source,
        unit: &'s File,
        arena: &'s Bump,
        dialect: Dialect,
        reporter: &'r Reporter,
    ) -> Self {
        let built_in =
            |name| Reading::new(arena, source.built_in(name).expect("each source has it"), dialect);
        let mut waiting = vec![Reading::new(arena, unit, dialect), built_in("<command line>")];
        waiting.extend(dialect.follows(Rule::LiteralsOfC).then(|| built_in("<machine>")));
        Preprocessor {
            source,
            arena,
            dialect,
            reporter,
            reading: built_in("<predefined>"),
            waiting,
            read_once: FxHashSet::default(),
            unread: None,
            macros: Macros::new(),
            expansions: Vec::new(),
            saved_macros: FxHashMap::default(),
            packings: vec![0],
            counter: 0,
            spent: Spent::default(),
            is_stopped: false,
        }
    }

    #[inline(always)]
    fn next_expanded(&mut self) -> Option<Piece<'s>> {
        loop {
            let piece = self.next_unexpanded()?;
            if !self.macros.may_have(piece.text) || !self.expand(piece) {
                return Some(piece);
            }
        }
    }

    #[inline(always)]
    fn next_unexpanded(&mut self) -> Option<Piece<'s>> {
        let mut follows_newline = false;
        loop {
            if !self.expansions.is_empty() {
                let piece = self.next_of_expansions();
                if !self.expansions.is_empty() {
                    return piece;
                }
            }
            let Some(mut piece) = self.reading.lexer.next() else {
                self.end_file()?;
                continue;
            };
            let is_first = std::mem::take(&mut self.reading.is_at_line_start);
            match piece.token {
                Token::Newline => (self.reading.is_at_line_start, follows_newline) = (true, true),
                Token::Hash if is_first || self.dialect.follows(Rule::TakesAllOfSysY) => {
                    self.directive(piece.span)
                }
                Token::UnclosedComment => self.stop_in_comment(piece.span),
                _ => {
                    piece.follows_space |= follows_newline;
                    return Some(piece);
                }
            }
        }
    }

    /// The next piece of the file, unless its line has ended.
    fn next_on_line(&mut self) -> Option<Piece<'s>> {
        if self.reading.is_at_line_start || self.is_stopped {
            return None;
        }
        match self.reading.lexer.next() {
            Some(Piece { token: Token::UnclosedComment, span, .. }) => self.stop_in_comment(span),
            Some(Piece { token: Token::Newline, .. }) | None => {
                self.reading.is_at_line_start = true
            }
            piece => return piece,
        }
        None
    }

    fn rest_of_line(&mut self) -> Vec<Piece<'s>> {
        std::iter::from_fn(|| self.next_on_line()).collect()
    }

    /// `None` at the end of the last.
    #[cold]
    fn end_file(&mut self) -> Option<()> {
        for open in std::mem::take(&mut self.reading.conditionals) {
            self.error(Code::Directive.at(open.span, "this conditional has no `#endif`"));
        }
        self.reading = self.waiting.pop()?;
        Some(())
    }

    fn put_back(&mut self, piece: Piece<'s>) {
        self.expansions.push(Expansion { rest: vec![piece].into_iter(), origin: Origin::PutBack });
    }

    fn error(&mut self, error: Diagnostic) {
        if !self.is_stopped {
            self.reporter.error(error);
        }
        if self.reporter.is_full() {
            self.give_up();
        }
    }

    fn stop(&mut self, error: Diagnostic) {
        self.error(error);
        self.give_up();
    }

    /// Leaves an empty expansion beyond which nothing is read.
    fn give_up(&mut self) {
        self.is_stopped = true;
        self.expansions = vec![Expansion { rest: Vec::new().into_iter(), origin: Origin::Alone }];
    }

    #[cold]
    fn stop_in_comment(&mut self, span: Span) {
        let error = Code::UnclosedComment.at(span, "this comment is never closed");
        self.stop(error.with_help("end it with `*/`"));
    }
}
