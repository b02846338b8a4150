//! Runs the wave to one moment and shows its state there, for a debugger.
//!
//! A run is the same each time. So there is no undoing, and nothing is kept between two moments:
//! to go back is to run again from the start, and stop earlier.

use serde::{Deserialize, Serialize};

use super::isa::{Encoding, Op};
use super::machine::{Ending, Machine, Stop};
use super::program::Program;
use super::registers::{EXEC, GARBAGE, LANES, Reg, Row, SCC, SGPR_COUNT, V0, VCC, active_lanes};
use crate::exec::Limits;

/// Of a deeper stack, only this many words at the top are shown.
const MAX_SLOTS: usize = 64;
/// Only the end of a longer output is shown.
const MAX_OUTPUT: usize = 2000;

/// The moment to show. A moment is known by the number of instructions before it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Goal {
    At(u64),
    /// The first one after this that is at one of these lines of the assembly, or else the end.
    After(u64, Vec<u32>),
    /// The last one before this that is, or else the start.
    Before(u64, Vec<u32>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Moment {
    steps: u64,
    /// The line of the assembly that comes next, unless the run has ended.
    line: u32,
    status: Option<u8>,
    fault: Option<String>,
    /// Whether the limit of steps has come before the goal.
    is_at_limit: bool,
    exec: u32,
    vcc: u32,
    scc: u32,
    /// Each by its number. A word is `None` if it has not been set, or a call has overwritten it.
    sgprs: Vec<Option<u32>>,
    vgprs: Vec<Lanes>,
    slots: Vec<Slot>,
    output: String,
}

type Lanes = [Option<u32>; LANES];

/// A word of scratch that has been stored to.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Slot {
    address: usize,
    state: State,
    /// Whether the latest instruction has brought that about.
    is_fresh: bool,
    /// The lines of the assembly that have stored it, and that have last touched it.
    stored_by: u32,
    touched_by: u32,
    lanes: Lanes,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
enum State {
    Stored,
    Read,
    /// The latest instruction was its last-use load.
    LastUse,
    Dead,
    /// Its function has returned, and no last-use load had given it up.
    Abandoned,
}

/// What has last happened to a word of scratch.
#[derive(Clone, Copy)]
struct Trace {
    state: State,
    steps: u64,
    stored_by: usize,
    touched_by: usize,
    /// The call that owns it: its depth, and the moment at which it began.
    frame: (usize, u64),
}

pub(super) fn moment(program: &Program, input: &[u8], limits: &Limits, goal: &Goal) -> Moment {
    let is_at = |lines: &[u32]| {
        let lines = rustc_hash::FxHashSet::from_iter(lines);
        Vec::from_iter((0..program.code.len()).map(|pc| lines.contains(&program.instruction(pc).1)))
    };
    match *goal {
        Goal::At(goal) => run_until(program, input, limits, |steps, _| steps >= goal),
        Goal::After(start, ref lines) => {
            let is_at = is_at(lines);
            run_until(program, input, limits, |steps, pc| steps > start && is_at[pc])
        }
        Goal::Before(end, ref lines) => {
            let (is_at, mut last) = (is_at(lines), 0);
            run_until(program, input, limits, |steps, pc| {
                last = if steps < end && is_at[pc] { steps } else { last };
                steps >= end
            });
            moment(program, input, limits, &Goal::At(last))
        }
    }
}

/// `is_goal` is asked before each instruction, with the steps so far and its index.
fn run_until(
    program: &Program,
    mut input: &[u8],
    limits: &Limits,
    mut is_goal: impl FnMut(u64, usize) -> bool,
) -> Moment {
    let mut output = Vec::new();
    let machine = Machine::new(program, &mut input, &mut output, limits);
    let mut stepper =
        Stepper { machine, steps: 0, calls: vec![(0, usize::MAX)], traces: Vec::new() };
    let (mut ending, mut is_at_limit) = (None, false);
    while ending.is_none() && !is_at_limit && !is_goal(stepper.steps, stepper.machine.pc) {
        is_at_limit = Some(stepper.steps) == limits.max_steps;
        if !is_at_limit {
            ending = stepper.step().err();
        }
    }
    let moment = stepper.show(ending);
    let end = &output[output.len().saturating_sub(MAX_OUTPUT)..];
    Moment { is_at_limit, output: String::from_utf8_lossy(end).into_owned(), ..moment }
}

struct Stepper<'a> {
    machine: Machine<'a>,
    steps: u64,
    /// The calls in progress: when each began, and the instruction that it returns to.
    calls: Vec<(u64, usize)>,
    /// By word of scratch.
    traces: Vec<Option<Trace>>,
}

impl Stepper<'_> {
    /// Executes one line of the assembly, which may be a pair of instructions.
    fn step(&mut self) -> Result<(), Stop> {
        let (program, pc) = (self.machine.program, self.machine.pc);
        let inst = &program.code[pc];
        let words = self.scratch_words();
        self.steps += 1;
        let mut next = self.machine.run_one(pc)?;
        if program.origins[next].encoding == Encoding::Paired {
            next = self.machine.run_one(next)?;
        }
        self.machine.pc = next;
        words.into_iter().for_each(|(word, state)| self.touch(word, state, pc));
        match inst.op {
            // The runtime library returns within the same step.
            Op::SCall | Op::SSwapPc if next != pc + 1 => self.calls.push((self.steps, pc + 1)),
            Op::SSetPc => _ = self.calls.pop_if(|&mut (_, back)| back == next),
            _ => {}
        }
        Ok(())
    }

    /// The words of scratch that the next instruction touches, and what it does to them.
    fn scratch_words(&self) -> smallvec::SmallVec<[(usize, State); 4]> {
        let (machine, mut words) = (&self.machine, smallvec::SmallVec::new());
        let inst = &machine.program.code[machine.pc];
        let exec = if inst.op.accesses_memory_in_lanes() { machine.regs.exec() } else { 0 };
        for (op, address) in active_lanes(exec).map(|lane| machine.address(inst, lane)) {
            let state = match op {
                Op::ScratchStore => State::Stored,
                Op::ScratchLoad if inst.is_last_use => State::LastUse,
                Op::ScratchLoad => State::Read,
                _ => continue,
            };
            words.extend(
                (0..inst.width).map(|word| (address as usize / 4 + usize::from(word), state)),
            );
        }
        words
    }

    fn touch(&mut self, word: usize, state: State, pc: usize) {
        if word >= self.traces.len() {
            self.traces.resize(word + 1, None);
        }
        let (old, depth) = (self.traces[word], self.calls.len() - 1);
        // A callee may reach its caller's words, through a pointer or as arguments.
        let owner = old.map(|old| old.frame).filter(|&frame| self.is_in_progress(frame));
        let stored_by =
            if state == State::Stored { Some(pc) } else { old.map(|old| old.stored_by) };
        self.traces[word] = stored_by.map(|stored_by| Trace {
            state,
            steps: self.steps,
            stored_by,
            touched_by: pc,
            frame: owner.unwrap_or((depth, self.calls[depth].0)),
        });
    }

    fn is_in_progress(&self, (depth, start): (usize, u64)) -> bool {
        self.calls.get(depth).is_some_and(|call| call.0 == start)
    }

    fn show(self, ending: Option<Stop>) -> Moment {
        let Machine { program, regs, pc, .. } = &self.machine;
        let (status, fault) = match ending.map(|ending| *ending) {
            Some(Ending::Exit(status)) => (Some(status as u8), None),
            Some(Ending::Fault(cause)) => (None, Some(self.machine.locate(cause).to_string())),
            None => (None, None),
        };
        let vgpr = |number: Reg| lanes(std::array::from_fn(|lane| regs.get(lane, V0 + number)));
        let traced = self.traces.iter().enumerate().rev();
        let mut slots = Vec::from_iter(
            traced.filter_map(|(word, &trace)| self.slot(word, trace?)).take(MAX_SLOTS),
        );
        slots.reverse();
        Moment {
            steps: self.steps,
            line: program.instruction(*pc).1,
            status,
            fault,
            is_at_limit: false,
            exec: regs.get(0, EXEC),
            vcc: regs.get(0, VCC),
            scc: regs.get(0, SCC),
            sgprs: (0..SGPR_COUNT).map(|number| if_set(regs.get(0, number))).collect(),
            vgprs: (0..program.vgpr_count).map(vgpr).collect(),
            slots,
            output: String::new(),
        }
    }

    /// Of the calls that have returned, only those just above the running one are shown.
    fn slot(&self, word: usize, trace: Trace) -> Option<Slot> {
        let (Machine { program, scratch, .. }, is_fresh) =
            (&self.machine, trace.steps == self.steps);
        (trace.frame.0 <= self.calls.len()).then(|| Slot {
            address: 4 * word,
            state: match trace.state {
                State::LastUse if !is_fresh => State::Dead,
                _ if !self.is_in_progress(trace.frame) => State::Abandoned,
                state => state,
            },
            is_fresh,
            stored_by: program.instruction(trace.stored_by).1,
            touched_by: program.instruction(trace.touched_by).1,
            lanes: lanes(std::array::from_fn(|lane| scratch.get(lane, word))),
        })
    }
}

fn lanes(row: Row) -> Lanes {
    row.map(if_set)
}

fn if_set(word: u32) -> Option<u32> {
    (word != GARBAGE).then_some(word)
}
