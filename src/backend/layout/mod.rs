//! Passes that order the blocks and choose the branches between them.

pub(crate) mod block_placement;
pub(crate) mod branch_folder;
pub(crate) mod branch_relaxation;
