//! An integer as a polynomial in the trip numbers of a nest of loops. If `t` trips of the outer loop
//! and `u` of the inner one are over,
//!
//! ```text
//! for (i = 1; ...; i++)
//!   for (k = 0; ...; k += 2)
//!     a[i * n + k]                    has the index n*t + 2*u + n
//! ```
//!
//! Two indices can then be compared, and a trip count is a polynomial too. No instruction is made.
//! The polynomial of an `i64` gives its low word, which is all that an index needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::polynomial::{Atom, Poly};
use super::{Approach, Cycle, Induction, Test};
use crate::ir::{BinaryOp, CastOp, Function, InstId, InstKind, Predicate, Type, Value};
use crate::opt::support::nest::{Loop, Nest};

/// A value that needs more is an atom.
const MAX_DEPTH: u32 = 16;
const MAX_ATOMS: usize = 16;

/// A count is trusted only below this, so that arithmetic on the number of trips cannot wrap.
pub(in crate::opt) const MAX_TRIPS: i32 = 1 << 26;

/// The polynomials of the values in the loop `outer`.
pub(in crate::opt) struct Evolution<'a> {
    pub function: &'a Function,
    nest: &'a Nest,
    outer: &'a Loop,
    known: FxHashMap<InstId, Poly>,
    /// Instructions of the loop that count as invariant, because the asker will make sure of that.
    pub steady: FxHashSet<InstId>,
}

/// The trip count of a loop that tests a steadily changing value against a bound.
#[derive(Clone)]
pub(in crate::opt) struct Count {
    /// How far the counter is from its last allowed value at the start. The number of the last
    /// trip is this divided by `stride`, as long as it is not negative and nothing wraps.
    pub distance: Poly,
    pub stride: i32,
    /// The bound, negated if the counter falls.
    pub bound: Poly,
    /// Whether `distance` can be trusted only if the bound is far from the ends of the integers.
    pub may_wrap: bool,
}

impl Count {
    /// The number of the last trip, if it is a constant.
    pub fn last_trip(&self) -> Option<i32> {
        let distance = self.distance.constant().filter(|&it| (0..MAX_TRIPS).contains(&it));
        distance.map(|distance| distance / self.stride)
    }
}

impl<'a> Evolution<'a> {
    pub fn new(function: &'a Function, nest: &'a Nest, outer: &'a Loop) -> Self {
        Evolution {
            function,
            nest,
            outer,
            known: FxHashMap::default(),
            steady: FxHashSet::default(),
        }
    }

    pub fn of(&mut self, value: Value) -> Poly {
        self.expand(value, MAX_DEPTH)
    }

    fn expand(&mut self, value: Value, depth: u32) -> Poly {
        let id = match value {
            Value::Inst(id) => id,
            Value::Param(index) => return Atom::Param(index).into(),
            _ => return Poly::from(value.integer().unwrap_or(0) as i32),
        };
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let is_invariant = self.nest.is_invariant(self.outer, value) || self.steady.contains(&id);
        let atom = if is_invariant { Atom::Invariant(id) } else { Atom::Unknown(id) };
        // A pass may replace an earlier loop, and keep its results but not what they are made of.
        let depth =
            depth.checked_sub(1).filter(|_| !self.nest.is_earlier_result(self.outer, value));
        let poly = depth.and_then(|depth| self.take_apart(id, depth));
        let poly = poly.filter(|poly| poly.atoms().count() <= MAX_ATOMS).unwrap_or(atom.into());
        self.known.entry(id).or_insert(poly).clone()
    }

    fn take_apart(&mut self, id: InstId, depth: u32) -> Option<Poly> {
        let has_word =
            |value| matches!(self.function.local_type(value), Some(Type::I32 | Type::I64));
        let (op, lhs, rhs) = match self.function.insts[id].kind {
            InstKind::Cast { op: CastOp::Trunc | CastOp::SExt | CastOp::ZExt, value } => {
                return has_word(value).then(|| self.expand(value, depth));
            }
            InstKind::Binary { op: BinaryOp::Shl, lhs, rhs } => {
                let distance = rhs.integer().filter(|it| (0..32).contains(it))?;
                (BinaryOp::Mul, self.expand(lhs, depth), Poly::from(1 << distance))
            }
            InstKind::Binary {
                op: op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul),
                lhs,
                rhs,
            } => (op, self.expand(lhs, depth), self.expand(rhs, depth)),
            _ => {
                let Induction { op, step, .. } = self.induction(id)?;
                let number = self.nest.loop_number(self.nest.homes[id])?;
                let start = self.function.incoming_from(id, self.nest.loops[number].preheader);
                (op, self.expand(start, depth), self.expand(step, depth) * Atom::Trip(number))
            }
        };
        Some(match op {
            BinaryOp::Add => lhs + rhs,
            BinaryOp::Sub => lhs - rhs,
            _ => lhs * rhs,
        })
    }

    /// `phi`, if it is an induction variable of the outer loop or of one inside it.
    pub fn induction(&self, phi: InstId) -> Option<Induction> {
        let header = Some(self.nest.homes[phi]).filter(|&it| self.nest.contains(self.outer, it))?;
        let it = &self.nest.loops[self.nest.loop_number(header)?];
        Cycle::of(self.function, self.nest, it)?.induction(phi)
    }

    /// The tested value need not be the counter itself: it may be `2 * i + k`, say.
    pub fn count(&mut self, it: &Loop) -> Option<Count> {
        let nest = self.nest;
        let (latch, _) = nest.bottom_test(it)?;
        let tests = Test::on_edge(self.function, latch, it.header)?;
        tests.into_iter().find_map(|test| self.count_by(it, test))
    }

    fn count_by(&mut self, it: &Loop, Test { value, predicate, bound }: Test) -> Option<Count> {
        let nest = self.nest;
        (self.function.local_type(value) == Some(Type::I32)).then_some(())?;
        let (step, first) = self.of(value).divide(Atom::Trip(nest.loop_number(it.header)?));
        let bound = self.of(bound);
        let changes = |atom| match atom {
            Atom::Trip(other) => nest.contains(it, nest.loops[other].header),
            Atom::Unknown(id) => !nest.is_invariant(it, Value::Inst(id)),
            _ => false,
        };
        let step = step.constant().filter(|_| !first.atoms().chain(bound.atoms()).any(changes))?;
        let Approach { sign, stride, gap } = Approach::of(predicate, step)?;
        let stride = i32::try_from(stride).ok().filter(|&stride| stride < MAX_TRIPS)?;
        // The first test comes after a trip, so the counter starts a step before `first`.
        let (start, bound) = (first - step, bound * sign);
        let distance = bound.clone() - start.clone() * sign - gap;
        let starts_near_zero = (bound.clone() - &distance)
            .constant()
            .is_some_and(|start| start.unsigned_abs() <= MAX_TRIPS as u32);
        let is_exact = stride == 1 && gap == 1 && self.starts_inside(it, start, &bound, sign);
        let count = Count { distance, stride, bound, may_wrap: !starts_near_zero && !is_exact };
        // A counter that has missed the bound of a `!=` goes on and on.
        (predicate != Predicate::Ne || count.distance.is_invariant()).then_some(count)
    }

    /// Whether the loop is entered only if its counter starts short of the bound, as rotation leaves it.
    fn starts_inside(&mut self, it: &Loop, start: Poly, bound: &Poly, sign: i32) -> bool {
        let [guard] = self.nest.cfg.predecessors[it.preheader][..] else { return false };
        let wanted = if sign > 0 { Predicate::Slt } else { Predicate::Sgt };
        Test::on_edge(self.function, guard, it.preheader).into_iter().flatten().any(|test| {
            test.predicate == wanted
                && self.function.local_type(test.value) == Some(Type::I32)
                && self.of(test.value) == start
                && self.of(test.bound) * sign == *bound
        })
    }
}
