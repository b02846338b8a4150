//! What stops a running program.

use std::{fmt, io};

use crate::support::source::Source;

pub(super) const DIVISION_BY_ZERO: &str = "division by zero";

/// Why a run was stopped, and where. `Display` gives both.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(super) cause: Cause,
    /// The lines below the message: the instruction, or the call stack.
    pub(super) place: Vec<String>,
    pub(super) source_line: Option<u32>,
    /// Whether the likely cause is that the input has run out.
    pub(crate) lacks_input: bool,
}

/// The reason for a [`Fault`], before its place is added.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The program did something that is not defined.
    Program(String),
    /// With the limit's value, in steps, milliseconds or bytes.
    Limit(Limit, u64),
    Io(io::ErrorKind),
    /// See [`Host::input_may_go_on`](super::host::Host::input_may_go_on).
    WaitsForInput,
}

/// One of the [`Limits`](crate::Limits).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::max_steps`](crate::Limits::max_steps)
    Steps,
    /// [`Limits::max_time`](crate::Limits::max_time)
    Time,
    /// [`Limits::max_memory`](crate::Limits::max_memory)
    Memory,
    /// [`Limits::max_output`](crate::Limits::max_output)
    Output,
}

impl Limit {
    /// `value` is in steps, milliseconds or bytes.
    pub(super) fn amount(self, value: u64) -> String {
        match self {
            Limit::Steps => format!("{value} steps"),
            Limit::Time => format!("{} s", value as f64 / 1000.0),
            Limit::Memory => format!("{value} bytes of memory"),
            Limit::Output => format!("{value} bytes of output"),
        }
    }
}

impl Cause {
    /// `which` is "of scratch" or "for local arrays".
    pub(crate) fn out_of_stack(bytes: u64, which: &str) -> Cause {
        Cause::Program(format!(
            "out of stack: all {bytes} bytes {which} are in use; is the recursion too deep?"
        ))
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Fault {
        Fault { cause, place: Vec::new(), source_line: None, lacks_input: false }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        Cause::Io(error.kind())
    }
}

impl Fault {
    /// Whether the program only ran into one of its [`Limits`](crate::Limits).
    pub fn is_limit(&self) -> bool {
        self.limit().is_some()
    }

    /// Which one, if so.
    pub fn limit(&self) -> Option<Limit> {
        match self.cause {
            Cause::Limit(limit, _) => Some(limit),
            _ => None,
        }
    }

    /// The kind of error, if reading the input or writing the output failed.
    pub fn io_error(&self) -> Option<io::ErrorKind> {
        match self.cause {
            Cause::Io(kind) => Some(kind),
            _ => None,
        }
    }

    pub(crate) fn waits_for_input(&self) -> bool {
        matches!(self.cause, Cause::WaitsForInput)
    }

    /// The line of the source or IR, counted from 1, if it is known.
    pub fn source_line(&self) -> Option<u32> {
        self.source_line
    }

    /// The simulator knows a source line only by its number.
    pub(crate) fn add_excerpt(&mut self, source: &Source) {
        if let (Some(line), Some(last)) = (self.source_line, self.place.last_mut()) {
            *last += &format!(": {}", source.first().excerpt(line));
        }
    }

    /// For a fault of the simulator, which takes every source line for one of the first file.
    pub(crate) fn without_source_line(mut self) -> Fault {
        self.place.truncate(1);
        Fault { source_line: None, ..self }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Program(message) => f.write_str(message),
            Cause::Io(kind) => write!(f, "the program's input or output failed: {kind}"),
            Cause::WaitsForInput => f.write_str("the program waits for input"),
            Cause::Limit(limit, value) => {
                write!(f, "the program passed the limit of {}", limit.amount(*value))
            }
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)?;
        self.place.iter().try_for_each(|line| write!(f, "\n  {line}"))?;
        if self.lacks_input {
            f.write_str(
                "\n  the input ran out before this, so a value that was to be read is missing",
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
