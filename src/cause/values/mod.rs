//! Finds where a pass on IR has given something the wrong value.
//!
//! 1. [`ssa`] puts the program before the pass into SSA form, which tells what each use should be.
//! 2. [`pairing`] finds what has become of each of its blocks and instructions.
//! 3. [`side_by_side`] runs both programs, with the [`probes`] in them, until two partners differ.
//! 4. [`replay`] runs the first again to that moment, for the path taken and the last store.
//! 5. [`mismatch`] follows the wrong operand back through the phis, to where the pass chose it.
//! 6. [`reason`] says what was chosen there, and what should have been.
//!
//! IR that is not valid cannot be run. There the verifier has found the wrong operand, and
//! [`invalid`] goes straight to the last step. Another compiler's IR first gets its spans from [`lines`].

mod invalid;
mod lines;
mod mismatch;
mod pairing;
mod parting;
mod probes;
mod reason;
mod replay;
mod side_by_side;
mod ssa;
mod terms;

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};

pub(crate) use self::invalid::of_invalid_ir;
pub(crate) use self::lines::with_spans_of;
use self::pairing::Pairs;
use self::probes::Bench;
use self::ssa::Ssa;
use crate::dialect::Dialect;
use crate::exec::{Limits, Run};
use crate::ir::Module;
use crate::support::source::{Source, Span};

/// A program that takes this many times the steps that it took before the pass seems to hang.
const SLACK: u64 = 8;
const SPARE_STEPS: u64 = 100_000;
/// An instruction has at most so many probes, itself included.
const STEPS_WITH_PROBES: u64 = 4;

/// `None` if both programs print and return the same for `input`, or if no place can be found.
pub(crate) fn of_wrong_run(
    before: &Module,
    after: &Module,
    source: &Source,
    dialect: Dialect,
    input: &[u8],
    limits: &Limits,
) -> Option<String> {
    if let Some(cause) = of_invalid_ir(before, after, source) {
        return Some(cause);
    }
    let mut bench = Bench::new(source, dialect, input, limits);
    let mut right = run_plainly(&bench, before)?;
    if right.0.result.as_ref().is_err_and(|fault| !fault.is_limit()) {
        // The case itself has undefined behaviour, which is no fault of the pass.
        bench.limits.skips_checks = true;
        right = run_plainly(&bench, before)?;
    }
    let (status, steps) = (right.0.result.ok()?, SLACK * right.0.stats.instructions + SPARE_STEPS);
    bench.limits.max_steps = Some(steps);
    let (run, output) = run_plainly(&bench, after)?;
    if run.result.as_ref().is_ok_and(|&own| own as u8 == status as u8) && output == right.1 {
        return None;
    }

    bench.limits.max_steps = Some(STEPS_WITH_PROBES * steps);
    let ssa = Ssa::new(before);
    let pairs = Pairs::new(&ssa, after);
    let found = side_by_side::first_parting(&pairs, &bench)?;
    parting::describe(&pairs, &bench, &found, run.result.err())
}

/// With a digest of the output.
fn run_plainly(bench: &Bench<'_>, module: &Module) -> Option<(Run, u64)> {
    let (mut module, mut output) = (module.clone(), Digest::default());
    module.map_spans(|_| Span::default());
    let run = bench.load(module)?.run(&mut { bench.input }, &mut output, &bench.limits);
    Some((run, output.0.finish()))
}

#[derive(Default)]
struct Digest(DefaultHasher);

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().for_each(|&byte| self.0.write_u8(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
