//! Puts a syntax error into words, and chooses its repair.

use std::ops::Range;

use super::surroundings::{Surroundings, starts_statement};
use crate::diagnostic::{Code, Diagnostic, similar_name};
use crate::frontend::ast::Constant;
use crate::frontend::not_in_language::{
    INSTEAD_OF_POINTERS, INSTEAD_OF_STRUCTURES, not_in_language, word_of_c,
};
use crate::frontend::tokens::{Lexeme, Token, share_line};
use crate::support::source::Span;

const KEYWORDS: [&str; 11] =
    ["int", "float", "void", "const", "if", "else", "while", "for", "break", "continue", "return"];

pub(super) struct Repair {
    pub range: Range<usize>,
    pub replacement: Vec<Token<'static>>,
    /// Whether the functions and their blocks are surely still the ones that were meant.
    pub keeps_structure: bool,
}

pub(super) struct Mistake<'a, 's> {
    text: &'s str,
    tokens: &'a [Lexeme<'s>],
    /// The token that does not fit, or the end.
    at: usize,
    expected: Vec<String>,
    around: Surroundings,
}

impl<'a, 's> Mistake<'a, 's> {
    pub fn new(text: &'s str, tokens: &'a [Lexeme<'s>], at: usize, expected: Vec<String>) -> Self {
        Mistake { text, tokens, at, expected, around: Surroundings::of(&tokens[..at]) }
    }

    pub fn explain(&self) -> (Diagnostic, Repair) {
        if let Some(diagnostic) = self.other_c().or_else(|| self.misspelled_keyword()) {
            return (diagnostic, self.skip());
        }
        (self.missing_punctuation().or_else(|| self.unmatched_brace()))
            .unwrap_or_else(|| (self.unexpected(), self.skip()))
    }

    /// Whether the lexer has complained about this statement.
    pub fn may_follow_from(&self, earlier: &Diagnostic) -> bool {
        let start =
            self.around.start.checked_sub(1).map_or(0, |before| self.tokens[before].span.end);
        let is_lexical = matches!(
            earlier.code(),
            Some(
                Code::StrayCharacter | Code::LookAlike | Code::UnclosedQuote | Code::NotInLanguage
            )
        );
        let is_directive = |span: Span| {
            self.text[..span.end as usize]
                .rsplit('\n')
                .next()
                .is_some_and(|line| line.contains('#'))
        };
        is_lexical
            && earlier.span().is_some_and(|span| {
                (start..=self.span().start).contains(&span.start) && !is_directive(span)
            })
            || is_lexical
                && self.found().is_none()
                && earlier.span().is_some_and(|span| span.start >= start)
    }

    /// Gives up on the condition, statement or declaration.
    pub fn skip(&self) -> Repair {
        let repair = |range, replacement: &[Token<'static>], keeps_structure| Repair {
            range,
            replacement: replacement.to_vec(),
            keeps_structure,
        };
        if self.found().is_none() {
            return repair(0..self.tokens.len(), &[], false);
        } else if self.around.blocks == 0 {
            return repair(self.around.start..self.next_item(), &[], false);
        } else if self.found() == Some(Token::Else) && self.around.start == self.at {
            return repair(self.at..self.at + 1, &[], true);
        }
        match self.around.header(self.tokens, self.at) {
            Some(inside) if self.tokens[inside.start - 2].token == Token::For => {
                repair(inside, &[Token::Semicolon, Token::Semicolon, Token::CloseParen], true)
            }
            Some(inside) => {
                repair(inside, &[Token::Number(Constant::Int(1)), Token::CloseParen], true)
            }
            None => {
                let range = self.around.statement(self.tokens, self.at);
                // A lost loop or `if` would leave its `break` or `else` without a home.
                let is_simple = !self.tokens[range.clone()]
                    .iter()
                    .any(|lexeme| matches!(lexeme.token, Token::While | Token::For));
                repair(range, &[Token::Semicolon], is_simple)
            }
        }
    }

    /// The tokens from the error to the end of the line of the one before it.
    pub fn rest_of_line(&self) -> Range<usize> {
        let on_line = self.tokens[self.at..]
            .iter()
            .take(8)
            .take_while(|next| share_line(self.text, self.previous(), next.span));
        self.at..self.at + on_line.count()
    }

    /// Where the next global declaration or function seems to start.
    fn next_item(&self) -> usize {
        let mut depth = 0;
        let starts_item = |index: &usize| {
            let before = self.tokens[index - 1].token;
            depth += i32::from(before == Token::OpenBrace) - i32::from(before == Token::CloseBrace);
            let Lexeme { token, span } = self.tokens[*index];
            let is_type = match token {
                Token::Name(word) => word_of_c(word, span).is_some(),
                _ => matches!(token, Token::Int | Token::Float | Token::Void | Token::Const),
            };
            *index > self.at
                && depth <= 0
                && is_type
                && matches!(before, Token::Semicolon | Token::CloseBrace)
        };
        (self.around.start + 1..self.tokens.len()).find(starts_item).unwrap_or(self.tokens.len())
    }

    fn other_c(&self) -> Option<Diagnostic> {
        let is_declared = |word| {
            self.tokens.windows(2).any(|pair| {
                matches!(pair[0].token, Token::Int | Token::Float | Token::Void)
                    && pair[1].token == Token::Name(word)
            })
        };
        let statement = &self.tokens[self.around.start..self.tokens.len().min(self.at + 1)];
        let mut words = statement.iter().filter_map(|lexeme| match lexeme.token {
            Token::Name(word) => Some((word, word_of_c(word, lexeme.span)?)),
            _ => None,
        });
        if let Some((_, diagnostic)) = words.next().filter(|(word, _)| !is_declared(*word)) {
            return Some(diagnostic);
        }
        let is_in_parentheses = self.around.open.len() > self.around.blocks;
        let before = self.at.checked_sub(1).map(|index| self.tokens[index].token);
        let (what, instead) = match (before?, self.found()?) {
            (Token::Star, Token::Star) => ("`**`", "multiply in a loop"),
            (_, Token::Star | Token::Ampersand) if !self.allows("*") && self.allows("name") => {
                ("a pointer", INSTEAD_OF_POINTERS)
            }
            (Token::Int | Token::Float | Token::Void, Token::Star) => {
                ("a pointer", INSTEAD_OF_POINTERS)
            }
            (Token::Minus, Token::Gt) => ("a member of a structure", INSTEAD_OF_STRUCTURES),
            (Token::Name(_), Token::Colon) if self.at == self.around.start + 1 => {
                ("a label", "use a loop, with `break` or `continue`")
            }
            (_, Token::Const) if is_in_parentheses && self.around.blocks == 0 => {
                ("a `const` parameter", "leave `const` out")
            }
            (Token::OpenParen, Token::Void) => ("a cast to `void`", "leave it out"),
            _ => return None,
        };
        Some(not_in_language(self.span(), what, instead))
    }

    fn misspelled_keyword(&self) -> Option<Diagnostic> {
        let Lexeme { token: Token::Name(word), span } = *self.tokens.get(self.around.start)? else {
            return None;
        };
        let is_two_words =
            self.at == self.around.start + 1 && share_line(self.text, span, self.span());
        let is_suspect =
            is_two_words || self.at == self.around.start || self.found() == Some(Token::OpenBrace);
        let keyword = similar_name(word, KEYWORDS).filter(|_| is_suspect)?;
        Some(
            Code::Unexpected
                .at(span, format!("`{word}` is not a keyword"))
                .with_help(format!("did you mean `{keyword}`?")),
        )
    }

    /// A `;`, `)` or `]` that is missing belongs right behind the token before the error.
    fn missing_punctuation(&self) -> Option<(Diagnostic, Repair)> {
        let punctuation =
            [(";", Token::Semicolon), (")", Token::CloseParen), ("]", Token::CloseBracket)];
        let (symbol, token) = punctuation.into_iter().find(|(symbol, _)| self.allows(symbol))?;
        let is_complete =
            !self.allows("number") || matches!(self.tokens[self.at - 1].token, Token::Return);
        let is_plausible = match self.found() {
            None => true,
            Some(Token::OpenBrace) => token == Token::CloseParen,
            Some(
                Token::Semicolon
                | Token::CloseBrace
                | Token::Int
                | Token::Float
                | Token::Const
                | Token::Void,
            ) => true,
            Some(Token::Name(_)) if token == Token::Semicolon => true,
            Some(found) => {
                starts_statement(found) || !share_line(self.text, self.previous(), self.span())
            }
        };
        if !is_complete || !is_plausible || self.is_nested_function() {
            return None;
        }
        let end = Span { start: self.previous().end, ..self.previous() };
        let mut diagnostic = Code::MissingPunctuation
            .at(end, format!("expected `{symbol}`, found {}", self.describe_found()));
        if let Some(&opening) = self.around.open.last().filter(|_| token != Token::Semicolon) {
            diagnostic = diagnostic.with_label(self.tokens[opening].span, "to close this");
        }
        let repair =
            Repair { range: self.at..self.at, replacement: vec![token], keeps_structure: true };
        Some((diagnostic.with_help(format!("add `{symbol}` here")), repair))
    }

    fn is_nested_function(&self) -> bool {
        let statement = self.tokens[self.around.start..].iter().take(3).map(|lexeme| lexeme.token);
        let is_function = matches!(
            statement.collect::<Vec<_>>()[..],
            [Token::Int | Token::Float | Token::Void, Token::Name(_), Token::OpenParen]
        );
        is_function && self.around.blocks > 0
    }

    fn unmatched_brace(&self) -> Option<(Diagnostic, Repair)> {
        let Surroundings { start, blocks, .. } = self.around;
        if self.found() == Some(Token::CloseBrace) && blocks == 0 && start == self.at {
            return Some((
                Code::UnmatchedBrace
                    .at(self.span(), "this `}` closes nothing")
                    .with_help("remove it, or look for a missing `{`"),
                self.skip(),
            ));
        }
        let is_at_end = self.found().is_none() && blocks > 0 && start == self.at;
        if !is_at_end && !self.is_nested_function() {
            return None;
        }
        let diagnostic = match self.tokens.get(start) {
            None => Code::UnmatchedBrace.at(self.span(), "expected `}`, found the end of the file"),
            Some(first) if self.indentation(start) == 0 => {
                Code::UnmatchedBrace.at(first.span, "expected `}` before the next function")
            }
            Some(first) => {
                return Some((
                    not_in_language(
                        first.span,
                        "a function within a function",
                        "move it to the top level",
                    ),
                    self.skip(),
                ));
            }
        };
        let repair = Repair {
            range: start..start,
            replacement: vec![Token::CloseBrace; blocks],
            keeps_structure: false,
        };
        Some((
            diagnostic
                .with_label(self.tokens[self.unclosed_brace()].span, "this brace is never closed"),
            repair,
        ))
    }

    /// The first in this function whose partner is indented less than it, or else the innermost.
    fn unclosed_brace(&self) -> usize {
        const MAX_BRACES: usize = 1000;
        let mut open = Vec::new();
        let braces = (self.around.open[0]..self.at).filter(|&index| {
            matches!(self.tokens[index].token, Token::OpenBrace | Token::CloseBrace)
        });
        for index in braces.take(MAX_BRACES) {
            if self.tokens[index].token == Token::OpenBrace {
                open.push(index);
            } else if let Some(opening) =
                open.pop().filter(|&opening| self.indentation(index) < self.indentation(opening))
            {
                return opening;
            }
        }
        self.around.open[self.around.blocks - 1]
    }

    fn indentation(&self, index: usize) -> usize {
        let line = self.text[..self.tokens[index].span.start as usize]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        line.len() - line.trim_start().len()
    }

    fn unexpected(&self) -> Diagnostic {
        let diagnostic = Code::Unexpected.at(
            self.span(),
            format!("expected {}, found {}", self.describe_expected(), self.describe_found()),
        );
        match self.found() {
            Some(Token::Else) => diagnostic.with_help("an `else` follows the one statement of an `if`; is there a `;` too many, or are braces missing?"),
            Some(_) if self.allows("void") && self.around.start == self.at => {
                diagnostic.with_help("a declaration or a function begins with its type, and a statement belongs in a function")
            }
            _ => diagnostic,
        }
    }

    /// Sums up the tokens that could have come next. Operators are left out: they can follow any
    /// operand, and are rarely what is missing.
    fn describe_expected(&self) -> String {
        let phrases = [
            ("return", "a statement"),
            ("const", "a declaration"),
            ("number", "an expression"),
            ("name", "a name"),
            ("int", "a type"),
        ];
        let phrase = phrases
            .iter()
            .find(|(token, _)| self.allows(token))
            .map(|(_, phrase)| (*phrase).to_owned());
        let token = || {
            [";", ")", "]", "}", ":", "{", "(", "while"]
                .into_iter()
                .find(|token| self.allows(token))
        };
        phrase
            .or_else(|| token().map(|token| format!("`{token}`")))
            .unwrap_or("something else".into())
    }

    fn describe_found(&self) -> String {
        match self.found() {
            None => "the end of the file".into(),
            Some(Token::String(_)) => "a string".into(),
            Some(_) => {
                format!("`{}`", self.text[self.span().range()].chars().take(40).collect::<String>())
            }
        }
    }

    fn allows(&self, token: &str) -> bool {
        self.expected.iter().any(|quoted| quoted.trim_matches('"') == token)
    }

    fn found(&self) -> Option<Token<'s>> {
        self.tokens.get(self.at).map(|lexeme| lexeme.token)
    }

    fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    fn span(&self) -> Span {
        self.tokens.get(self.at).map_or_else(
            || Span { start: self.previous().end, ..self.previous() },
            |found| found.span,
        )
    }
}
