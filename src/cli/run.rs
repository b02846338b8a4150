//! `toyc run FILE`

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clap::{Args, ValueEnum};

use super::args::code::{CodeArgs, Format};
use super::args::limits::{CANNOT_COUNT, LimitArgs, cache_size};
use super::args::replacing::ReplaceArgs;
use super::real_files::RealFiles;
use super::streams::Watched;
use super::{BAD_INPUT, Failure, Message, card, checked, files, print_to_stderr, print_warnings};
use crate::exec::host::Host;
use crate::run::{Engine, Runnable, is_assembly};
use crate::support::text::counted;
use crate::support::transcript;
use crate::views::compare::write_backs::{Replay, WriteBacks};
use crate::{Emit, Fault, Language, LastUse, Limits, Options, Run, Source, Stats};

const RUN_TIME_FAULT: u8 = 134;
const LIMIT_PASSED: u8 = 124;
/// What a shell reports for a program that a closed pipe has ended.
const PIPE_CLOSED: u8 = 141;

const EXAMPLES: &str = "\
Examples:
  toyc run -O1 --max-vgprs 8 --stats prog.c < prog.in    Count what the simulator executes
  toyc run prog.c -- in.txt 3                            Pass arguments to main
  toyc run --engine ir prog.c                            Look for undefined behaviour
  toyc run --engine ir student.ll                        Run IR without LLVM";

#[derive(Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct RunArgs {
    /// Source, IR (.ll), MIR (.mir), assembly (.s) or a code object (.hsaco). Several are linked
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The arguments of `main`
    #[arg(last = true)]
    arguments: Vec<OsString>,
    /// Let the program use the files in and below FOLDER, besides those of the current folder
    #[arg(long, value_name = "FOLDER")]
    allow_folder: Vec<PathBuf>,
    /// What runs the program
    #[arg(long, default_value = "gfx")]
    engine: EngineName,
    /// Run on after undefined behaviour, such as a division by zero
    #[arg(long)]
    no_checks: bool,
    /// Print counts of the executed instructions to standard error
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    stats: Option<Format>,
    /// Add the time by a simple model to the statistics
    #[arg(long)]
    cycles: bool,
    /// Add a model of a scratch cache of SIZE bytes to the statistics, for each --last-use
    #[arg(long, value_name = "SIZE", value_parser = cache_size)]
    scratch_cache: Option<u64>,
    /// Print the exit status after the output, as in a .out file, and exit with 0
    #[arg(long)]
    out_format: bool,
    #[command(flatten)]
    pub(super) code: CodeArgs,
    #[command(flatten)]
    replace: ReplaceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EngineName {
    /// The gfx1200 simulator
    Gfx,
    /// The IR interpreter, which stops at undefined behaviour
    Ir,
    /// A real Radeon, through ROCm
    Gpu,
}

/// Returns the program's exit status.
pub fn run(args: &RunArgs) -> Result<u8, Failure> {
    let (engine, emit) = match args.engine {
        EngineName::Gfx | EngineName::Gpu => (Engine::Gfx, Emit::Assembly),
        EngineName::Ir => (Engine::Ir, Emit::Ir),
    };
    let (is_assembly, is_object) =
        (is_assembly(&args.files[0]), card::is_code_object(&args.files[0]));
    let (is_simulated, is_on_card) =
        (args.engine == EngineName::Gfx, args.engine == EngineName::Gpu);
    let mistakes = [
        (is_assembly && engine == Engine::Ir, "only `--engine gfx` runs assembly"),
        (is_object && !is_on_card, "only `--engine gpu` runs a code object"),
        (
            args.scratch_cache.is_some() && !is_simulated,
            "only `--engine gfx` has scratch, and a model of its cache",
        ),
        (args.cycles && !is_simulated, "only `--engine gfx` has a model of time"),
        (args.limits.needs_counting() && is_on_card, CANNOT_COUNT),
    ];
    if let Some((_, reason)) = mistakes.iter().find(|it| it.0) {
        return Err(Failure::usage(reason));
    }
    let options = checked(Options { emit, ..args.code.options(&args.files[0]) })?;
    let options = args.replace.apply(options, &args.code.levels(), &args.limits.unattended())?;
    if is_assembly && !options.replacements.is_empty() {
        return Err(Failure::usage("no pass runs on assembly, so none can be replaced"));
    }
    let style = args.code.style();
    let language = if is_assembly { Language::Mir } else { options.language };
    let source = match is_object {
        true => Source::new("", ""),
        false => files::read_source(&args.files, language, &args.code)?,
    };
    // A program that reads the statistics expects nothing else beside them.
    if language == Language::Source && !is_object && args.stats != Some(Format::Json) {
        print_warnings(&source, &options, style)?;
    }
    let runnable = (!is_object).then(|| match is_assembly {
        true => Runnable::assemble(&source, &options),
        false => Runnable::compile(&source, &options, engine),
    });
    let runnable =
        runnable.transpose().map_err(|refusal| Failure::refused(refusal, &source, style))?;

    // On a terminal, standard output's own buffering shows each line as it is finished.
    let stdout = io::stdout().lock();
    let inner: Box<dyn Write> =
        if stdout.is_terminal() { Box::new(stdout) } else { Box::new(BufWriter::new(stdout)) };
    let mut output = Tail { inner: Watched::output(inner), last: None };
    let (limits, real_files) =
        (args.limits.limits(), Arc::new(RealFiles::new(&args.allow_folder)?));
    let host = host(args, &limits, real_files.clone());
    let has_model = args.cycles || args.scratch_cache.is_some();
    let stats = args.stats.or(has_model.then_some(Format::Text));
    let (skips_checks, counts_kept_lanes) = (args.no_checks, stats.is_some());
    let limits = Limits { skips_checks, host, counts_kept_lanes, ..limits };
    let mut input = Copying {
        inner: Watched::input(io::stdin().lock()),
        copy: args.scratch_cache.map(|_| Vec::new()),
    };
    let (run, kernel_time) = match runnable.as_ref().filter(|_| !is_on_card) {
        Some(runnable) => (runnable.run_timed(args.cycles, &mut input, &mut output, &limits), None),
        None => card::run(runnable.as_ref(), &args.files[0], (&mut input, &mut output), &limits)
            .map(|(run, time)| (run, Some(time)))?,
    };
    input.inner.check()?;
    output.inner.finish()?;

    if args.scratch_cache.is_some() && real_files.was_used.load(Ordering::Relaxed) {
        return Err(Failure::new(
            "`--scratch-cache` repeats the run, so the program must not use files",
        ));
    }
    let replay = args.scratch_cache.zip(input.copy.as_deref()).zip(runnable.as_ref());
    let write_backs = replay.map(|((cache_bytes, input), runnable)| {
        let replay = Replay { run: &run, input, limits: &limits, cache_bytes };
        match language {
            Language::Mir => Ok(replay.as_given(runnable)),
            _ => replay.under_each_policy(&source, &options),
        }
    });
    let write_backs =
        write_backs.transpose().map_err(|refusal| Failure::refused(refusal, &source, style))?;

    print_to_stderr(&run.timer_report)?;
    if let Some((format, time)) = args.stats.zip(kernel_time) {
        print_to_stderr(&card::statistics(time, format))?;
    } else if let Some(format) = stats {
        let added = (options.language == Language::Mir).then(|| added_marks(&source, &options));
        print_to_stderr(&statistics(&run, write_backs.as_ref(), added.flatten(), engine, format))?;
    }
    let status = run.result.map_err(|fault| failure(&fault))? as u8;
    if !args.out_format {
        return Ok(status);
    }
    files::write_output(None, &transcript::ending(output.last, status)).map(|()| 0)
}

/// Only under this command does a program see the real world.
fn host(args: &RunArgs, limits: &Limits, files: Arc<RealFiles>) -> Host {
    let arguments =
        [args.files[0].clone().into()].into_iter().chain(args.arguments.iter().cloned());
    let variable = |(name, value)| OsString::from_iter([name, "=".into(), value]);
    Host {
        start_time: Some(limits.clock.now()),
        show_error: Some(|bytes| io::stderr().write_all(bytes)),
        arguments: arguments.map(OsString::into_encoded_bytes).collect(),
        environment: std::env::vars_os().map(variable).map(OsString::into_encoded_bytes).collect(),
        files: Some(files),
        ..Host::default()
    }
}

#[derive(serde::Serialize)]
struct JsonStats {
    #[serde(flatten)]
    stats: Stats,
    lanes_at_work: f64,
    lanes_kept: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scratch_cache: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marks_added_by_toyc: Option<usize>,
}

/// MIR goes through the rest of toyc's passes, which may mark loads that its author has not.
fn added_marks(source: &Source, options: &Options) -> Option<usize> {
    let marks = |last_use| {
        let assembly = crate::compile(source, &Options { last_use, ..options.clone() }).ok()?;
        Some(assembly.matches("th:TH_LOAD_LU").count())
    };
    marks(options.last_use)?.checked_sub(marks(LastUse::Off)?).filter(|&added| added > 0)
}

fn statistics(
    run: &Run,
    cache: Option<&WriteBacks>,
    added_marks: Option<usize>,
    engine: Engine,
    format: Format,
) -> String {
    let total = run.stats.instructions;
    match (engine, format) {
        (Engine::Gfx, Format::Text) => {
            let table = cache.map(|cache| format!("{}\n{cache}", cache.title()));
            let note = added_marks.map(|count| {
                let loads = counted(count, "load");
                format!("note: toyc has marked {loads} that the file does not; `--last-use off` adds no mark\n")
            });
            format!("{}{}{}", run.stats, table.unwrap_or_default(), note.unwrap_or_default())
        }
        (Engine::Gfx, Format::Json) => {
            let all = JsonStats {
                stats: run.stats,
                lanes_at_work: run.stats.lanes_at_work(),
                lanes_kept: run.stats.lanes_kept(),
                scratch_cache: cache.map(WriteBacks::json),
                marks_added_by_toyc: added_marks,
            };
            serde_json::to_string(&all).expect("the fields are numbers") + "\n"
        }
        (Engine::Ir, Format::Json) => {
            format!("{}\n", serde_json::json!({ "instructions": total, "opcodes": run.opcodes }))
        }
        (Engine::Ir, Format::Text) => {
            let mut rows = Vec::from_iter(&run.opcodes);
            rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let rows: String = rows
                .into_iter()
                .map(|(opcode, count)| format!("  {opcode:<16} {count:>12}\n"))
                .collect();
            format!("{:<18} {total:>12}\n{rows}", "instructions")
        }
    }
}

fn failure(fault: &Fault) -> Failure {
    if fault.io_error() == Some(io::ErrorKind::BrokenPipe) {
        return Failure { message: Message::Rendered(String::new()), status: PIPE_CLOSED };
    }
    let status = match fault.io_error() {
        Some(_) => BAD_INPUT,
        None if fault.is_limit() => LIMIT_PASSED,
        None => RUN_TIME_FAULT,
    };
    Failure { status, ..Failure::new(fault) }
}

/// Passes input on, and keeps a copy if it has a place for one.
struct Copying<R> {
    inner: R,
    copy: Option<Vec<u8>>,
}

impl<R: Read> Read for Copying<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(bytes)?;
        self.copy.iter_mut().for_each(|copy| copy.extend(&bytes[..count]));
        Ok(count)
    }
}

/// Passes output on, and remembers its last byte.
struct Tail<W> {
    inner: W,
    last: Option<u8>,
}

impl<W: Write> Write for Tail<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        self.last = bytes[..count].last().copied().or(self.last);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
