//! Running programs, on two engines that share a runtime library. The simulator knows a program
//! only by its assembly text, so that it is an independent check on the back end.

mod fault;
mod gfx;
mod goal;
pub(crate) mod host;
mod interpreter;
pub(crate) mod library;
mod limits;
pub(crate) mod scratch_cache;

use std::collections::BTreeMap;

#[cfg(feature = "cli")]
pub(crate) use self::fault::Cause;
pub use self::fault::{Fault, Limit};
pub use self::gfx::{Bus, Executable, Stats};
pub(crate) use self::gfx::{Moment, Profile};
pub(crate) use self::goal::{Goal, Standstill};
pub use self::interpreter::Interpreter;
pub(crate) use self::interpreter::stepping;
pub(crate) use self::interpreter::{PAUSE_SYMBOL, Seen, Stop, Watch};
pub use self::limits::Limits;

/// How a run ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// `main`'s result, or what stopped the program.
    pub result: Result<i32, Fault>,
    /// What was executed until then. The interpreter gives only the total here.
    pub stats: Stats,
    /// From the interpreter: how often each IR opcode was executed, if at all.
    pub opcodes: BTreeMap<&'static str, u64>,
    /// The lines that `starttime` and `stoptime` produce for standard error. They measure the
    /// simulation, not a GPU.
    pub timer_report: String,
    /// What the program itself wrote to standard error, up to 1 MiB.
    pub standard_error: Vec<u8>,
    /// Whether it has used `%p`. Each engine has addresses of its own.
    pub(crate) has_printed_address: bool,
}
