//! What a running program can reach besides its standard input and output.

use std::io;
use std::time::Duration;

/// By default that is only the time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Host {
    /// What `time` gives at the start. It is fixed where runs are compared with each other, or with
    /// an expected output, and otherwise comes from the clock.
    pub start_time: Option<Duration>,
    /// Shows standard error as it is written. Without this it is kept for the [`Run`](super::Run).
    pub show_error: Option<fn(&[u8]) -> io::Result<()>>,
}

impl Host {
    pub fn starting_at(time: Duration) -> Host {
        Host { start_time: Some(time), ..Host::default() }
    }
}
