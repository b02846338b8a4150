//! Prints MIR in LLVM's format: a YAML document with an IR module that declares the symbols, then
//! a document for each function.

mod body;
mod operands;
mod properties;
mod symbols;

use std::fmt::{self, Display, Formatter};

pub(crate) use self::body::LAST_USE_FLAG;
pub(super) use self::body::own_def_count;
pub(super) use self::operands::own_class;
pub(crate) use self::properties::FIXED_REGISTERS;
use super::{Function, Module};

impl Module {
    /// The text of the first document.
    pub fn preamble(&self) -> String {
        self.ir_text.clone().unwrap_or_else(|| symbols::ir_module(self).to_string())
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.preamble().as_str() {
            "" => {}
            text => writeln!(f, "--- |\n{text}...")?,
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
