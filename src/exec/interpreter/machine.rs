//! The state of a running program, and the loop that runs it.

use super::arithmetic::{binary, cast, compare, double_binary, double_cast};
use super::cell::Cell;
use super::code::{Domain, Op, Pc, Program, Reg};
use super::lanes;
use super::memory::Memory;
use super::trap::{NATIVE_STACK_BYTES, Trap, Use};
use crate::exec::library::Library;
use crate::exec::limits::Meter;
use crate::exec::{Limits, Run, Stats};
use crate::ir::BinaryOp;

/// A call in progress, as its caller left off.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub call: Pc,
    /// Where the caller's registers start, and which of them takes the result.
    pub base: usize,
    pub result: Reg,
    pub array_count: usize,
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
    pub fn new(program: &'a Program, library: Library<'a>, limits: &Limits) -> Self {
        Machine {
            program,
            memory: Memory::new(program, limits),
            library,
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
        let result = self.execute();
        let flushed = self.library.flush().map_err(Trap::from);
        let result = result.and_then(|status| flushed.map(|()| status));
        let opcodes = self.opcode_counts();
        Run {
            result: result.map_err(|trap| self.describe(trap)),
            stats: Stats { instructions: opcodes.values().sum(), ..Stats::default() },
            opcodes,
            timer_report: self.library.timers.report(),
        }
    }

    fn execute(&mut self) -> Result<i32, Trap> {
        self.memory.set_globals(self.program)?;
        self.enter(self.program.main)?;
        loop {
            match *self.run_within_call()? {
                Op::Call { to, callee, args } => self.call(to, callee, args as usize)?,
                Op::CallLibrary { to, builtin, dialect, number, array } => {
                    self.registers[self.base + to as usize] =
                        self.call_library(builtin, dialect, number, array)?;
                    self.pc += 1;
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
                get(a).with(get(b), op(get(a).bits, get(b).bits))
            };
            let op = &code[pc];
            pc += 1;
            let (to, result) = match *op {
                Op::Move(to, from) => (to, get(from)),
                Op::Add(to, a, b) => (to, integer(a, b, u32::wrapping_add)),
                Op::Sub(to, a, b) => (to, integer(a, b, u32::wrapping_sub)),
                Op::Mul(to, a, b) => (to, integer(a, b, u32::wrapping_mul)),
                Op::Binary(op, to, a, b) => match binary(op, get(a), get(b)) {
                    Some(bits) => (to, get(a).with(get(b), bits)),
                    None => (to, divided_by_zero(op, get(a), get(b), memory.checks)?),
                },
                Op::Compare(domain, outcomes, to, a, b) => {
                    (to, compare(domain, outcomes, get(a), get(b)))
                }
                Op::Cast(op, to, value) => (to, cast(op, get(value))),
                // The optimiser may have moved it to where its result is not used.
                Op::Select(to, condition, a, b) => match get(condition) {
                    unset if unset.is_unset() && memory.checks => (to, unset),
                    condition => (to, get(if condition.bits != 0 { a } else { b })),
                },
                Op::DoubleBinary(op, to, a, b) => (to, double_binary(op, get(a), get(b))),
                Op::DoubleCast(op, to, value) => (to, double_cast(op, get(value))),
                Op::Alloca { to, len, origin } => (to, memory.allocate(len, origin)?),
                Op::GrowStack { total, bytes } => match get(total).bits.saturating_add(bytes) {
                    NATIVE_STACK_BYTES.. if memory.checks => return Err(Trap::AllocaInLoop),
                    sum => (total, Cell::number(sum)),
                },
                Op::Index { to, base, index, stride } => {
                    (to, indexed(get(base), get(index), stride))
                }
                Op::Load(to, address) => (to, memory.load(get(address))?),
                Op::Store { value, address } => {
                    memory.store(get(address), get(value))?;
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
                    let condition = compare(Domain::Signed, outcomes, get(lhs), get(rhs));
                    let bits = Use::Branch.check(condition, memory.checks)?;
                    pc = if bits != 0 {
                        arrive(if_true, &mut self.pc)?
                    } else {
                        arrive(if_false, &mut self.pc)?
                    };
                    continue;
                }
                Op::Call { .. } | Op::CallLibrary { .. } | Op::Return(_) | Op::Unreachable => {
                    return Ok(op);
                }
            };
            regs[to as usize] = result;
        }
    }
}

/// The result points into the same array as `base`, wherever its address is.
#[inline(always)]
pub(super) fn indexed(base: Cell, index: Cell, stride: u32) -> Cell {
    let address = i64::from(base.bits as i32) + i64::from(index.bits as i32) * i64::from(stride);
    let bits = i32::try_from(address).unwrap_or_else(|_| far_out_of_range(address)) as u32;
    Cell { bits, tag: if index.is_unset() { index.tag } else { base.tag } }
}

#[cold]
fn far_out_of_range(address: i64) -> i32 {
    if address < 0 { i32::MIN } else { i32::MAX }
}

/// Unchecked, the result is that of ARM, which does not trap.
#[cold]
fn divided_by_zero(op: BinaryOp, a: Cell, b: Cell, checks: bool) -> Result<Cell, Trap> {
    if checks && !b.is_unset() {
        return Err(Trap::DivisionByZero);
    }
    Ok(a.with(b, if matches!(op, BinaryOp::SRem | BinaryOp::URem) { a.bits } else { 0 }))
}
