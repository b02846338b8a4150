//! Runs the wave to one moment and shows its state there, for a debugger.

use serde::Serialize;

use super::isa::{Encoding, Inst, Op};
use super::kept_lanes::KeptLanes;
use super::machine::{Ending, Machine, Stop};
use super::program::Program;
use super::registers::{
    EXEC, GARBAGE, LANES, Reg, Row, SCC, SGPR_COUNT, V0, VCC, VGPR_COUNT, active_lanes,
};
use crate::exec::fault::Cause;
use crate::exec::goal::{IsGoal, Printed};
use crate::exec::{Goal, Limit, Limits, Standstill};

/// Of a deeper stack, only this many words at the top are shown.
const MAX_SLOTS: usize = 64;

/// A step is an instruction, and a line is one of the assembly.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Moment {
    #[serde(flatten)]
    standstill: Standstill,
    exec: u32,
    /// The lanes that will keep the result of the next vector instruction.
    kept: u32,
    vcc: u32,
    scc: u32,
    /// Each by its number. A word is `None` if it has not been set, or a call has overwritten it.
    sgprs: Vec<Register<Option<u32>>>,
    vgprs: Vec<Register<Lanes>>,
    slots: Vec<Slot>,
}

#[derive(Serialize)]
struct Register<T> {
    contents: T,
    #[serde(flatten)]
    history: History,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct History {
    /// The line that has last written the register.
    written_by: u32,
    /// Whether it has a bit for each lane: a comparison's result, or what is made of such bits.
    is_mask: bool,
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
    let lines = Vec::from_iter((0..program.code.len()).map(|pc| program.instruction(pc).1));
    goal.reach(|is_goal| {
        let (mut input, printed) = (input, Printed::default());
        let mut output = &printed;
        let mut stepper = Stepper {
            machine: Machine::new(program, &mut input, &mut output, limits),
            lines: &lines,
            steps: 0,
            calls: vec![(0, usize::MAX)],
            traces: Vec::new(),
            histories: vec![History::default(); (V0 + VGPR_COUNT) as usize],
        };
        let ending = stepper.run_until(is_goal, limits).err();
        let goes_on = ending.is_none() && stepper.machine.regs.exec() != 1;
        let moment = stepper.show(ending, &printed);
        let kept = goes_on.then(|| stepper.look_ahead()).flatten();
        Moment { kept: kept.unwrap_or(moment.exec), ..moment }
    })
}

struct Stepper<'a> {
    machine: Machine<'a>,
    /// Of each instruction.
    lines: &'a [u32],
    steps: u64,
    /// The calls in progress: when each began, and the instruction that it returns to.
    calls: Vec<(u64, usize)>,
    /// By word of scratch.
    traces: Vec<Option<Trace>>,
    /// By register.
    histories: Vec<History>,
}

impl Stepper<'_> {
    fn run_until(&mut self, is_goal: IsGoal<'_>, limits: &Limits) -> Result<(), Stop> {
        while !is_goal(self.steps, self.lines[self.machine.pc]) {
            if Some(self.steps) == limits.max_steps {
                return Err(Cause::Limit(Limit::Steps, self.steps).into());
            }
            self.step()?;
        }
        Ok(())
    }

    /// Runs on, to learn which lanes keep the result of the next vector instruction.
    fn look_ahead(self) -> Option<u32> {
        let Stepper { mut machine, mut steps, .. } = self;
        let (program, mut kept) = (machine.program, KeptLanes::new(machine.program));
        while !kept.has_looked_ahead() && kept.watches(program, &machine.regs, machine.pc, steps) {
            let Ok(next) = machine.run_one(machine.pc) else { break };
            (machine.pc, steps) = (next, steps + 1);
        }
        kept.of_first(program)
    }

    /// Executes one line of the assembly, which may be a pair of instructions.
    fn step(&mut self) -> Result<(), Stop> {
        let (program, pc) = (self.machine.program, self.machine.pc);
        let inst = &program.code[pc];
        let words = self.scratch_words();
        self.steps += 1;
        let mut next = self.machine.run_one(pc)?;
        self.note_results(inst, self.lines[pc]);
        if program.origins[next].encoding == Encoding::Paired {
            self.note_results(&program.code[next], self.lines[pc]);
            next = self.machine.run_one(next)?;
        }
        self.machine.pc = next;
        words.into_iter().for_each(|(word, state)| self.touch(word, state, pc));
        match inst.op {
            Op::SCall | Op::SSwapPc if next != pc + 1 => self.calls.push((self.steps, pc + 1)),
            // The runtime library returns within the same step, with its result.
            Op::SSwapPc => self.histories[V0 as usize..][..2].fill(History::default()),
            Op::SSetPc => _ = self.calls.pop_if(|&mut (_, back)| back == next),
            _ => {}
        }
        Ok(())
    }

    fn note_results(&mut self, inst: &Inst, written_by: u32) {
        let is_mask = |&reg: &Reg| {
            reg == EXEC || self.histories.get(reg as usize).is_some_and(|it| it.is_mask)
        };
        let is_mask =
            matches!(inst.op, Op::Scalar(op) if op.is_bitwise()) && inst.src.iter().any(is_mask);
        let words = if matches!(inst.op, Op::Wide(_) | Op::Double(_)) { 2 } else { inst.width };
        for history in self.histories[inst.dst as usize..].iter_mut().take(words.into()) {
            *history = History { written_by, is_mask };
        }
        self.histories[inst.mask_dst as usize] = History { written_by, is_mask: true };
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

    fn show(&self, ending: Option<Stop>, printed: &Printed) -> Moment {
        let Machine { program, regs, pc, .. } = &self.machine;
        let ending = ending.map(|ending| match *ending {
            Ending::Exit(status) => Ok(status),
            Ending::Fault(cause) => Err(self.machine.locate(cause).without_source_line()),
        });
        let history = |reg: Reg| self.histories[reg as usize];
        let sgpr = |reg| Register { contents: if_set(regs.get(0, reg)), history: history(reg) };
        let vgpr = |reg| Register {
            contents: lanes(std::array::from_fn(|lane| regs.get(lane, reg))),
            history: history(reg),
        };
        let traced = self.traces.iter().enumerate().rev();
        let mut slots = Vec::from_iter(
            traced.filter_map(|(word, &trace)| self.slot(word, trace?)).take(MAX_SLOTS),
        );
        slots.reverse();
        Moment {
            standstill: Standstill::new((self.steps, self.lines[*pc]), ending, printed),
            exec: regs.get(0, EXEC),
            kept: 0,
            vcc: regs.get(0, VCC),
            scc: regs.get(0, SCC),
            sgprs: (0..SGPR_COUNT).map(sgpr).collect(),
            vgprs: (V0..V0 + program.vgpr_count).map(vgpr).collect(),
            slots,
        }
    }

    /// Of the calls that have returned, only those just above the running one are shown.
    fn slot(&self, word: usize, trace: Trace) -> Option<Slot> {
        let (scratch, is_fresh) = (&self.machine.scratch, trace.steps == self.steps);
        (trace.frame.0 <= self.calls.len()).then(|| Slot {
            address: 4 * word,
            state: match trace.state {
                State::LastUse if !is_fresh => State::Dead,
                _ if !self.is_in_progress(trace.frame) => State::Abandoned,
                state => state,
            },
            is_fresh,
            stored_by: self.lines[trace.stored_by],
            touched_by: self.lines[trace.touched_by],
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
