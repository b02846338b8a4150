//! Follows a single lane through code that turns lanes on and off.

mod bits;
pub(super) mod paths;
