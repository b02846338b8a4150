//! Writes the instructions that compute what a value is after `k` earlier trips:
//!
//! ```text
//! c0 + c1 * k + c2 * k * (k - 1) / 2
//! ```
//!
//! An induction variable has its start as `c0`, its step as `c1`, and no `c2`. A sum of such a
//! variable, as `s` is in `s += i`, has all three. In this form, summing over the trips just moves
//! each coefficient one place up (Bachmann, Wang and Zima, "Chains of Recurrences", 1994).

use crate::ir::BinaryOp::{self, Add, LShr, Mul, Or, Sub};
use crate::ir::{Builder, InstId, InstKind, Type, Value};
use crate::opt::support::fold;
use crate::opt::support::nest::{Loop, Nest};

const ZERO: Value = Value::Int(0);
/// The instructions that are looked at for one value.
const MAX_STEPS: usize = 64;

#[derive(Clone, Copy)]
struct Recurrence {
    coefficients: [Value; 3],
    /// Whether the phi that is being solved for is added to them.
    adds_phi: bool,
}

/// Computes in the loop's preheader. What a failed attempt leaves there is dead.
pub(in crate::opt) struct Solver<'a> {
    out: Builder<'a>,
    nest: &'a Nest,
    it: &'a Loop,
    steps_left: usize,
}

impl<'a> Solver<'a> {
    pub fn new(out: Builder<'a>, nest: &'a Nest, it: &'a Loop) -> Self {
        Solver { out, nest, it, steps_left: 0 }
    }

    /// What `value` is in the first trip, and what each trip adds to it, if that is always the same.
    pub fn start_and_step(&mut self, value: InstId) -> Option<(Value, Value)> {
        self.steps_left = MAX_STEPS;
        let [c0, c1, c2] = self.solve(Value::Inst(value), None)?.coefficients;
        (c2 == ZERO).then_some((c0, c1))
    }

    /// What `value` is after `k` earlier trips, where `k` is unsigned.
    pub fn value_at(&mut self, value: InstId, k: Value) -> Option<Value> {
        self.steps_left = MAX_STEPS;
        let [c0, c1, c2] = self.solve(Value::Inst(value), None)?.coefficients;
        let linear = self.binary(Mul, c1, k);
        let linear = self.binary(Add, c0, linear);
        if c2 == ZERO {
            return Some(linear);
        }
        // The even one of `k` and `k - 1` is halved first, since their product may wrap.
        let [half, before] =
            [(LShr, 1), (Add, -1)].map(|(op, by)| self.binary(op, k, Value::Int(by)));
        let odd = self.binary(Or, before, Value::Int(1));
        let square =
            [odd, c2].into_iter().fold(half, |product, factor| self.binary(Mul, product, factor));
        Some(self.binary(Add, linear, square))
    }

    fn solve(&mut self, value: Value, phi: Option<InstId>) -> Option<Recurrence> {
        let (nest, it) = (self.nest, self.it);
        let is_invariant = |value| nest.is_invariant(it, value);
        let Some(id) = value.inst().filter(|_| !is_invariant(value)) else {
            return Some(Recurrence { coefficients: [value, ZERO, ZERO], adds_phi: false });
        };
        self.steps_left = self.steps_left.checked_sub(1)?;
        match self.out.function.insts[id].kind {
            _ if self.out.function.insts[id].ty != Type::I32 => None,
            _ if phi == Some(id) => Some(Recurrence { coefficients: [ZERO; 3], adds_phi: true }),
            InstKind::Phi(_) if nest.homes[id] == it.header => {
                let [start, next] =
                    [it.preheader, it.latch?].map(|from| self.out.function.incoming_from(id, from));
                let Recurrence { coefficients: [c0, c1, ZERO], adds_phi: true } =
                    self.solve(next, Some(id))?
                else {
                    return None;
                };
                Some(Recurrence { coefficients: [start, c0, c1], adds_phi: false })
            }
            InstKind::Binary { op: op @ (Add | Sub), lhs, rhs } => {
                let (a, b) = (self.solve(lhs, phi)?, self.solve(rhs, phi)?);
                (!b.adds_phi || op == Add && !a.adds_phi).then(|| Recurrence {
                    coefficients: [0, 1, 2]
                        .map(|i| self.binary(op, a.coefficients[i], b.coefficients[i])),
                    adds_phi: a.adds_phi || b.adds_phi,
                })
            }
            InstKind::Binary { op: Mul, lhs, rhs } if is_invariant(lhs) || is_invariant(rhs) => {
                let (varying, factor) = if is_invariant(rhs) { (lhs, rhs) } else { (rhs, lhs) };
                let a = self.solve(varying, phi).filter(|a| !a.adds_phi)?;
                Some(Recurrence {
                    coefficients: a.coefficients.map(|c| self.binary(Mul, c, factor)),
                    ..a
                })
            }
            InstKind::Select { condition, if_true, if_false } if is_invariant(condition) => {
                let (a, b) = (self.solve(if_true, phi)?, self.solve(if_false, phi)?);
                (a.adds_phi == b.adds_phi).then(|| Recurrence {
                    coefficients: [0, 1, 2]
                        .map(|i| self.select(condition, a.coefficients[i], b.coefficients[i])),
                    ..a
                })
            }
            _ => None,
        }
    }

    /// A coefficient that is zero must be seen to be.
    fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        match (op, lhs, rhs) {
            (Add | Sub, other, ZERO) | (Add, ZERO, other) | (Mul, Value::Int(1), other) => other,
            (Mul, ZERO, _) => ZERO,
            _ => fold::binary(op, lhs, rhs).unwrap_or_else(|| self.out.binary(op, lhs, rhs)),
        }
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        if if_true == if_false { if_true } else { self.out.select(condition, if_true, if_false) }
    }
}
