//! Calls of the library. The interpreter has the heap and the copying of memory for itself, so
//! that its checks see both.

use super::cell::Cell;
use super::code::{Argument, External, OpenCall, PAUSE_SYMBOL};
use super::machine::Machine;
use super::memory::Memory;
use super::trap::{Trap, Use};
use crate::exec::fault::Cause;
use crate::exec::library::{Caller, Errno, Native, Outcome};
use crate::ir::{MemoryOp, Type};
use crate::runtime::{CType, STACK_RELEASE_SYMBOL, STACK_TAKE_SYMBOL, STACK_TOP_SYMBOL};

impl External {
    pub fn named(name: &str) -> Option<External> {
        Some(match (name, MemoryOp::of(name)) {
            ("memmove" | "memcpy", _) | (_, Some(MemoryOp::Move)) => External::Move,
            ("memset", _) | (_, Some(MemoryOp::Set)) => External::Set,
            ("malloc", _) => External::Malloc,
            ("calloc", _) => External::Calloc,
            ("aligned_alloc", _) => External::AlignedAlloc,
            ("realloc", _) => External::Realloc,
            ("free", _) => External::Free,
            (STACK_TAKE_SYMBOL, _) => External::StackTake,
            (STACK_TOP_SYMBOL, _) => External::StackTop,
            (STACK_RELEASE_SYMBOL, _) => External::StackRelease,
            (PAUSE_SYMBOL, _) => External::Pause,
            _ => External::Native(Native::named(name)?),
        })
    }
}

impl Machine<'_> {
    pub fn start_library(&mut self) -> Result<(), Trap> {
        self.library.start(&mut Arguments::new(&mut self.memory, &[], &[]))
    }

    pub fn call_library(
        &mut self,
        callee: External,
        call: &OpenCall,
    ) -> Result<Outcome<Cell>, Trap> {
        let (registers, memory) = (&self.registers[self.base..], &mut self.memory);
        let cell = |index: usize| registers[call.args[index].0 as usize];
        let checks = memory.checks;
        let number = |index| Use::Address.check(cell(index), checks);
        let unset = Cell::unset(call.origin as usize);
        let result = match callee {
            External::Native(native) => {
                match self
                    .library
                    .call(native, &mut Arguments::new(memory, registers, &call.args))?
                {
                    Outcome::Returned(bits) => Cell::number(bits),
                    Outcome::Exited(status) => return Ok(Outcome::Exited(status)),
                }
            }
            External::Move | External::Set if number(2)? == 0 => cell(0),
            External::Move => {
                let from = memory.address(cell(1), number(2)?, false)?;
                let to = memory.address(cell(0), number(2)?, true)?;
                memory.pages.copy(to, from, number(2)?).map(|()| cell(0))?
            }
            External::Set => {
                let to = memory.address(cell(0), number(2)?, true)?;
                memory.pages.fill(to, number(2)?, cell(1)).map(|()| cell(0))?
            }
            External::Malloc => memory.malloc(number(0)?, 1, call.origin, unset)?,
            External::AlignedAlloc => memory.malloc(number(1)?, number(0)?, call.origin, unset)?,
            External::Calloc => {
                memory.malloc(number(0)?.saturating_mul(number(1)?), 1, call.origin, Cell::ZERO)?
            }
            External::Realloc if number(0)? == 0 => {
                memory.malloc(number(1)?, 1, call.origin, unset)?
            }
            External::Realloc if number(1)? != 0 => {
                memory.realloc(cell(0), number(1)?, call.origin)?
            }
            External::Pause => return Err(Trap::Pause),
            External::StackTake => memory.allocate_variable(number(0)?, call.origin)?,
            External::StackTop => Cell::number(memory.local_count as u64),
            External::StackRelease => {
                memory.end_locals(memory.local_count.min(number(0)? as usize));
                Cell::ZERO
            }
            External::Free if number(0)? == 0 => Cell::ZERO,
            External::Free | External::Realloc => match memory.free(cell(0)) {
                Err(trap) if checks => return Err(trap),
                _ => Cell::ZERO,
            },
        };
        let allocates = match callee {
            External::Malloc | External::Calloc | External::AlignedAlloc => true,
            External::Realloc => cell(1).bits != 0,
            _ => false,
        };
        if allocates && result == Cell::ZERO {
            self.library.set_errno(Errno::NoMemory, &mut Arguments::new(memory, &[], &[]))?;
        }
        Ok(Outcome::Returned(result))
    }
}

struct Arguments<'a> {
    memory: &'a mut Memory,
    registers: &'a [Cell],
    args: &'a [Argument],
    /// Those that are yet to be read.
    rest: &'a [Argument],
    /// The pointer that was last used.
    recent: Cell,
}

impl<'a> Arguments<'a> {
    fn new(memory: &'a mut Memory, registers: &'a [Cell], args: &'a [Argument]) -> Self {
        Arguments { memory, registers, args, rest: args, recent: Cell::ZERO }
    }

    /// The library knows only the bits of a pointer. The argument has the number of its object too.
    fn pointer(&mut self, start: u64, offset: u64) -> Cell {
        if self.recent.bits != start {
            let mut cells = self.args.iter().map(|&(reg, _)| self.registers[reg as usize]);
            let given = cells.find(|cell| cell.bits == start && !cell.is_unset());
            self.recent = self.memory.traced(given.unwrap_or(Cell::number(start)));
        }
        self.recent.advanced(Cell::ZERO, offset as i64)
    }
}

impl Caller for Arguments<'_> {
    type Error = Trap;

    fn argument(&mut self, wanted: CType) -> Result<u64, Trap> {
        let complaint = match self.rest.split_off_first() {
            Some(&(reg, ty))
                if ty.is_float() == matches!(wanted, CType::Float | CType::Double)
                    || !self.memory.checks =>
            {
                let bits = Use::Output.check(self.registers[reg as usize], self.memory.checks)?;
                return Ok(if wanted == CType::Int { Type::I32.wrap(bits) } else { bits });
            }
            None if !self.memory.checks => return Ok(0),
            None => "the format asks for more arguments than the call has",
            Some((_, ty)) if ty.is_float() => {
                "the format asks for an integer or a pointer, but the argument is a `double`"
            }
            Some(_) => "the format asks for a `double`, but the argument is none",
        };
        Err(Cause::Program(complaint.into()).into())
    }

    fn load(&mut self, start: u64, offset: u64, size: u8) -> Result<u64, Trap> {
        let pointer = self.pointer(start, offset);
        Use::Output.check(self.memory.load(pointer, size)?, self.memory.checks)
    }

    fn copy_byte(&mut self, start: u64, offset: u64) -> Result<u8, Trap> {
        let pointer = self.pointer(start, offset);
        Ok(self.memory.load(pointer, 1)?.bits as u8)
    }

    fn pointer_base(&self) -> u64 {
        0
    }

    fn store(&mut self, start: u64, offset: u64, size: u8, bits: u64) -> Result<(), Trap> {
        let pointer = self.pointer(start, offset);
        self.memory.store(pointer, size, Cell::number(bits))
    }
}
