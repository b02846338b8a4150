//! What the vectoriser has decided about each loop, and why.

use crate::ir::ReduceOp;
use crate::support::source::Span;

pub(crate) struct Decision {
    pub function: String,
    /// The loop's test.
    pub span: Span,
    /// The variable that counts its trips.
    pub counter: Option<Span>,
    pub outcome: Result<Sharing, Obstacle>,
}

/// How a loop is shared.
#[derive(Default)]
pub(crate) struct Sharing {
    /// The most trips in a round.
    pub width: u32,
    /// If their number is not known: with fewer trips than this, the loop runs on one lane.
    pub min_trips: Option<u32>,
    /// Whether its accesses are tested at run time.
    pub has_checks: bool,
    /// Loads whose place one trip writes.
    pub crossings: Vec<Span>,
    pub early_exits: Vec<Span>,
    /// A store at which trips may meet.
    pub conflict: Option<Span>,
    pub leaves_last_trip: bool,
    pub reductions: Vec<(Span, Fold)>,
    /// The variables that are updated one lane at a time.
    pub in_order: Vec<Span>,
    pub private_arrays: Vec<Span>,
    pub values: Vec<ValueShape>,
}

/// How the lanes' values of a variable become one after the loop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fold {
    By(ReduceOp),
    /// The value from the latest trip that assigned it.
    Latest,
    /// The value from the trip that found a minimum or a maximum.
    AtExtremum,
}

pub(crate) struct ValueShape {
    pub span: Span,
    pub role: Role,
    pub is_varying: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Variable,
    Access,
    Condition,
    LoopTest,
}

/// Why a loop is not shared.
#[derive(Clone)]
pub(crate) enum Obstacle {
    TooLarge,
    /// It has several back edges, or a cycle with two ways in.
    Shape,
    /// A number that is not of 32 bits, a vector, or a pointer that changes.
    Unsupported(Span),
    Call(Span),
    /// A variable that each trip takes from the one before.
    Carried(Span),
    FloatSum(Span),
    /// `later` touches what `earlier` touched `distance` trips before.
    Dependence {
        earlier: Touch,
        later: Touch,
        distance: u32,
    },
    /// The two may be the same place in different trips.
    MayOverlap(Touch, Touch),
    /// Different trips may store to the same place.
    SamePlace(Span),
    /// This would have to run ahead of a test that may end the loop.
    CannotLookAhead(Span),
    /// It has this many trips, which is too few.
    Short(u32),
    Unprofitable,
    /// It is cheaper to share a loop inside it.
    InnerIsBetter,
    /// The loop around it, which has this test, is shared.
    InsideShared(Span),
}

#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub span: Span,
    pub is_store: bool,
}
