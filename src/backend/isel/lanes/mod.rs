//! Selection for code that runs on all 32 lanes.

mod masks;
pub(super) mod regions;
mod vectors;
