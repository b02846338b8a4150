//! The complaints that several parts of the reader make.

use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Span;

/// For what may be valid LLVM IR, but no SysY program needs.
pub(super) fn unsupported(span: Span, what: &str) -> Diagnostic {
    Code::UnsupportedIr.at(span, format!("{what} is outside the part of LLVM IR that toyc reads"))
}

pub(super) fn defined_twice(span: Span, first: Span) -> Diagnostic {
    Diagnostic::at(span, "this name is defined twice").with_label(first, "first here")
}
