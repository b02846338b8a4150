//! Passes that work on calls.

pub(crate) mod deadargelim;
pub(crate) mod inline;
pub(crate) mod tailcallelim;
