//! Reads LLVM assembly: what toyc prints, what course compilers print, and what clang makes of C.
//!
//! The IR stays small, because the parser translates as it reads:
//!
//! | The file has                           | The IR gets                                |
//! |----------------------------------------|--------------------------------------------|
//! | attributes, metadata, `nsw`            | nothing                                    |
//! | `%5`                                   | `%op5`, `%arg5` or `label5`                |
//! | a constant expression                  | instructions                               |
//! | `switch`                               | a binary search                            |
//! | an `alloca` outside the entry block    | one inside it                              |
//! | an array or a structure as a value     | a value for each scalar                    |
//! | an integer of 65 to 128 bits           | two integers                               |
//! | an intrinsic                           | instructions, or a call of the library     |
//! | a load or store of a vector            | a gather or a scatter                      |
//!
//! A file is read up to three times, each time less exactly. At first pointers keep their types.
//! Next every pointer is `ptr`, which is how LLVM has read any file since version 15. At last, if
//! the vectors are not the wave's, they too are taken apart. But a file that never writes `ptr` is
//! held to the types that it does write.

mod addresses;
mod attributes;
mod body;
mod calls;
mod constants;
mod errors;
mod formulas;
mod instructions;
mod intrinsics;
mod names;
mod operand;
mod parser;
mod symbols;
mod target;
mod tokens;
mod types;
mod vectors;
mod wide;

use self::parser::Parser;
use self::tokens::Token;
use crate::diagnostic::{Code, Result, look_alike};
use crate::ir::Module;
use crate::support::source::{File, Span};

/// The result has passed the verifier.
pub(crate) fn parse(file: &File) -> Result<Module> {
    parse_file(file, true)
}

/// Also takes IR that the verifier refuses, for a caller who can say more about it. A value that
/// is used but not defined is an instruction that has its name, and is in no block.
pub(crate) fn parse_unverified(file: &File) -> Result<Module> {
    parse(file).or_else(|error| parse_file(file, false).map_err(|_| error))
}

fn parse_file(file: &File, verifies: bool) -> Result<Module> {
    let moved =
        |span: Span| Span { start: span.start + file.start(), end: span.end + file.start() };
    let mut module = parse_text(file.text(), verifies).map_err(|error| error.map_spans(moved))?;
    module.map_spans(moved);
    Ok(module)
}

fn parse_text(text: &str, verifies: bool) -> Result<Module> {
    let module = tokens::tokenize(text).and_then(|tokens| {
        let read = |has_opaque_pointers, keeps_vectors| {
            Parser::new(text, &tokens, has_opaque_pointers, keeps_vectors).file(verifies)
        };
        let is_ptr = |token: &Token| &text[token.span.range()] == "ptr";
        read(false, true).or_else(|typed| {
            let module = read(true, true).or_else(|_| read(true, false))?;
            if typed.code() == Some(Code::UnsupportedIr) || tokens.iter().any(is_ptr) {
                return Ok(module);
            }
            Err(typed.with_note(
                "the file gives its pointers types, so these must fit, as they must for LLVM 14",
            ))
        })
    });
    module.map_err(|error| look_alike::blame(error.or_code(Code::InvalidIr), text))
}
