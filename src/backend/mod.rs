//! From IR to gfx1200 assembly. `pipeline` gives the order of the passes, and `docs/target.md`
//! the conventions that they share.

pub(crate) mod analysis;
pub(crate) mod block_placement;
pub(crate) mod branch_folding;
pub(crate) mod branch_relaxation;
pub(crate) mod checks;
pub(crate) mod dual_issue;
pub(crate) mod emit;
pub(crate) mod events;
#[cfg(test)]
mod example_pass;
pub(crate) mod expand_pseudos;
pub(crate) mod frame;
pub(crate) mod init_stack_slots;
pub(crate) mod isel;
pub(crate) mod load_waits;
pub(crate) mod mark_last_scratch_load;
pub(crate) mod regalloc;
pub(crate) mod sgpr_hazards;
pub(crate) mod sink_return_address;
pub(crate) mod ssa;
pub(crate) mod stack_coloring;
pub(crate) mod wide_accesses;
