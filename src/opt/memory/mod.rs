//! Passes that take variables out of memory, or stores out of the program.

pub(crate) mod argpromotion;
mod copies;
pub(crate) mod dse;
pub(crate) mod globalopt;
pub(crate) mod merge_bytes;
pub(crate) mod sroa;
mod usage;
