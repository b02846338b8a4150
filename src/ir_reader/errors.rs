//! The complaints that several parts of the reader make.

use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Span;

/// For what may be valid LLVM IR, but that toyc has no use for.
pub(super) fn unsupported(span: Span, what: &str) -> Diagnostic {
    Code::UnsupportedIr.at(span, format!("{what} is outside the part of LLVM IR that toyc reads"))
}

pub(super) fn defined_twice(span: Span, first: Span) -> Diagnostic {
    Diagnostic::at(span, "this name is defined twice").with_label(first, "first here")
}

pub(super) fn misfit(span: Span) -> Diagnostic {
    Diagnostic::at(span, "the types do not fit the instruction")
}
