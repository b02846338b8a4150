//! The vectors that can be asked for about one instruction. Most have only their value in each lane.
//! Some need a second vector beside it: in `if (c) last = x;`, each lane must also remember in which
//! trip it assigned, so that the latest assignment can be found after the loop.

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
