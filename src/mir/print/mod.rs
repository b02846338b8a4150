//! Prints MIR in LLVM's format: a YAML document with an IR module that declares the symbols, then
//! a document for each function.

mod body;
mod operands;
mod properties;
mod symbols;

use std::fmt::{self, Display, Formatter};

pub(super) use self::body::{LAST_USE_FLAG, own_def_count};
pub(super) use self::operands::own_class;
use super::{Function, Module};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.ir_text.as_deref() {
            None => writeln!(f, "--- |\n{}...", symbols::ir_module(self))?,
            Some("") => {}
            Some(text) => writeln!(f, "--- |\n{text}...")?,
        }
        let mut functions: Vec<&Function> = self.functions.values().collect();
        functions.sort_by_key(|function| function.text.position);
        for function in functions {
            if !function.is_declaration() || !function.text.properties.is_empty() {
                let printer = FunctionPrinter { module: self, function };
                writeln!(f, "---\n{}{}...", printer.properties(), printer.body())?;
            }
        }
        Ok(())
    }
}

/// Prints the parts of one function.
#[derive(Clone, Copy)]
pub(crate) struct FunctionPrinter<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

/// Whether a first reading can skip a piece of an instruction's text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Essential,
    Detail,
}

/// Takes an instruction's text, piece by piece.
type Parts<'a> = &'a mut dyn FnMut(Part, &dyn Display) -> fmt::Result;
