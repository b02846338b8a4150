//! Calls and returns, and the runtime library as the callee sees it under LLVM's C convention.

use std::ops::Range;

use super::isa::{Inst, Op};
use super::machine::{Ending, Machine, Stop, fault};
use super::memory::GlobalMemory;
use super::memory_access::in_scratch;
use super::program::{Import, LIBRARY_BASE};
use super::registers::{GARBAGE, Reg, SCC, V0, VCC};
use super::scratch::Scratch;
use crate::exec::fault::Cause;
use crate::exec::library::Array;
use crate::runtime::{Builtin, Dialect, Kind};

const RETURN_ADDRESS: Reg = 30;
const STACK_POINTER: Reg = 32;
/// In a file that has a stack of local arrays, this register holds its top.
const ARRAY_POINTER: Reg = 38;
const CALLER_SAVED_SGPRS: [Range<Reg>; 6] = [0..30, 40..48, 56..64, 72..80, 88..96, VCC..VCC + 2];
/// How much of the stack a library function is taken to overwrite.
const LIBRARY_FRAME_WORDS: i64 = 16;

impl Machine<'_> {
    /// Executes `s_call_b64`, `s_swappc_b64` or `s_setpc_b64`. Returns the next instruction.
    #[inline(always)]
    pub fn jump_and_link(&mut self, inst: &Inst) -> Result<usize, Stop> {
        let target = self.regs.pair(0, inst.src[0]);
        if inst.op != Op::SSetPc {
            self.regs.set_scalar_pair(inst.dst, self.program.origins[self.pc].address + 4);
        }
        if inst.op == Op::SCall {
            self.check_array_stack(|stack| stack.end)?;
            return Ok(inst.imm as usize);
        }
        self.program.inst_at(target).map_or_else(|| self.call_library(target), Ok)
    }

    /// Stops the program if the top of its stack of arrays is beyond `limit`.
    #[inline(always)]
    pub fn check_array_stack(&self, limit: impl Fn(&Range<u64>) -> u64) -> Result<(), Stop> {
        match &self.program.array_stack {
            Some(stack) if u64::from(self.regs.get(0, ARRAY_POINTER)) > limit(stack) => {
                Err(fault(format!(
                    "out of stack: all {} bytes for local arrays are in use; is the recursion too deep?",
                    stack.end - stack.start
                )))
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn call_library(&mut self, address: u64) -> Result<usize, Stop> {
        let no_code =
            |address| fault(format!("bad address: there is no instruction at {address:#x}"));
        let offset = address.wrapping_sub(LIBRARY_BASE);
        let import =
            self.program.imports.get((offset / 4) as usize).filter(|_| offset.is_multiple_of(4));
        let import = *import.ok_or_else(|| no_code(address))?;

        // A function begins by waiting for its caller's loads.
        self.loads.wait(0);
        if self.regs.exec() != 1 {
            return Err(fault(format!(
                "the runtime library is called with EXEC = {:#x}, but lane 0 alone must be on",
                self.regs.exec()
            )));
        }
        let result = match import {
            Import::Exit => return Err(Box::new(Ending::Exit(self.regs.get(0, V0) as i32))),
            Import::Builtin(builtin, dialect) => self.call_builtin(builtin, dialect)?,
        };
        self.scramble();
        if let Some(result) = result {
            self.regs.set(0, V0, result);
        }

        let return_address = self.regs.pair(0, RETURN_ADDRESS);
        self.program.inst_at(return_address).ok_or_else(|| no_code(return_address))
    }

    fn call_builtin(&mut self, builtin: Builtin, dialect: Dialect) -> Result<Option<u32>, Cause> {
        let array_position = builtin
            .params()
            .iter()
            .position(|kind| matches!(kind, Kind::IntArray | Kind::FloatArray));
        let start = self.regs.pair(0, V0 + array_position.unwrap_or(0) as Reg);
        let mut array =
            ArrayInMemory { memory: &mut self.memory, scratch: &mut self.scratch, start };
        let result = self.library.call(builtin, dialect, self.regs.get(0, V0), &mut array)?;
        Ok(builtin.result().map(|_| result))
    }

    /// Overwrites all that a callee may, in every lane, so that code which relies on it fails here too.
    fn scramble(&mut self) {
        let is_caller_saved = |&vgpr: &Reg| vgpr < 40 || vgpr % 16 < 8;
        for vgpr in (0..self.program.vgpr_count).filter(is_caller_saved) {
            self.regs.set_all_lanes(V0 + vgpr, GARBAGE);
        }
        for sgprs in CALLER_SAVED_SGPRS {
            self.regs.near()[sgprs.start as usize..sgprs.end as usize].fill(GARBAGE);
        }
        self.regs.set(0, SCC, self.regs.get(0, SCC) ^ 1);
        let frame = i64::from(self.regs.get(0, STACK_POINTER));
        for word in 0..LIBRARY_FRAME_WORDS {
            if let Some(word) = self.scratch.reach(frame + 4 * word) {
                self.scratch.scramble(word);
            }
        }
    }
}

struct ArrayInMemory<'a> {
    memory: &'a mut GlobalMemory,
    scratch: &'a mut Scratch,
    start: u64,
}

impl ArrayInMemory<'_> {
    fn address(&self, index: u32) -> u64 {
        self.start.wrapping_add(4 * u64::from(index))
    }

    fn scratch_word(&mut self, index: u32) -> Option<usize> {
        self.scratch.reach(in_scratch(self.address(index))?)
    }

    fn bad_element(&self, index: u32) -> Cause {
        let reason = self.memory.explain(self.address(index));
        Cause::Program(format!(
            "bad address: element {index} of the array given to the runtime library {reason}"
        ))
    }
}

impl Array for ArrayInMemory<'_> {
    type Error = Cause;

    fn get(&mut self, index: u32) -> Result<u32, Cause> {
        let in_scratch = self.scratch_word(index).map(|word| self.scratch.get(0, word));
        in_scratch
            .or_else(|| self.memory.load(self.address(index)))
            .ok_or_else(|| self.bad_element(index))
    }

    fn set(&mut self, index: u32, bits: u32) -> Result<(), Cause> {
        if let Some(word) = self.scratch_word(index) {
            self.scratch.set(0, word, bits);
            return Ok(());
        }
        self.memory.store(self.address(index), bits)?.ok_or_else(|| self.bad_element(index))
    }
}
