//! A run that stops at each call of [`PAUSE_SYMBOL`](super::PAUSE_SYMBOL), and shows its arguments.
//! The watcher puts those calls into the IR, so other runs pay nothing for this.

use std::io::{Read, Write};

use super::Interpreter;
use super::code::Op;
use super::machine::Machine;
use super::trap::Trap;
use crate::exec::Limits;
use crate::exec::fault::Cause;
use crate::support::source::Span;

/// An argument of a pause.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    pub bits: u64,
    pub is_unset: bool,
    /// For a pointer into an object: the span of what has made that, and the offset in it.
    pub target: Option<(Span, i64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Pause,
    Exit,
    Fault,
    Limit,
}

pub(crate) struct Watch<'a> {
    machine: Machine<'a>,
    last_stop: Option<Stop>,
}

impl<'a> Watch<'a> {
    pub fn new(
        interpreter: &'a Interpreter,
        input: &'a mut dyn Read,
        output: &'a mut dyn Write,
        limits: &Limits,
    ) -> Self {
        Watch { machine: Machine::new(&interpreter.0, input, output, limits), last_stop: None }
    }

    pub fn resume(&mut self) -> Stop {
        let machine = &mut self.machine;
        let result = match self.last_stop {
            None => machine.start().and_then(|()| machine.execute()),
            Some(Stop::Pause) => {
                machine.pc += 1;
                machine.execute()
            }
            Some(end) => return end,
        };
        *self.last_stop.insert(match result {
            Ok(_) => Stop::Exit,
            Err(Trap::Pause) => Stop::Pause,
            Err(Trap::Other(cause)) if matches!(*cause, Cause::Limit(..)) => Stop::Limit,
            Err(_) => Stop::Fault,
        })
    }

    /// Those of the pause at which the run stands.
    pub fn arguments(&self) -> impl Iterator<Item = Seen> {
        let Machine { program, memory, registers, base, pc, .. } = &self.machine;
        let Op::CallOpen(_, call) = program.code[*pc] else { unreachable!("a pause is a call") };
        program.open_calls[call as usize].args.iter().map(move |&(reg, ty)| {
            let cell = registers[base + reg as usize];
            let is_pointer = program.module.types.is_pointer(ty) && !cell.is_unset();
            let target =
                is_pointer.then(|| memory.object(cell)).flatten().and_then(|(object, offset)| {
                    Some((program.origins[object.origin as usize], offset?))
                });
            Seen { bits: cell.bits, is_unset: cell.is_unset(), target }
        })
    }

    /// How many calls are in progress.
    pub fn depth(&self) -> usize {
        self.machine.frames.len()
    }
}
