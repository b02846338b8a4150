//! How integers change from trip to trip, and how many trips a loop makes.

use rustc_hash::FxHashMap;

use super::body::{Body, Position};
use super::polynomial::{Atom, Poly};
use crate::ir::{BinaryOp, Function, InstId, InstKind, Predicate, Type, Value};
use crate::opt::support::nest::Loop;

/// A value that needs more is an atom.
const MAX_DEPTH: u32 = 16;
const MAX_ATOMS: usize = 16;

/// No loop with more trips is shared, so that arithmetic on their number cannot wrap.
pub(super) const MAX_TRIPS: i32 = 1 << 26;

pub(super) struct Evolution<'a> {
    pub function: &'a Function,
    pub body: &'a Body<'a>,
    known: FxHashMap<InstId, Poly>,
}

/// A variable that each trip changes by the same amount.
#[derive(Clone, Copy)]
pub(super) struct Induction {
    pub phi: InstId,
    /// `Add` or `Sub`.
    pub op: BinaryOp,
    pub step: Value,
}

/// A loop whose counter is tested against a bound.
#[derive(Clone)]
pub(super) struct Count {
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
    pub fn new(function: &'a Function, body: &'a Body<'a>) -> Self {
        Evolution { function, body, known: FxHashMap::default() }
    }

    pub fn of(&mut self, value: Value) -> Poly {
        self.expand(value, MAX_DEPTH)
    }

    fn expand(&mut self, value: Value, depth: u32) -> Poly {
        let id = match value {
            Value::Inst(id) => id,
            Value::Param(index) => return Atom::Param(index).into(),
            _ => return Poly::from(value.bits().unwrap_or(0) as i32),
        };
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let atom =
            if self.body.home(value).is_some() { Atom::Unknown(id) } else { Atom::Invariant(id) };
        let depth = depth.checked_sub(1).filter(|_| !self.body.stays_whole(value));
        let poly = depth.and_then(|depth| self.take_apart(id, depth));
        let poly = poly.filter(|poly| poly.atoms().count() <= MAX_ATOMS).unwrap_or(atom.into());
        self.known.entry(id).or_insert(poly).clone()
    }

    fn take_apart(&mut self, id: InstId, depth: u32) -> Option<Poly> {
        let (op, lhs, rhs) = match self.function.insts[id].kind {
            InstKind::Binary {
                op: op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul),
                lhs,
                rhs,
            } => (op, self.expand(lhs, depth), self.expand(rhs, depth)),
            _ => {
                let Induction { op, step, .. } = self.induction(id)?;
                let (start, _) = self.body.start_and_next(self.function, id);
                let trip = Atom::Trip(self.body.home(Value::Inst(id))?);
                (op, self.expand(start, depth), self.expand(step, depth) * trip)
            }
        };
        Some(match op {
            BinaryOp::Add => lhs + rhs,
            BinaryOp::Sub => lhs - rhs,
            _ => lhs * rhs,
        })
    }

    /// Of the shared loop, or of one inside it.
    pub fn induction(&self, phi: InstId) -> Option<Induction> {
        let (inst, own) = (&self.function.insts[phi], Value::Inst(phi));
        let it = self.body.nodes[self.body.home(own)?].heads?;
        (matches!(inst.kind, InstKind::Phi(_)) && inst.ty == Type::I32).then_some(())?;
        let (op, step) = match *self
            .function
            .definition(self.body.start_and_next(self.function, phi).1)?
        {
            InstKind::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), lhs, rhs }
                if lhs == own =>
            {
                (op, rhs)
            }
            InstKind::Binary { op: BinaryOp::Add, lhs, rhs } if rhs == own => (BinaryOp::Add, lhs),
            _ => return None,
        };
        self.body.nest.is_invariant(it, step).then_some(Induction { phi, op, step })
    }

    /// The test at the bottom of a loop, if it compares something that grows or shrinks steadily.
    pub fn count(&mut self, header: Position) -> Option<Count> {
        let it = self.body.loop_at(header);
        let (_, condition, goes_on, _) = self.body.nest.bottom_test(self.function, it)?;
        let InstKind::Compare { predicate, lhs, rhs } = *self.function.definition(condition)?
        else {
            return None;
        };
        let predicate = if goes_on { predicate } else { predicate.inverse() };
        let (counter, predicate, bound) =
            match [lhs, rhs].map(|side| self.body.nest.is_invariant(it, side)) {
                [false, true] => (lhs, predicate, rhs),
                [true, false] => (rhs, predicate.swapped(), lhs),
                _ => return None,
            };
        let (step, first) = self.of(counter).divide(Atom::Trip(header));
        let changes = |atom| match atom {
            Atom::Trip(other) => self.body.is_below(header, other),
            _ => atom.value().is_some_and(|value| !self.body.nest.is_invariant(it, value)),
        };
        let step = step.constant().filter(|_| !first.atoms().any(changes))?;
        let reaches_bound = match (predicate, step) {
            (Predicate::Slt, 1..MAX_TRIPS) | (Predicate::Ne, 1 | -1) => false,
            (Predicate::Sle, 1..MAX_TRIPS) => true,
            (Predicate::Sgt | Predicate::Sge, ..0) if step > -MAX_TRIPS => {
                predicate == Predicate::Sge
            }
            _ => return None,
        };
        // The first test comes after a trip, so the counter starts a step before `first`.
        let (sign, stride) = (step.signum(), step.abs());
        let bound = self.of(bound) * sign;
        let distance = bound.clone() - first.clone() * sign + (stride - i32::from(!reaches_bound));
        let starts_near_zero = (bound.clone() - &distance)
            .constant()
            .is_some_and(|start| start.unsigned_abs() <= MAX_TRIPS as u32);
        let is_exact =
            stride == 1 && !reaches_bound && self.starts_inside(it, first - step, &bound, sign);
        let count = Count { distance, stride, bound, may_wrap: !starts_near_zero && !is_exact };
        // A counter that has missed the bound of a `!=` goes on and on.
        (predicate != Predicate::Ne || count.distance.is_invariant()).then_some(count)
    }

    /// Whether the loop is entered only if its counter starts short of the bound, as rotation leaves it.
    fn starts_inside(&mut self, it: &Loop, start: Poly, bound: &Poly, sign: i32) -> bool {
        let [guard] = self.body.nest.cfg.predecessors[it.preheader][..] else { return false };
        let InstKind::Branch { condition, if_true, .. } = *self.function.exit(guard) else {
            return false;
        };
        let Some(&InstKind::Compare { predicate, lhs, rhs }) = self.function.definition(condition)
        else {
            return false;
        };
        let holds = if if_true == it.preheader { predicate } else { predicate.inverse() };
        let wanted = if sign > 0 { Predicate::Slt } else { Predicate::Sgt };
        [(lhs, holds, rhs), (rhs, holds.swapped(), lhs)].into_iter().any(|(lhs, holds, rhs)| {
            holds == wanted && self.of(lhs) == start && self.of(rhs) * sign == *bound
        })
    }
}
