//! What can be found out about the values of an IR function. The optimiser, instruction selection
//! and the views ask for these. What needs only the graph of blocks is in `analysis`.

pub(crate) mod linear;
pub(crate) mod liveness;
pub(crate) mod ranges;
