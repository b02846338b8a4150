//! From source text to IR, in three steps: [`parse()`] builds the tree, [`check()`] finds every
//! mistake and notes what the tree means, and [`lower()`] writes IR and cannot fail.

mod ast;
mod check;
mod constant;
mod format_string;
mod lexer;
mod lower;
mod parser;
mod print_ast;

pub(crate) use self::check::check;
pub(crate) use self::lower::lower;
pub(crate) use self::parser::parse;

/// The IR of a correct program, for the unit tests of later stages.
#[cfg(test)]
pub(crate) fn lower_for_test(text: &str) -> crate::ir::Module {
    let (ast, dialect) = (parse(text).unwrap(), crate::Dialect::SysY);
    lower(&ast, &check(&ast, dialect, false).unwrap(), &crate::Source::new("test.c", text), dialect)
}
