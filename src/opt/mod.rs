//! Passes from IR to IR. `-O1` is [`mem2reg`] alone, `-O3` is all of them, and `-O2` all but
//! [`loop_vectorize`].
//!
//! A pass does one job, and may leave unused instructions or empty blocks behind. Other passes
//! remove those, which is why the pass table runs some of them several times.

pub(crate) mod calls;
pub(crate) mod control;
pub(crate) mod loop_vectorize;
pub(crate) mod loops;
pub(crate) mod mem2reg;
pub(crate) mod memory;
pub(crate) mod scalar;
mod support;
