//! Puts a syntax error into words, and finds the place to go on from.
//!
//! A `;`, `)` or `]` that is plainly missing is supplied. Otherwise the parser gives up on the
//! condition, the statement or the function, and skips to its end.

use super::Parser;
use crate::diagnostic::{Code, Diagnostic, Result, similar_name};
use crate::frontend::not_in_language::{needs_header, not_in_language};
use crate::frontend::tokens::{Keyword, Token, ends_tokens, share_line};
use crate::support::source::Span;

const KEYWORDS: &str = "int float void const if else while for break continue return \
    char double long unsigned struct typedef static switch";

/// Whether `token` can be nowhere but at the start of a statement.
fn starts_statement(token: Token) -> bool {
    matches!(
        token,
        Token::If | Token::Else | Token::While | Token::Break | Token::Continue | Token::Return
    ) || matches!(
        token,
        Token::Keyword(Keyword::For | Keyword::Do | Keyword::Switch | Keyword::Goto)
    )
}

impl<'s> Parser<'s, '_> {
    #[cold]
    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let error =
            Code::Unexpected.at(self.span, format!("expected {what}, found {}", self.found()));
        match self.token {
            _ if self.follows_from_lexical_error() => Diagnostic::follow_on(),
            Token::Else => error.with_help(
                "an `else` follows the one statement of an `if`; is there a `;` too many, or are braces missing?",
            ),
            Token::Name if what == "a type" => needs_header(self.text, error),
            _ if let Some(feature) = self.feature_of_gnu(what) => {
                error.with_help(format!("{feature} is an extension of GNU's, which toyc lacks"))
            }
            _ => error,
        }
    }

    /// What gcc would take the next token for, where `what` should be.
    fn feature_of_gnu(&self, what: &str) -> Option<&'static str> {
        Some(match (self.source.slice(self.previous), self.token, what) {
            ("(", Token::OpenBrace, "an expression") => "a statement inside an expression",
            ("?", Token::Colon, _) => "`?:` without a middle",
            ("=" | "{" | ",", Token::And, "an expression") => "the address of a label",
            ("{", Token::CloseBrace, "a type") => "a structure without members",
            (_, Token::Ellipsis, "`]`" | "`:`") => "a range",
            _ => return None,
        })
    }

    fn found(&self) -> String {
        match self.token {
            Token::End => "the end of the file".into(),
            Token::String => "a string".into(),
            _ => format!("`{}`", self.source.slice(self.span).chars().take(40).collect::<String>()),
        }
    }

    /// Whether the lexer has complained about this statement.
    fn follows_from_lexical_error(&self) -> bool {
        let end = if self.token == Token::End { u32::MAX } else { self.span.start };
        self.reporter.has(|earlier| {
            let is_stray = matches!(
                earlier.code(),
                Some(Code::StrayCharacter | Code::LookAlike | Code::UnclosedQuote)
            );
            let is_here = |span: Span| (self.statement_start.start..=end).contains(&span.start);
            is_stray && earlier.span().is_some_and(is_here)
                || ends_tokens(earlier) && self.token == Token::End
        })
    }

    /// For a statement that begins with a word which was meant to be a keyword or a type.
    fn strange_first_word(&self) -> Option<Diagnostic> {
        let (span, word) = (self.statement_start, self.source.slice(self.statement_start));
        let is_two_words = self.previous == span
            && share_line(self.source, span, self.span)
            && (self.starts_expression() || self.starts_type());
        let is_word = word.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic());
        if !is_word
            || KEYWORDS.split(' ').any(|keyword| keyword == word)
            || self.typedefs.get(word).is_some()
        {
            return None;
        }
        let is_suspect = is_two_words || self.span == span || self.token == Token::OpenBrace;
        if let Some(keyword) = similar_name(word, KEYWORDS.split(' ')).filter(|_| is_suspect) {
            let error = Code::Unexpected.at(span, format!("`{word}` is not a keyword"));
            return Some(error.with_help(format!("did you mean `{keyword}`?")));
        }
        let is_declaration = is_two_words && self.token == Token::Name;
        is_declaration.then(|| {
            needs_header(word, Code::Unexpected.at(span, format!("`{word}` is not a type")))
        })
    }

    /// Goes on as if `token` were there, if that is plausible.
    #[cold]
    pub(super) fn supply(&mut self, token: Token, opening: Span) -> Result<()> {
        let symbol = match token {
            Token::Semicolon => ";",
            Token::CloseParen => ")",
            _ => "]",
        };
        let is_plausible = match self.token {
            _ if self.follows_from_lexical_error() => return Err(Diagnostic::follow_on()),
            _ if let Some(error) = self.strange_first_word() => return Err(error),
            Token::OpenBrace => token == Token::CloseParen,
            Token::End | Token::Semicolon | Token::CloseBrace => true,
            Token::Name if token == Token::Semicolon => true,
            _ if self.starts_type() => token == Token::Semicolon,
            found => starts_statement(found) || !share_line(self.source, self.previous, self.span),
        };
        if !is_plausible {
            return Err(self.expected(&format!("`{symbol}`")));
        }
        // A second mistake so soon shows that the guess was wrong.
        let end = Span { start: self.previous.end, ..self.previous };
        let is_near = |span: Span| span.start <= end.start && share_line(self.source, span, end);
        if self
            .reporter
            .has(|it| it.code() == Some(Code::MissingPunctuation) && it.span().is_some_and(is_near))
        {
            return Err(Diagnostic::follow_on());
        }
        if self.token == Token::Name && share_line(self.source, self.previous, self.span) {
            self.reporter.excuse(self.text);
        }
        let error = Code::MissingPunctuation
            .at(end, format!("expected `{symbol}`, found {}", self.found()));
        self.reporter.error(
            error.with_label(opening, "to close this").with_help(format!("add `{symbol}` here")),
        );
        Ok(())
    }

    #[cold]
    pub(super) fn no_declaration(&self) -> Diagnostic {
        if self.token == Token::CloseBrace {
            let error = Code::UnmatchedBrace.at(self.span, "this `}` closes nothing");
            return error.with_help("remove it, or look for a missing `{`");
        }
        self.strange_first_word().unwrap_or_else(|| {
            let error = self.expected("a declaration").with_help(
                "a declaration or a function begins with its type, and a statement belongs in a function",
            );
            needs_header(self.source.slice(self.span), error)
        })
    }

    #[cold]
    pub(super) fn unclosed_block(&self) -> Diagnostic {
        match self.follows_from_lexical_error() || !self.is_worth_checking {
            true => Diagnostic::follow_on(),
            false => self.never_closed(self.span, "expected `}`, found the end of the file"),
        }
    }

    #[cold]
    pub(super) fn nested_function(&self, start: Span) -> Diagnostic {
        match self.indentation(start) {
            0 => self.never_closed(start, "expected `}` before the next function"),
            _ => not_in_language(start, "a function within a function", "move it to the top level"),
        }
    }

    /// Blames the first brace whose partner is indented less than it, or else the innermost.
    fn never_closed(&self, span: Span, message: &str) -> Diagnostic {
        const MAX_PAIRS: usize = 1000;
        let mut pairs = self.brace_pairs.iter().take(MAX_PAIRS);
        let crooked = pairs
            .find(|[opening, closing]| self.indentation(*closing) < self.indentation(*opening));
        let brace = crooked.map(|pair| pair[0]).or(self.open_braces.last().copied());
        Code::UnmatchedBrace
            .at(span, message)
            .with_label(brace.unwrap_or_default(), "this brace is never closed")
    }

    fn indentation(&self, span: Span) -> usize {
        let line =
            self.source.file_at(span).line(self.source.line_number(span)).unwrap_or_default();
        line.len() - line.trim_start().len()
    }

    /// Reports `error`, or hands it on if the blocks around it are beyond repair.
    fn recover_from(&mut self, error: Diagnostic) -> Result<()> {
        let is_fatal = matches!(error.code(), Some(Code::UnmatchedBrace | Code::TooDeep));
        if is_fatal || self.token == Token::End || self.reporter.is_full() {
            return Err(error);
        }
        self.reporter.error(error);
        Ok(())
    }

    /// A name in what is skipped may have been declared there.
    fn skip(&mut self) {
        if self.token == Token::Name {
            self.reporter.excuse(self.text);
        }
        self.advance();
    }

    /// Skips the rest of the parentheses after `if`, `while`, `switch` or `for`.
    #[cold]
    pub(super) fn skip_header(&mut self, error: Diagnostic, is_for: bool) -> Result<()> {
        self.recover_from(error)?;
        // The variable of a `for` is lost.
        self.is_worth_checking &= !is_for;
        loop {
            match self.current() {
                Token::Semicolon if is_for => {}
                Token::OpenBrace | Token::CloseBrace | Token::Semicolon | Token::End => {
                    return Ok(());
                }
                token if starts_statement(token) => return Ok(()),
                Token::CloseParen if self.peek().token == Token::Name => {
                    self.advance();
                    return Ok(());
                }
                _ => {}
            }
            self.skip();
        }
    }

    /// The declarations after the first `known_decls` were part of the statement.
    #[cold]
    pub(super) fn skip_statement(&mut self, error: Diagnostic, known_decls: usize) -> Result<()> {
        self.recover_from(error)?;
        for decl in self.ast.decls.values().skip(known_decls) {
            self.reporter.excuse(decl.name.text);
        }
        // The braces of an initialiser or a structure may still be open.
        let read = self.source.slice(self.since(self.statement_start));
        let mut depth = read.matches('{').count().saturating_sub(read.matches('}').count());
        self.is_worth_checking &= depth == 0;
        let mut has_moved = self.span != self.statement_start;
        loop {
            match self.token {
                Token::End => return Ok(()),
                Token::CloseBrace if depth == 0 => return Ok(()),
                Token::OpenBrace => depth += 1,
                Token::CloseBrace => depth -= 1,
                Token::Else => {}
                token if has_moved && depth == 0 && starts_statement(token) => return Ok(()),
                _ => {}
            }
            let ends = matches!(self.token, Token::Semicolon | Token::CloseBrace | Token::Else);
            self.skip();
            if ends
                && depth == 0
                && !matches!(self.token, Token::Semicolon | Token::Comma | Token::Else)
            {
                return Ok(());
            }
            has_moved = true;
        }
    }

    /// Skips to where the next declaration or function seems to start: at the start of a line.
    #[cold]
    pub(super) fn skip_item(&mut self, error: Diagnostic) {
        self.reporter.error(error);
        self.is_worth_checking = false;
        self.open_braces.clear();
        while self.token != Token::End {
            let ends = matches!(self.token, Token::Semicolon | Token::CloseBrace);
            self.advance();
            let is_on_new_line = ends && !share_line(self.source, self.previous, self.span);
            if is_on_new_line && self.starts_type() && self.indentation(self.span) == 0 {
                break;
            }
        }
    }
}
