//! Graph algorithms, written once for IR and MIR. Nothing here knows what an instruction is.

pub(crate) mod backward_sweeps;
pub(crate) mod call_graph;
pub(crate) mod cfg;
pub(crate) mod dominators;
pub(crate) mod frontier_search;
pub(crate) mod frontiers;
pub(crate) mod liveness;
pub(crate) mod loops;
mod semi_nca;
mod shared_sets;
pub(crate) mod union_find;
