//! Runs a program line by line to one moment, and lets a debugger look at its memory there.
//!
//! As on a real machine, a *breakpoint* is an operation that traps. The program is translated anew
//! with one before each load, store and call, and with all its variables in memory.

use super::Interpreter;
use super::cell::{Cell, byte_mask};
use super::code::{Program, Storage};
use super::machine::Machine;
use super::memory::FIRST_FUNCTION;
use super::translate::translate;
use super::trap::Trap;
use crate::diagnostic::Result;
use crate::exec::goal::{IsGoal, Printed};
use crate::exec::{Goal, Limits, Standstill};
use crate::ir::InstKind;
use crate::support::source::Span;

/// A program that has stopped.
#[derive(Clone, Copy)]
pub(crate) struct Paused<'a>(&'a Machine<'a>);

/// A variable, or a block of the heap.
#[derive(Clone, Copy)]
pub(crate) struct Object {
    /// No two objects have the same one at the same time.
    pub number: u32,
    /// The name in its declaration, or the call that has allocated it.
    pub origin: Span,
    pub len: u64,
    pub is_block: bool,
    pub has_ended: bool,
}

/// A call in progress.
pub(crate) struct Call<'a> {
    pub function: &'a str,
    /// What it does next, or the call that it waits for.
    pub at: Span,
    pub locals: Vec<Object>,
    pub arguments: Vec<Target<'a>>,
}

/// Where a pointer leads.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Unset,
    /// With the offset, which may be outside it.
    Object(Object, i64),
    Function(&'a str),
    /// Its object has ended, and another has taken its number.
    Gone,
    Address(u64),
}

impl Interpreter {
    /// A step goes to the next line, as `line_of` numbers them. Code on line 0 is passed through.
    pub(crate) fn moment<T>(
        self,
        (input, limits, goal): (&[u8], &Limits, &Goal),
        line_of: impl Fn(Span) -> u32,
        look: impl Fn(Paused<'_>) -> T,
    ) -> Result<(Standstill, T)> {
        let Program { module, source, is_buaa, .. } = self.0;
        let program = Program { is_buaa, ..translate(module, &source, true)? };
        let lines =
            Vec::from_iter((0..program.code.len()).map(|pc| line_of(inst_at(&program, pc).span)));
        Ok(goal.reach(|is_goal| {
            let (mut input, printed) = (input, Printed::default());
            let mut output = &printed;
            let (mut machine, mut steps) =
                (Machine::new(&program, &mut input, &mut output, limits), 0);
            let ending = run_until(&mut machine, &lines, &mut steps, is_goal).transpose();
            let ending = ending.map(|result| result.map_err(|trap| machine.describe(trap)));
            (Standstill::new((steps, lines[machine.pc]), ending, &printed), look(Paused(&machine)))
        }))
    }
}

fn inst_at(program: &Program, pc: usize) -> &crate::ir::Inst {
    let site = program.sites[pc];
    &program.module.functions[site.function].insts[site.inst]
}

/// Gives the exit status, if the program ends before the goal.
fn run_until(
    machine: &mut Machine<'_>,
    lines: &[u32],
    steps: &mut u64,
    is_goal: IsGoal<'_>,
) -> std::result::Result<Option<i32>, Trap> {
    machine.start()?;
    // The depth, the line and the place of the latest breakpoint.
    let mut latest = (0, 0, 0);
    loop {
        match machine.execute() {
            Err(Trap::Unreachable)
                if inst_at(machine.program, machine.pc).kind != InstKind::Unreachable => {}
            result => return result.map(Some),
        }
        let (depth, line, pc) = (machine.frames.len(), lines[machine.pc], machine.pc);
        if line > 0 {
            // A loop may come back to the same line.
            if (depth, line) != (latest.0, latest.1) || pc <= latest.2 {
                if is_goal(*steps, line) {
                    return Ok(None);
                }
                *steps += 1;
            }
            latest = (depth, line, pc);
        }
        machine.pc += 1;
    }
}

impl<'a> Paused<'a> {
    fn object(self, number: u32) -> Object {
        let object = &self.0.memory.objects[number as usize];
        Object {
            number,
            origin: self.0.program.origins[object.origin as usize],
            len: object.len.into(),
            is_block: object.storage == Storage::Heap,
            has_ended: object.has_ended,
        }
    }

    pub fn globals(self) -> impl Iterator<Item = Object> {
        (1..self.0.program.objects.len() as u32).map(move |number| self.object(number))
    }

    /// The oldest first, with those that have been freed.
    pub fn blocks(self) -> impl Iterator<Item = Object> {
        let all = (1..self.0.memory.objects.len() as u32).map(move |number| self.object(number));
        all.filter(|object| object.is_block)
    }

    pub fn depth(self) -> usize {
        self.0.frames.len() + 1
    }

    /// `main` is at depth 0.
    pub fn call(self, depth: usize) -> Call<'a> {
        let Machine { program, memory, frames, registers, .. } = self.0;
        let (pc, base, end) =
            frames.get(depth).map_or((self.0.pc, self.0.base, memory.local_count), |frame| {
                (frame.call as usize, frame.base, frame.local_count)
            });
        let start = frames[..depth].last().map_or(0, |caller| caller.local_count);
        let function = &program.module.functions[program.sites[pc].function];
        let arguments = registers.iter().skip(base).take(function.params.len());
        Call {
            function: &function.name,
            at: inst_at(program, pc).span,
            locals: memory.locals[start..end].iter().map(|&number| self.object(number)).collect(),
            arguments: arguments.map(|&cell| self.target(cell)).collect(),
        }
    }

    fn cell(self, object: Object, offset: u64, size: u32) -> Option<Cell> {
        let start = self.0.memory.objects[object.number as usize].start;
        let is_inside = offset + u64::from(size) <= object.len;
        is_inside.then(|| self.0.memory.pages.read(start + offset, size))
    }

    /// Of up to 8 bytes, unless they are not all set.
    pub fn bits(self, object: Object, offset: u64, size: u32) -> Option<u64> {
        let cell = self.cell(object, offset, size)?;
        let mask = u64::MAX >> (64 - 8 * size);
        (cell.unset_bytes() & byte_mask(size) == 0).then_some(cell.bits & mask)
    }

    pub fn pointer(self, object: Object, offset: u64) -> Target<'a> {
        self.cell(object, offset, 8).map_or(Target::Unset, |cell| self.target(cell))
    }

    fn target(self, pointer: Cell) -> Target<'a> {
        let (memory, functions) = (&self.0.memory, &self.0.program.module.functions);
        let index = pointer.bits.checked_sub(FIRST_FUNCTION).and_then(|it| it.try_into().ok());
        match memory.object(pointer) {
            _ if pointer.is_unset() => Target::Unset,
            _ if let Some(function) = index.and_then(|index| functions.values().nth(index)) => {
                Target::Function(&function.name)
            }
            Some((_, Some(offset))) => {
                Target::Object(self.object(memory.traced(pointer).tag), offset)
            }
            Some((_, None)) => Target::Gone,
            None => Target::Address(pointer.bits),
        }
    }
}
