//! Time. A browser has no clock that Rust's library can read, so the caller may bring one.

use std::time::Duration;

/// What measures time limits, `starttime` and `stoptime`, and the passes.
///
/// With the `cli` feature the default is the system's clock. Without it the default stands still,
/// so that no time limit is ever reached.
#[derive(Clone, Copy, Debug)]
pub struct Clock(fn() -> Duration);

impl Clock {
    /// `now` gives the time since a fixed moment. C's `time` takes that for the start of 1970.
    pub fn new(now: fn() -> Duration) -> Clock {
        Clock(now)
    }

    pub(crate) fn now(self) -> Duration {
        self.0()
    }

    pub(crate) fn start(self) -> Stopwatch {
        Stopwatch { clock: self, start: self.0() }
    }
}

impl Default for Clock {
    #[cfg(feature = "cli")]
    fn default() -> Clock {
        use std::sync::LazyLock;
        use std::time::{Instant, UNIX_EPOCH};

        // The date is read only once, since it may be set back while a time is being measured.
        static FIRST_READING: LazyLock<(Duration, Instant)> =
            LazyLock::new(|| (UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now()));
        Clock(|| FIRST_READING.0 + FIRST_READING.1.elapsed())
    }

    #[cfg(not(feature = "cli"))]
    fn default() -> Clock {
        Clock(|| Duration::ZERO)
    }
}

pub(crate) struct Stopwatch {
    clock: Clock,
    start: Duration,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        self.clock.0().saturating_sub(self.start)
    }

    pub fn restart(&mut self) {
        *self = self.clock.start();
    }
}
