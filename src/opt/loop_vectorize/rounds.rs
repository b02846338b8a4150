//! Writes the shared loop in front of the original, which stays for the trips that lanes cannot do.
//!
//! ```text
//! if (there are enough trips && the checks hold) {
//!   do {
//!     width = min(32, trips left), or less if a crossing, a conflict or an exit is ahead
//!     the body, for the lanes below width
//!   } while (trips are left)
//!   fold the reductions
//!   if (that was all) goto after
//! }
//! the original loop, from the first trip that is not done
//! after:
//! ```

use rustc_hash::FxHashMap;

use super::body::{Body, TOP};
use super::checks::{MAX_BOUND, Section};
use super::dependence::Crossing;
use super::lanewise::Variable;
use super::linearize::{Round, linearize};
use super::plan::Plan;
use super::reductions::Accumulators;
use super::relayed::Relayed;
use super::steady::Copies;
use super::track::Track;
use crate::ir::BinaryOp::{Add, And, Mul, Or, SDiv, Sub, UDiv};
use crate::ir::Predicate::{Eq, Ne, Sge, Sgt, Slt, Ugt, Ule, Ult};
use crate::ir::{BlockId, Builder, CastOp, InstId, InstKind, LANES, Type, Value};
use crate::opt::support::evolution::Induction;
use crate::opt::support::evolution::polynomial::{Atom, Poly};
use crate::opt::support::evolution::symbolic::MAX_TRIPS;
use Value::{Bool, Int};

/// Rounds that conflicts have cut short must average this many trips, or the rest is not shared.
const MIN_AVERAGE_WIDTH: i32 = 8;

/// A way round the original loop. Its results have other values there.
pub(super) struct Bypass {
    pub block: BlockId,
    pub results: Vec<(InstId, Value)>,
}

pub(super) fn share(
    out: &mut Builder<'_>,
    body: &Body<'_>,
    plan: &Plan,
    min_trips: u32,
) -> Option<Bypass> {
    let (it, span) = (body.shared_loop(), out.span);
    let (original, after_rounds) = (out.new_block(), out.new_block());
    out.block = it.preheader;
    let phis = out.function.phis(it.header).to_vec();
    let starts: Vec<Variable> = phis
        .iter()
        .map(|&phi| out.variable_from(body.start_and_next(out.function, phi).0, phi))
        .collect();

    let entry = enter(out, plan, min_trips, original);
    let rounds = Rounds::new(out, body, plan, entry);
    rounds.write(out, after_rounds);

    (out.block, out.span) = (after_rounds, span);
    let finals = rounds.finals(out);
    phis.iter().zip(&starts).for_each(|(phi, &start)| out.set(start, finals[phi]));
    let bypass = match plan.leaves_last_trip {
        true => {
            out.jump(original);
            None
        }
        false => Some(rounds.bypass(out, &phis, &finals, original)),
    };

    out.block = original;
    out.jump(it.header);
    for (&phi, start) in phis.iter().zip(starts) {
        let start = out.get(start);
        let entries = out.function.incoming_mut(phi).iter_mut();
        entries
            .filter(|entry| entry.1 == it.preheader)
            .for_each(|entry| *entry = (start, original));
    }
    bypass
}

/// What has been worked out before the first round.
struct Entry {
    /// How many to share.
    trips: Value,
    steady: Copies,
    /// The start and the end of each section of the checks.
    sections: Vec<[Value; 2]>,
}

/// Goes to `original` unless the loop is worth sharing and safe to.
fn enter(out: &mut Builder<'_>, plan: &Plan, min_trips: u32, original: BlockId) -> Entry {
    let steady = Copies::new(out, &plan.steady);
    let invariant = |atom: Atom| steady.of(atom.value().expect("a count has no other atoms"));
    let mut conditions = Vec::new();
    let trips = match &plan.count {
        None => Int(MAX_TRIPS),
        Some(count) => {
            let least = (min_trips as i32 - 1 + i32::from(plan.leaves_last_trip))
                .saturating_mul(count.stride);
            let surplus = out.polynomial(&(count.distance.clone() - least), invariant);
            let is_long = out.test(Ult, surplus, Int(MAX_TRIPS.saturating_sub(least).max(0)));
            out.unless_go_to(is_long, original);
            conditions.extend(
                count.may_wrap.then(|| (count.bound.clone() + MAX_BOUND, Poly::from(i32::MAX))),
            );
            let distance = out.polynomial(&count.distance, invariant);
            let last_trip = out.apply(UDiv, distance, Int(count.stride));
            out.apply(Add, last_trip, Int((!plan.leaves_last_trip).into()))
        }
    };

    let last_trip = out.apply(Add, trips, Int(-1));
    let last_lane = out.extremum(Slt, last_trip, Int(LANES as i32 - 1));
    let value_of = |atom: Atom| {
        steady.of(atom.value().unwrap_or(if atom == Atom::LastTrip {
            last_trip
        } else {
            last_lane
        }))
    };
    let mut all = Bool(true);
    for (small, large) in conditions.iter().chain(&plan.checks.at_most) {
        let (small, large) = (out.polynomial(small, value_of), out.polynomial(large, value_of));
        let holds = out.test(Ule, small, large);
        all = out.apply(And, all, holds);
    }
    let (mut sections, bytes) = (Vec::new(), out.module.types.pointer_to(Type::I8));
    for Section { root, cell, range } in &plan.checks.sections {
        let [start, end] = [range.low.clone(), range.high.clone() + 1].map(|index| {
            let index = out.polynomial(&index, value_of);
            let address = out.element(steady.of(*root), index, *cell);
            out.cast(CastOp::BitCast, address, bytes)
        });
        let does_not_wrap = out.test(Ult, start, end);
        all = out.apply(And, all, does_not_wrap);
        sections.push([start, end]);
    }
    for &(a, b) in &plan.checks.apart {
        let [is_before, is_after] =
            [(a, b), (b, a)].map(|(a, b)| out.test(Ule, sections[a][1], sections[b][0]));
        let are_apart = out.apply(Or, is_before, is_after);
        all = out.apply(And, all, are_apart);
    }
    out.unless_go_to(all, original);
    Entry { trips, steady, sections }
}

struct Rounds<'a> {
    body: &'a Body<'a>,
    plan: &'a Plan,
    entry: Entry,
    /// How many of them are still to do. After a last round that is not full, less than zero.
    left: Variable,
    /// How far the rounds so far have been wider than they must be on average.
    credit: Variable,
    inductions: Vec<(Induction, Variable)>,
    accumulators: Accumulators,
    /// For the phis that are relayed: the value in lane 0.
    relayed: Vec<Variable>,
    /// For the phis that are done in order.
    recurrences: Vec<Variable>,
}

impl<'a> Rounds<'a> {
    fn new(out: &mut Builder<'_>, body: &'a Body<'a>, plan: &'a Plan, entry: Entry) -> Rounds<'a> {
        let lanes = out.lane_numbers();
        let spread = |&induction: &Induction| {
            let first =
                advanced(out, body.start_and_next(out.function, induction.phi).0, induction, lanes);
            (induction, out.variable_from(first, induction.phi))
        };
        let inductions = plan.carried.inductions.iter().map(spread).collect();
        let accumulators = Accumulators::new(out, body, &plan.carried.reductions);
        let [left, credit] = [entry.trips, Int(LANES as i32)].map(|first| {
            let variable = out.variable(Type::I32, false, out.span);
            out.set(variable, first);
            variable
        });
        let in_order = plan.carried.in_order.iter().flat_map(|it| &it.phis);
        let mut variable = |phi| out.variable_from(body.start_and_next(out.function, phi).0, phi);
        let recurrences = in_order.map(|&phi| variable(phi)).collect();
        let relayed = plan.carried.relayed.iter().map(|it| variable(it.phi)).collect();
        Rounds { body, plan, entry, left, credit, inductions, accumulators, relayed, recurrences }
    }

    fn write(&self, out: &mut Builder<'_>, after: BlockId) {
        let (body, plan, span) = (self.body, self.plan, out.span);
        let top = out.new_block();
        out.jump(top);
        out.block = top;
        let (left, lanes) = (out.get(self.left), out.lane_numbers());
        let done = out.apply(Sub, self.entry.trips, left);
        let trips = out.apply(Add, lanes, done);
        let mut values: FxHashMap<InstId, Value> =
            self.inductions.iter().map(|&(it, variable)| (it.phi, out.get(variable))).collect();

        values.extend(&self.entry.steady.0);
        let most = Int(plan.limits.width as i32);
        let mut width = out.extremum(Slt, left, most);
        for crossing in &plan.limits.crossings {
            width = before_crossing(out, crossing, &self.entry.steady, done, width);
        }
        let mut goes_on = Vec::new();
        if let Some(look_ahead) = &plan.look_ahead {
            let mask = out.test(Ult, lanes, width);
            let [stopping, losing] = look_ahead.emit(out, body, &mut values, mask, trips);
            out.span = span;
            (width, goes_on) = self.cut_short(out, width, stopping, losing, after);
        }
        let is_even = plan.limits.crossings.is_empty() && !plan.may_stop_early();
        let mask = match self.entry.trips {
            Int(all) if is_even && plan.limits.width == LANES && all % LANES as i32 == 0 => {
                out.splat(Bool(true))
            }
            _ => out.test(
                Ult,
                lanes,
                if is_even && plan.limits.width == LANES { left } else { width },
            ),
        };

        let relay = |(it, &variable): (&Relayed, _)| {
            let first = out.get(variable);
            it.emit(out, body, &mut values, first, [mask, width])
        };
        let nexts = Vec::from_iter(plan.carried.relayed.iter().zip(&self.relayed).map(relay));
        let is_usable =
            |id: InstId| plan.divergence.varies(id) || self.entry.steady.0.contains_key(&id);
        let known = values
            .iter()
            .filter(|(id, _)| is_usable(**id))
            .map(|(&id, &value)| ((id, Track::Value), value))
            .collect();
        self.run_trips(
            out,
            Round { values: known, mask, trips, sections: &self.entry.sections, escape: after },
            width,
        );
        self.relayed.iter().zip(nexts).for_each(|(&variable, next)| out.set(variable, next));

        let advance = if is_even { most } else { width };
        for &(induction, variable) in &self.inductions {
            let next = advanced(out, values[&induction.phi], induction, advance);
            out.function.inherit(next, induction.phi);
            out.set(variable, next);
        }
        let left = out.apply(Sub, left, advance);
        out.set(self.left, left);
        for (lhs, rhs) in [(left, Int(1))].into_iter().chain(goes_on) {
            let condition = out.test(Sge, lhs, rhs);
            out.unless_go_to(condition, after);
        }
        out.jump(top);
    }

    /// The body, and what it does to the variables other than the inductions.
    fn run_trips(&self, out: &mut Builder<'_>, mut round: Round<'_>, width: Value) {
        let (body, plan, span, mask) = (self.body, self.plan, out.span, round.mask);
        if let Some(in_order) = &plan.carried.in_order {
            let keys = in_order.inputs(out.function, body);
            let wanted = Vec::from_iter(keys.iter().map(|&(id, track)| (Value::Inst(id), track)));
            let inputs =
                Vec::from_iter(keys.into_iter().zip(linearize(out, body, plan, round, &wanted)));
            out.span = span;
            return in_order.emit(out, body, &self.recurrences, &inputs, width);
        }
        let accumulators = &self.accumulators.0;
        round.values.extend(accumulators.iter().map(|&(key, variable)| (key, out.get(variable))));
        let next = |&((phi, track), _): &(_, _)| (body.start_and_next(out.function, phi).1, track);
        let wanted = Vec::from_iter(accumulators.iter().map(next));
        let nexts = linearize(out, body, plan, round, &wanted);
        out.span = span;
        for (&(_, variable), next) in accumulators.iter().zip(nexts) {
            out.set_where(mask, variable, next);
        }
    }

    /// The width that the look ahead allows. There is no other round if the first of some pair is
    /// less than the second.
    fn cut_short(
        &self,
        out: &mut Builder<'_>,
        mut width: Value,
        stopping: Option<Value>,
        losing: Option<Value>,
        after: BlockId,
    ) -> (Value, Vec<(Value, Value)>) {
        let mut goes_on = Vec::new();
        if let Some(losing) = losing {
            let first = out.first_lane(losing);
            let distinct = out.extremum(Sgt, first, Int(1));
            width = out.extremum(Slt, width, distinct);
            let (credit, gain) =
                (out.get(self.credit), out.apply(Sub, width, Int(MIN_AVERAGE_WIDTH)));
            let credit = out.apply(Add, credit, gain);
            out.set(self.credit, credit);
            goes_on.push((credit, Int(0)));
        }
        if let Some(stopping) = stopping {
            let first = out.first_lane(stopping);
            let is_any_trip = out.test(Ne, first, Int(0));
            out.unless_go_to(is_any_trip, after);
            goes_on.push((first, width));
            width = out.extremum(Slt, width, first);
        }
        (width, goes_on)
    }

    /// By phi: its value after the trips that were shared.
    fn finals(&self, out: &mut Builder<'_>) -> FxHashMap<InstId, Value> {
        let left = if self.plan.may_stop_early() { out.get(self.left) } else { Int(0) };
        let done = out.apply(Sub, self.entry.trips, left);
        let mut finals = FxHashMap::default();
        for &(it, _) in &self.inductions {
            finals.insert(
                it.phi,
                advanced(out, self.body.start_and_next(out.function, it.phi).0, it, done),
            );
        }
        let reductions = &self.plan.carried.reductions;
        finals.extend(
            reductions.iter().map(|it| (it.phi, self.accumulators.fold(out, self.body, it))),
        );
        let relayed = self.plan.carried.relayed.iter().zip(&self.relayed);
        finals.extend(relayed.map(|(it, &variable)| (it.phi, out.get(variable))));
        let in_order = self.plan.carried.in_order.iter().flat_map(|it| &it.phis);
        finals.extend(in_order.zip(&self.recurrences).map(|(&phi, &it)| (phi, out.get(it))));
        finals
    }

    fn bypass(
        &self,
        out: &mut Builder<'_>,
        phis: &[InstId],
        finals: &FxHashMap<InstId, Value>,
        original: BlockId,
    ) -> Bypass {
        let it = self.body.loop_at(TOP);
        let left = if self.plan.may_stop_early() { out.get(self.left) } else { Int(0) };
        let is_all_done = out.test(Eq, left, Int(0));
        out.unless_go_to(is_all_done, original);

        let (latch, exit) = self.body.nest.bottom_test(it).expect("the loop is counted");
        out.jump(exit);
        for phi in out.function.phis(exit).to_vec() {
            let value = out.function.incoming_from(phi, latch);
            out.function.incoming_mut(phi).push((value, out.block));
        }
        let result = |phi: &InstId| {
            let next = self.body.start_and_next(out.function, *phi).1.inst();
            next.filter(|next| self.plan.results.contains(next)).map(|next| (next, finals[phi]))
        };
        Bypass { block: out.block, results: phis.iter().filter_map(result).collect() }
    }
}

/// An induction's value, `trips` after it was `from`.
fn advanced(out: &mut Builder<'_>, from: Value, induction: Induction, trips: Value) -> Value {
    let trips = match out.type_of(induction.step) {
        Type::I32 => trips,
        long => out.compute(InstKind::Cast { op: CastOp::ZExt, value: trips }, long),
    };
    let change = out.apply(Mul, trips, induction.step);
    out.apply(induction.op, from, change)
}

fn before_crossing(
    out: &mut Builder<'_>,
    crossing: &Crossing,
    steady: &Copies,
    done: Value,
    width: Value,
) -> Value {
    let distance = out.polynomial(&crossing.distance, |atom| {
        steady.of(atom.value().expect("an offset has no other atoms"))
    });
    let trip = out.apply(SDiv, distance, Int(crossing.stride));
    let last_before = out.apply(Add, trip, Int(crossing.shift - 1));
    // Once that trip is past, this is negative, and so huge as an unsigned number.
    let last_lane = out.apply(Sub, last_before, done);
    let is_near = out.test(Ugt, width, last_lane);
    let room = out.apply(Add, last_lane, Int(1));
    out.blend(is_near, room, width)
}
