//! A run of the program: how often each line was executed, and the cache model's figures.

use serde::Serialize;

use super::rows::{RowId, Rows};
use crate::exec::scratch_cache::CacheCounts;
use crate::exec::{Interpreter, Limits, Stats};
use crate::pipeline::{OptLevel, Options};
use crate::run::{Engine, Refusal, Runnable};
use crate::support::source::Source;
use crate::views::compare::write_backs::Replay;

/// In bytes. The rest of the output is left out.
const MAX_OUTPUT: usize = 20_000;

pub(crate) struct Trial<'a> {
    pub input: &'a [u8],
    pub limits: Limits,
    pub cache_bytes: u64,
    /// If not, a program without `main` is shown without a run.
    pub is_required: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Execution {
    output: String,
    output_is_cut: bool,
    status: Option<u8>,
    pub fault: Option<String>,
    stats: Stats,
    /// For each row of the assembly.
    assembly_counts: Vec<Option<u64>>,
    /// For each source line that has code: how often it ran, and the machine instructions that took.
    line_counts: Vec<Option<(u64, u64)>>,
    /// For each source line that ran vector instructions: how many lanes were on in the mean.
    line_lanes: Vec<Option<f64>>,
    cache_bytes: u64,
    cache: Vec<(&'static str, CacheCounts)>,
}

/// `listing` is the rows of `assembly`, each with its line there.
pub(super) fn execute(
    source: &Source,
    options: &Options,
    Trial { input, limits, cache_bytes, .. }: &Trial<'_>,
    (assembly, listing): (&str, &[(RowId, u32)]),
    rows: &Rows,
) -> Result<Execution, Refusal> {
    let mut output = Vec::new();
    let program = Runnable::compile(source, options, Engine::Gfx)?;
    let (run, profile) = program.profile(input, &mut output, limits, None);
    let replay = Replay { run: &run, input, limits, cache_bytes: *cache_bytes };
    let write_backs = replay.under_each_policy(source, options)?;

    // The simulator adds an instruction of its own after the last, which has no text.
    let assembly = Source::new("", assembly);
    let counts = profile.counts.iter().filter(|count| !count.text.is_empty());
    let mut counts = counts.map(|count| (assembly.line_number(count.text), count)).peekable();
    let mut assembly_counts = Vec::new();
    let mut line_counts = runs_of_lines(source, options, input, limits)?;
    let mut lane_sums = vec![(0, 0); line_counts.len()];
    for &(row, number) in listing {
        let count = counts.next_if(|&(own, _)| own == number).map(|(_, count)| count);
        assembly_counts.push(count.map(|count| count.runs));
        let line = (rows.line(row) as usize).checked_sub(1);
        if let Some(Some((_, sum))) = line.and_then(|line| line_counts.get_mut(line)) {
            *sum += count.map_or(0, |count| count.runs);
        }
        if let (Some(count), Some((lanes, runs))) =
            (count, line.and_then(|line| lane_sums.get_mut(line)))
            && let Some(active_lanes) = count.active_lanes
        {
            (*lanes, *runs) = (*lanes + active_lanes, *runs + count.runs);
        }
    }
    Ok(Execution {
        output: String::from_utf8_lossy(&output[..output.len().min(MAX_OUTPUT)]).into_owned(),
        output_is_cut: output.len() > MAX_OUTPUT,
        status: run.result.as_ref().ok().map(|&status| status as u8),
        fault: run.result.as_ref().err().map(ToString::to_string),
        stats: run.stats,
        assembly_counts,
        line_counts,
        line_lanes: lane_sums
            .into_iter()
            .map(|(lanes, runs)| (runs > 0).then(|| lanes as f64 / runs as f64))
            .collect(),
        cache_bytes: write_backs.cache_bytes,
        cache: write_backs.columns,
    })
}

/// The passes copy, merge and move a line's instructions, so this asks the IR of `-O0`.
fn runs_of_lines(
    source: &Source,
    options: &Options,
    input: &[u8],
    limits: &Limits,
) -> Result<Vec<Option<(u64, u64)>>, Refusal> {
    let program = Interpreter::load(source, &Options { level: OptLevel::O0, ..options.clone() })?;
    let mut lines = vec![None; source.text().lines().count()];
    for (span, count) in program.counts(input, &Limits { skips_checks: true, ..limits.clone() }) {
        let is_shown = !span.is_empty() && source.is_in_first(span);
        if let (true, Some(line)) = (is_shown, lines.get_mut(source.line_number(span) as usize - 1))
        {
            *line = Option::max(*line, Some((count, 0)));
        }
    }
    Ok(lines)
}
