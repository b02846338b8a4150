//! Runs steps for any set of lanes, with the host's vector instructions.
//!
//! Each operation is a loop of fixed length without a branch, which the Rust compiler vectorises.
//! It computes in all 32 lanes, and EXEC only chooses which results are kept. On x86-64 all of it
//! is compiled a second time for AVX2, and the choice is made when the program runs.

use multiversion::multiversion;

use super::rows::{blend, gather, row, row_mut, scatter};
use super::steps::{self, Exit, Runner, Step, global_base, near, perform_scalar};
use crate::exec::gfx::division::is_suspect;
use crate::exec::gfx::isa::{Inst, Op, VectorOp};
use crate::exec::gfx::memory::GlobalMemory;
use crate::exec::gfx::registers::{EXEC, LANES, NULL, NearWords, Reg, SHUFFLED_ROW, VCC};
use crate::exec::gfx::scratch::{Scratch, word_at};
use crate::exec::gfx::shuffle::Shuffle;
use crate::exec::gfx::stats::Counter;
use crate::exec::gfx::vector::compute;

pub(in crate::exec::gfx) struct Wave<'a> {
    pub words: &'a mut NearWords,
    pub scratch: &'a mut Scratch,
    pub memory: &'a mut GlobalMemory,
    pub counter: &'a mut Counter,
    pub shuffles: &'a [Shuffle],
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+popcnt"))]
fn run(mut wave: Wave<'_>, steps: &[Step], start: usize) -> Exit {
    steps::run::<false>(&mut wave, steps, start).err().unwrap_or(Exit::End)
}

impl Wave<'_> {
    #[inline(never)]
    pub fn run(self, steps: &[Step], start: usize) -> Exit {
        run(self, steps, start)
    }

    /// A spill or reload, whose address is the same in all lanes.
    #[inline(always)]
    fn access_scratch(&mut self, is_load: bool, Step { inst, pc, .. }: &Step) -> Option<()> {
        let exec = self.words[near(EXEC)];
        let address = i64::from(self.words[near(inst.src[2])] as i32) + i64::from(inst.imm);
        let (cell, stored) =
            self.scratch.whole(word_at(address)).filter(|_| inst.src[0] == NULL && exec != 0)?;
        if is_load {
            (cell.lost_lanes & exec == 0).then_some(())?;
            if inst.is_last_use {
                cell.give_up(*pc);
            }
            let mut values = *stored;
            values[0] = cell.in_lane_0;
            blend(row_mut(self.words, inst.dst), &values, exec);
        } else {
            let values = row(self.words, inst.src[1]);
            blend(stored, values, exec);
            cell.in_lane_0 = if exec & 1 == 1 { values[0] } else { cell.in_lane_0 };
            cell.lost_lanes &= !exec;
        }
        Some(())
    }

    /// The operations that sums, minima and the like are reduced with.
    #[inline(always)]
    fn shuffled(&mut self, op: VectorOp, step: &Step) -> Option<()> {
        let shuffle = &self.shuffles[step.inst.imm as usize];
        let (fetched, lanes) =
            shuffle.apply(row(self.words, step.inst.src[0]), self.words[near(EXEC)]);
        *row_mut(self.words, SHUFFLED_ROW) = fetched;
        let mut step = *step;
        step.rows[0] = SHUFFLED_ROW as u16;
        match op {
            VectorOp::Mov => vector(self.words, VectorOp::Mov, &step, lanes),
            VectorOp::Add => vector(self.words, VectorOp::Add, &step, lanes),
            VectorOp::MinI32 => vector(self.words, VectorOp::MinI32, &step, lanes),
            VectorOp::MaxI32 => vector(self.words, VectorOp::MaxI32, &step, lanes),
            _ => return None,
        }
        Some(())
    }
}

impl Runner for Wave<'_> {
    #[inline(always)]
    fn words(&mut self) -> &mut NearWords {
        self.words
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn perform_in_lanes(&mut self, op: Op, step: &Step) -> Option<()> {
        let (words, inst) = (&mut *self.words, &step.inst);
        let exec = words[near(EXEC)];
        match op {
            // Only a quotient at the ends of the range of floats needs more than this.
            Op::Vector(VectorOp::DivFmas) if words[near(VCC)] & exec == 0 => {
                vector(words, VectorOp::Fma, step, exec)
            }
            Op::Vector(VectorOp::DivFmas) => return None,
            Op::Vector(op) if may_divide_by_zero(words, op, step) => return None,
            Op::Vector(op) => vector(words, op, step, exec),
            Op::GlobalLoad => {
                gather(words, self.memory, global_base(words, inst), inst.src[0], inst.dst)?
            }
            Op::GlobalStore => {
                scatter(words, self.memory, global_base(words, inst), inst.src[0], inst.src[1])?
            }
            _ => self.access_scratch(op == Op::ScratchLoad, step)?,
        }
        Some(())
    }

    #[inline(always)]
    fn perform_rare(&mut self, step: &Step) -> Option<()> {
        match step.inst.op {
            Op::Shuffled(op) => self.shuffled(op, step),
            _ => rare(self.words, self.memory, &step.inst),
        }
    }

    #[inline(always)]
    fn switch_lanes(&mut self, pc: usize) -> Option<()> {
        let exec = self.words[near(EXEC)];
        (exec != 1).then(|| self.counter.switch_lanes(pc, exec))
    }
}

#[inline(never)]
fn rare(words: &mut NearWords, memory: &mut GlobalMemory, inst: &Inst) -> Option<()> {
    let (base, offsets, width) = (global_base(words, inst), inst.src[0], Reg::from(inst.width));
    let mut parts =
        (0..width).map(|word| (base.wrapping_add((4 * word).into()), word * LANES as Reg));
    match inst.op {
        Op::Scalar(op) => perform_scalar(words, op, inst),
        // The machine can start again after a part, unless that has overwritten the addresses.
        Op::GlobalLoad if !(inst.dst..inst.dst + width * LANES as Reg).contains(&offsets) => parts
            .try_for_each(|(base, row)| gather(words, memory, base, offsets, inst.dst + row))?,
        Op::GlobalStore => parts
            .try_for_each(|(base, row)| scatter(words, memory, base, offsets, inst.src[1] + row))?,
        _ => return None,
    }
    Some(())
}

#[inline(always)]
fn may_divide_by_zero(words: &NearWords, op: VectorOp, step: &Step) -> bool {
    let source = |index: usize, lane: usize| {
        row(words, step.rows[index].into())[lane] | words[usize::from(step.scalars[index])]
    };
    (0..LANES).fold(false, |any, lane| any | is_suspect(op, source(0, lane), source(1, lane)))
}

#[inline(always)]
fn vector(words: &mut NearWords, op: VectorOp, step: &Step, exec: u32) {
    let inst = &step.inst;
    let (mut results, mut mask) = ([0; LANES], 0);
    for (lane, result) in results.iter_mut().enumerate() {
        let bit;
        (*result, bit) = compute(op, inst, lane, |index| {
            row(words, step.rows[index].into())[lane] | words[usize::from(step.scalars[index])]
        });
        mask |= u32::from(bit).wrapping_neg() & 1 << lane;
    }
    if !op.compares() {
        blend(row_mut(words, inst.dst), &results, exec);
    }
    if op.writes_mask() {
        words[near(inst.mask_dst)] = mask & exec;
    }
}
