//! The fast path: runs a stretch of instructions without the checks that it cannot fail.
//!
//! Whether a load is waited for depends only on the order of the instructions. So a straight run
//! that begins and ends with no load outstanding is checked once, when it is first reached. After
//! that its waits are left out, and the rest is counted as a whole. All else takes the slow path:
//! a load that is outstanding at a branch, a missing wait.

mod one_lane;
mod rows;
mod steps;
mod wave;

use std::ops::Range;

pub(super) use self::one_lane::OneLane;
use self::steps::choose_sequences;
pub(super) use self::steps::{Exit, Step};
pub(super) use self::wave::Wave;
use super::isa::{Inst, Op};
use super::pending_loads::PendingLoads;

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
    /// Whether a model of the cache must see each access to scratch.
    watches_scratch: bool,
}

impl Stretches {
    pub fn new(code: &[Inst], watches_scratch: bool) -> Stretches {
        Stretches { starting_at: vec![None; code.len()], steps: Vec::new(), watches_scratch }
    }

    /// The steps from `pc` on, and the instruction that follows them. That is `pc` if there are none.
    #[inline(always)]
    pub fn at(&mut self, code: &[Inst], pc: usize) -> (&[Step], usize) {
        let stretch = self.starting_at[pc]
            .get_or_insert_with(|| find(code, pc, self.watches_scratch, &mut self.steps));
        (&self.steps[stretch.steps.clone()], stretch.end)
    }
}

#[cold]
fn find(code: &[Inst], start: usize, watches_scratch: bool, steps: &mut Vec<Step>) -> Stretch {
    let mut stretch = Stretch { steps: steps.len()..steps.len(), end: start };
    let mut loads = PendingLoads::default();
    for (pc, inst) in code.iter().enumerate().skip(start).take(MAX_LENGTH) {
        if loads.missing_for(inst).is_some() || inst.op.may_jump() && loads.any() {
            break;
        }
        match inst.op {
            Op::WaitLoads => loads.wait(inst.imm as u64),
            Op::OtherWait => {}
            _ => steps.push(Step::new(inst, pc, watches_scratch)),
        }
        steps.extend(inst.writes_exec().then(|| Step::switch(pc)));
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
