//! The state of the wave, and the ways in which a run ends.

use std::io::{Read, Write};

use rustc_hash::FxHashSet;

use super::Bus;
use super::kept_lanes::KeptLanes;
use super::library_work::LibraryWork;
use super::memory::GlobalMemory;
use super::pending_loads::PendingLoads;
use super::program::Program;
use super::registers::Registers;
use super::scratch::Scratch;
use super::stats::Counter;
use super::timing::Timing;
use crate::exec::fault::Cause;
use crate::exec::library::Library;
use crate::exec::limits::Limits;
use crate::exec::scratch_cache::ScratchCache;

/// Why the loop ends. It is boxed so that the usual result of a step fits in a register.
pub(super) type Stop = Box<Ending>;

pub(super) enum Ending {
    Exit(i32),
    Fault(Cause),
}

impl From<Cause> for Stop {
    #[cold]
    fn from(cause: Cause) -> Stop {
        Box::new(Ending::Fault(cause))
    }
}

#[cold]
pub(super) fn fault(message: String) -> Stop {
    Cause::Program(message).into()
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub regs: Registers,
    pub memory: GlobalMemory,
    /// What is behind the addresses that `memory` lacks, if anything.
    pub bus: Option<&'a dyn Bus>,
    pub scratch: Scratch,
    pub loads: PendingLoads,
    pub library: Library<'a>,
    /// The index of the instruction being executed.
    pub pc: usize,
    pub counter: Counter,
    pub timing: Option<Box<Timing>>,
    pub cache: Option<ScratchCache>,
    /// Whether a division by zero stops the program.
    pub checks: bool,
    pub lines_with_zero_divisor: FxHashSet<u32>,
    /// The source line of the latest call that has one. The C library's code has no lines.
    pub calling_line: u32,
    pub kept_lanes: Option<Box<KeptLanes>>,
    pub library_work: Option<Box<LibraryWork>>,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        input: &'a mut dyn Read,
        output: &'a mut dyn Write,
        limits: &Limits,
    ) -> Self {
        Machine {
            program,
            regs: Registers::new(&program.constants),
            memory: GlobalMemory::new(&program.sections, program.near_null.clone(), limits),
            bus: None,
            scratch: Scratch::new(program.scratch_size),
            loads: PendingLoads::default(),
            library: Library::new(
                input,
                output,
                limits,
                program.is_buaa,
                &program.shared_variables,
            ),
            pc: program.entry,
            counter: Counter::new(program),
            timing: None,
            cache: None,
            checks: !limits.skips_checks,
            lines_with_zero_divisor: FxHashSet::default(),
            calling_line: 0,
            kept_lanes: limits.counts_kept_lanes.then(|| Box::new(KeptLanes::new(program))),
            library_work: None,
        }
    }
}
