//! Calls and returns, and the runtime library.

use super::cell::Cell;
use super::code::{Pc, Reg};
use super::machine::{Frame, Machine, indexed};
use super::memory::Memory;
use super::trap::{Trap, Use};
use crate::exec::library::Array;
use crate::ir::FuncId;
use crate::runtime::{Builtin, Dialect};

/// More than a native stack of 8 MiB holds.
const MAX_DEPTH: usize = 1_000_000;
/// 256 MiB of them.
const MAX_REGISTERS: usize = 1 << 25;

impl Machine<'_> {
    #[inline(always)]
    pub fn call(&mut self, result: Reg, callee: FuncId, args: usize) -> Result<(), Trap> {
        let frame = Frame {
            call: self.pc as Pc,
            base: self.base,
            result,
            array_count: self.memory.arrays.len(),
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
        self.memory.arrays.truncate(frame.array_count);
        self.registers[frame.base + frame.result as usize] = value;
        (self.top, self.base, self.pc) = (self.base, frame.base, frame.call as usize + 1);
        true
    }

    pub fn call_library(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        number: Reg,
        array: Reg,
    ) -> Result<Cell, Trap> {
        let [number, start] = [number, array].map(|reg| self.registers[self.base + reg as usize]);
        let number = Use::Output.check(number, self.memory.checks)?;
        let mut array = ArrayInMemory { memory: &mut self.memory, start };
        self.library.call(builtin, dialect, number, &mut array).map(Cell::number)
    }
}

struct ArrayInMemory<'a> {
    memory: &'a mut Memory,
    start: Cell,
}

impl Array for ArrayInMemory<'_> {
    type Error = Trap;

    fn get(&mut self, index: u32) -> Result<u32, Trap> {
        Use::Output.check(
            self.memory.load(indexed(self.start, Cell::number(index), 1))?,
            self.memory.checks,
        )
    }

    fn set(&mut self, index: u32, bits: u32) -> Result<(), Trap> {
        self.memory.store(indexed(self.start, Cell::number(index), 1), Cell::number(bits))
    }
}
