//! The checks of MIR that follow values along paths. `mir::verify` has those of its form.

pub(crate) mod allocation;
pub(crate) mod lanes;
pub(crate) mod registers;
pub(crate) mod slots;
