//! The state of the wave, and the loop that runs it.

use super::assembler::Program;
use super::isa::{Inst, Op};
use super::memory::{GlobalMemory, Scratch};
use super::memory_access::PendingLoads;
use super::registers::{Registers, VCC};
use super::stats::Stats;
use crate::exec::fault::{Cause, Fault};
use crate::exec::library::Library;
use crate::exec::limits::Meter;
use crate::exec::{Limits, Run};
use crate::text::printable;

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
    pub scratch: Scratch,
    pub loads: PendingLoads,
    pub library: Library<'a>,
    /// The index of the instruction being executed.
    pub pc: usize,
    meter: Meter,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, library: Library<'a>, limits: &Limits) -> Self {
        Machine {
            program,
            regs: Registers::new(&program.constants),
            memory: GlobalMemory::new(&program.sections, limits),
            scratch: Scratch::new(program.scratch_size),
            loads: PendingLoads::default(),
            library,
            pc: program.entry,
            meter: Meter::new(limits),
        }
    }

    pub fn run(mut self) -> Run {
        let mut counts = vec![0; self.program.code.len()];
        let Err(ending) = self.execute(&mut counts);
        let result = match (*ending, self.library.flush()) {
            (Ending::Fault(cause), _) | (_, Err(cause)) => Err(self.locate(cause)),
            (Ending::Exit(status), Ok(())) => Ok(status),
        };
        Run {
            result,
            stats: Stats::tally(self.program, &counts),
            opcodes: Default::default(),
            timer_report: self.library.timers.report(),
        }
    }

    fn execute(&mut self, counts: &mut [u64]) -> Result<std::convert::Infallible, Stop> {
        let code = &self.program.code[..];
        let counts = &mut counts[..code.len()];
        let mut steps = 0;
        let mut pc = self.pc;
        loop {
            let inst = &code[pc];
            self.pc = pc;
            counts[pc] += 1;
            steps += 1;
            if self.loads.any() && inst.op != Op::WaitLoads {
                self.check_pending_loads(inst)?;
            }
            pc = match self.step(inst)? {
                None => pc + 1,
                Some(target) if steps > self.meter.next_check => {
                    self.meter.check(steps).map(|()| target)?
                }
                Some(target) => target,
            };
        }
    }

    /// Executes one instruction. Returns where it jumps to, if it does.
    #[inline(always)]
    fn step(&mut self, inst: &Inst) -> Result<Option<usize>, Stop> {
        let branch_if = |is_taken: bool| Ok(is_taken.then_some(inst.imm as usize));
        match inst.op {
            Op::SBranch => return branch_if(true),
            Op::SBranchVccZ => return branch_if(self.regs.get(0, VCC) == 0),
            Op::SBranchVccNz => return branch_if(self.regs.get(0, VCC) != 0),
            Op::SBranchScc0 => return branch_if(!self.regs.scc),
            Op::SBranchScc1 => return branch_if(self.regs.scc),
            Op::SBranchExecZ => return branch_if(self.regs.exec() == 0),
            Op::SBranchExecNz => return branch_if(self.regs.exec() != 0),
            Op::SCall | Op::SSwapPc | Op::SSetPc => return self.jump_and_link(inst).map(Some),
            Op::SEndPgm => return Err(Box::new(Ending::Exit(0))),
            Op::STrap => return Err(fault("the program reached code marked `unreachable`".into())),
            Op::EndOfCode => return Err(fault("the program ran past its last instruction".into())),
            Op::WaitLoads => self.loads.wait(inst.imm as u64),
            Op::OtherWait => {}
            Op::GlobalLoad | Op::GlobalStore | Op::ScratchLoad | Op::ScratchStore => {
                self.access_memory(inst)?
            }
            Op::Scalar(op) => self.regs.scalar(op, inst, || self.program.origins[self.pc].address),
            Op::Vector(op) if self.regs.exec() == 1 => self.regs.vector_in_lane_zero(op, inst),
            Op::Vector(op) => self.regs.vector_in_active_lanes(op, inst),
            Op::ReadFirstLane | Op::ReadLane | Op::WriteLane => self.regs.move_across_lanes(inst),
        }
        Ok(None)
    }

    /// The text of the instruction at `pc`, and its line in the assembly.
    pub fn instruction(&self, pc: usize) -> (String, u32) {
        let (assembly, span) = (&self.program.assembly, self.program.origins[pc].text);
        (assembly.text()[span.range()].to_owned(), assembly.line_number(span))
    }

    fn locate(&self, cause: Cause) -> Fault {
        let (instruction, line) = self.instruction(self.pc);
        let mut place = vec![format!("at `{instruction}`, line {line} of the assembly")];
        let source_line = Some(self.program.origins[self.pc].source_line).filter(|&line| line > 0);
        place.extend(
            source_line.map(|line| format!("from {}:{line}", printable(&self.program.source_name))),
        );
        Fault { cause, place, source_line }
    }
}
