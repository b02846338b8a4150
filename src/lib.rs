//! toyc compiles SysY to LLVM IR and to assembly for AMD's gfx1200, and simulates that assembly.
//!
//! ```
//! let source = toyc::Source::new("sum.c", "int main() { putint(getint() + 2); return 0; }");
//! let mut options = toyc::Options::default();
//! options.level = toyc::OptLevel::O1;
//! let assembly = toyc::compile(&source, &options)?;
//!
//! let mut output = Vec::new();
//! let executable = toyc::Executable::load(&toyc::Source::new("sum.s", assembly))?;
//! let run = executable.run(&mut "40".as_bytes(), &mut output, &toyc::Limits::default());
//! assert_eq!((run.result?, &output[..]), (0, &b"42"[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing in this API does I/O of its own. `ARCHITECTURE.md` is the guide to its modules.
//!
//! The `cli` feature, on by default, adds the `toyc` command with its grader. Without it the crate
//! needs no terminal, signals, threads or processes, builds for WebAssembly, and must be given a
//! [`Clock`] to tell the time.

#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "only the command shows the views")
)]

mod analysis;
mod backend;
mod cause;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod dialect;
mod exec;
mod frontend;
#[cfg(feature = "cli")]
mod gpu;
#[cfg(feature = "cli")]
mod grade;
mod ir;
mod ir_analysis;
mod ir_reader;
mod json;
mod link;
mod mir;
mod opt;
mod pipeline;
#[doc(hidden)]
pub mod playground;
mod run;
mod runtime;
mod support;
mod views;

pub use crate::backend::stack::amdgpu_mark_last_scratch_load::LastUse;
pub use crate::diagnostic::Diagnostic;
pub use crate::dialect::Dialect;
pub use crate::exec::{Bus, Executable, Fault, Interpreter, Limit, Limits, Run, Stats};
pub use crate::mir::Cpu;
pub use crate::pipeline::{
    Analysis, Emit, Language, OptLevel, Options, Warnings, compile, pass_names,
};
pub use crate::runtime::runtime_library;
pub use crate::support::clock::Clock;
pub use crate::support::source::Source;
pub use crate::views::log::compile_with_log;
