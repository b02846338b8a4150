//! The C that toyc does not take, and the names that need a header.

use std::fmt::Display;

use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Span;

const HEADERS: &[(&str, &str)] = &[
    ("stdbool.h", "bool true false"),
    ("stddef.h", "size_t ptrdiff_t NULL offsetof"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t"),
    ("stdio.h", "FILE EOF stdin stdout stderr"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN CHAR_BIT"),
    ("errno.h", "errno EDOM ERANGE ENOENT"),
    ("assert.h", "assert"),
    ("stdarg.h", "va_list va_start va_arg va_copy va_end"),
];

pub(super) fn not_in_language(span: Span, what: impl Display, instead: &str) -> Diagnostic {
    Code::NotInLanguage.at(span, format!("{what} is not part of this language")).with_help(instead)
}

/// Adds to an error about `name` which header has it, if it is well known.
pub(super) fn needs_header(name: &str, error: Diagnostic) -> Diagnostic {
    match HEADERS.iter().find(|(_, names)| names.split(' ').any(|known| known == name)) {
        Some((header, _)) => error.with_help(format!("`{name}` needs `#include <{header}>`")),
        None => error,
    }
}

/// For a name that nothing declares, but that C has.
pub(super) fn missing_feature(name: &str, span: Span) -> Option<Diagnostic> {
    let instead = match name {
        "setjmp" | "longjmp" => "return a status from each function",
        "typeof" | "__typeof__" => "write the type out, or give it a name with `typedef`",
        "asm" | "__asm__" => "write it in C",
        _ => return None,
    };
    Some(not_in_language(span, format_args!("`{name}`"), instead))
}
