//! Conditions under which trips are independent. A condition on constants is decided here. Any other
//! becomes a *run-time check* before the loop: `a[i + d] = a[i]` is shared only if the program finds
//! that `d` is not a small positive number, and otherwise the original loop runs.

use super::body::{Body, Position, TOP};
use crate::ir::{Function, InstId, InstKind, LANES, Type, Value};
use crate::opt::support::evolution::polynomial::{Atom, Poly};
use crate::opt::support::evolution::symbolic::{Evolution, MAX_TRIPS};

/// No term of an index may move further than this, so that a sum of them cannot wrap.
const MAX_SPAN: i32 = 1 << 26;
const MAX_TERMS: usize = 14;
/// A counter whose bound is within this of zero cannot step past the end of the integers.
pub(super) const MAX_BOUND: i32 = 1 << 30;

/// The integers from `low` to `high`.
#[derive(Clone, PartialEq)]
pub(super) struct Range {
    pub low: Poly,
    pub high: Poly,
}

/// A part of an array.
#[derive(Clone, PartialEq)]
pub(super) struct Section {
    pub root: Value,
    /// What the range counts.
    pub cell: Type,
    pub range: Range,
}

#[derive(Clone, Default)]
pub(super) struct Checks {
    /// Pairs whose first must not exceed the second, as unsigned numbers.
    pub at_most: Vec<(Poly, Poly)>,
    pub sections: Vec<Section>,
    /// Pairs of sections that must not overlap.
    pub apart: Vec<(usize, usize)>,
    /// Loads that must not touch a section. Each tests that when it runs.
    pub guards: Vec<(InstId, usize)>,
}

impl Checks {
    pub fn len(&self) -> usize {
        self.at_most.len() + self.apart.len() + self.guards.len()
    }

    pub fn keep_apart(&mut self, a: Section, b: Section) {
        let pair = (self.cover(a), self.cover(b));
        if !self.apart.contains(&pair) && !self.apart.contains(&(pair.1, pair.0)) {
            self.apart.push(pair);
        }
    }

    pub fn guard(&mut self, load: InstId, written: Section) {
        let guard = (load, self.cover(written));
        if !self.guards.contains(&guard) {
            self.guards.push(guard);
        }
    }

    pub fn is_guarded(&self, load: InstId) -> bool {
        self.guards.iter().any(|guard| guard.0 == load)
    }

    /// Neighbours such as `a[i - 1]` and `a[i + 1]` share a section.
    fn cover(&mut self, new: Section) -> usize {
        for (index, Section { root, range, .. }) in self.sections.iter_mut().enumerate() {
            let gap = |a: &Poly, b: &Poly| {
                (a.clone() - b).constant().filter(|gap| gap.unsigned_abs() < 1 << 16)
            };
            if *root == new.root
                && let (Some(low), Some(high)) =
                    (gap(&new.range.low, &range.low), gap(&new.range.high, &range.high))
            {
                *range = Range {
                    low: range.low.clone() + low.min(0),
                    high: range.high.clone() + high.max(0),
                };
                return index;
            }
        }
        self.sections.push(new);
        self.sections.len() - 1
    }
}

/// Each method gives `None` if its condition is false, or is unlikely to hold.
pub(super) struct Prover<'a, 'b> {
    pub evolution: &'b mut Evolution<'a>,
    pub body: &'a Body<'a>,
    pub last_trip: Poly,
    pub checks: Checks,
}

impl Prover<'_, '_> {
    /// A condition that has failed leaves no check behind.
    pub fn attempt<T>(&mut self, prove: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.checks.at_most.len();
        let result = prove(self);
        if result.is_none() {
            self.checks.at_most.truncate(before);
        }
        result
    }

    /// The same, and it also fails if it needs a new check.
    pub fn attempt_now(&mut self, prove: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = self.checks.len();
        self.attempt(|this| prove(this).filter(|()| this.checks.len() == before))
    }

    pub fn at_most(&mut self, small: Poly, large: Poly) -> Option<()> {
        let holds = |size| self.sample(&small, size) as u32 <= self.sample(&large, size) as u32;
        SAMPLE_SIZES.into_iter().any(holds).then_some(())?;
        let is_decided = small == large
            || small.is_zero()
            || large.constant().is_some_and(|large| large == -1 || small.constant().is_some())
            || small == self.last_trip && large.constant().is_some_and(|large| large >= MAX_TRIPS)
            || small == Atom::LastLane.into()
                && large.constant().is_some_and(|large| large >= LANES as i32);
        let check = (small, large);
        if !is_decided && !self.checks.at_most.contains(&check) {
            self.checks.at_most.push(check);
        }
        Some(())
    }

    /// Neither range has its start in the other.
    pub fn disjoint(&mut self, a: &Range, b: &Range) -> Option<()> {
        let is_point = |range: &Range| range.low == range.high;
        for (first, second) in [(a, b), (b, a)] {
            // For a single number, the other condition says it all.
            if !is_point(first) || is_point(second) {
                self.at_most(first.high.clone() - &first.low + 1, second.low.clone() - &first.low)?;
            }
        }
        Some(())
    }

    /// The likely value of `poly` in a problem of some size.
    pub fn sample(&self, poly: &Poly, size: i32) -> i32 {
        poly.evaluate(|atom| sample(self.evolution.function, atom, size))
    }

    /// 1 or -1, whichever `poly` is likely to have. [`Self::span`] makes sure.
    pub fn sign(&self, poly: &Poly) -> i32 {
        if self.sample(poly, LARGE_SAMPLE) < 0 { -1 } else { 1 }
    }

    /// `step * count`, where neither is negative and the product is small.
    pub fn span(&mut self, step: &Poly, count: &Poly) -> Option<Poly> {
        let room_beside = |other: &Poly| {
            other.constant().map_or(MAX_SPAN.isqrt(), |other| MAX_SPAN / other.max(1))
        };
        for (factor, other) in [(step, count), (count, step)] {
            let room = match (factor.constant(), other == &Atom::LastLane.into()) {
                (Some(_), _) if other.constant().is_none() => MAX_SPAN,
                (_, true) => MAX_SPAN / LANES as i32,
                _ => room_beside(other),
            };
            self.at_most(factor.clone(), room.into())?;
        }
        Some(step.clone() * count)
    }

    /// The values of `offset` plus, for each of some loops, a step times the number of a trip.
    pub fn range(&mut self, offset: &Poly, steps: &[(Position, Poly)]) -> Option<Range> {
        (steps.len() <= MAX_TERMS).then_some(())?;
        let mut range = Range { low: offset.clone(), high: offset.clone() };
        for (header, step) in steps.iter().filter(|(_, step)| !step.is_zero()) {
            let (sign, last_trip) = (self.sign(step), self.last_trip(*header)?);
            let span = self.span(&(step.clone() * sign), &last_trip)?;
            match sign {
                1 => range.high = range.high + span,
                _ => range.low = range.low - span,
            }
        }
        Some(range)
    }

    /// An invariant that no trip's number exceeds.
    fn last_trip(&mut self, header: Position) -> Option<Poly> {
        if header == TOP {
            return Some(self.last_trip.clone());
        }
        let count = self.evolution.count(self.body.loop_at(header))?;
        if count.may_wrap {
            let bound = self.greatest(&count.bound)?;
            self.at_most(bound + MAX_BOUND, i32::MAX.into())?;
        }
        count.last_trip().map(Poly::from).or_else(|| self.greatest(&count.distance))
    }

    /// The greatest value of something that depends on outer counters, as in a triangular nest.
    fn greatest(&mut self, poly: &Poly) -> Option<Poly> {
        match poly.atoms().find(|atom| !atom.is_invariant()) {
            None => Some(poly.clone()),
            Some(trip) => {
                let header = self.body.counted_by(trip)?;
                let (step, rest) = poly.divide(trip);
                let step = step.constant()?;
                let last_trip = self.last_trip(header)?;
                let span = self.span(&step.wrapping_abs().into(), &last_trip)?;
                Some(self.greatest(&rest)? + span * i32::from(step > 0))
            }
        }
    }
}

/// A check that fails for both a small and a large problem is not worth making.
const SAMPLE_SIZES: [i32; 2] = [8, LARGE_SAMPLE];
pub(super) const LARGE_SAMPLE: i32 = 64;

/// A phi is likely to be a counter on its way to a bound, and anything else to be a bound.
fn sample(function: &Function, atom: Atom, size: i32) -> i32 {
    match atom {
        Atom::LastTrip => size - 1,
        Atom::LastLane => size.min(LANES as i32) - 1,
        Atom::Invariant(id) if matches!(function.insts[id].kind, InstKind::Phi(_)) => size / 4,
        _ => size,
    }
}
