//! Passes from IR to IR. `-O1` is [`mem2reg`] alone, and `-O2` is all of them.
//!
//! Each of the others makes one sweep and leaves its litter to the next, so the pass table runs
//! some several times.

pub(crate) mod calls;
pub(crate) mod control;
pub(crate) mod loops;
pub(crate) mod mem2reg;
pub(crate) mod memory;
pub(crate) mod scalar;
mod support;
