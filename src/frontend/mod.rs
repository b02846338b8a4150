//! From source text to IR, in three steps: [`parse`] builds the tree, [`check`] finds every
//! mistake and notes what the tree means, and [`lower`] writes IR and cannot fail.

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
