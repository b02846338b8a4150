//! Passes that work on loops. [`rotate`] comes first: the others want the test at the bottom.

pub(crate) mod exit_values;
pub(crate) mod full_unroll;
pub(crate) mod licm;
pub(crate) mod rotate;
pub(crate) mod unroll;
