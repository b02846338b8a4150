//! How a loop's values change from trip to trip.

pub(in crate::opt) mod recurrence;
pub(in crate::opt) mod termination;
