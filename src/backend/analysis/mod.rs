//! Analyses of MIR. Each is a value computed from a function, and says nothing about it once the
//! function has changed.

pub(crate) mod accesses;
pub(crate) mod exec;
mod lanes;
pub(crate) mod live_intervals;
pub(crate) mod live_registers;
pub(crate) mod live_stacks;
pub(crate) mod slot_indexes;
