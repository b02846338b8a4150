//! Passes that work on calls.

pub(crate) mod call_promotion;
pub(crate) mod deadargelim;
pub(crate) mod inline;
pub(crate) mod inline_sqrt;
pub(crate) mod libcalls;
pub(crate) mod tailcallelim;
