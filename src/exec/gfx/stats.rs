//! Counts of what a run executed.

use std::fmt;

use super::assembler::Program;
use super::isa::{Encoding, Op};

/// Executed instructions by class. `Display` gives a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// All of them: the sum of the classes below, `last_use_loads` aside.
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
    /// The time by a simple model, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycles: Option<u64>,
}

impl Stats {
    /// `counts` says how often each instruction was executed.
    pub(super) fn tally(program: &Program, counts: &[u64]) -> Stats {
        let mut stats = Stats::default();
        for ((inst, origin), &count) in program.code.iter().zip(&program.origins).zip(counts) {
            *match (inst.op, origin.encoding) {
                (_, Encoding::Paired) => continue,
                (Op::GlobalLoad | Op::ScalarLoad, _) => &mut stats.global_loads,
                (Op::GlobalStore, _) => &mut stats.global_stores,
                (Op::ScratchLoad, _) => &mut stats.scratch_loads,
                (Op::ScratchStore, _) => &mut stats.scratch_stores,
                (Op::WaitLoads | Op::OtherWait, _) => &mut stats.waits,
                (Op::Scalar(_) | Op::Wide(_), Encoding::Sop) => &mut stats.scalar_alu,
                (_, Encoding::Sop) => &mut stats.branches,
                _ => &mut stats.vector_alu,
            } += count;
            stats.instructions += count;
            stats.last_use_loads += if inst.is_last_use { count } else { 0 };
        }
        stats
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
        rows.into_iter()
            .chain(self.cycles.map(|cycles| ("cycles (a model)", cycles)))
            .try_for_each(|(name, count)| writeln!(f, "{name:<18} {count:>12}"))
    }
}
