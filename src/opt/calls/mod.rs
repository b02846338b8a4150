//! Passes that work on calls.

pub(crate) mod arguments;
pub(crate) mod inline;
pub(crate) mod tail_recursion;
