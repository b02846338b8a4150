//! An interpreter of IR that names undefined behaviour.
//!
//! [`translate`] turns each function into [`code`] for a register machine, and [`machine`] runs
//! that.
//!
//! - A pointer remembers the object that it points into, so that [`memory`] can check every access.
//! - Every value is a [`cell`], with a tag that says which of its bytes are uninitialised, and where
//!   they come from. The tag spreads to whatever is computed from the value, and stops the program
//!   only when that decides a branch, an address or an output. (Seward and Nethercote, "Using
//!   Valgrind to Detect Undefined Value Errors with Bit-Precision", 2005.)
//!
//! A vector has a register for each lane, so the same checks hold lane by lane.

mod calls;
mod cell;
mod code;
mod flatten;
mod lanes;
mod library;
mod machine;
mod memory;
mod pages;
mod registers;
mod report;
pub(crate) mod stepping;
mod translate;
mod trap;
mod vectors;
mod watch;

use std::io::{Read, Write};

pub(crate) use self::code::PAUSE_SYMBOL;
use self::code::Program;
use self::machine::Machine;
pub(crate) use self::watch::{Seen, Stop, Watch};
use super::{Limits, Run};
use crate::diagnostic::Result;
use crate::ir::{InstKind, Module};
use crate::support::source::{Source, Span};

/// A program in IR, ready to run any number of times.
pub struct Interpreter(Program);

impl Interpreter {
    /// `module`'s spans are of `source`.
    pub(crate) fn new(module: Module, source: &Source, is_buaa: bool) -> Result<Interpreter> {
        translate::translate(module, source, false)
            .map(|program| Interpreter(Program { is_buaa, ..program }))
    }

    /// Calls `main`. `output` is flushed before each wait for input, and at the end.
    pub fn run(&self, input: &mut dyn Read, output: &mut dyn Write, limits: &Limits) -> Run {
        Machine::new(&self.0, input, output, limits).run()
    }

    /// The same, with how often each instruction is executed. Allocas are left out, since they do
    /// not stand where their variables are declared.
    pub(crate) fn profile(
        &self,
        mut input: &[u8],
        output: &mut dyn Write,
        limits: &Limits,
    ) -> (Run, Vec<(Span, u64)>) {
        let mut machine = Machine::new(&self.0, &mut input, output, limits);
        let run = machine.run();
        let executed = machine.executed().into_iter();
        let steps = executed.filter(|(inst, _)| !matches!(inst.kind, InstKind::Alloca(..)));
        (run, steps.map(|(inst, count)| (inst.span, count)).collect())
    }
}
