//! What can be said of a case.

use serde::{Deserialize, Serialize};

use crate::exec::{Fault, Limit};
use crate::support::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// The answer is right, but a variable is still in memory.
    NotPromoted,
    /// These two are for a program that must be refused.
    Accepted,
    Crashed,
    BuildFailed,
    /// A student's pass has made the program invalid, or changed what it does.
    WrongPass,
    /// It has left its work undone.
    NotDone,
    WrongAnalysis,
    /// The submission has hung too often.
    Skipped,
    /// The case needs more time on this engine, whoever compiles it.
    TooSlow,
    MissingOut,
    /// The case could not be graded, for instance because a file cannot be read.
    Error,
}

impl Verdict {
    /// The name in reports, the words for people, and the sign in a class's table.
    pub fn names(self) -> (&'static str, &'static str, char) {
        match self {
            Verdict::Pass => ("pass", "pass", '.'),
            Verdict::WrongOutput => ("wrong-output", "wrong output", 'W'),
            Verdict::WrongExitStatus => ("wrong-exit-status", "wrong exit status", 'X'),
            Verdict::CompileError => ("compile-error", "compile error", 'C'),
            Verdict::RunTimeFault => ("run-time-fault", "run-time fault", 'F'),
            Verdict::TimeOut => ("time-out", "time-out", 'T'),
            Verdict::MemoryLimit => ("memory-limit", "memory limit", 'M'),
            Verdict::OutputLimit => ("output-limit", "output limit", 'O'),
            Verdict::NotPromoted => ("not-promoted", "not promoted", 'P'),
            Verdict::Accepted => ("accepted", "accepted", 'A'),
            Verdict::Crashed => ("crashed", "crashed", 'K'),
            Verdict::BuildFailed => ("build-failed", "did not build", 'B'),
            Verdict::WrongPass => ("wrong-pass", "wrong pass", 'I'),
            Verdict::NotDone => ("not-done", "work not done", 'N'),
            Verdict::WrongAnalysis => ("wrong-analysis", "wrong analysis", 'Y'),
            Verdict::Skipped => ("skipped", "skipped", '-'),
            Verdict::TooSlow => ("too-slow", "too slow for this engine", 'S'),
            Verdict::MissingOut => ("missing-out", "missing .out", '?'),
            Verdict::Error => ("error", "error", 'E'),
        }
    }

    /// Whether the case has said nothing about the compiler.
    pub fn is_inconclusive(self) -> bool {
        matches!(self, Verdict::TooSlow | Verdict::MissingOut | Verdict::Error)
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
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub verdict: Verdict,
    /// What went wrong. A pass may have a remark.
    pub message: String,
    /// The limit at which one of toyc's engines has stopped the program.
    #[serde(skip)]
    pub limit: Option<Limit>,
    /// What the program had printed when it failed. Only the judge keeps that.
    #[serde(skip)]
    pub printed: Vec<u8>,
    /// What a student's pass was given and has returned, by the names to keep them under.
    #[serde(skip)]
    pub files: Vec<(String, Vec<u8>)>,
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
        Finding {
            verdict,
            message: kept.join("\n"),
            limit: None,
            printed: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn with(mut self, remark: &str) -> Finding {
        if !self.message.is_empty() && !remark.is_empty() {
            self.message.push('\n');
        }
        self.message += remark;
        self
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Finding {
        let limit = fault.limit();
        let verdict = limit.map_or(Verdict::RunTimeFault, Verdict::from);
        Finding { limit, ..Finding::new(verdict, fault.to_string()) }
    }
}

impl From<std::io::Error> for Finding {
    fn from(error: std::io::Error) -> Finding {
        Finding::new(Verdict::Error, error.to_string())
    }
}
