//! Calls and returns.

use super::cell::Cell;
use super::code::{External, OpenCall, Pc, Reg, Target};
use super::machine::{Frame, Machine};
use super::memory::FIRST_FUNCTION;
use super::trap::{Trap, Use};
use crate::exec::fault::Cause;
use crate::exec::library::Outcome;
use crate::ir::FuncId;
use crate::support::id::EntityRef;
use crate::support::text::counted;

/// More than a native stack of 8 MiB holds.
const MAX_DEPTH: usize = 1_000_000;
/// 512 MiB of them.
const MAX_REGISTERS: usize = 1 << 25;

impl Machine<'_> {
    #[inline(always)]
    pub fn call(&mut self, result: Reg, callee: FuncId, args: usize) -> Result<(), Trap> {
        let frame = Frame {
            call: self.pc as Pc,
            base: self.base,
            result,
            local_count: self.memory.local_count,
        };
        self.enter(callee)?;
        self.frames.push(frame);
        let args = &self.program.arguments[args..][..self.program.routines[callee].param_count];
        for (index, &arg) in args.iter().enumerate() {
            self.registers[self.base + index] = self.registers[frame.base + arg as usize];
        }
        Ok(())
    }

    #[inline(always)]
    pub fn enter(&mut self, function: FuncId) -> Result<(), Trap> {
        let routine = &self.program.routines[function];
        let top = self.top + routine.register_count;
        if self.frames.len() == MAX_DEPTH || top > MAX_REGISTERS {
            return Err(Trap::OutOfStack);
        }
        if top > self.registers.len() {
            self.registers.resize(top, Cell::ZERO);
        }
        self.registers[top - routine.constants.len()..top].copy_from_slice(&routine.constants);
        (self.base, self.top, self.pc) = (self.top, top, routine.start as usize);
        Ok(())
    }

    /// Returns `false` if there is no caller to return to.
    #[inline(always)]
    pub fn leave(&mut self, value: Cell) -> bool {
        let Some(frame) = self.frames.pop() else { return false };
        self.memory.end_locals(frame.local_count);
        self.registers[frame.base + frame.result as usize] = value;
        (self.top, self.base, self.pc) = (self.base, frame.base, frame.call as usize + 1);
        true
    }

    /// Gives the exit status, if the call ends the program.
    pub fn call_open(&mut self, to: Reg, call: &OpenCall) -> Result<Option<i32>, Trap> {
        let external = match call.target {
            Target::External(external) => external,
            Target::Pointer(pointer, args) => {
                let id = self.function_at(pointer, call.args.len())?;
                let function = &self.program.module.functions[id];
                if !function.is_declaration() {
                    return self.call(to, id, args as usize).map(|()| None);
                }
                External::named(&function.name).ok_or_else(|| {
                    Cause::Program(format!("`{}` is never defined", function.name))
                })?
            }
        };
        self.registers[self.base + to as usize] = match self.call_library(external, call)? {
            Outcome::Returned(result) => result,
            Outcome::Exited(status) => return Ok(Some(status)),
        };
        self.pc += 1;
        Ok(None)
    }

    /// The function that a call with `count` arguments reaches through `pointer`.
    fn function_at(&self, pointer: Reg, count: usize) -> Result<FuncId, Trap> {
        let pointer =
            Use::Address.check(self.registers[self.base + pointer as usize], self.memory.checks)?;
        let functions = &self.program.module.functions;
        let index =
            pointer.checked_sub(FIRST_FUNCTION).filter(|&index| index < functions.len() as u64);
        let found = index.map(|index| FuncId::new(index as usize));
        let complaint = match found.map(|id| (id, &functions[id])) {
            Some((id, function)) if function.params.len() <= count => return Ok(id),
            Some((_, function)) => {
                format!(
                    "`{}` takes {}, but is called with {count}",
                    function.name,
                    counted(function.params.len(), "argument")
                )
            }
            None if pointer == 0 => "a call through a null pointer".into(),
            None => "a call through a pointer that leads to no function".into(),
        };
        Err(Cause::Program(complaint).into())
    }
}
