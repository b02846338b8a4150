//! The loop that runs the wave: by stretches where it can, and otherwise step by step.

use super::isa::Op;
use super::machine::{Ending, Machine, Stop};
use super::stats::{Profile, Stats};
use super::stretch::{Exit, OneLane, Step, Stretches, Wave};
use crate::exec::Run;
use crate::exec::fault::{Cause, DIVISION_BY_ZERO, Fault};
use crate::exec::limits::{Limits, Meter};
use crate::support::text::printable;

impl Machine<'_> {
    pub fn run(mut self, limits: &Limits) -> (Run, Profile) {
        let Err(ending) = self.execute(Meter::new(limits));
        let result = match (*ending, self.library.flush()) {
            (Ending::Fault(cause), _) | (_, Err(cause)) => Err(self.locate(cause)),
            (Ending::Exit(status), Ok(())) => Ok(status),
        };
        let (mut stats, mut counts) = self.counter.finish(self.program);
        if let Some(kept_lanes) = self.kept_lanes {
            stats.kept_lanes = Some(kept_lanes.finish(self.program, &mut counts));
        }
        if let Some(library_work) = self.library_work {
            counts.iter_mut().for_each(|count| count.in_library = library_work.of_call(count.pc));
        }
        let stats = Stats { cycles: self.timing.map(|timing| timing.now), ..stats };
        let run = Run { stats, ..self.library.finish(result) };
        (run, Profile { counts, cache: self.cache.map(|cache| cache.finish()) })
    }

    fn execute(&mut self, mut meter: Meter) -> Result<std::convert::Infallible, Stop> {
        self.start_library()?;
        let code = &self.program.code[..];
        let mut stretches = Stretches::new(code, self.cache.is_some());
        let (mut pc, mut steps) = (self.pc, 0);
        loop {
            self.counter.enter(pc);
            let is_watched = (self.kept_lanes.as_mut())
                .is_some_and(|kept| kept.watches(self.program, &self.regs, pc, steps));
            let is_plain = !self.loads.any() && self.timing.is_none() && !is_watched;
            let next = match is_plain.then(|| stretches.at(code, pc)) {
                Some((stretch, end)) if end > pc => self.run_stretch(stretch, end),
                _ => self.run_one(pc),
            };
            self.counter.leave(self.pc);
            steps += (self.pc + 1 - pc) as u64;
            let first = std::mem::replace(&mut pc, next?);
            if let Some(library_work) = &mut self.library_work {
                library_work.note(self.program, first..self.pc + 1, pc);
            }
            if steps > meter.next_check && pc != self.pc + 1 {
                meter.check(steps)?;
                if self.bus.is_some_and(|bus| bus.is_stopped()) {
                    return Err(Box::new(Ending::Exit(0)));
                }
            }
        }
    }

    #[inline(never)]
    pub fn run_one(&mut self, pc: usize) -> Result<usize, Stop> {
        self.pc = pc;
        let inst = &self.program.code[pc];
        self.check_pending_loads(inst)?;
        let lines = if self.timing.is_some() { self.lines_touched(inst) } else { 0 };
        let target = self.step(inst)?;
        self.counter.switch_lanes(pc, self.regs.exec());
        if let Some(timing) = &mut self.timing {
            timing.issue(inst, self.program.origins[pc].encoding, target.is_some(), lines);
        }
        Ok(target.unwrap_or(pc + 1))
    }

    /// Leaves `self.pc` at the last instruction executed, and returns the next.
    #[inline(always)]
    fn run_stretch(&mut self, steps: &[Step], end: usize) -> Result<usize, Stop> {
        let mut start = 0;
        loop {
            let (words, memory) = (self.regs.near(), &mut self.memory);
            let exit = if self.counter.exec() == 1 {
                OneLane { words, memory, scratch: &mut self.scratch.cells }.run(steps, start)
            } else {
                let (scratch, counter) = (&mut self.scratch, &mut self.counter);
                let shuffles = &self.program.shuffles;
                Wave { words, memory, scratch, counter, shuffles }.run(steps, start)
            };
            let (index, target) = match exit {
                Exit::End => break,
                Exit::Jump(index) => (index, Some(steps[index].inst.imm as usize)),
                Exit::Switch(index) => {
                    self.counter.switch_lanes(steps[index].pc as usize, self.regs.exec());
                    // What follows may have to be watched.
                    (index, self.kept_lanes.is_some().then_some(steps[index].pc as usize + 1))
                }
                Exit::Slow(index) => {
                    self.pc = steps[index].pc as usize;
                    let inst = &self.program.code[self.pc];
                    if matches!(inst.op, Op::SCall | Op::SSetPc) {
                        return self.jump_and_link(inst);
                    }
                    (index, self.step(inst).inspect(|_| self.loads.wait(0))?)
                }
            };
            if let Some(target) = target {
                self.pc = steps[index].pc as usize;
                return Ok(target);
            }
            start = index + 1;
        }
        self.pc = end - 1;
        Ok(end)
    }

    pub fn locate(&self, cause: Cause) -> Fault {
        let (instruction, line) = self.program.instruction(self.pc);
        let mut place = vec![format!("at `{instruction}`, line {line} of the assembly")];
        let source_line = [self.program.origins[self.pc].source_line, self.calling_line]
            .into_iter()
            .find(|&line| line > 0);
        place.extend(
            source_line.map(|line| format!("from {}:{line}", printable(&self.program.source_name))),
        );
        let is_division = matches!(&cause, Cause::Program(message) if message == DIVISION_BY_ZERO);
        Fault {
            cause,
            place,
            source_line,
            lacks_input: is_division && self.library.input_has_run_out,
        }
    }
}
