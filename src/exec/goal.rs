//! Where a debugger is to stop, on either engine.
//!
//! A run is the same each time. So there is no undoing, and nothing is kept between two moments:
//! to go back is to run again from the start, and stop earlier.

use std::cell::RefCell;
use std::io::{self, Write};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Fault, Limit};

/// Only the end of a longer output is shown.
const MAX_OUTPUT: usize = 2000;

/// The moment to show. A moment is known by the number of steps before it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Goal {
    At(u64),
    /// The first one after this that is at one of these lines, or else the end.
    After(u64, FxHashSet<u32>),
    /// The last one before this that is, or else the start.
    Before(u64, FxHashSet<u32>),
}

/// Is asked before each step whether to stop, with the steps so far and the line that is next.
pub(super) type IsGoal<'a> = &'a mut dyn FnMut(u64, u32) -> bool;

impl Goal {
    pub(super) fn reach<T>(&self, run_until: impl Fn(IsGoal<'_>) -> T) -> T {
        let goal = match *self {
            Goal::At(goal) => goal,
            Goal::After(start, ref lines) => {
                return run_until(&mut |steps, line| steps > start && lines.contains(&line));
            }
            Goal::Before(end, ref lines) => {
                let mut last = 0;
                run_until(&mut |steps, line| {
                    last = if steps < end && lines.contains(&line) { steps } else { last };
                    steps >= end
                });
                last
            }
        };
        run_until(&mut |steps, _| steps >= goal)
    }
}

/// Where a run has stopped, and why.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Standstill {
    steps: u64,
    /// The one that comes next, unless the run has ended.
    line: u32,
    status: Option<u8>,
    fault: Option<String>,
    waits_for_input: bool,
    /// Whether the limit of steps has come before the goal.
    is_at_limit: bool,
    output: String,
}

impl Standstill {
    pub(super) fn new(
        (steps, line): (u64, u32),
        ending: Option<Result<i32, Fault>>,
        Printed(output): &Printed,
    ) -> Standstill {
        let output = output.borrow();
        let end = &output[output.len().saturating_sub(MAX_OUTPUT)..];
        let output = String::from_utf8_lossy(end).into_owned();
        let mut standstill = Standstill { steps, line, output, ..Standstill::default() };
        match ending {
            Some(Ok(status)) => standstill.status = Some(status as u8),
            Some(Err(fault)) if fault.waits_for_input() => standstill.waits_for_input = true,
            Some(Err(fault)) if fault.limit() == Some(Limit::Steps) => {
                standstill.is_at_limit = true
            }
            Some(Err(fault)) => standstill.fault = Some(fault.to_string()),
            None => {}
        }
        standstill
    }
}

/// Output that can be looked at while an engine still writes to it.
#[derive(Default)]
pub(super) struct Printed(RefCell<Vec<u8>>);

impl Write for &Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
