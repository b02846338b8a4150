//! Runs the parser that LALRPOP has generated from `grammar/sysy.lalrpop`.
//!
//! The tokens pass through the [`adapter`], and the grammar's actions build the [`tree`]. If the
//! parser gets stuck, [`mistakes`] says why, repairs the tokens, and has them parsed again.

mod adapter;
mod condition;
mod mistakes;
mod tree;
mod typedefs;

lalrpop_util::lalrpop_mod!(
    #[allow(unused_imports)]
    grammar,
    "/sysy.rs"
);

use std::cell::RefCell;

use lalrpop_util::ParseError;

use self::adapter::Adapter;
pub(super) use self::condition::holds;
use self::tree::Tree;
use self::typedefs::Typedefs;
use super::ast::{Ast, ExprId};
use super::reporter::Reporter;
use super::tokens::{Lexeme, ends_tokens};
use crate::dialect::Dialect;
use crate::support::source::Source;

#[derive(Clone, Copy)]
pub(super) struct Context<'s, 'r> {
    pub source: &'s Source,
    pub dialect: Dialect,
    pub reporter: &'r Reporter,
}

/// Each call of `tokens` starts the file anew. There is no tree if it would be too far from what
/// was meant for checking it to be of use.
pub(super) fn parse<'s, I: Iterator<Item = Lexeme<'s>>>(
    tokens: impl Fn() -> I,
    context: Context<'s, '_>,
) -> Option<Ast<'s>> {
    match attempt(&mut Adapter::new(tokens(), context), context) {
        _ if context.reporter.is_full() => None,
        Ok((ast, _)) => Some(ast).filter(|_| !context.reporter.has(ends_tokens)),
        Err(_) => {
            context.reporter.start_again();
            mistakes::recover(&mut Adapter::new(tokens(), context), context)
        }
    }
}

/// The parser could not take the last token that it read.
struct Stuck<'s> {
    /// The tokens that it could have taken, as the grammar names them, in quotes.
    expected: Vec<String>,
    typedefs: Typedefs<'s>,
}

impl Stuck<'_> {
    fn expects(&self, token: &str) -> bool {
        self.expected.iter().any(|quoted| quoted.trim_matches('"') == token)
    }
}

/// Gives the tree, and for the condition of an `#if` also its root.
fn attempt<'s>(
    tokens: &mut dyn Iterator<Item = Lexeme<'s>>,
    context: Context<'s, '_>,
) -> Result<(Ast<'s>, Option<ExprId>), Stuck<'s>> {
    let typedefs = RefCell::new(Typedefs::default());
    let mut tree = Tree::new(context, &typedefs);
    let tokens = typedefs::classify(tokens, &typedefs).map(|it| (it.span.start, it, it.span.end));
    let expected = match grammar::StartParser::new().parse(&mut tree, tokens) {
        Ok(root) => return Ok((tree.ast, root)),
        Err(ParseError::UnrecognizedToken { expected, .. }) => expected,
        Err(ParseError::UnrecognizedEof { expected, .. }) => expected,
        // A body follows what is not a function.
        Err(_) => vec![";".into()],
    };
    Err(Stuck { expected, typedefs: typedefs.take() })
}
