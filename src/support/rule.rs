//! How the verifiers state their rules, and report a broken one.

use std::fmt;

use crate::support::source::Span;

/// The outcome of checking a rule: what is wrong, if anything.
pub(crate) type Check = Result<(), &'static str>;

pub(crate) fn require(holds: bool, complaint: &'static str) -> Check {
    if holds { Ok(()) } else { Err(complaint) }
}

/// A broken rule. `Display` is for a program that exists only in memory.
#[derive(Debug, PartialEq)]
pub(crate) struct Violation {
    pub complaint: &'static str,
    /// The instruction or block, and the function.
    pub place: String,
    pub span: Span,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.complaint, self.place)
    }
}
