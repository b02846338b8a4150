//! Bounds on a run.

use std::time::Duration;

use super::fault::{Cause, Limit};
use super::host::Host;
use crate::support::clock::{Clock, Stopwatch};

/// Bounds on a run. Start from `Limits::default()`, which has none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Stop at the first jump after this many instructions.
    pub max_steps: Option<u64>,
    /// Stop soon after this much wall time. A wait for input is not cut short.
    pub max_time: Option<Duration>,
    /// The bytes of globals and arrays that the program may write to, counted in pages of 4 KiB.
    pub max_memory: Option<u64>,
    /// The bytes that it may print.
    pub max_output: Option<u64>,
    /// Whether the engines let undefined behaviour pass, as a GPU would.
    pub skips_checks: bool,
    /// What measures [`Limits::max_time`], and tells the program the time.
    pub clock: Clock,
    pub(crate) host: Host,
    /// Whether the simulator fills in [`Stats::kept_lanes`](crate::Stats::kept_lanes).
    pub(crate) counts_kept_lanes: bool,
}

impl Limits {
    /// Such as "10 s".
    pub(crate) fn describe(&self, limit: Limit) -> String {
        let value = match limit {
            Limit::Steps => self.max_steps,
            Limit::Time => self.max_time.map(|time| time.as_millis() as u64),
            Limit::Memory => self.max_memory,
            Limit::Output => self.max_output,
        };
        limit.amount(value.unwrap_or(u64::MAX))
    }
}

/// Both engines allocate memory in pages of this many 32-bit words.
pub(super) const PAGE_WORDS: usize = 1024;

/// The pages that a run may still take.
pub(super) struct PageBudget {
    left: u64,
    max_memory: u64,
}

impl PageBudget {
    pub fn new(limits: &Limits) -> PageBudget {
        let max_memory = limits.max_memory.unwrap_or(u64::MAX);
        PageBudget { left: max_memory.div_ceil(4 * PAGE_WORDS as u64), max_memory }
    }

    pub fn take(&mut self) -> Result<(), Cause> {
        self.left = self.left.checked_sub(1).ok_or(Cause::Limit(Limit::Memory, self.max_memory))?;
        Ok(())
    }

    pub fn give_back(&mut self) {
        self.left += 1;
    }
}

/// Watches steps and time. Reading the clock costs more than a step, so it is done now and then.
pub(super) struct Meter {
    /// Call [`Meter::check`] once the count of steps is above this.
    pub next_check: u64,
    max_steps: u64,
    max_time: Option<Duration>,
    start: Stopwatch,
}

const STEPS_BETWEEN_CLOCK_READINGS: u64 = 1 << 12;

impl Meter {
    pub fn new(limits: &Limits) -> Meter {
        let max_steps = limits.max_steps.unwrap_or(u64::MAX);
        Meter { next_check: 0, max_steps, max_time: limits.max_time, start: limits.clock.start() }
    }

    #[cold]
    pub fn check(&mut self, steps: u64) -> Result<(), Cause> {
        self.next_check = self.max_steps;
        if steps > self.max_steps {
            return Err(Cause::Limit(Limit::Steps, self.max_steps));
        }
        if let Some(max_time) = self.max_time {
            if self.start.elapsed() > max_time {
                return Err(Cause::Limit(Limit::Time, max_time.as_millis() as u64));
            }
            self.next_check = self.max_steps.min(steps + STEPS_BETWEEN_CLOCK_READINGS);
        }
        Ok(())
    }
}
