//! Finds the syntax errors of a file that has some.
//!
//! An LR parser stops at the first token that cannot follow what came before. So each error is
//! put into words, the tokens are repaired, and the file is parsed again. A `;`, `)` or `]` that is
//! plainly missing is supplied. Otherwise the condition, the statement or the function is dropped.

mod explain;
mod place;
mod repair;

use self::place::Place;
use super::{Context, Stuck, attempt};
use crate::frontend::ast::Ast;
use crate::frontend::reporter::{MAX_MESSAGES, Reporter};
use crate::frontend::tokens::{Lexeme, Token, ends_tokens};
use crate::support::source::Span;

/// Each attempt takes as long as the file. A repair that gives no message counts too.
const MAX_ATTEMPTS: usize = 5 * MAX_MESSAGES;

pub(super) fn recover<'s>(
    tokens: &mut dyn Iterator<Item = Lexeme<'s>>,
    context: Context<'s, '_>,
) -> Option<Ast<'s>> {
    let (mut tokens, reporter) =
        (Tokens { read: Vec::new(), rest: tokens, end: 0 }, context.reporter);
    let mut is_worth_checking = true;
    for attempts in 1.. {
        // What the grammar's actions report would be reported again by the next attempt.
        let quiet = Context { reporter: &Reporter::default(), ..context };
        let mut at = 0;
        let mut reading = (0..).map_while(|next| {
            at = next;
            Some(tokens.get(next)).filter(|lexeme| lexeme.token != Token::End)
        });
        let Err(stuck) = attempt(&mut reading, quiet) else { break };

        let (found, place) = (tokens.get(at), Place::after(&tokens.read[..at]));
        let mut mistake =
            Mistake { tokens: &mut tokens, at, found, place, stuck, context, is_worth_checking };
        if attempts == MAX_ATTEMPTS {
            reporter.error(mistake.unexpected());
            return None;
        }
        let goes_on = mistake.report_and_repair();
        is_worth_checking = mistake.is_worth_checking;
        if !goes_on || reporter.is_full() {
            return None;
        }
    }
    let (ast, _) = attempt(&mut tokens.read.into_iter(), context).ok()?;
    (is_worth_checking && !reporter.is_full() && !reporter.has(ends_tokens)).then_some(ast)
}

/// The tokens of the file, of which only as many are read as are asked for.
struct Tokens<'s, 'a> {
    read: Vec<Lexeme<'s>>,
    rest: &'a mut dyn Iterator<Item = Lexeme<'s>>,
    /// Where the last of them ended before any repair.
    end: u32,
}

impl<'s> Tokens<'s, '_> {
    fn get(&mut self, at: usize) -> Lexeme<'s> {
        for lexeme in self.rest.take((at + 1).saturating_sub(self.read.len())) {
            self.end = lexeme.span.end;
            self.read.push(lexeme);
        }
        let end = Lexeme { token: Token::End, text: "", span: Span::between(self.end, self.end) };
        self.read.get(at).copied().unwrap_or(end)
    }
}

/// The parser is stuck at the token `found`, which has the index `at`.
struct Mistake<'s, 'a, 'm> {
    tokens: &'m mut Tokens<'s, 'a>,
    at: usize,
    found: Lexeme<'s>,
    place: Place,
    stuck: Stuck<'s>,
    context: Context<'s, 'm>,
    is_worth_checking: bool,
}

impl<'s> Mistake<'s, '_, '_> {
    fn previous(&self) -> Lexeme<'s> {
        self.tokens.read[..self.at].last().copied().unwrap_or(self.found)
    }

    /// The first token of the statement.
    fn first(&self) -> Lexeme<'s> {
        self.tokens.read.get(self.place.statement).copied().unwrap_or(self.found)
    }

    fn starts_type(&self, Lexeme { token, text, .. }: Lexeme<'s>) -> bool {
        use Token::*;
        matches!(token, Int | Float | Void | Const | TypeWord | Qualifier | Record | Enum)
            || token == Name && self.stuck.typedefs.get(text).is_some()
    }

    fn indentation(&self, span: Span) -> usize {
        let source = self.context.source;
        let line = source.file_at(span).line(source.line_number(span)).unwrap_or_default();
        line.len() - line.trim_start().len()
    }
}

/// Whether `token` can be nowhere but at the start of a statement.
fn starts_statement(token: Token) -> bool {
    use Token::*;
    matches!(token, If | Else | While | Break | Continue | Return | For | Do | Switch | Goto)
}
