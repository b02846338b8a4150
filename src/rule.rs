//! How the verifiers state their rules.

/// The outcome of checking a rule: what is wrong, if anything.
pub(crate) type Check = Result<(), &'static str>;

pub(crate) fn require(holds: bool, complaint: &'static str) -> Check {
    if holds { Ok(()) } else { Err(complaint) }
}
