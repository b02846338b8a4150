//! Arithmetic on intervals of 32-bit integers. A result that may wrap can be anything.

use crate::ir::{BinaryOp, Outcomes};

const MIN: i64 = i32::MIN as i64;
const MAX: i64 = i32::MAX as i64;

/// Both ends are included. They are wide, so that an overflow shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Default for Interval {
    fn default() -> Interval {
        Interval::ALL
    }
}

impl Interval {
    pub const ALL: Interval = Interval { low: MIN, high: MAX };

    pub fn new(low: i64, high: i64) -> Interval {
        if MIN <= low && low <= high && high <= MAX {
            Interval { low, high }
        } else {
            Interval::ALL
        }
    }

    pub fn only(value: i32) -> Interval {
        Interval { low: value.into(), high: value.into() }
    }

    pub fn constant(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low as i32)
    }

    /// Whether no member is negative.
    pub fn is_natural(self) -> bool {
        self.low >= 0
    }

    /// The greatest absolute value.
    pub fn magnitude(self) -> i64 {
        self.high.max(-self.low)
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
            low = low.max(other.low + gap);
        }
        if !outcomes.contains(Outcomes::GREATER) || other.low >= high {
            high = high.min(other.high - gap);
        }
        if low <= high { Interval { low, high } } else { self }
    }

    pub fn binary(op: BinaryOp, a: Interval, b: Interval) -> Interval {
        let corners = |f: fn(i64, i64) -> i64| {
            let mut all = [f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high)];
            all.sort_unstable();
            Interval::new(all[0], all[3])
        };
        let are_natural = a.is_natural() && b.is_natural();
        let is_shift_count = b.is_natural() && b.high < 32;
        match op {
            BinaryOp::Add => Interval::new(a.low + b.low, a.high + b.high),
            BinaryOp::Sub => Interval::new(a.low - b.high, a.high - b.low),
            BinaryOp::Mul => corners(|a, b| a * b),
            BinaryOp::SDiv if b.low > 0 => corners(|a, b| a / b),
            BinaryOp::SDiv if are_natural => Interval::new(0, a.high),
            BinaryOp::SRem => {
                let most = b.magnitude() - 1;
                Interval::new(a.low.max(-most).min(0), a.high.min(most).max(0))
            }
            BinaryOp::And if are_natural => Interval::new(0, a.high.min(b.high)),
            BinaryOp::And if a.is_natural() => Interval::new(0, a.high),
            BinaryOp::And if b.is_natural() => Interval::new(0, b.high),
            BinaryOp::Or | BinaryOp::Xor if are_natural => {
                Interval::new(0, ((a.high | b.high) as u64 + 1).next_power_of_two() as i64 - 1)
            }
            BinaryOp::Shl if is_shift_count => corners(|a, b| a << b),
            BinaryOp::AShr if is_shift_count => corners(|a, b| a >> b),
            BinaryOp::LShr if is_shift_count && a.is_natural() => corners(|a, b| a >> b),
            BinaryOp::LShr if is_shift_count => Interval::new(0, i64::from(u32::MAX) >> b.low),
            _ => Interval::ALL,
        }
    }
}
