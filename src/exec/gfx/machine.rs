//! The state of the wave, and the loop that runs it.

use super::Profile;
use super::assembler::Program;
use super::isa::{Encoding, Inst, Op};
use super::memory::{GlobalMemory, Scratch};
use super::memory_access::PendingLoads;
use super::registers::{Registers, VCC};
use super::stats::Stats;
use super::stretch::Stretches;
use super::timing::Timing;
use crate::exec::fault::{Cause, Fault};
use crate::exec::library::Library;
use crate::exec::limits::Meter;
use crate::exec::{Limits, Run};
use crate::support::text::printable;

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
    pub timing: Option<Box<Timing>>,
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
            timing: None,
        }
    }

    pub fn run(mut self, profile: Option<&mut Profile>) -> Run {
        let mut changes = vec![0; self.program.code.len() + 1];
        let Err(ending) = self.execute(&mut changes);
        let running_sum = |count: &mut u64, change: i64| {
            *count = count.wrapping_add_signed(change);
            Some(*count)
        };
        let counts: Vec<u64> = changes.into_iter().scan(0, running_sum).collect();
        let result = match (*ending, self.library.flush()) {
            (Ending::Fault(cause), _) | (_, Err(cause)) => Err(self.locate(cause)),
            (Ending::Exit(status), Ok(())) => Ok(status),
        };
        if let Some(profile) = profile {
            let whole = self
                .program
                .origins
                .iter()
                .zip(&counts)
                .filter(|(origin, _)| origin.encoding != Encoding::Paired);
            profile.counts = whole.map(|(origin, &count)| (origin.text, count)).collect();
            profile.cache = self.scratch.cache.as_ref().map(|cache| cache.finish());
        }
        Run {
            result,
            stats: Stats {
                cycles: self.timing.map(|timing| timing.now),
                ..Stats::tally(self.program, &counts)
            },
            opcodes: Default::default(),
            timer_report: self.library.timers.report(),
        }
    }

    /// `changes` gets how much more often each instruction runs than the one before it.
    fn execute(&mut self, changes: &mut [i64]) -> Result<std::convert::Infallible, Stop> {
        let code = &self.program.code[..];
        let mut stretches = Stretches::new(code);
        let (mut pc, mut steps) = (self.pc, 0);
        loop {
            let is_plain = self.regs.exec() == 1 && !self.loads.any() && self.timing.is_none();
            let next = match is_plain.then(|| stretches.at(code, pc)) {
                Some((stretch, end)) if end > pc => self.run_stretch(stretch, end),
                _ => self.run_one(pc),
            };
            changes[pc] += 1;
            changes[self.pc + 1] -= 1;
            steps += (self.pc + 1 - pc) as u64;
            pc = next?;
            if steps > self.meter.next_check && pc != self.pc + 1 {
                self.meter.check(steps)?;
            }
        }
    }

    #[inline(never)]
    fn run_one(&mut self, pc: usize) -> Result<usize, Stop> {
        self.pc = pc;
        let inst = &self.program.code[pc];
        self.check_pending_loads(inst)?;
        let target = self.step(inst)?;
        if let Some(timing) = &mut self.timing {
            timing.issue(inst, self.program.origins[pc].encoding, target.is_some());
        }
        Ok(target.unwrap_or(pc + 1))
    }

    /// Executes one instruction. Returns where it jumps to, if it does.
    #[inline(never)]
    pub fn step(&mut self, inst: &Inst) -> Result<Option<usize>, Stop> {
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
            Op::ScalarLoad => self.load_scalars(inst)?,
            Op::Wide(op) => self.regs.wide(op, inst),
            Op::MoveFromIndexed | Op::MoveToIndexed => self
                .regs
                .move_indexed(inst)
                .ok_or_else(|| fault("`m0` leads beyond the vector registers".into()))?,
            Op::Vector(op) => self.regs.vector(op, inst),
            Op::Shuffled(op) => {
                self.regs.shuffled(op, inst, &self.program.shuffles[inst.imm as usize])
            }
            Op::Permute { crosses } => self.regs.permute(inst, crosses),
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
