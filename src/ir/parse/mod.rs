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
mod attributes;
mod body;
mod calls;
mod constants;
mod errors;
mod instructions;
mod intrinsics;
mod names;
mod parser;
mod symbols;
mod tokens;
mod types;
mod vectors;
mod written;

use self::parser::Parser;
use super::Module;
use crate::diagnostic::{Code, Result, look_alike};

/// The result has passed the verifier.
pub(crate) fn parse(text: &str) -> Result<Module> {
    let module = tokens::tokenize(text).and_then(|tokens| {
        let read = |has_opaque_pointers| Parser::new(text, &tokens, has_opaque_pointers).file();
        read(false).or_else(|_| read(true))
    });
    module.map_err(|error| look_alike::blame(error.or_code(Code::InvalidIr), text))
}
