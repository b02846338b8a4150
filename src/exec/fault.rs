//! What stops a running program.

use std::{fmt, io};

/// Why a run was stopped, and where. `Display` gives both.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(super) cause: Cause,
    /// The instruction, and its line in the assembly.
    pub(super) instruction: (String, u32),
    pub(super) source_line: Option<(String, u32)>,
}

/// The reason for a [`Fault`], before its place is added.
#[derive(Clone, Debug)]
pub(super) enum Cause {
    /// The program did something that the machine does not define.
    Program(String),
    StepLimit(u64),
    Io(io::ErrorKind),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        Cause::Io(error.kind())
    }
}

impl Fault {
    /// Whether the program only ran into one of its [`Limits`](crate::Limits).
    pub fn is_limit(&self) -> bool {
        matches!(self.cause, Cause::StepLimit(_))
    }

    /// The kind of error, if reading the input or writing the output failed.
    pub fn io_error(&self) -> Option<io::ErrorKind> {
        match self.cause {
            Cause::Io(kind) => Some(kind),
            _ => None,
        }
    }

    /// The source line, counted from 1, if the assembly records it.
    pub fn source_line(&self) -> Option<u32> {
        self.source_line.as_ref().map(|&(_, line)| line)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Program(message) => f.write_str(message)?,
            Cause::StepLimit(limit) => write!(f, "the program passed the limit of {limit} steps")?,
            Cause::Io(kind) => write!(f, "the program's input or output failed: {kind}")?,
        }
        let (instruction, line) = &self.instruction;
        write!(f, "\n  at `{instruction}`, line {line} of the assembly")?;
        match &self.source_line {
            Some((file, line)) => write!(f, "\n  from {file}:{line}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Fault {}
