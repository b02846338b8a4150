//! From IR to gfx1200 assembly. `pipeline` gives the order of the passes, and `docs/target.md`
//! the conventions that they share.

pub(crate) mod analysis;
pub(crate) mod checks;
pub(crate) mod emit;
pub(crate) mod events;
#[cfg(test)]
mod example_pass;
pub(crate) mod isel;
pub(crate) mod late;
pub(crate) mod layout;
pub(crate) mod legalize;
pub(crate) mod regalloc;
pub(crate) mod ssa;
pub(crate) mod stack;
