//! Runs the parser generated from `grammar/sysy.lalrpop`, and recovers from its errors.
//!
//! The grammar knows nothing about recovery. After an error, [`explain`] works out what is wrong,
//! the list of tokens is repaired, and the parser starts again. (Burke and Fisher, "A Practical
//! Method for LR and LL Syntactic Error Diagnosis and Recovery", 1987, without their trial parses.)

mod explain;
mod precedence;
mod surroundings;

use lalrpop_util::{ParseError, lalrpop_mod};

use self::explain::{Mistake, Repair};
use self::precedence::Chains;
use super::ast::Ast;
use super::reporter::{MAX_MESSAGES, Reporter};
use super::tokens::{Lexeme, Token, tokens};
use crate::diagnostic::{Code, Diagnostic};

lalrpop_mod!(
    #[allow(clippy::all, reason = "generated code")]
    sysy
);

/// An error within this many tokens of a repair is taken to show that the repair was wrong.
const TOKENS_TO_TRUST_A_REPAIR: usize = 2;

/// `None` if the tree is too far from what was meant for checking it to be of use.
pub(super) fn parse<'s>(text: &'s str, reporter: &Reporter) -> Option<Ast<'s>> {
    let mut stream = tokens(text, reporter);
    let outcome = run_parser(&mut stream);
    stream.for_each(drop);
    let is_cut_short = |error: &Diagnostic| {
        matches!(error.code(), Some(Code::UnclosedComment | Code::MacroTooLarge))
    };
    match outcome {
        _ if reporter.is_full() || reporter.has(is_cut_short) => None,
        Ok(ast) => Some(ast),
        // The lexer's errors have been reported on the first reading.
        Err(_) => recover(text, tokens(text, &Reporter::default()).collect(), reporter),
    }
}

fn recover<'s>(text: &'s str, mut tokens: Vec<Lexeme<'s>>, reporter: &Reporter) -> Option<Ast<'s>> {
    let (mut is_worth_checking, mut suspect_until) = (true, None);
    for _ in 0..2 * MAX_MESSAGES {
        let (at, expected) = match run_parser(tokens.iter().copied()) {
            Ok(ast) => return is_worth_checking.then_some(ast),
            Err(error) => error,
        };
        let mistake = Mistake::new(text, &tokens, at, expected);
        let (diagnostic, Repair { range, replacement, keeps_structure }) = match suspect_until {
            Some(until) if at < until => (Diagnostic::follow_on(), mistake.skip()),
            _ if reporter.has(|earlier| mistake.may_follow_from(earlier)) => {
                (Diagnostic::follow_on(), mistake.skip())
            }
            _ => mistake.explain(),
        };
        reporter.error(diagnostic);

        let is_guess = replacement.len() == 1 && range.is_empty();
        let doubtful = if is_guess { mistake.rest_of_line() } else { range.clone() };
        for lexeme in &tokens[doubtful] {
            if let Token::Name(name) = lexeme.token {
                reporter.excuse(name);
            }
        }
        is_worth_checking &= keeps_structure;
        suspect_until = Some(
            range.start + replacement.len() + if is_guess { TOKENS_TO_TRUST_A_REPAIR } else { 0 },
        );
        let span = tokens[range.start.saturating_sub(1)].span;
        tokens.splice(range, replacement.into_iter().map(|token| Lexeme { token, span }));
    }
    None
}

/// Fails with the index of the token that does not fit, and the tokens that would.
fn run_parser<'s>(
    tokens: impl Iterator<Item = Lexeme<'s>>,
) -> Result<Ast<'s>, (usize, Vec<String>)> {
    let (mut ast, mut count) = (Ast::default(), 0);
    let located =
        tokens.inspect(|_| count += 1).map(|Lexeme { token, span }| (span.start, token, span.end));
    match sysy::ProgramParser::new().parse(&mut ast, &mut Chains::default(), located) {
        Ok(()) => Ok(ast),
        Err(ParseError::UnrecognizedToken { expected, .. }) => Err((count - 1, expected)),
        Err(ParseError::UnrecognizedEof { expected, .. }) => Err((count, expected)),
        Err(_) => {
            unreachable!("a program may go on after any item, and every token is the grammar's")
        }
    }
}
