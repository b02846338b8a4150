//! Runs steps while lane 0 alone is on. It does the common case, and hands back the rest.

use super::steps::{self, Exit, Runner, Step, global_base, near, perform_scalar};
use crate::exec::gfx::division::is_suspect;
use crate::exec::gfx::isa::{Inst, Op, VectorOp};
use crate::exec::gfx::memory::GlobalMemory;
use crate::exec::gfx::registers::{LANES, NearWords};
use crate::exec::gfx::scratch::{Cell, word_at};
use crate::exec::gfx::vector::compute;

pub(in crate::exec::gfx) struct OneLane<'a> {
    pub words: &'a mut NearWords,
    pub scratch: &'a mut [Cell],
    pub memory: &'a mut GlobalMemory,
}

impl OneLane<'_> {
    #[inline(always)]
    pub fn run(mut self, steps: &[Step], start: usize) -> Exit {
        steps::run::<true>(&mut self, steps, start).err().unwrap_or(Exit::End)
    }
}

impl Runner for OneLane<'_> {
    #[inline(always)]
    fn words(&mut self) -> &mut NearWords {
        self.words
    }

    #[inline(always)]
    fn perform_in_lanes(&mut self, op: Op, step: &Step) -> Option<()> {
        let (words, inst) = (&mut *self.words, &step.inst);
        match op {
            Op::Vector(op)
                if is_suspect(op, words[near(inst.src[0])], words[near(inst.src[1])]) =>
            {
                return None;
            }
            Op::Vector(op) => vector(words, op, inst),
            Op::ScratchLoad | Op::ScratchStore => access_scratch(words, self.scratch, op, step, 1)?,
            Op::GlobalLoad => {
                words[near(inst.dst)] = self.memory.load(global_address(words, inst))?
            }
            Op::GlobalStore => {
                *self.memory.written_word(global_address(words, inst))? = words[near(inst.src[1])]
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    fn perform_rare(&mut self, step: &Step) -> Option<()> {
        rare(self.words, self.scratch, self.memory, step)
    }

    #[inline(always)]
    fn switch_lanes(&mut self, _: usize) -> Option<()> {
        None
    }
}

#[inline(never)]
fn rare(
    words: &mut NearWords,
    scratch: &mut [Cell],
    memory: &mut GlobalMemory,
    step: &Step,
) -> Option<()> {
    let inst = &step.inst;
    let (start, width) = (global_address(words, inst), usize::from(inst.width));
    let address = |word: usize| start.wrapping_add(4 * word as u64);
    match inst.op {
        Op::Vector(op) => vector(words, op, inst),
        Op::Scalar(op) => perform_scalar(words, op, inst),
        Op::ScratchLoad | Op::ScratchStore => access_scratch(words, scratch, inst.op, step, width)?,
        Op::GlobalLoad => {
            let mut values = [0; 4];
            (0..width).try_for_each(|word| {
                memory.load(address(word)).map(|value| values[word] = value)
            })?;
            (0..width).for_each(|word| words[near(inst.dst) + word * LANES] = values[word]);
        }
        // If this stops halfway, the machine does no harm by starting again.
        Op::GlobalStore => {
            for word in 0..width {
                *memory.written_word(address(word))? = words[near(inst.src[1]) + word * LANES];
            }
        }
        _ => return None,
    }
    Some(())
}

#[inline(always)]
fn vector(words: &mut NearWords, op: VectorOp, inst: &Inst) {
    let (result, bit) = compute(op, inst, 0, |index| words[near(inst.source(index))]);
    if !op.compares() {
        words[near(inst.dst)] = result;
    }
    if op.writes_mask() {
        words[near(inst.mask_dst)] = bit.into();
    }
}

#[inline(always)]
fn global_address(words: &NearWords, inst: &Inst) -> u64 {
    global_base(words, inst).wrapping_add(words[near(inst.src[0])].into())
}

#[inline(always)]
fn access_scratch(
    words: &mut NearWords,
    scratch: &mut [Cell],
    op: Op,
    step: &Step,
    width: usize,
) -> Option<()> {
    let inst = &step.inst;
    let part = |index: usize| i64::from(words[near(inst.src[index])] as i32);
    let first = word_at(part(0) + part(2) + i64::from(inst.imm));
    scratch.get(first)?;
    let cells = scratch[first..].get_mut(..width)?;
    if op == Op::ScratchLoad && cells.iter().any(|cell| cell.lost_lanes & 1 == 1) {
        return None;
    }
    for (word, cell) in cells.iter_mut().enumerate() {
        if op == Op::ScratchStore {
            cell.in_lane_0 = words[near(inst.src[1]) + word * LANES];
            cell.lost_lanes &= !1;
            continue;
        }
        words[near(inst.dst) + word * LANES] = cell.in_lane_0;
        if inst.is_last_use {
            cell.give_up(step.pc);
        }
    }
    Some(())
}
