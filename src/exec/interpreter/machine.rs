//! The state of a running program, and the loop that runs it.

use std::io::{Read, Write};

use super::cell::Cell;
use super::code::{Op, Pc, Program, Reg};
use super::lanes;
use super::memory::{Memory, constant};
use super::trap::{NATIVE_STACK_BYTES, Trap, Use};
use crate::exec::library::Library;
use crate::exec::limits::Meter;
use crate::exec::{Limits, Run, Stats};
use crate::ir::{BinaryOp, Outcomes, Type};

/// A call in progress, as its caller left off.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub call: Pc,
    /// Where the caller's registers start, and which of them takes the result.
    pub base: usize,
    pub result: Reg,
    pub local_count: usize,
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub memory: Memory,
    pub library: Library<'a>,
    /// The registers of all calls in progress. The running function's are `base..top`.
    pub registers: Vec<Cell>,
    pub base: usize,
    pub top: usize,
    pub frames: Vec<Frame>,
    /// The operation that left [`Machine::run_within_call`].
    pub pc: usize,
    pub block_counts: Vec<u64>,
    steps: u64,
    meter: Meter,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        input: &'a mut dyn Read,
        output: &'a mut dyn Write,
        limits: &Limits,
    ) -> Self {
        Machine {
            program,
            memory: Memory::new(program, limits),
            library: Library::new(
                input,
                output,
                limits,
                program.is_buaa,
                &program.shared_variables,
            ),
            registers: Vec::new(),
            base: 0,
            top: 0,
            frames: Vec::new(),
            pc: program.routines[program.main].start as usize,
            block_counts: vec![0; program.blocks.len()],
            steps: 0,
            meter: Meter::new(limits),
        }
    }

    pub fn run(&mut self) -> Run {
        let result = self.start().and_then(|()| self.execute());
        let flushed = self.library.flush().map_err(Trap::from);
        let result = result.and_then(|status| flushed.map(|()| status));
        let opcodes = self.opcode_counts();
        let stats = Stats { instructions: opcodes.values().sum(), ..Stats::default() };
        let result = result.map_err(|trap| self.describe(trap));
        Run { stats, opcodes, ..self.library.finish(result) }
    }

    fn set_globals(&mut self) -> Result<(), Trap> {
        let module = &self.program.module;
        for (global, object) in module.globals.values().zip(&self.program.objects[1..]) {
            for piece in &global.initial {
                let value = constant(piece.value, &self.program.objects);
                let value =
                    Cell { bits: value.bits.wrapping_add_signed(piece.addend.into()), ..value };
                self.memory.pages.write(
                    object.start + u64::from(piece.offset),
                    piece.size(&module.types) as u32,
                    value,
                )?;
            }
        }
        Ok(())
    }

    pub fn start(&mut self) -> Result<(), Trap> {
        self.set_globals()?;
        self.start_library()?;
        self.enter(self.program.main)
    }

    pub fn execute(&mut self) -> Result<i32, Trap> {
        loop {
            match *self.run_within_call()? {
                Op::Call { to, callee, args } => self.call(to, callee, args as usize)?,
                Op::CallOpen(to, call) => {
                    if let Some(status) =
                        self.call_open(to, &self.program.open_calls[call as usize])?
                    {
                        return Ok(status);
                    }
                }
                Op::Return(value) => {
                    let value = self.registers[self.base + value as usize];
                    if !self.leave(value) {
                        return Ok(Use::ExitStatus.check(value, self.memory.checks)? as i32);
                    }
                }
                _ => return Err(Trap::Unreachable),
            }
        }
    }

    /// Runs until an operation needs more than this function's registers and memory.
    #[inline(never)]
    fn run_within_call(&mut self) -> Result<&'a Op, Trap> {
        let (code, memory) = (&self.program.code[..], &mut self.memory);
        let regs = &mut self.registers[self.base..self.top];
        let mut pc = self.pc;
        // A block's `Count` is done by whatever leads to it, which saves a dispatch.
        let mut arrive = |target: Pc, here: &mut usize| {
            let Op::Count { block, len } = code[target as usize] else {
                return Ok(target as usize);
            };
            self.block_counts[block as usize] += 1;
            if self.steps > self.meter.next_check {
                *here = target as usize;
                self.meter.check(self.steps)?;
            }
            self.steps += u64::from(len);
            Ok::<_, Trap>(target as usize + 1)
        };
        loop {
            self.pc = pc;
            let get = |reg: Reg| regs[reg as usize];
            let integer = |a: Reg, b: Reg, op: fn(u32, u32) -> u32| {
                get(a).with(get(b), op(get(a).bits as u32, get(b).bits as u32).into())
            };
            let op = &code[pc];
            pc += 1;
            let (to, result) = match *op {
                Op::Move(to, from) => (to, get(from)),
                Op::Add(to, a, b) => (to, integer(a, b, u32::wrapping_add)),
                Op::Sub(to, a, b) => (to, integer(a, b, u32::wrapping_sub)),
                Op::Mul(to, a, b) => (to, integer(a, b, u32::wrapping_mul)),
                Op::Binary(op, ty, to, a, b) => {
                    (to, binary(op, ty, get(a), get(b), memory.checks)?)
                }
                Op::Compare(predicate, ty, to, a, b) => {
                    (to, get(a).with(get(b), predicate.holds(ty, get(a).bits, get(b).bits).into()))
                }
                Op::Cast(op, [from, into], to, value) => (to, get(value).cast(op, from, into)),
                // The optimiser may have moved it to where its result is not used.
                Op::Select(to, condition, a, b) => match get(condition) {
                    unset if unset.is_unset() && memory.checks => (to, unset),
                    condition => (to, get(if condition.bits != 0 { a } else { b })),
                },
                Op::Alloca(to, local) => {
                    (to, memory.allocate(&self.program.locals[local as usize])?)
                }
                Op::GrowStack { total, bytes } => match get(total).bits + u64::from(bytes) {
                    sum if sum >= NATIVE_STACK_BYTES.into() && memory.checks => {
                        return Err(Trap::AllocaInLoop);
                    }
                    sum => (total, Cell::number(sum)),
                },
                Op::Index { is_long, to, base, index, stride } => {
                    let (base, index) = (get(base), get(index));
                    let bytes = match is_long {
                        true => (index.bits as i64).wrapping_mul(stride.into()),
                        false => i64::from(index.bits as i32) * i64::from(stride),
                    };
                    (to, base.advanced(index, bytes))
                }
                Op::Load(size, to, address) => (to, memory.load(get(address), size)?),
                Op::Store { size, value, address } => {
                    memory.store(get(address), size, get(value))?;
                    continue;
                }
                Op::Lane(ref op) => {
                    lanes::run(op, regs, memory)?;
                    continue;
                }
                Op::Count { .. } => {
                    pc = arrive(pc as Pc - 1, &mut self.pc)?;
                    continue;
                }
                Op::Jump(target) => {
                    pc = arrive(target, &mut self.pc)?;
                    continue;
                }
                Op::Branch { condition, if_true, if_false } => {
                    let bits = Use::Branch.check(get(condition), memory.checks)?;
                    pc = if bits != 0 {
                        arrive(if_true, &mut self.pc)?
                    } else {
                        arrive(if_false, &mut self.pc)?
                    };
                    continue;
                }
                Op::BranchIf { outcomes, lhs, rhs, if_true, if_false } => {
                    let outcome = Outcomes::of(get(lhs).bits as i32, get(rhs).bits as i32);
                    let condition = get(lhs).with(get(rhs), outcomes.intersects(outcome).into());
                    let bits = Use::Branch.check(condition, memory.checks)?;
                    pc = if bits != 0 {
                        arrive(if_true, &mut self.pc)?
                    } else {
                        arrive(if_false, &mut self.pc)?
                    };
                    continue;
                }
                Op::Call { .. } | Op::CallOpen(..) | Op::Return(_) | Op::Unreachable => {
                    return Ok(op);
                }
            };
            regs[to as usize] = result;
        }
    }
}

#[inline(always)]
fn binary(op: BinaryOp, ty: Type, a: Cell, b: Cell, checks: bool) -> Result<Cell, Trap> {
    let result = match ty {
        Type::I32 => op.apply(Type::I32, a.bits, b.bits),
        Type::FLOAT => op.apply(Type::FLOAT, a.bits, b.bits),
        _ => op.apply(ty, a.bits, b.bits),
    };
    match result {
        Some(bits) if a.is_unset() || b.is_unset() => Ok(Cell::of_partly_unset(op, ty, a, b, bits)),
        Some(bits) => Ok(Cell::number(bits)),
        None => divided_by_zero(op, a, b, checks),
    }
}

/// Unchecked, the result is that of ARM, which does not trap.
#[cold]
fn divided_by_zero(op: BinaryOp, a: Cell, b: Cell, checks: bool) -> Result<Cell, Trap> {
    if checks && !b.is_unset() {
        return Err(Trap::DivisionByZero);
    }
    Ok(a.with(b, if matches!(op, BinaryOp::SRem | BinaryOp::URem) { a.bits } else { 0 }))
}
