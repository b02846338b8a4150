//! Calls and returns, and the runtime library as the callee sees it under LLVM's C convention.

use std::ops::Range;

use super::isa::{Inst, Op};
use super::machine::{Ending, Machine, Stop, fault};
use super::memory::GlobalMemory;
use super::memory_access::in_scratch;
use super::program::Import;
use super::registers::{GARBAGE, Reg, Registers, SCC, V0, VCC};
use super::scratch::Scratch;
use crate::exec::fault::Cause;
use crate::exec::library::{Caller, Library, Native, Outcome};
use crate::runtime::CType;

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
            let line = self.program.origins[self.pc].source_line;
            self.calling_line = if line == 0 { self.calling_line } else { line };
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
                Err(Cause::out_of_stack(stack.end - stack.start, "for local arrays").into())
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn call_library(&mut self, address: u64) -> Result<usize, Stop> {
        let no_code =
            |address| fault(format!("bad address: there is no instruction at {address:#x}"));
        let import = self.program.import_at(address).ok_or_else(|| no_code(address))?;

        // A function begins by waiting for its caller's loads.
        self.loads.wait(0);
        if self.regs.exec() != 1 {
            return Err(fault(format!(
                "the runtime library is called with EXEC = {:#x}, but lane 0 alone must be on",
                self.regs.exec()
            )));
        }
        let Import::Native(native) = import else {
            return Err(Box::new(Ending::Exit(self.regs.get(0, V0) as i32)));
        };
        let result = match self.call_native(native)? {
            Outcome::Returned(bits) => bits,
            Outcome::Exited(status) => return Err(Box::new(Ending::Exit(status))),
        };
        self.scramble();
        for word in 0..native.function.result.map_or(0, CType::words) {
            self.regs.set(0, V0 + word, (result >> (32 * word)) as u32);
        }

        let return_address = self.regs.pair(0, RETURN_ADDRESS);
        self.program.inst_at(return_address).ok_or_else(|| no_code(return_address))
    }

    fn call_native(&mut self, native: Native) -> Result<Outcome, Cause> {
        let words = native.function.params.iter().map(|ty| ty.words()).sum();
        self.with_library(words, |library, caller| library.call(native, caller))
    }

    pub fn start_library(&mut self) -> Result<(), Cause> {
        self.with_library(0, |library, caller| library.start(caller))
    }

    /// The arguments that are in registers have so many `words`.
    fn with_library<T>(
        &mut self,
        words: Reg,
        act: impl FnOnce(&mut Library<'_>, &mut Arguments<'_>) -> T,
    ) -> T {
        let mut caller = Arguments {
            memory: &mut self.memory,
            scratch: &mut self.scratch,
            regs: &self.regs,
            fixed: V0..V0 + words,
            further: 0,
            null: self.program.near_null.start,
        };
        act(&mut self.library, &mut caller)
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

/// Those of `...` lie in memory, aligned to 4 bytes. Their address is one more argument.
struct Arguments<'a> {
    memory: &'a mut GlobalMemory,
    scratch: &'a mut Scratch,
    regs: &'a Registers,
    /// The registers that are yet to be read.
    fixed: Range<Reg>,
    /// How many bytes have been read of those in memory.
    further: u64,
    /// The address that the program's own pointers count from.
    null: u64,
}

impl Arguments<'_> {
    fn scratch_word(&mut self, address: u64) -> Option<usize> {
        self.scratch.reach(in_scratch(address & !3)?)
    }

    fn word_around(&mut self, address: u64) -> Result<u32, Cause> {
        let in_scratch = self.scratch_word(address).map(|word| self.scratch.get(0, word));
        in_scratch
            .or_else(|| self.memory.load(address & !3))
            .ok_or_else(|| self.bad_address(address))
    }

    fn bad_address(&self, address: u64) -> Cause {
        Cause::Program(format!(
            "bad address: {address:#x}, which the runtime library is given, {}",
            self.memory.explain(address)
        ))
    }
}

impl Caller for Arguments<'_> {
    type Error = Cause;

    fn argument(&mut self, ty: CType) -> Result<u64, Cause> {
        if self.fixed.is_empty() {
            let (start, offset) = (self.regs.pair(0, self.fixed.end), self.further);
            self.further += u64::from(4 * ty.words());
            return self.load(start, offset, 4 * ty.words() as u8);
        }
        let words = self.fixed.by_ref().take(ty.words() as usize).zip([0, 32]);
        Ok(words.map(|(reg, shift)| u64::from(self.regs.get(0, reg)) << shift).sum())
    }

    fn pointer_base(&self) -> u64 {
        self.null
    }

    fn load(&mut self, start: u64, offset: u64, size: u8) -> Result<u64, Cause> {
        (0..u64::from(size)).rev().map(|index| start.wrapping_add(offset + index)).try_fold(
            0,
            |bits, at| {
                Ok(bits << 8 | u64::from(self.word_around(at)?.to_le_bytes()[at as usize % 4]))
            },
        )
    }

    fn store(&mut self, start: u64, offset: u64, size: u8, bits: u64) -> Result<(), Cause> {
        for (index, byte) in (0..size.into()).zip(bits.to_le_bytes()) {
            let at = start.wrapping_add(offset + index);
            let mut bytes = self.word_around(at)?.to_le_bytes();
            bytes[at as usize % 4] = byte;
            match self.scratch_word(at) {
                Some(word) => self.scratch.set(0, word, u32::from_le_bytes(bytes)),
                None => self
                    .memory
                    .store(at & !3, u32::from_le_bytes(bytes))?
                    .ok_or_else(|| self.bad_address(at))?,
            }
        }
        Ok(())
    }
}
