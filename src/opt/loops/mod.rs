//! Passes that work on loops. [`loop_rotate`] comes first: the others want the test at the bottom.

pub(crate) mod indvars;
pub(crate) mod invariant_division;
pub(crate) mod licm;
pub(crate) mod load_hoist;
pub(crate) mod loop_counters;
pub(crate) mod loop_load_elim;
pub(crate) mod loop_reduce;
pub(crate) mod loop_rotate;
pub(crate) mod loop_simplify;
pub(crate) mod loop_unroll;
pub(crate) mod loop_unroll_full;
pub(crate) mod loop_unswitch;
