//! A run of the program: its output, how often each line was executed, and the machine's figures.
//!
//! The run that the page shows is the interpreter's, on the IR of `-O0`. Only that knows undefined
//! behaviour when it meets it, and only there does each line have instructions of its own. The
//! simulator then repeats the run. Its figures are shown only if both come to the same end, since
//! a run that was stopped has no matching point on the other engine.

use std::io::{self, Write};

use serde::Serialize;

use super::listings::Lister;
use super::rows::{RowId, Rows};
use crate::exec::host::Host;
use crate::exec::scratch_cache::CacheCounts;
use crate::exec::{Fault, Interpreter, Limit, Limits, Profile, Run, Stats};
use crate::pipeline::{OptLevel, Options};
use crate::run::{Engine, Refusal, Runnable};
use crate::support::source::{Source, Span};
use crate::views::compare::write_backs::Replay;
use crate::views::explain::lines::Lines;

pub(crate) const DEFAULT_CACHE_BYTES: u64 = 4096;
/// In bytes. The rest of the output is left out.
const MAX_OUTPUT: usize = 20_000;
/// The cache model repeats the simulator's run three times, at about half its speed.
const COST_OF_THE_MODEL: u32 = 6;

pub(crate) struct Trial<'a> {
    pub input: &'a [u8],
    /// The time is for all engines together.
    pub limits: Limits,
    pub cache_bytes: u64,
    /// If not, a program without `main` is shown without a run.
    pub is_required: bool,
    /// Is given the output as it is printed.
    pub echo: fn(&[u8]),
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Execution {
    output: String,
    output_is_cut: bool,
    standard_error: String,
    status: Option<u8>,
    fault: Option<String>,
    waits_for_input: bool,
    /// For each source line that has code: how often it ran, the machine instructions that took, and
    /// how many of those the C library has executed for it.
    line_counts: Vec<Option<(u64, u64, u64)>>,
    /// Why the program has ended, and yet the simulator's figures below are missing.
    objection: Option<String>,
    stats: Option<Stats>,
    /// For each row of the assembly.
    assembly_counts: Vec<Option<u64>>,
    /// For each source line that ran vector instructions: how many lanes kept their results in
    /// the mean.
    line_lanes: Vec<Option<f64>>,
    cache_bytes: u64,
    /// Empty if there was no time left for the model.
    cache: Vec<(&'static str, CacheCounts)>,
}

/// `listing` is the rows of `assembly`, each with its line there.
pub(super) fn execute(
    options: &Options,
    &Trial { input, ref limits, cache_bytes, echo, .. }: &Trial<'_>,
    (assembly, listing): (&str, &[(RowId, u32)]),
    Lister { rows, names, .. }: &Lister<'_>,
) -> Result<Execution, Refusal> {
    let source = names.source;
    let compiled = Runnable::compile(source, options, Engine::Gfx)?;
    let plain = Interpreter::load(source, &Options { level: OptLevel::O0, ..options.clone() })?;
    let stopwatch = limits.clock.start();
    let time_left = || limits.max_time.map(|time| time.saturating_sub(stopwatch.elapsed()));

    let mut output = Echoed { bytes: Vec::new(), echo };
    let (run, counts) = plain.profile(input, &mut output, limits);
    let mut execution = Execution {
        output: start_of(&output.bytes),
        output_is_cut: output.bytes.len() > MAX_OUTPUT,
        standard_error: start_of(&run.standard_error),
        status: status_of(&run),
        fault: run.result.as_ref().err().map(ToString::to_string),
        waits_for_input: run.result.as_ref().is_err_and(Fault::waits_for_input),
        line_counts: runs_of_lines(&names.lines, &counts),
        cache_bytes,
        ..Execution::default()
    };
    if execution.fault.is_some() {
        return Ok(execution);
    }

    // What the program writes to standard error has been shown once.
    let limits =
        &Limits { host: Host { show_error: None, ..limits.host.clone() }, ..limits.clone() };
    let (mut repeated, simulating) = (Vec::new(), limits.clock.start());
    let rest = Limits { max_time: time_left(), counts_kept_lanes: true, ..limits.clone() };
    let (run, profile) = compiled.profile(input, &mut repeated, &rest, None);
    let prints_alike = repeated == output.bytes || run.has_printed_address;
    let is_alike = status_of(&run) == execution.status && prints_alike;
    execution.objection = objection(&run, is_alike, limits);
    if execution.objection.is_none() {
        execution.stats = Some(run.stats);
        execution.count_assembly(&profile, assembly, listing, rows);
        if time_left().is_none_or(|left| left > simulating.elapsed() * COST_OF_THE_MODEL) {
            let replay = Replay { run: &run, input, limits, cache_bytes };
            execution.cache = replay.under_each_policy(source, options)?.columns;
        }
    }
    Ok(execution)
}

fn status_of(run: &Run) -> Option<u8> {
    run.result.as_ref().ok().map(|&status| status as u8)
}

fn start_of(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..output.len().min(MAX_OUTPUT)]).into_owned()
}

/// A line runs as often as its busiest instruction.
fn runs_of_lines(lines: &Lines<'_>, counts: &[(Span, u64)]) -> Vec<Option<(u64, u64, u64)>> {
    let mut runs = Vec::new();
    for &(span, count) in counts {
        if let Some(index) = (lines.number(span) as usize).checked_sub(1) {
            runs.resize(runs.len().max(index + 1), None);
            runs[index] = runs[index].max(Some((count, 0, 0)));
        }
    }
    runs
}

/// Why the simulator's `run` cannot stand for the one that is shown.
fn objection(run: &Run, is_alike: bool, limits: &Limits) -> Option<String> {
    match &run.result {
        _ if is_alike => None,
        Err(fault) if fault.limit() == Some(Limit::Time) => Some(format!(
            "the simulator has not finished within the limit of {}",
            limits.describe(Limit::Time)
        )),
        Err(fault) => {
            Some(format!("the simulator has stopped: {}", fault.clone().without_source_line()))
        }
        Ok(_) => Some(
            "the simulator has come to another result, so the program depends on the time, on \
             where its variables lie, or on undefined behaviour"
                .into(),
        ),
    }
}

impl Execution {
    /// What keeps the page from showing a whole run.
    pub fn warning(&self) -> Option<String> {
        let stopped = self
            .fault
            .as_ref()
            .map(|fault| format!("the counts are of a run that was stopped: {fault}"));
        stopped.or_else(|| self.objection.clone())
    }

    fn count_assembly(
        &mut self,
        profile: &Profile,
        assembly: &str,
        listing: &[(RowId, u32)],
        rows: &Rows,
    ) {
        // The simulator adds an instruction of its own after the last, which has no text.
        let assembly = Source::new("", assembly);
        let counts = profile.counts.iter().filter(|count| !count.text.is_empty());
        let mut counts = counts.map(|count| (assembly.line_number(count.text), count)).peekable();
        let mut lane_sums = vec![(0, 0); self.line_counts.len()];
        for &(row, number) in listing {
            let count = counts.next_if(|&(own, _)| own == number).map(|(_, count)| count);
            self.assembly_counts.push(count.map(|count| count.runs));
            let line =
                (rows.line(row) as usize).checked_sub(1).filter(|&line| line < lane_sums.len());
            let Some((count, line)) = count.zip(line) else { continue };
            if let Some((_, sum, in_library)) = &mut self.line_counts[line] {
                *sum += count.runs + count.in_library;
                *in_library += count.in_library;
            }
            if let Some(active_lanes) = count.active_lanes {
                let (lanes, runs) = lane_sums[line];
                lane_sums[line] = (lanes + active_lanes - count.discarded_lanes, runs + count.runs);
            }
        }
        let mean = |(lanes, runs): (u64, u64)| (runs > 0).then(|| lanes as f64 / runs as f64);
        self.line_lanes = lane_sums.into_iter().map(mean).collect();
    }
}

struct Echoed {
    bytes: Vec<u8>,
    echo: fn(&[u8]),
}

impl Write for Echoed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.echo)(bytes);
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
