//! Arithmetic on intervals of signed integers. A result that may wrap can be any value of its type.

use crate::ir::{BinaryOp, Outcomes, Type};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Default for Interval {
    fn default() -> Interval {
        Interval::all(Type::I32)
    }
}

impl Interval {
    /// The values of the integer type `ty`.
    pub fn all(ty: Type) -> Interval {
        let spare = 64 - ty.width();
        Interval { low: i64::MIN >> spare, high: i64::MAX >> spare }
    }

    /// The same when its bits are taken as unsigned. `ty` has fewer than 64.
    pub fn unsigned(ty: Type) -> Interval {
        Interval { low: 0, high: ty.wrap(u64::MAX) as i64 }
    }

    pub fn only(value: i64) -> Interval {
        Interval { low: value, high: value }
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Whether no member is negative.
    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// The greatest absolute value, or the greatest `i64` if that is too much.
    pub fn magnitude(self) -> i64 {
        self.high.max(self.low.saturating_neg())
    }

    pub fn union(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// How a member may stand to one of `other`.
    pub fn outcomes(self, other: Interval) -> Outcomes {
        let mut outcomes = Outcomes::empty();
        outcomes.set(Outcomes::LESS, self.low < other.high);
        outcomes.set(Outcomes::EQUAL, self.low <= other.high && other.low <= self.high);
        outcomes.set(Outcomes::GREATER, self.high > other.low);
        outcomes
    }

    /// The members that can stand so to one of `other`. If none can, the code never runs, and any
    /// answer will do.
    pub fn given(self, outcomes: Outcomes, other: Interval) -> Interval {
        let gap = i64::from(!outcomes.contains(Outcomes::EQUAL));
        let Interval { mut low, mut high } = self;
        if !outcomes.contains(Outcomes::LESS) || other.high <= low {
            low = low.max(other.low.saturating_add(gap));
        }
        if !outcomes.contains(Outcomes::GREATER) || other.low >= high {
            high = high.min(other.high.saturating_sub(gap));
        }
        if low <= high { Interval { low, high } } else { self }
    }

    pub fn binary(op: BinaryOp, ty: Type, a: Interval, b: Interval) -> Interval {
        // The ends are computed with twice the bits, so that an overflow shows.
        let corners = |f: fn(i128, i128) -> i128| {
            let ends = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            let mut ends = ends.map(|(a, b)| f(a.into(), b.into()));
            ends.sort_unstable();
            Some(Interval { low: ends[0].try_into().ok()?, high: ends[3].try_into().ok()? })
        };
        let up_to = |high| Some(Interval { low: 0, high });
        let are_natural = a.is_natural() && b.is_natural();
        let is_shift_count = b.is_natural() && b.high < ty.width().into();
        let exact = match op {
            BinaryOp::Add => corners(|a, b| a + b),
            BinaryOp::Sub => corners(|a, b| a - b),
            BinaryOp::Mul => corners(|a, b| a * b),
            BinaryOp::SDiv if b.low > 0 => corners(|a, b| a / b),
            BinaryOp::UDiv if are_natural && b.low > 0 => corners(|a, b| a / b),
            BinaryOp::SDiv | BinaryOp::UDiv if are_natural => up_to(a.high),
            BinaryOp::UDiv if b.low > 1 => up_to((ty.wrap(u64::MAX) / b.low as u64) as i64),
            // Only the least `i64` has a magnitude that is cut short.
            BinaryOp::SRem if b.low > i64::MIN => {
                let most = b.magnitude() - 1;
                Some(Interval { low: a.low.max(-most).min(0), high: a.high.min(most).max(0) })
            }
            BinaryOp::URem if are_natural => up_to(a.high.min(b.high - 1).max(0)),
            BinaryOp::URem if b.is_natural() => up_to((b.high - 1).max(0)),
            BinaryOp::And if are_natural => up_to(a.high.min(b.high)),
            BinaryOp::And | BinaryOp::URem if a.is_natural() => up_to(a.high),
            BinaryOp::And if b.is_natural() => up_to(b.high),
            BinaryOp::Or | BinaryOp::Xor if are_natural => {
                up_to((((a.high | b.high) as u64 + 1).next_power_of_two() - 1) as i64)
            }
            BinaryOp::Shl if is_shift_count => corners(|a, b| a << b),
            BinaryOp::AShr if is_shift_count => corners(|a, b| a >> b),
            BinaryOp::LShr if is_shift_count && a.is_natural() => corners(|a, b| a >> b),
            BinaryOp::LShr if is_shift_count && b.low > 0 => {
                up_to((ty.wrap(u64::MAX) >> b.low) as i64)
            }
            _ => None,
        };
        exact.filter(|it| it.is_within(Interval::all(ty))).unwrap_or(Interval::all(ty))
    }
}
