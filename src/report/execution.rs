//! A run of the program: how often each line was executed, and the cache model's figures.

use serde::Serialize;

use super::rows::{RowId, Rows};
use crate::compare::write_backs::Replay;
use crate::exec::scratch_cache::CacheCounts;
use crate::exec::{Limits, Stats};
use crate::pipeline::{Engine, Options, Refusal, Runnable};
use crate::source::Source;

/// In bytes. The rest of the output is left out.
const MAX_OUTPUT: usize = 20_000;

pub(crate) struct Trial<'a> {
    pub input: &'a [u8],
    pub limits: Limits,
    pub cache_bytes: u64,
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
    /// For each source line that has code: the count of its busiest instruction, and the sum.
    line_counts: Vec<Option<(u64, u64)>>,
    cache_bytes: u64,
    cache: Vec<(&'static str, CacheCounts)>,
}

/// `listing` is the rows of `assembly`, each with its line there.
pub(super) fn execute(
    source: &Source,
    options: &Options,
    Trial { input, limits, cache_bytes }: &Trial<'_>,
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
    let counts = profile.counts.iter().filter(|(span, _)| !span.is_empty());
    let mut counts = counts.map(|&(span, count)| (assembly.line_number(span), count)).peekable();
    let mut assembly_counts = Vec::new();
    let mut line_counts = vec![None; source.text().lines().count()];
    for &(row, number) in listing {
        let count = counts.next_if(|&(own, _)| own == number).map(|(_, count)| count);
        assembly_counts.push(count);
        let line = (rows.line(row) as usize).checked_sub(1);
        if let (Some(count), Some(line)) = (count, line.and_then(|line| line_counts.get_mut(line)))
        {
            let (most, sum) = Option::get_or_insert(line, (0, 0));
            (*most, *sum) = (count.max(*most), *sum + count);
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
        cache_bytes: write_backs.cache_bytes,
        cache: write_backs.columns,
    })
}
