//! What the lanes compute for an instruction: its value, and for a few a second number.

use crate::ir::InstId;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Track {
    Value,
    /// For a variable whose latest assignment is wanted: the trip that made it.
    Stamp,
    /// For a phi that is left to be done in order: which of its edges the lane took.
    Way,
}

pub(super) type Key = (InstId, Track);
