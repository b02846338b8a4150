//! From source text to IR: [`tokens`] are parsed into a tree by [`syntax`], [`check()`] finds every
//! mistake and notes what the tree means, and [`lower()`] writes IR and cannot fail.

mod ast;
mod check;
mod constant;
mod escapes;
mod format_string;
mod lower;
mod not_in_language;
mod operators;
mod print_ast;
mod reporter;
mod syntax;
mod tokens;
mod warnings;

use self::ast::Ast;
use self::check::{Facts, check};
pub(crate) use self::lower::lower;
use self::reporter::Reporter;
pub(crate) use self::warnings::find_warnings;
use crate::diagnostic::Result;
use crate::runtime::Dialect;

/// A program without errors.
pub(crate) struct Checked<'s> {
    pub ast: Ast<'s>,
    facts: Facts,
}

/// With `strict`, whatever the definition of `dialect` lacks is an error.
pub(crate) fn analyze(text: &str, dialect: Dialect, strict: bool) -> Result<Checked<'_>> {
    let reporter = Reporter::new(strict);
    let checked = syntax::parse(text, &reporter)
        .map(|ast| Checked { facts: check(&ast, dialect, &reporter), ast });
    reporter.finish().map(|()| checked.expect("the parser says why it has no tree"))
}

/// The IR of a correct program, for the unit tests of later stages.
#[cfg(test)]
pub(crate) fn lower_for_test(text: &str) -> crate::ir::Module {
    lower(
        &analyze(text, Dialect::SysY, false).unwrap(),
        &crate::Source::new("test.c", text),
        Dialect::SysY,
    )
}
