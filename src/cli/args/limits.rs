//! The options that bound a run.

use std::time::Duration;

use clap::Args;

use crate::Limits;
use crate::exec::host::Host;
use crate::exec::scratch_cache::LINE_BYTES;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Stop a program after this much time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop it after about N instructions
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Stop it when it has used this many bytes of memory; K, M or G may follow
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_memory: Option<u64>,
    /// Stop it when it has printed this many bytes
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_output: Option<u64>,
}

/// What keeps a program that nobody is watching from running away.
pub const UNATTENDED: &str =
    "Unless they are given, the limits are 30 seconds, 1G of memory and 64M of output.";

pub const CANNOT_COUNT: &str =
    "a card counts neither steps nor memory, so only `--timeout` and `--max-output` limit it";

impl LimitArgs {
    /// Whether a limit is given that only an engine can keep.
    pub fn needs_counting(&self) -> bool {
        self.max_steps.or(self.max_memory).is_some()
    }

    pub fn limits(&self) -> Limits {
        let LimitArgs { timeout: max_time, max_steps, max_memory, max_output } = *self;
        Limits { max_time, max_steps, max_memory, max_output, ..Limits::default() }
    }

    pub fn unattended(&self) -> Limits {
        Limits {
            max_time: self.timeout.or(Some(Duration::from_secs(30))),
            max_memory: self.max_memory.or(Some(1 << 30)),
            max_output: self.max_output.or(Some(64 << 20)),
            host: Host::starting_at(Duration::ZERO),
            ..self.limits()
        }
    }
}

/// For the command of `--replace-pass`, where no program is run.
pub fn pass_limits(timeout: Option<Duration>) -> Limits {
    LimitArgs { timeout, max_steps: None, max_memory: None, max_output: None }.unattended()
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds above 0")
}

pub fn cache_size(text: &str) -> Result<u64, String> {
    let bytes = Some(size(text)?).filter(|&bytes| bytes > 0 && bytes.is_multiple_of(LINE_BYTES));
    bytes.ok_or_else(|| {
        format!("expected one or more lines of {LINE_BYTES} bytes, such as 512 or 4K")
    })
}

fn size(text: &str) -> Result<u64, &'static str> {
    let (digits, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let power = ["", "K", "M", "G"]
        .iter()
        .position(|&known| known == unit.trim_end_matches("IB").trim_end_matches('B'));
    let bytes = digits
        .parse::<u64>()
        .ok()
        .zip(power)
        .and_then(|(count, power)| count.checked_mul(1 << (10 * power)));
    bytes.ok_or("expected a number of bytes, such as 4096 or 64M")
}
