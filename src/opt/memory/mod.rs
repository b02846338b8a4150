//! Passes that take variables out of memory, or stores out of the program.

mod copies;
pub(crate) mod dse;
pub(crate) mod globalopt;
pub(crate) mod sroa;
mod usage;
