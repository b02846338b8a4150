//! Changes the tokens so that the parser gets past a mistake.

use std::ops::Range;

use super::{Mistake, starts_statement};
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::Token::{self, *};
use crate::frontend::tokens::lexer::Piece;
use crate::frontend::tokens::{Lexeme, share_line};
use crate::support::source::Span;

impl Mistake<'_, '_, '_> {
    /// Returns whether there is more to parse.
    pub(super) fn report_and_repair(&mut self) -> bool {
        let (reporter, in_function) = (self.context.reporter, !self.place.blocks.is_empty());
        let error = match self.expected() {
            "a type" if self.lacks_int() => return self.supply_int(),
            _ if self.at == self.place.item => self.no_declaration(),
            "a statement" if self.found.token == End && self.stuck.expects("}") => {
                match self.is_worth_checking && !self.follows_from_lexical_error() {
                    true => self
                        .never_closed(self.found.span, "expected `}`, found the end of the file"),
                    false => Diagnostic::follow_on(),
                }
            }
            "`;`" if in_function && self.is_at_function_body() => {
                let span = self.first().span;
                if self.indentation(span) == 0 {
                    return self.close_blocks();
                }
                not_in_language(span, "a function within a function", "move it to the top level")
            }
            quoted @ ("`;`" | "`)`" | "`]`") => match self.supply(quoted.trim_matches('`')) {
                Ok(()) => return true,
                Err(error) => error,
            },
            _ => self.unexpected(),
        };
        reporter.error(error);
        match self.first().token {
            _ if self.found.token == End => return false,
            _ if !in_function => self.drop_item(),
            If | While | For | Switch if self.at > self.place.statement => self.drop_header(),
            _ => self.drop_statement(),
        }
        true
    }

    /// Puts the tokens of `text` in the place of those in `range`. The names that go may
    /// have been declared there, if they come after the mistake or the statement is a declaration.
    fn replace(&mut self, range: Range<usize>, text: &'static str) {
        let is_declaration = self.starts_type(self.first());
        for at in range.clone().filter(|&at| is_declaration || at >= self.at) {
            if let Lexeme { token: Name, text, .. } = self.tokens.read[at] {
                self.context.reporter.excuse(text);
            }
        }
        let end = self.tokens.read[..range.start].last().map_or(0, |before| before.span.end);
        let new = Piece::all_of(text, Span { start: end, end }).into_iter();
        self.tokens.read.splice(range, new.map(Lexeme::from));
    }

    /// Goes on as if `symbol` were there, if that is plausible.
    fn supply(&mut self, symbol: &'static str) -> Result<(), Diagnostic> {
        let (source, reporter) = (self.context.source, self.context.reporter);
        let (previous, found) = (self.previous().span, self.found);
        let is_same_line = share_line(source, previous, found.span);
        let is_plausible = match found.token {
            _ if self.follows_from_lexical_error() => return Err(Diagnostic::follow_on()),
            _ if let Some(error) = self.strange_first_word() => return Err(error),
            OpenBrace => symbol == ")",
            End | Semicolon | CloseBrace => true,
            Name if symbol == ";" => true,
            _ if self.starts_type(found) => symbol == ";",
            token => starts_statement(token) || !is_same_line,
        };
        if !is_plausible {
            return Err(self.unexpected());
        }
        // A second mistake so soon shows that the guess was wrong.
        let end = Span { start: previous.end, ..previous };
        let is_near = |span: Span| span.start <= end.start && share_line(source, span, end);
        if reporter
            .has(|it| it.code() == Some(Code::MissingPunctuation) && it.span().is_some_and(is_near))
        {
            return Err(Diagnostic::follow_on());
        }
        if found.token == Name && is_same_line {
            reporter.excuse(found.text);
        }
        let opening = self.place.brackets.last().map(|&at| self.tokens.read[at]);
        let error = Code::MissingPunctuation
            .at(end, format!("expected `{symbol}`, found {}", self.found()))
            .with_label(
                opening.filter(|_| symbol != ";").map_or(Span::default(), |it| it.span),
                "to close this",
            )
            .with_help(format!("add `{symbol}` here"));
        match (opening.map(|it| it.token), found.token) {
            // The last member of a structure.
            (Some(OpenBrace), CloseBrace) => reporter.tolerate(error),
            _ => reporter.error(error),
        }
        self.replace(self.at..self.at, symbol);
        Ok(())
    }

    /// Old C takes a missing type for `int`, as in `main() {` and `static count;`.
    fn lacks_int(&mut self) -> bool {
        let next = self.tokens.get(self.at + 1).token;
        match self.previous().token {
            _ if self.found.token != Name => false,
            _ if self.at == self.place.item => {
                let end = self.find(self.at, |token| matches!(token, OpenBrace | Semicolon));
                next == OpenParen && self.tokens.get(end).token == OpenBrace
            }
            Const | Qualifier => {
                matches!(next, Assign | Semicolon | Comma | OpenParen | OpenBracket | CloseParen)
            }
            _ => false,
        }
    }

    fn supply_int(&mut self) -> bool {
        let error = Code::Unexpected.at(self.found.span, format!("{} has no type", self.found()));
        self.context
            .reporter
            .tolerate(error.with_help("put `int` before it, which is what old C assumes"));
        self.tokens.read.insert(self.at, Lexeme { token: Int, text: "int", ..self.found });
        true
    }

    fn is_at_function_body(&self) -> bool {
        (self.previous().token, self.found.token) == (CloseParen, OpenBrace)
            && self.starts_type(self.first())
    }

    fn close_blocks(&mut self) -> bool {
        let error = self.never_closed(self.first().span, "expected `}` before the next function");
        self.context.reporter.error(error);
        self.is_worth_checking = false;
        let (at, brace) = (self.place.statement, Lexeme { token: CloseBrace, ..self.first() });
        self.tokens.read.splice(at..at, vec![brace; self.place.blocks.len()]);
        true
    }

    /// The first token from `start` on that `is_wanted`, or the end.
    fn find(&mut self, start: usize, is_wanted: impl Fn(Token) -> bool) -> usize {
        let is_last = |&at: &usize| matches!(self.tokens.get(at).token, token if token == End || is_wanted(token));
        (start..).find(is_last).unwrap_or(start)
    }

    /// Replaces the parentheses after `if`, `while`, `switch` or `for`.
    fn drop_header(&mut self) {
        let is_for = self.first().token == For;
        let is_beyond = |token| {
            matches!(token, OpenBrace | CloseBrace)
                || token == Semicolon && !is_for
                || starts_statement(token)
        };
        let end = self.find(self.at, is_beyond);
        let is_before_name = |&at: &usize| {
            self.tokens.read[at - 1].token == CloseParen && self.tokens.read[at].token == Name
        };
        let end = (self.at + 1..end).find(is_before_name).unwrap_or(end);
        // The variable of a `for` is lost.
        self.is_worth_checking &= !is_for;
        self.replace(self.place.statement + 1..end, if is_for { "(;;)" } else { "(1)" });
    }

    fn drop_statement(&mut self) {
        // The braces of an initialiser or a structure may still be open.
        let is_brace = |&&at: &&usize| self.tokens.read[at].token == OpenBrace;
        let mut depth = self.place.brackets.iter().filter(is_brace).count();
        self.is_worth_checking &= depth == 0;
        let starts_line = !share_line(self.context.source, self.previous().span, self.found.span);
        let mut end = self.at;
        loop {
            let token = self.tokens.get(end).token;
            let may_be_next = end > self.at || starts_line && end > self.place.statement;
            match token {
                End => break,
                CloseBrace if depth == 0 => break,
                OpenBrace => depth += 1,
                CloseBrace => depth -= 1,
                Else => {}
                _ if may_be_next && depth == 0 && starts_statement(token) => break,
                _ => {}
            }
            end += 1;
            let goes_on =
                matches!(self.tokens.get(end).token, Semicolon | Comma | Else | CloseParen);
            if matches!(token, Semicolon | CloseBrace | Else) && depth == 0 && !goes_on {
                break;
            }
        }
        let stand_in = if self.expected() == "`while`" { "while (1);" } else { ";" };
        self.replace(self.place.statement..end, stand_in);
    }

    /// Drops all up to where the next declaration or function seems to start: at the start of a line.
    fn drop_item(&mut self) {
        let mut end = self.at;
        loop {
            end = self.find(end, |token| matches!(token, Semicolon | CloseBrace)) + 1;
            let (last, next) = (self.tokens.get(end - 1), self.tokens.get(end));
            let starts_line = !share_line(self.context.source, last.span, next.span);
            if next.token == End
                || starts_line && self.starts_type(next) && self.indentation(next.span) == 0
            {
                break;
            }
        }
        self.is_worth_checking = false;
        self.replace(self.place.item..end.min(self.tokens.read.len()), "");
    }
}
