//! Passes from IR to IR. `-O1` is [`mem2reg`] alone, `-O3` is all of them, and `-O2` all but
//! [`loop_vectorize`].
//!
//! Each of the others makes one sweep and leaves its litter to the next, so the pass table runs
//! some several times.

pub(crate) mod calls;
pub(crate) mod control;
pub(crate) mod loop_vectorize;
pub(crate) mod loops;
pub(crate) mod mem2reg;
pub(crate) mod memory;
pub(crate) mod scalar;
mod support;
