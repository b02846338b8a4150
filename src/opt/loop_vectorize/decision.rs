//! What the vectoriser has decided about each loop, and why.

use crate::ir::{Predicate, ReduceOp};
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
    pub relayed: Vec<(Span, Relay)>,
    /// Loads that test, as they run, whether a store of the loop may hit them.
    pub guarded: Vec<Span>,
    /// Calls that are made for one lane at a time.
    pub calls: Vec<Span>,
    /// The variables that are updated one lane at a time.
    pub in_order: Vec<Span>,
    pub private_arrays: Vec<Span>,
    pub values: Vec<ValueShape>,
}

/// How the lanes' values of a variable become one after the loop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fold {
    By(ReduceOp),
    /// A minimum or a maximum. A new value wins if it stands so to the best one yet.
    Extremum(Predicate),
    /// The value from the latest trip that assigned it.
    Latest,
    /// The value from the trip that found a minimum or a maximum.
    AtExtremum,
}

impl Fold {
    /// Whether it matters in which trip a lane assigned. Of floats, -0.0 and 0.0 tie but differ.
    pub(super) fn needs_stamps(self) -> bool {
        match self {
            Fold::By(_) => false,
            Fold::Extremum(wins) => wins.is_float(),
            Fold::Latest | Fold::AtExtremum => true,
        }
    }
}

/// How each lane gets its value of a variable from the lanes before it.
#[derive(Clone, Copy)]
pub(crate) enum Relay {
    Previous,
    Sum,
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
    /// An integer of an odd width, a vector, or a pointer that is stored or compared.
    Unsupported(Span),
    /// An access whose steps are no multiples of its size.
    Unaligned(Span),
    /// Its counter is unsigned, long or a pointer, and may take too many trips for an `int`.
    WideCounter,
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
