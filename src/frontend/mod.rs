//! From source text to IR: [`tokens`] are parsed into a tree by [`syntax`], [`check()`] finds every
//! mistake and notes what the tree means, and [`lower()`] writes IR and cannot fail.

mod arithmetic;
mod ast;
mod check;
pub(crate) mod debug_info;
mod escapes;
mod facts;
mod format_string;
mod lower;
mod not_in_language;
mod per_variable;
mod preprocessor;
mod reporter;
mod subsets;
mod syntax;
mod tokens;
mod types;
mod warnings;

use bumpalo::Bump;

use self::ast::Ast;
use self::check::check;
use self::facts::Facts;
pub(crate) use self::format_string::printed_integers;
pub(crate) use self::lower::lower;
use self::preprocessor::Preprocessor;
pub(crate) use self::preprocessor::{preprocessed, read_headers};
use self::reporter::Reporter;
pub(crate) use self::warnings::find_warnings;
use crate::diagnostic::{Diagnostic, Result};
use crate::dialect::Dialect;
use crate::support::source::{File, Source};

/// A file without errors.
pub(crate) struct Checked<'s> {
    pub ast: Ast<'s>,
    facts: Facts<'s>,
    dialect: Dialect,
    /// Those that reading and checking have come across.
    warnings: Vec<Diagnostic>,
}

/// With `strict`, whatever the definition of a SysY `dialect` lacks is an error. The `arena`
/// holds the text that macros make.
pub(crate) fn analyze<'s>(
    source: &'s Source,
    unit: &'s File,
    arena: &'s Bump,
    dialect: Dialect,
    strict: bool,
) -> Result<Checked<'s>> {
    let reporter = Reporter::new(dialect, strict);
    let is_alone = source.units().len() == 1;
    let tokens = || Preprocessor::new(source, unit, arena, dialect, &reporter);
    let ast = syntax::parse(tokens, syntax::Context { source, dialect, reporter: &reporter });
    if reporter.must_restart() {
        return analyze(source, unit, arena, Dialect::PlainC, strict);
    }
    let Some(ast) = ast else {
        return Err(reporter.finish().expect_err("the parser says why it has no tree"));
    };
    let facts = check(&ast, dialect, is_alone, &reporter);
    if reporter.is_strict() {
        subsets::report_features(&ast, &facts, dialect, &reporter);
    }
    Ok(Checked { ast, facts, dialect, warnings: reporter.finish()? })
}

/// The features that a file uses, or none if it has a syntax error.
#[cfg(feature = "cli")]
pub(crate) fn features_of(source: &Source, dialect: Dialect) -> Vec<crate::dialect::Feature> {
    let (arena, mut reporter) = (Bump::new(), Reporter::new(dialect, true));
    reporter.census = Some(Default::default());
    let tokens = || Preprocessor::new(source, source.first(), &arena, dialect, &reporter);
    let Some(ast) = syntax::parse(tokens, syntax::Context { source, dialect, reporter: &reporter })
    else {
        return Vec::new();
    };
    subsets::report_features(&ast, &check(&ast, dialect, true, &reporter), dialect, &reporter);
    reporter.census.into_iter().flat_map(|census| census.into_inner()).collect()
}

/// The IR of a correct program, for the unit tests of later stages.
#[cfg(test)]
pub(crate) fn lower_for_test(text: &str) -> crate::ir::Module {
    let source = Source::new("test.c", text);
    lower(&analyze(&source, source.first(), &Bump::new(), Dialect::SysY, false).unwrap(), &source)
}
