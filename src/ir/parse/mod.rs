//! Reads LLVM assembly: what toyc prints, what course compilers print, and what `clang -O0` makes
//! of a SysY program.
//!
//! The IR stays small, because the parser translates as it reads:
//!
//! | The file has                         | The IR gets                                    |
//! |--------------------------------------|------------------------------------------------|
//! | attributes, metadata, `nsw`, `align` | nothing                                        |
//! | `%5`                                 | `%op5`, `%arg5` or `label5`                    |
//! | `i64` indices                        | `i32` indices                                  |
//! | a structure of arrays                | one array                                      |
//! | a constant `getelementptr`           | an instruction                                 |
//! | an `alloca` outside the entry block  | one inside it                                  |
//! | `memset`, `memcpy`, a stored array   | a call to a loop that is added to the module   |
//! | a load or store of a vector          | a gather or a scatter                          |
//!
//! Pointers keep their types if all of them are exact. Otherwise the file is read a second time
//! with every pointer as `ptr`, which is how LLVM has read any file since version 15.

mod addresses;
mod body;
mod calls;
mod constants;
mod instructions;
mod intrinsics;
mod names;
mod symbols;
mod tokens;
mod types;
mod vectors;

use rustc_hash::{FxHashMap, FxHashSet};

use self::body::Body;
use self::symbols::Symbol;
use self::tokens::{Cursor, Kind, Token};
use super::{DoubleId, FuncId, Module};
use crate::diagnostic::look_alike;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::support::source::Span;

/// Types and constant expressions are read by recursion.
const MAX_NESTING: u32 = 1000;

/// The result has passed the verifier.
pub(crate) fn parse(text: &str) -> Result<Module> {
    let module = tokens::tokenize(text)
        .and_then(|tokens| read(text, &tokens, false).or_else(|_| read(text, &tokens, true)));
    module.map_err(|error| look_alike::blame(error.or_code(Code::InvalidIr), text))
}

fn read(text: &str, tokens: &[Token], has_opaque_pointers: bool) -> Result<Module> {
    let mut parser = Parser {
        cursor: Cursor::new(text, tokens),
        module: Module::default(),
        symbols: FxHashMap::default(),
        named_types: FxHashSet::default(),
        double_ids: FxHashMap::default(),
        helpers: FxHashMap::default(),
        body: Body::default(),
        nesting: 0,
    };
    parser.module.types.has_opaque_pointers = has_opaque_pointers;

    // A body may use any symbol of the file, so the bodies come last.
    let mut definitions = Vec::new();
    while parser.cursor.kind() != Kind::End {
        definitions.extend(parser.top_level_item()?);
    }
    definitions.into_iter().try_for_each(|definition| parser.function_body(definition))?;
    parser.simplify_symbol_names();
    super::verify::verify(&parser.module)?;
    Ok(parser.module)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    module: Module,
    symbols: FxHashMap<&'a str, (Symbol, Span)>,
    named_types: FxHashSet<&'a str>,
    double_ids: FxHashMap<u64, DoubleId>,
    /// The functions that the parser has added.
    helpers: FxHashMap<&'static str, FuncId>,
    /// The function being read.
    body: Body<'a>,
    nesting: u32,
}

impl Parser<'_> {
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return Err(Diagnostic::at(self.cursor.span(), message));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }
}

/// For what may be valid LLVM IR, but no SysY program needs.
fn unsupported(span: Span, what: &str) -> Diagnostic {
    Code::UnsupportedIr.at(span, format!("{what} is outside the part of LLVM IR that toyc reads"))
}

fn defined_twice(span: Span, first: Span) -> Diagnostic {
    Diagnostic::at(span, "this name is defined twice").with_label(first, "first here")
}
