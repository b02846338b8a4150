//! Running programs. Nothing here depends on the compiler: the simulator knows a program only by
//! its assembly text, so that it is an independent check on the back end.

mod fault;
mod gfx;
mod library;

pub use self::fault::Fault;
pub use self::gfx::{Executable, Stats};

/// Bounds on a run. Start from `Limits::default()`, which has none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Stop at the first jump after this many instructions.
    pub max_steps: Option<u64>,
}

/// How a run ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// `main`'s result, or what stopped the program.
    pub result: Result<i32, Fault>,
    /// What was executed until then.
    pub stats: Stats,
    /// The lines that `starttime` and `stoptime` produce for standard error. They measure the
    /// simulation, not a GPU.
    pub timer_report: String,
}
