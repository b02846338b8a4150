//! Puts a syntax error into words.

use super::Mistake;
use crate::diagnostic::{Code, Diagnostic, similar_name};
use crate::frontend::not_in_language::{needs_header, not_in_language};
use crate::frontend::tokens::{Lexeme, Token, ends_tokens, literal, share_line};
use crate::support::source::Span;

const KEYWORDS: &str = "int float void const if else while for break continue return \
    char double long unsigned struct typedef static switch";

/// If the parser could take this token of the grammar, these words are what it expects. The first
/// row that fits counts, since `1 + 2` could go on in twenty ways, but most likely lacks its end.
const EXPECTATIONS: &[(&str, &str)] = &[
    ("return", "a statement"),
    (")", "`)`"),
    (";", "`;`"),
    ("number", "an expression"),
    ("name", "a name"),
    ("is hidden", "a variable"),
    ("is visible", "a type"),
    ("]", "`]`"),
    ("}", "`}`"),
    (":", "`:`"),
    ("while", "`while`"),
    ("=", "`=`"),
    (",", "`,`"),
    ("(", "`(`"),
    ("string", "a string"),
];

impl Mistake<'_, '_, '_> {
    pub(super) fn expected(&self) -> &'static str {
        let expects = |token| self.stuck.expects(token);
        match EXPECTATIONS.iter().find(|(token, _)| expects(token)) {
            _ if expects("int") && !expects("*") => "a type",
            // `int;` fits the grammar only because `struct node;` does.
            Some((";", _)) if expects("name") && !expects("number") => "a name",
            found => found.map_or("something else", |(_, words)| words),
        }
    }

    pub(super) fn found(&self) -> String {
        match self.found.token {
            Token::End => "the end of the file".into(),
            Token::String => "a string".into(),
            _ => format!("`{:.40}`", self.context.source.slice(self.found.span)),
        }
    }

    pub(super) fn unexpected(&self) -> Diagnostic {
        let (Lexeme { token, text, span }, what) = (self.found, self.expected());
        let error = Code::Unexpected.at(span, format!("expected {what}, found {}", self.found()));
        match token {
            _ if self.follows_from_lexical_error() => Diagnostic::follow_on(),
            Token::Unsupported => not_in_language(span, format_args!("`{text}`"), "leave it out"),
            Token::Number if let Err(error) = literal(self.found, self.context.dialect, self.context.reporter) => error,
            Token::Else => error.with_help(
                "an `else` follows the one statement of an `if`; is there a `;` too many, or are braces missing?",
            ),
            Token::Name if what == "a type" => needs_header(text, error),
            _ if let Some(feature) = self.feature_of_gnu(what) => {
                error.with_help(format!("{feature} is an extension of GNU's, which toyc lacks"))
            }
            _ => error,
        }
    }

    /// What gcc would take the token for, where `what` should be.
    fn feature_of_gnu(&self, what: &str) -> Option<&'static str> {
        Some(match (self.previous().text, self.found.token, what) {
            ("(", Token::OpenBrace, "an expression") => "a statement inside an expression",
            ("?", Token::Colon, _) => "`?:` without a middle",
            ("=" | "{" | ",", Token::And, "an expression") => "the address of a label",
            ("{", Token::CloseBrace, "a type") => "a structure without members",
            (_, Token::Ellipsis, "`]`" | "`:`") => "a range",
            _ => return None,
        })
    }

    /// Whether the lexer has complained about this statement.
    pub(super) fn follows_from_lexical_error(&self) -> bool {
        let is_at_end = self.found.token == Token::End;
        let statement =
            self.first().span.start..=if is_at_end { u32::MAX } else { self.found.span.start };
        self.context.reporter.has(|earlier| {
            let is_stray = matches!(
                earlier.code(),
                Some(Code::StrayCharacter | Code::LookAlike | Code::UnclosedQuote)
            );
            is_stray && earlier.span().is_some_and(|span| statement.contains(&span.start))
                || is_at_end && ends_tokens(earlier)
        })
    }

    /// For a statement that begins with a word which was meant to be a keyword or a type.
    pub(super) fn strange_first_word(&self) -> Option<Diagnostic> {
        use Token::*;
        let first @ Lexeme { token: Name, text: word, span } = self.first() else { return None };
        let (found, words_read) = (self.found, self.at - self.place.statement);
        let is_two_words = words_read == 1
            && share_line(self.context.source, span, found.span)
            && (matches!(found.token, Name | Number | String | Not | Tilde)
                || self.starts_type(found));
        let is_suspect = is_two_words || words_read == 0 || found.token == OpenBrace;
        if self.starts_type(first) || !is_suspect {
            return None;
        }
        if let Some(keyword) = similar_name(word, KEYWORDS.split(' ')) {
            let error = Code::Unexpected.at(span, format!("`{word}` is not a keyword"));
            return Some(error.with_help(format!("did you mean `{keyword}`?")));
        }
        (is_two_words && found.token == Name).then(|| match self.context.reporter.excuse(word) {
            true => {
                needs_header(word, Code::Unexpected.at(span, format!("`{word}` is not a type")))
            }
            false => Diagnostic::follow_on(),
        })
    }

    /// For the first token of what should be a declaration or a function.
    pub(super) fn no_declaration(&self) -> Diagnostic {
        let Lexeme { token, text, span } = self.found;
        match token {
            Token::CloseBrace => Code::UnmatchedBrace
                .at(span, "this `}` closes nothing")
                .with_help("remove it, or look for a missing `{`"),
            _ if token == Token::Unsupported || self.follows_from_lexical_error() => self.unexpected(),
            _ => self.strange_first_word().unwrap_or_else(|| {
                let message = format!("expected a declaration, found {}", self.found());
                let help = "a declaration or a function begins with its type, and a statement belongs in a function";
                needs_header(text, Code::Unexpected.at(span, message).with_help(help))
            }),
        }
    }

    /// Blames the first brace whose partner is indented less than it, or else the innermost.
    pub(super) fn never_closed(&self, span: Span, message: &str) -> Diagnostic {
        const MAX_BLOCKS: usize = 1000;
        let span_of = |at: usize| self.tokens.read[at].span;
        let crooked =
            self.place.closed_blocks.iter().take(MAX_BLOCKS).find(|&&[opening, closing]| {
                self.indentation(span_of(closing)) < self.indentation(span_of(opening))
            });
        let brace = crooked.map(|pair| pair[0]).or(self.place.blocks.last().copied());
        Code::UnmatchedBrace
            .at(span, message)
            .with_label(brace.map(span_of).unwrap_or_default(), "this brace is never closed")
    }
}
