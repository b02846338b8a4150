//! The fast path: runs a stretch of instructions without the checks that it cannot fail.
//!
//! Whether a load is waited for depends only on the order of the instructions. So a straight run
//! that begins and ends with no load outstanding is checked once, when it is first reached. After
//! that its waits are left out, and the rest is counted as a whole. All else takes the slow path:
//! several active lanes, a load that is outstanding at a branch, a missing wait.

mod steps;

use std::ops::Range;

use self::steps::{Exit, Lane, Step, choose_sequences};
use super::isa::{Inst, Op};
use super::machine::{Machine, Stop};
use super::memory_access::PendingLoads;

/// Stretches overlap, so there must be an end to each.
const MAX_LENGTH: usize = 256;

#[derive(Clone)]
pub(super) struct Stretch {
    steps: Range<usize>,
    /// The instruction after its last.
    end: usize,
}

/// The stretches that have been reached, by their first instructions.
pub(super) struct Stretches {
    starting_at: Vec<Option<Stretch>>,
    steps: Vec<Step>,
}

impl Stretches {
    pub fn new(code: &[Inst]) -> Stretches {
        Stretches { starting_at: vec![None; code.len()], steps: Vec::new() }
    }

    /// The steps from `pc` on, and the instruction that follows them. That is `pc` if there are none.
    #[inline(always)]
    pub fn at(&mut self, code: &[Inst], pc: usize) -> (&[Step], usize) {
        let stretch = self.starting_at[pc].get_or_insert_with(|| find(code, pc, &mut self.steps));
        (&self.steps[stretch.steps.clone()], stretch.end)
    }
}

#[cold]
fn find(code: &[Inst], start: usize, steps: &mut Vec<Step>) -> Stretch {
    let mut stretch = Stretch { steps: steps.len()..steps.len(), end: start };
    let mut loads = PendingLoads::default();
    for (pc, inst) in code.iter().enumerate().skip(start).take(MAX_LENGTH) {
        if inst.writes_exec()
            || loads.missing_for(inst).is_some()
            || inst.op.may_jump() && loads.any()
        {
            break;
        }
        match inst.op {
            Op::WaitLoads => loads.wait(inst.imm as u64),
            Op::OtherWait => {}
            _ => steps.push(Step::new(inst, pc)),
        }
        loads.note(inst, pc);
        if !loads.any() {
            (stretch.steps.end, stretch.end) = (steps.len(), pc + 1);
        }
        if inst.op.always_jumps() {
            break;
        }
    }
    steps.truncate(stretch.steps.end);
    choose_sequences(&mut steps[stretch.steps.start..]);
    stretch
}

impl Machine<'_> {
    /// Leaves `self.pc` at the last instruction executed, and returns the next.
    #[inline(always)]
    pub fn run_stretch(&mut self, steps: &[Step], end: usize) -> Result<usize, Stop> {
        let mut start = 0;
        loop {
            let mut lane = Lane {
                regs: self.regs.near(),
                scratch: self.scratch.lane_zero(),
                memory: &mut self.memory,
            };
            let (index, target) = match lane.run(steps, start) {
                Exit::End => break,
                Exit::Jump(index) => (index, Some(steps[index].inst.imm as usize)),
                Exit::Slow(index) => {
                    let Step { inst, pc, .. } = &steps[index];
                    self.pc = *pc as usize;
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
}
