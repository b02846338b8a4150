//! Passes that work on values.

pub(crate) mod bypass_slow_division;
pub(crate) mod correlated_propagation;
pub(crate) mod gvn;
pub(crate) mod instcombine;
mod known_memory;
pub(crate) mod reassociate;
mod rules;
pub(crate) mod sccp;
