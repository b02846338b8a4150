//! Passes from IR to IR.

pub(crate) mod mem2reg;
