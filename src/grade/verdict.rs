//! What can be said of a case.

use crate::exec::{Fault, Limit};
use crate::support::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Pass,
    WrongOutput,
    WrongExitStatus,
    CompileError,
    RunTimeFault,
    /// Too much time, or too many steps.
    TimeOut,
    MemoryLimit,
    OutputLimit,
    MissingOut,
    /// The case could not be graded, for instance because a file cannot be read.
    Error,
}

impl Verdict {
    /// The name in reports, and the words for people.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Verdict::Pass => ("pass", "pass"),
            Verdict::WrongOutput => ("wrong-output", "wrong output"),
            Verdict::WrongExitStatus => ("wrong-exit-status", "wrong exit status"),
            Verdict::CompileError => ("compile-error", "compile error"),
            Verdict::RunTimeFault => ("run-time-fault", "run-time fault"),
            Verdict::TimeOut => ("time-out", "time-out"),
            Verdict::MemoryLimit => ("memory-limit", "memory limit"),
            Verdict::OutputLimit => ("output-limit", "output limit"),
            Verdict::MissingOut => ("missing-out", "missing .out"),
            Verdict::Error => ("error", "error"),
        }
    }
}

impl From<Limit> for Verdict {
    fn from(limit: Limit) -> Verdict {
        match limit {
            Limit::Steps | Limit::Time => Verdict::TimeOut,
            Limit::Memory => Verdict::MemoryLimit,
            Limit::Output => Verdict::OutputLimit,
        }
    }
}

/// A verdict with its reasons.
pub(super) struct Finding {
    pub verdict: Verdict,
    pub message: String,
}

const MAX_LINES: usize = 24;
const MAX_LINE_BYTES: usize = 400;

impl Finding {
    /// `message` may hold anything that a program has printed. What is kept of it is short, and
    /// is plain text.
    pub fn new(verdict: Verdict, message: impl AsRef<[u8]>) -> Finding {
        let mut lines = message.as_ref().trim_ascii_end().split(|&byte| byte == b'\n');
        let shortened = |line: &[u8]| match line.split_at_checked(MAX_LINE_BYTES) {
            Some((start, [_, ..])) => printable(start) + "...",
            _ => printable(line),
        };
        let mut kept: Vec<String> = lines.by_ref().take(MAX_LINES).map(shortened).collect();
        kept.extend(lines.next().map(|_| "...".into()));
        Finding { verdict, message: kept.join("\n") }
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Finding {
        Finding::new(fault.limit().map_or(Verdict::RunTimeFault, Verdict::from), fault.to_string())
    }
}

impl From<std::io::Error> for Finding {
    fn from(error: std::io::Error) -> Finding {
        Finding::new(Verdict::Error, error.to_string())
    }
}
