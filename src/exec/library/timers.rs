//! `starttime` and `stoptime`.

use std::time::Duration;

use crate::support::clock::{Clock, Stopwatch};

/// Every timed stretch counts in the total; only this many get a line of their own.
const MAX_LINES: usize = 1024;

pub(super) struct Timers {
    start: (i32, Stopwatch),
    lines: Vec<String>,
    total: Duration,
}

impl Timers {
    pub(super) fn new(clock: Clock) -> Timers {
        Timers { start: (0, clock.start()), lines: Vec::new(), total: Duration::ZERO }
    }

    pub(super) fn start(&mut self, line: i32) {
        self.start.0 = line;
        self.start.1.restart();
    }

    pub(super) fn stop(&mut self, line: i32) {
        let (start_line, elapsed) = (self.start.0, self.start.1.elapsed());
        self.total += elapsed;
        if self.lines.len() < MAX_LINES {
            self.lines
                .push(format!("Timer@{start_line:04}-{line:04}: {}\n", format_duration(elapsed)));
        }
    }

    /// Empty if no timer was stopped.
    pub fn report(&self) -> String {
        if self.lines.is_empty() {
            return String::new();
        }
        format!("{}TOTAL: {}\n", self.lines.concat(), format_duration(self.total))
    }
}

fn format_duration(duration: Duration) -> String {
    let seconds = duration.as_secs();
    format!(
        "{}H-{}M-{}S-{}us",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        duration.subsec_micros()
    )
}
