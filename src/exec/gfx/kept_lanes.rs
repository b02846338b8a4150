//! Counts the lanes whose results are kept.
//!
//! ```text
//! v1 = v0 / 2                      EXEC has all 32 lanes on for each of these,
//! v2 = 3 * v0 + 1                  but a lane keeps only one of the first two results,
//! v0 = s4 ? v1 : v2                and none if it has left the loop
//! ```
//!
//! So this records the instructions that run, and goes through them backwards with a bit for each
//! lane of each register: whether anything needs it later. A store and a branch need what they
//! read. Any other instruction needs its operands only in the lanes where its own result is needed,
//! and a select only the operand that it has chosen. This is dead code elimination on a trace
//! (Butts and Sohi, "Dynamic Dead-Instruction Detection and Elimination", 2002), lane by lane.

use rustc_hash::FxHashMap;

use super::isa::{Inst, Op, ScalarOp, VectorOp};
use super::program::{Import, Program};
use super::registers::{
    ALL_LANES, EXEC, NULL, Reg, Registers, SCC, SINK, V0, VCC, VGPR_COUNT, is_vgpr,
};
use super::scalar;
use super::stats::Count;
use crate::exec::library::Native;

/// In instructions. A result that is still around after so many counts as needed.
const LOOK_AHEAD: usize = 1 << 15;
const WINDOW: usize = 4 * LOOK_AHEAD;
/// Watching is slow. After this many windows it takes turns with long rests, and the count is an
/// estimate from what it has seen.
const WINDOWS_WITHOUT_REST: usize = 40;
const REST: u64 = 128 * WINDOW as u64;

/// An instruction that has run.
#[derive(Clone, Copy)]
struct Executed {
    pc: u32,
    exec: u32,
    /// The lanes in which its first two operands have had a say in its result. A call has no
    /// second operand, and the number of its argument registers in that place.
    says: [u32; 2],
    /// For a spill or a reload.
    slot: Option<u32>,
}

pub(super) struct KeptLanes {
    trace: Vec<Executed>,
    /// How many instructions at its end have run on lane 0 alone.
    alone: usize,
    windows: usize,
    /// The number of steps after which it watches again.
    rests_until: u64,
    /// For each scalar register, when its bits were computed.
    births: [u64; V0 as usize],
    /// By instruction: the lanes beyond the first that were on when it was watched, and the lanes
    /// that were on in vain.
    seen: Vec<(i64, u64)>,
}

impl KeptLanes {
    pub fn new(program: &Program) -> KeptLanes {
        let (births, seen) = ([0; V0 as usize], vec![(0, 0); program.code.len()]);
        KeptLanes { trace: Vec::new(), alone: 0, windows: 0, rests_until: 0, births, seen }
    }

    /// Records the instruction at `pc`, which is about to run, unless it is of no interest.
    pub fn watches(&mut self, program: &Program, regs: &Registers, pc: usize, steps: u64) -> bool {
        if self.alone == LOOK_AHEAD {
            self.count(program, self.trace.len(), 0);
        } else if self.trace.len() == WINDOW {
            self.count(program, WINDOW - LOOK_AHEAD, ALL_LANES);
            self.windows += 1;
            if self.windows > WINDOWS_WITHOUT_REST {
                (self.trace, self.alone, self.rests_until) = (Vec::new(), 0, steps + REST);
            }
        }
        let (inst, exec) = (&program.code[pc], regs.exec());
        if steps < self.rests_until || exec == 1 && self.trace.is_empty() {
            return false;
        }
        let is_spill_code = matches!(inst.op, Op::ScratchLoad | Op::ScratchStore)
            && (inst.src[0], inst.width, inst.narrow) == (NULL, 1, 0);
        let slot = is_spill_code.then(|| regs.get(0, inst.src[2]).wrapping_add_signed(inst.imm));
        self.trace.push(Executed {
            pc: pc as u32,
            exec,
            says: self.says(program, inst, regs),
            slot,
        });
        self.alone = if exec == 1 { self.alone + 1 } else { 0 };
        let birth =
            if inst.op == Op::Scalar(ScalarOp::Mov) { self.birth(inst.src[0]) } else { steps };
        for reg in [inst.dst, inst.mask_dst].into_iter().filter(|&reg| reg < V0) {
            self.births[reg as usize] = birth;
        }
        true
    }

    fn birth(&self, reg: Reg) -> u64 {
        self.births.get(reg as usize).copied().unwrap_or(0)
    }

    fn says(&self, program: &Program, inst: &Inst, regs: &Registers) -> [u32; 2] {
        let word = |index: usize| regs.get(0, inst.src[index]);
        // The bits in which each operand decides the result on its own.
        let [first, second] = match inst.op {
            Op::Vector(VectorOp::CndMask) => return [!word(2), word(2)],
            Op::SSwapPc => {
                return [ALL_LANES, argument_registers(program, regs.pair(0, inst.src[0]))];
            }
            Op::ReadFirstLane => return [regs.exec() & regs.exec().wrapping_neg(), 0],
            Op::ReadLane => return [1 << (word(1) % 32), ALL_LANES],
            Op::Scalar(ScalarOp::And) => [!word(0), !word(1)],
            Op::Scalar(ScalarOp::AndNot) => [!word(0), word(1)],
            Op::Scalar(ScalarOp::Or) => [word(0), word(1)],
            Op::Scalar(ScalarOp::OrNot) => [word(0), !word(1)],
            _ => return [ALL_LANES; 2],
        };
        // Where both do, the older one has: a lane that was off stays off, whatever it computes.
        match self.birth(inst.src[0]) <= self.birth(inst.src[1]) {
            true => [first | !second, !first],
            false => [!second, second | !first],
        }
    }

    /// For each instruction of the trace, from the last to the first: the lanes that keep its
    /// result. The lanes in `later` are taken to be needed in all registers after that.
    fn kept(&self, program: &Program, later: u32) -> impl Iterator<Item = u32> {
        let mut needs = Needs { registers: [later; _], slots: FxHashMap::default(), later };
        self.trace.iter().rev().map(move |it| needs.before(&program.code[it.pc as usize], it))
    }

    /// Counts the first `count` instructions of the trace, and drops them.
    fn count(&mut self, program: &Program, count: usize, later: u32) {
        let kept = Vec::from_iter(self.kept(program, later));
        for (Executed { pc, exec, .. }, kept) in
            self.trace.drain(..count).zip(kept.into_iter().rev())
        {
            let (further, discarded) = &mut self.seen[pc as usize];
            *further += i64::from(exec.count_ones()) - 1;
            *discarded += u64::from((exec & !kept).count_ones());
        }
        self.alone = self.alone.min(self.trace.len());
    }

    /// Whether the trace is long enough to judge its start.
    pub fn has_looked_ahead(&self) -> bool {
        self.trace.len() >= LOOK_AHEAD
    }

    /// The lanes that keep the result of the first vector instruction in the trace.
    pub fn of_first(&self, program: &Program) -> Option<u32> {
        let first = self.trace.iter().position(|it| program.works_lane_by_lane(it.pc as usize))?;
        let goes_on = self.has_looked_ahead() && self.alone < LOOK_AHEAD / 2;
        self.kept(program, if goes_on { ALL_LANES } else { 0 }).nth(self.trace.len() - 1 - first)
    }

    /// Fills in the discarded lanes of `counts`, and returns the sum of the kept ones.
    pub fn finish(mut self, program: &Program, counts: &mut [Count]) -> u64 {
        self.count(program, self.trace.len(), 0);
        let kept = counts.iter_mut().filter_map(|count| {
            let (active, (further, discarded)) = (count.active_lanes?, self.seen[count.pc]);
            let all_further = active as i64 - count.runs as i64;
            let scale = if further > 0 { all_further as f64 / further as f64 } else { 1.0 };
            count.discarded_lanes = active.min((discarded as f64 * scale) as u64);
            Some(active - count.discarded_lanes)
        });
        kept.sum()
    }
}

/// Of a call into the runtime library. The program's own functions are watched as they run.
fn argument_registers(program: &Program, address: u64) -> u32 {
    match program.import_at(address) {
        Some(Import::Native(Native { function, .. })) => {
            function.params.iter().map(|ty| ty.words()).sum::<u32>()
                + 2 * u32::from(function.is_variadic)
        }
        Some(_) => 1,
        None => 0,
    }
}

/// The lanes of each vector register and slot, and the bits of each scalar one, that are needed.
struct Needs {
    registers: [u32; (V0 + VGPR_COUNT) as usize],
    slots: FxHashMap<u32, u32>,
    /// For the slots that are not listed.
    later: u32,
}

impl Needs {
    /// Goes back over an instruction, and returns the lanes that keep its result.
    fn before(&mut self, inst: &Inst, &Executed { exec, says, slot, .. }: &Executed) -> u32 {
        self.add(EXEC, ALL_LANES);
        // Code for one lane is not judged.
        let surely = if exec == 1 { exec } else { 0 };
        let words = |first: Reg| first..first + Reg::from(inst.width);
        let kept = match inst.op {
            Op::Scalar(op) => {
                self.before_scalar(op, inst, says);
                return exec;
            }
            Op::Vector(_) => {
                surely | self.take(inst.dst, exec) | self.take(inst.mask_dst, ALL_LANES)
            }
            Op::GlobalLoad | Op::ScratchLoad => {
                words(inst.dst).fold(surely, |kept, reg| kept | self.take(reg, exec))
            }
            Op::ScratchStore if let Some(slot) = slot => {
                let need = self.slots.entry(slot).or_insert(self.later);
                surely | std::mem::replace(need, *need & !exec)
            }
            Op::ReadFirstLane | Op::ReadLane => says[0],
            _ => exec,
        } & exec;

        let lanes = match inst.op {
            Op::ScratchLoad if let Some(slot) = slot => {
                *self.slots.entry(slot).or_insert(self.later) |= kept;
                kept
            }
            Op::Branch(condition) => {
                self.add(condition.test().0, ALL_LANES);
                kept
            }
            Op::SSwapPc => {
                (V0..V0 + says[1]).for_each(|reg| self.add(reg, 1));
                kept
            }
            Op::GlobalStore | Op::ScratchStore => {
                words(inst.src[1]).for_each(|reg| self.add(reg, kept));
                kept
            }
            Op::Half(_) | Op::Swap => {
                self.add(inst.dst, kept);
                kept
            }
            Op::Wide(_) | Op::Double(_) => {
                inst.src.iter().for_each(|&low| self.add(low + 1, ALL_LANES));
                ALL_LANES
            }
            Op::Shuffled(_) | Op::Permute { .. } | Op::ReadLane => ALL_LANES,
            _ => kept,
        };
        self.add_sources(inst, lanes, says);
        kept
    }

    fn add_sources(&mut self, inst: &Inst, lanes: u32, [first, second]: [u32; 2]) {
        use VectorOp::{AddCarry, CndMask, DivFmas, SubBorrow, SubRevBorrow};
        let has_mask = matches!(inst.op, Op::Vector(CndMask | AddCarry | SubBorrow | SubRevBorrow));
        for (index, lanes) in [lanes & first, lanes & second, lanes].into_iter().enumerate() {
            let has_lanes = is_vgpr(inst.src[index]) || index == 2 && has_mask;
            self.add(inst.src[index], if has_lanes || lanes == 0 { lanes } else { ALL_LANES });
        }
        if inst.op == Op::Vector(DivFmas) {
            self.add(VCC, lanes);
        }
    }

    /// Masks are combined bit by bit. Any other instruction needs all of its operands.
    fn before_scalar(&mut self, op: ScalarOp, inst: &Inst, says: [u32; 2]) {
        let sets_scc = scalar::compute(op, inst, |_| 0).1.is_some();
        let is_tested = sets_scc && self.take(SCC, ALL_LANES) != 0;
        let needed = self.take(inst.dst, ALL_LANES);
        let bits = if op.is_bitwise() && !is_tested { needed } else { ALL_LANES };
        inst.src.iter().zip(says).for_each(|(&reg, says)| self.add(reg, bits & says));
        if matches!(op, ScalarOp::Cselect | ScalarOp::AddCarry | ScalarOp::SubBorrow) {
            self.add(SCC, ALL_LANES);
        }
    }

    /// `reg` may be a constant.
    fn add(&mut self, reg: Reg, lanes: u32) {
        self.registers.get_mut(reg as usize).into_iter().for_each(|need| *need |= lanes);
    }

    /// The lanes of `reg` that are needed once those in `written` have been written.
    fn take(&mut self, reg: Reg, written: u32) -> u32 {
        let need = &mut self.registers[reg as usize];
        if reg == SINK { 0 } else { std::mem::replace(need, *need & !written) }
    }
}
