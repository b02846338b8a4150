//! A simulator of one gfx1200 wave.
//!
//! [`assembler`] decodes the text once, and [`run`] runs the result. The machine is strict:
//! where real hardware would go on with a wrong value, it stops.

mod assembler;
mod bus;
mod calls;
mod division;
mod double;
mod float;
mod half;
mod isa;
mod kept_lanes;
mod library_work;
mod machine;
mod memory;
mod memory_access;
mod pending_loads;
mod program;
mod registers;
mod run;
mod scalar;
mod scratch;
mod shuffle;
mod stats;
mod step;
mod stepping;
mod stretch;
mod syntax;
mod timing;
mod vector;
mod wide;

use std::io::{Read, Write};

use self::machine::Machine;
use self::program::Program;
pub(crate) use self::stats::Profile;
pub use self::stats::Stats;
pub(crate) use self::stepping::Moment;
use super::scratch_cache::ScratchCache;
use super::{Goal, Limits, Run};
use crate::diagnostic::look_alike;
use crate::diagnostic::{Code, Diagnostic};
use crate::support::source::Source;

/// All memory but scratch, in aligned words. `None` is a page fault. It is no part of the API.
#[doc(hidden)]
pub trait Bus {
    fn load(&self, address: u64) -> Option<u32>;
    fn store(&self, address: u64, value: u32) -> Option<()>;
    /// Whether the kernel is to end where it is.
    fn is_stopped(&self) -> bool;
}

/// An assembly file, decoded and ready to run any number of times.
pub struct Executable(Program);

impl Executable {
    /// Reads gfx1200 assembly that defines one kernel.
    ///
    /// # Errors
    ///
    /// If the text is wrong, or uses an instruction that the simulator lacks.
    pub fn load(assembly: &Source) -> Result<Executable, Diagnostic> {
        let refused = |error: Diagnostic| {
            look_alike::blame(error.or_code(Code::InvalidAssembly), assembly.text())
        };
        assembler::assemble(assembly).map(Executable).map_err(refused)
    }

    /// For a program that does not show its dialect by calling `putstr`.
    pub(crate) fn use_buaa_library(&mut self, is_buaa: bool) {
        self.0.is_buaa |= is_buaa;
    }

    /// The text, the functions that it leaves to the library, and whether that is BUAA's.
    #[cfg(feature = "cli")]
    pub(crate) fn interface(&self) -> (&str, impl Iterator<Item = &'static str>, bool) {
        let names = self.0.imports.iter().map(|import| match import {
            program::Import::Exit => crate::runtime::EXIT_SYMBOL,
            program::Import::Native(native) => native.function.name,
        });
        (self.0.assembly.text(), names, self.0.is_buaa)
    }

    /// Launches the kernel as one work-item. `output` is flushed before each wait for input, and
    /// at the end.
    pub fn run(&self, input: &mut dyn Read, output: &mut dyn Write, limits: &Limits) -> Run {
        Machine::new(&self.0, input, output, limits).run(limits).0
    }

    /// The same, and fills in [`Stats::cycles`]. That takes several times as long.
    pub fn run_with_cycles(
        &self,
        input: &mut dyn Read,
        output: &mut dyn Write,
        limits: &Limits,
    ) -> Run {
        let mut machine = Machine::new(&self.0, input, output, limits);
        machine.timing = Some(Box::new(timing::Timing::new()));
        machine.run(limits).0
    }

    /// Runs only as far as `goal`, one instruction at a time.
    pub(crate) fn moment(&self, input: &[u8], limits: &Limits, goal: &Goal) -> Moment {
        stepping::moment(&self.0, input, limits, goal)
    }

    /// A run with a [`Profile`], and a model of a scratch cache if `cache_bytes` is given.
    pub(crate) fn profile(
        &self,
        input: &mut dyn Read,
        output: &mut dyn Write,
        limits: &Limits,
        cache_bytes: Option<u64>,
    ) -> (Run, Profile) {
        let mut machine = Machine::new(&self.0, input, output, limits);
        machine.cache = cache_bytes.map(ScratchCache::new);
        machine.library_work = Some(Box::new(library_work::LibraryWork::new(&self.0)));
        machine.run(limits)
    }
}
