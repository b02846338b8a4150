//! Counts of what a run executed.

use std::fmt;

use super::isa::{Encoding, Op};
use super::program::Program;
use super::registers::{ALL_LANES, LANES};
use crate::exec::scratch_cache::CacheCounts;
use crate::support::source::Span;

/// Executed instructions by class. `Display` gives a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// All of them: the sum of the classes from `vector_alu` to `scratch_stores`.
    pub instructions: u64,
    /// Arithmetic, comparisons and moves on the vector unit.
    pub vector_alu: u64,
    /// The same on the scalar unit.
    pub scalar_alu: u64,
    /// Branches, taken or not, and calls and returns.
    pub branches: u64,
    /// Waits and scheduling hints.
    pub waits: u64,
    /// Loads of globals and array elements.
    pub global_loads: u64,
    /// Stores to globals and array elements.
    pub global_stores: u64,
    /// Loads from the stack.
    pub scratch_loads: u64,
    /// Stores to the stack.
    pub scratch_stores: u64,
    /// The scratch loads that are marked as a last use.
    pub last_use_loads: u64,
    /// Those that work lane by lane: the vector unit's, and its loads and stores.
    pub vector_instructions: u64,
    /// The lanes that were on, summed over those.
    pub active_lanes: u64,
    /// Of those, the lanes whose results the program went on to use, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_lanes: Option<u64>,
    /// The time by a simple model, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycles: Option<u64>,
}

impl Stats {
    /// The share of the wave's lanes that were on in the mean vector instruction, from 0 to 1.
    /// Code for one lane has 1/32.
    pub fn lanes_at_work(&self) -> f64 {
        self.share_of(self.active_lanes)
    }

    /// The same for [`Stats::kept_lanes`].
    pub fn lanes_kept(&self) -> Option<f64> {
        self.kept_lanes.map(|lanes| self.share_of(lanes))
    }

    fn share_of(&self, lanes: u64) -> f64 {
        lanes as f64 / (LANES as f64 * self.vector_instructions.max(1) as f64)
    }
}

/// A closer look at a run.
#[derive(Default)]
pub(crate) struct Profile {
    pub counts: Vec<Count>,
    pub cache: Option<CacheCounts>,
}

/// What one instruction of the assembly did.
pub(crate) struct Count {
    pub(super) pc: usize,
    pub text: Span,
    pub runs: u64,
    /// If it works lane by lane: the lanes that were on, summed over its runs.
    pub active_lanes: Option<u64>,
    /// How many of those computed a result that was then not used.
    pub discarded_lanes: u64,
    /// If it is a call: the instructions that the C library has executed for it.
    pub in_library: u64,
}

/// Counts a straight run of instructions at its two ends alone, by keeping for each instruction
/// how much its counts exceed those of the one before.
pub(super) struct Counter {
    runs: Vec<i64>,
    /// Not counting one lane, so that code for lane 0 need not touch this.
    more_lanes: Vec<i64>,
    exec: u32,
}

impl Counter {
    pub fn new(program: &Program) -> Counter {
        let zeros = vec![0; program.code.len() + 1];
        Counter { runs: zeros.clone(), more_lanes: zeros, exec: 1 }
    }

    /// EXEC, as this was last told.
    #[inline(always)]
    pub fn exec(&self) -> u32 {
        self.exec
    }

    #[inline(always)]
    pub fn enter(&mut self, first: usize) {
        self.add(first, 1);
    }

    #[inline(always)]
    pub fn leave(&mut self, last: usize) {
        self.add(last + 1, -1);
    }

    #[inline(always)]
    fn add(&mut self, pc: usize, runs: i64) {
        self.runs[pc] += runs;
        if self.exec != 1 {
            let lanes = if self.exec == ALL_LANES { LANES as u32 } else { self.exec.count_ones() };
            self.more_lanes[pc] += runs * (i64::from(lanes) - 1);
        }
    }

    /// `exec` holds after the instruction at `pc`.
    #[inline(always)]
    pub fn switch_lanes(&mut self, pc: usize, exec: u32) {
        self.more_lanes[pc + 1] += i64::from(exec.count_ones()) - i64::from(self.exec.count_ones());
        self.exec = exec;
    }

    pub fn finish(&self, program: &Program) -> (Stats, Vec<Count>) {
        let (mut stats, mut counts) = (Stats::default(), Vec::new());
        let (mut runs, mut lanes) = (0u64, 0u64);
        for (pc, (inst, origin)) in program.code.iter().zip(&program.origins).enumerate() {
            runs = runs.wrapping_add_signed(self.runs[pc]);
            lanes = lanes.wrapping_add_signed(self.runs[pc] + self.more_lanes[pc]);
            *match (inst.op, origin.encoding) {
                (_, Encoding::Paired) => continue,
                (Op::GlobalLoad | Op::ScalarLoad, _) => &mut stats.global_loads,
                (Op::GlobalStore, _) => &mut stats.global_stores,
                (Op::ScratchLoad, _) => &mut stats.scratch_loads,
                (Op::ScratchStore, _) => &mut stats.scratch_stores,
                (Op::WaitLoads | Op::OtherWait, _) => &mut stats.waits,
                (op, _) if op.may_jump() => &mut stats.branches,
                (_, Encoding::Sop) => &mut stats.scalar_alu,
                _ => &mut stats.vector_alu,
            } += runs;
            stats.instructions += runs;
            stats.last_use_loads += if inst.is_last_use { runs } else { 0 };
            let has_lanes = program.works_lane_by_lane(pc);
            if has_lanes {
                stats.vector_instructions += runs;
                stats.active_lanes += lanes;
            }
            counts.push(Count {
                pc,
                text: origin.text,
                runs,
                active_lanes: has_lanes.then_some(lanes),
                discarded_lanes: 0,
                in_library: 0,
            });
        }
        (stats, counts)
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = [
            ("instructions", self.instructions),
            ("  vector ALU", self.vector_alu),
            ("  scalar ALU", self.scalar_alu),
            ("  branches", self.branches),
            ("  waits", self.waits),
            ("  global loads", self.global_loads),
            ("  global stores", self.global_stores),
            ("  scratch loads", self.scratch_loads),
            ("    last-use loads", self.last_use_loads),
            ("  scratch stores", self.scratch_stores),
        ];
        rows.into_iter().try_for_each(|(name, count)| writeln!(f, "{name:<18} {count:>12}"))?;
        writeln!(f, "{:<18} {:>11.1}%", "lanes at work", 100.0 * self.lanes_at_work())?;
        if let Some(share) =
            self.lanes_kept().filter(|_| self.active_lanes > self.vector_instructions)
        {
            writeln!(f, "{:<18} {:>11.1}%", "  results kept", 100.0 * share)?;
        }
        self.cycles.map_or(Ok(()), |cycles| writeln!(f, "{:<18} {cycles:>12}", "cycles (a model)"))
    }
}
