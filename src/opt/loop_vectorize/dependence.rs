//! Dependence tests: may the trips of a round run side by side?
//!
//! In a round, every lane does the first access before any does the second. That changes nothing
//! unless the second access of one trip touches what the first touches in a later trip:
//!
//! ```text
//! a[i] = a[i + 1];        fine: all lanes read before any writes
//! a[i] = a[i - 1];        not shared
//! a[i] = a[i - 8];        fine in rounds of 8
//! a[i] = a[i - d];        checked before the loop, as is whether two parameters overlap
//! a[i] = a[i] / a[k];     a *crossing*: the round ends with trip k, and the next reads a[k] anew
//! a[i] = b[c[i]];         if `b` may be `a`, a *guard*: a round gives up if the load would hit `a`
//! h[a[i]] += 1;           a *conflict*: each round looks ahead for two lanes with the same index
//! ```
//!
//! If both accesses are in one inner loop, each runs before and after the other, so both orders are
//! tested. The tests are the strong SIV, weak-zero SIV and GCD tests of Goff, Kennedy and Tseng,
//! "Practical Dependence Testing", 1991. They work on the flat index, since SysY programs write
//! `a[i * n + j]` and run over the ends of rows.

use super::accesses::{Access, Affine};
use super::body::{Position, TOP};
use super::checks::{LARGE_SAMPLE, MAX_BOUND, Prover, Range, Section};
use super::decision::Obstacle;
use crate::ir::{Function, InstId, InstKind, LANES, Value};
use crate::ir_analysis::linear::gcd;
use crate::opt::support::evolution::polynomial::{Atom, Poly};
use crate::support::source::Span;

/// Narrower rounds are not worth it.
const MIN_WIDTH: u32 = 4;
const MAX_CROSSINGS: usize = 4;
const MAX_CHECKS: usize = 24;
const MAX_PAIRS: usize = 4000;

/// What may end a round before its 32 trips.
pub(super) struct Limits {
    pub width: u32,
    pub crossings: Vec<Crossing>,
    /// The store of a conflict.
    pub conflict: Option<Access>,
}

/// A round must start at trip `distance / stride + shift`.
pub(super) struct Crossing {
    pub distance: Poly,
    pub stride: i32,
    pub shift: i32,
    pub load: Span,
}

pub(super) fn test(prover: &mut Prover<'_, '_>, accesses: &[&Access]) -> Result<Limits, Obstacle> {
    let stores = accesses.iter().filter(|access| access.touch.is_store).count();
    if stores * accesses.len() > MAX_PAIRS {
        return Err(Obstacle::TooLarge);
    }
    let limits = Limits { width: LANES, crossings: Vec::new(), conflict: None };
    // A round can give up only until it has stored.
    let (body, first_store) =
        (prover.body, accesses.iter().position(|it| it.touch.is_store).unwrap_or(0));
    let is_early = |load: &&&Access| {
        !body.inner_loops(load.node).any(|it| body.is_below(it, accesses[first_store].node))
    };
    let early_loads =
        accesses[..first_store].iter().filter(is_early).map(|load| load.inst).collect();
    let mut tester = Tester { prover, limits, early_loads };
    for (index, store) in accesses.iter().enumerate().filter(|(_, access)| access.touch.is_store) {
        for load in accesses[..index].iter().filter(|access| !access.touch.is_store) {
            tester.pair(load, store)?;
        }
        accesses[index..].iter().try_for_each(|second| tester.pair(store, second))?;
    }
    Ok(tester.limits)
}

struct Tester<'a, 'b, 'c> {
    prover: &'c mut Prover<'a, 'b>,
    limits: Limits,
    early_loads: Vec<InstId>,
}

impl Tester<'_, '_, '_> {
    fn pair(&mut self, first: &Access, second: &Access) -> Result<(), Obstacle> {
        if !may_share_an_array(self.prover.evolution.function, first, second) {
            return Ok(());
        }
        let body = self.prover.body;
        let take_turns = body.inner_loops(first.node).any(|it| body.is_below(it, second.node));
        let is_settled = match (&first.affine, &second.affine) {
            (Some(_), Some(_)) if first.sum.root != second.sum.root => {
                self.different_arrays(first, second)
            }
            (None, Some(_))
                if first.sum.root != second.sum.root && self.early_loads.contains(&first.inst) =>
            {
                self.section(second).map(|written| self.prover.checks.guard(first.inst, written))
            }
            (Some(a), Some(b)) if first.packed_by.or(second.packed_by).is_some() => {
                self.packing([first, second], [a, b])
            }
            (Some(a), Some(b)) if a.stride == b.stride && !a.stride.is_zero() => {
                match distance(a, b) {
                    Some(distance) => {
                        return self.fixed_distance([first, second], distance, take_turns);
                    }
                    None => self.same_stride(a, b, take_turns),
                }
            }
            (Some(a), Some(b)) => self.different_strides([first, second], [a, b], take_turns),
            _ => self.conflict(first, second),
        };
        let refusal = match first.inst == second.inst {
            true => Obstacle::SamePlace(first.touch.span),
            false => Obstacle::MayOverlap(first.touch, second.touch),
        };
        is_settled.filter(|()| self.prover.checks.len() <= MAX_CHECKS).ok_or(refusal)
    }

    /// `first` touches what `second` touched `distance` trips before. Zero if they never meet.
    fn fixed_distance(
        &mut self,
        [first, second]: [&Access; 2],
        distance: i32,
        take_turns: bool,
    ) -> Result<(), Obstacle> {
        let (earlier, later) = if distance > 0 { (second, first) } else { (first, second) };
        let (matters, distance) =
            (distance > 0 || distance < 0 && take_turns, distance.unsigned_abs());
        if matters && distance < MIN_WIDTH {
            return Err(Obstacle::Dependence {
                earlier: earlier.touch,
                later: later.touch,
                distance,
            });
        }
        self.limits.width = self.limits.width.min(if matters { distance } else { LANES });
        Ok(())
    }

    fn same_stride(&mut self, a: &Affine, b: &Affine, take_turns: bool) -> Option<()> {
        let test = |last_lane: Poly| {
            move |prover: &mut Prover<'_, '_>| {
                lanes_stay_apart(prover, a, b, &last_lane, take_turns)
            }
        };
        let most = self.prover.last_trip.constant().map(|last| last.min(LANES as i32 - 1));
        let proof = self.prover.attempt_now(test(most.unwrap_or(LANES as i32 - 1).into()));
        proof.or_else(|| self.prover.attempt(test(most.map_or(Atom::LastLane.into(), Poly::from))))
    }

    fn different_strides(
        &mut self,
        pair: [&Access; 2],
        [a, b]: [&Affine; 2],
        take_turns: bool,
    ) -> Option<()> {
        let apart = |prover: &mut Prover<'_, '_>| {
            let (a, b) = (whole_range(prover, a)?, whole_range(prover, b)?);
            prover.disjoint(&a, &b)
        };
        let steps = [a, b]
            .into_iter()
            .flat_map(|it| it.inner.iter().map(|(_, step)| step).chain([&it.stride]));
        let divisor =
            steps.map(Poly::constant).try_fold(0, |all, step| Some(gcd(all, step?.unsigned_abs())));
        let gap = (a.offset.clone() - &b.offset).constant().map(i32::unsigned_abs);
        if divisor.zip(gap).is_some_and(|(divisor, gap)| !gap.is_multiple_of(divisor)) {
            return Some(());
        }
        // In an outer loop such a check would mostly fail, and an inner loop is the better choice.
        let is_innermost = self.prover.body.shared_loop().is_innermost;
        (self.prover.attempt_now(apart))
            .or_else(|| (!take_turns).then(|| self.crossing(pair, [a, b]))?)
            .or_else(|| is_innermost.then(|| self.prover.attempt(apart))?)
    }

    /// One trip may write what all of them read.
    fn crossing(&mut self, [first, second]: [&Access; 2], [a, b]: [&Affine; 2]) -> Option<()> {
        let (load, fixed, moving) =
            if first.touch.is_store { (second, b, a) } else { (first, a, b) };
        let stride = moving.stride.constant().filter(|&stride| stride != 0)?;
        (!load.touch.is_store
            && fixed.stride.is_zero()
            && a.inner.is_empty()
            && b.inner.is_empty())
        .then_some(())?;
        let distance = (fixed.offset.clone() - &moving.offset) * stride.signum();
        let (stride, shift) = (stride.checked_abs()?, i32::from(!first.touch.is_store));
        let is_known =
            |it: &Crossing| (&it.distance, it.stride, it.shift) == (&distance, stride, shift);
        if distance.constant().is_none_or(|distance| distance >= 0)
            && !self.limits.crossings.iter().any(is_known)
        {
            self.limits.crossings.push(Crossing { distance, stride, shift, load: load.touch.span });
        }
        (self.limits.crossings.len() <= MAX_CROSSINGS).then_some(())
    }

    fn different_arrays(&mut self, first: &Access, second: &Access) -> Option<()> {
        let (a, b) = (self.section(first)?, self.section(second)?);
        self.prover.checks.keep_apart(a, b);
        Some(())
    }

    fn section(&mut self, access: &Access) -> Option<Section> {
        let range = whole_range(self.prover, access.affine.as_ref()?)?;
        Some(Section { root: access.sum.root, cell: access.cell, range })
    }

    /// Stores that are packed alike never meet if they are within one stride. And in `a[n++] = a[i]`,
    /// a store that starts no further on than the load can never get ahead of it.
    fn packing(&mut self, [first, second]: [&Access; 2], [a, b]: [&Affine; 2]) -> Option<()> {
        let (own, stride, lead) =
            (a.stride.constant()?, b.stride.constant()?, a.offset.clone() - &b.offset);
        if first.packed_by == second.packed_by {
            return (own == stride && lead.constant()?.unsigned_abs() < stride.unsigned_abs())
                .then_some(());
        }
        (!first.touch.is_store && a.inner.is_empty() && (1..=own).contains(&stride))
            .then_some(())?;
        self.prover.attempt(|prover| {
            whole_range(prover, a)?;
            prover.at_most(lead, MAX_BOUND.into())
        })
    }

    /// Both have the same index, which only the run can tell.
    fn conflict(&mut self, first: &Access, second: &Access) -> Option<()> {
        first.packed_by.or(second.packed_by).is_none().then_some(())?;
        let store = self
            .limits
            .conflict
            .get_or_insert_with(|| if first.touch.is_store { first } else { second }.clone());
        [first, second]
            .iter()
            .all(|it| (it.sum.root, &it.index) == (store.sum.root, &store.index))
            .then_some(())
    }
}

pub(super) fn may_share_an_array(function: &Function, a: &Access, b: &Access) -> bool {
    let is_variable = |root| {
        matches!(root, Value::Global(_))
            || matches!(function.definition(root), Some(InstKind::Alloca(..)))
    };
    a.regions.overlaps(b.regions)
        && (a.sum.root == b.sum.root || !is_variable(a.sum.root) || !is_variable(b.sum.root))
}

/// In trips, for accesses with the same constant stride that are a constant apart.
pub(super) fn distance(a: &Affine, b: &Affine) -> Option<i32> {
    let (stride, gap) = (a.stride.constant()?, (b.offset.clone() - &a.offset).constant()?);
    let is_simple =
        a.inner.is_empty() && b.inner.is_empty() && stride.checked_mul(2 * LANES as i32).is_some();
    is_simple.then_some(if gap.checked_rem(stride)? == 0 { gap / stride } else { 0 })
}

/// Two lanes' indices differ by 1 to `last_lane` strides. Nothing else may make up for that.
///
/// Inner loops with larger steps than the stride go from row to row, as `k` does in `a[k][i]`. They
/// can be ignored if all the rest stays within a row.
fn lanes_stay_apart(
    prover: &mut Prover<'_, '_>,
    a: &Affine,
    b: &Affine,
    last_lane: &Poly,
    take_turns: bool,
) -> Option<()> {
    let sign = prover.sign(&a.stride);
    let stride = a.stride.clone() * sign;
    prover.at_most(1.into(), stride.clone())?;
    let lanes = Range { high: prover.span(&stride, last_lane)?, low: stride };

    let size = |step: &Poly| prover.sample(step, LARGE_SAMPLE).unsigned_abs();
    let signed = |it: &Affine, sign: i32| -> Vec<(Position, Poly)> {
        it.inner.iter().map(|(header, step)| (*header, step.clone() * sign)).collect()
    };
    let steps = signed(b, sign).into_iter().chain(signed(a, -sign));
    let (coarse, fine): (Vec<_>, Vec<_>) =
        steps.partition(|(_, step)| size(step) > size(&lanes.low));
    let row = coarse.iter().map(|(_, step)| step.clone() * prover.sign(step)).min_by_key(size);

    let gap = (b.offset.clone() - &a.offset) * sign;
    let rest = prover.range(&row.as_ref().map_or(gap.clone(), |row| gap.remainder(row)), &fine)?;
    let mirrored = Range { low: rest.high.clone() * -1, high: rest.low.clone() * -1 };
    prover.disjoint(&lanes, &rest)?;
    if take_turns {
        prover.disjoint(&lanes, &mirrored)?;
    }
    if let Some(row) = row {
        coarse.iter().all(|(_, step)| step.remainder(&row).is_zero()).then_some(())?;
        prover.span(&row, &1.into())?;
        for furthest in [rest.high, mirrored.high] {
            prover.at_most(lanes.high.clone() + furthest + 1, row.clone())?;
        }
    }
    Some(())
}

/// All that an access may touch in all trips.
fn whole_range(prover: &mut Prover<'_, '_>, access: &Affine) -> Option<Range> {
    let steps: Vec<_> =
        access.inner.iter().cloned().chain([(TOP, access.stride.clone())]).collect();
    prover.range(&access.offset, &steps)
}
