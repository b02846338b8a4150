//! `toyc run FILE`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::code::{CodeArgs, Format};
use super::args::limits::LimitArgs;
use super::{Failure, Message, checked, files, print_to_stderr};
use crate::grade::transcript;
use crate::pipeline::{Engine, Runnable, compile_in_style, is_assembly};
use crate::{Emit, Fault, Language, Limits, Options, Run, Warnings};

const RUN_TIME_FAULT: u8 = 134;
const LIMIT_PASSED: u8 = 124;
/// What a shell reports for a program that a closed pipe has ended.
const PIPE_CLOSED: u8 = 141;

const EXAMPLES: &str = "\
Examples:
  toyc run -O1 --max-vgprs 8 --stats prog.c < prog.in    Count what the simulator executes
  toyc run --engine ir prog.c                            Look for undefined behaviour
  toyc run --engine ir student.ll                        Run IR without LLVM";

#[derive(Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct RunArgs {
    /// SysY source, IR (.ll), MIR (.mir) or assembly (.s)
    file: PathBuf,
    /// What runs the program
    #[arg(long, default_value = "gfx")]
    engine: EngineName,
    /// Let the interpreter run on after undefined behaviour, as native code would
    #[arg(long)]
    no_checks: bool,
    /// Print counts of the executed instructions to standard error
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    stats: Option<Format>,
    /// Print the exit status after the output, as in a .out file, and exit with 0
    #[arg(long)]
    out_format: bool,
    #[command(flatten)]
    pub(super) code: CodeArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    /// The gfx1200 simulator
    Gfx,
    /// The IR interpreter, which stops at undefined behaviour
    Ir,
}

/// Returns the program's exit status.
pub fn run(args: &RunArgs) -> Result<u8, Failure> {
    let (engine, emit) = match args.engine {
        EngineName::Gfx => (Engine::Gfx, Emit::Assembly),
        EngineName::Ir => (Engine::Ir, Emit::Ir),
    };
    if engine == Engine::Ir && is_assembly(&args.file) {
        return Err(Failure::usage("only `--engine gfx` runs assembly"));
    }
    let options = checked(Options { emit, ..args.code.options(&args.file) })?;
    let style = args.code.style();
    let language = if is_assembly(&args.file) { Language::Mir } else { options.language };
    let source = files::read_source(&args.file, language, style)?;
    // A program that reads the statistics expects nothing else beside them.
    if language == Language::Source
        && options.warnings == Warnings::Log
        && args.stats != Some(Format::Json)
    {
        let check = Options { emit: Emit::Nothing, ..options.clone() };
        compile_in_style(&source, &check, &mut io::stderr(), style)
            .map_err(|error| Failure::refused(error, &source, style))?;
    }
    let runnable = if is_assembly(&args.file) {
        Runnable::assemble(&source)
    } else {
        Runnable::compile(&source, &options, engine)
    };
    let runnable = runnable.map_err(|refusal| Failure::refused(refusal, &source, style))?;

    // On a terminal, standard output's own buffering shows each line as it is finished.
    let stdout = io::stdout().lock();
    let inner: Box<dyn Write> =
        if stdout.is_terminal() { Box::new(stdout) } else { Box::new(BufWriter::new(stdout)) };
    let mut output = Tail { inner, last: None };
    let limits = Limits { skips_checks: args.no_checks, ..args.limits.limits() };
    let run = runnable.run(&mut io::stdin().lock(), &mut output, &limits);

    print_to_stderr(&run.timer_report);
    args.stats.into_iter().for_each(|format| print_to_stderr(&statistics(&run, engine, format)));
    let status = run.result.map_err(|fault| failure(&fault))? as u8;
    if !args.out_format {
        return Ok(status);
    }
    files::write_output(None, &transcript::ending(output.last, status)).map(|()| 0)
}

fn statistics(run: &Run, engine: Engine, format: Format) -> String {
    let total = run.stats.instructions;
    match (engine, format) {
        (Engine::Gfx, Format::Text) => run.stats.to_string(),
        (Engine::Gfx, Format::Json) => {
            serde_json::to_string(&run.stats).expect("the fields are numbers") + "\n"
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
    Failure {
        status: if fault.is_limit() { LIMIT_PASSED } else { RUN_TIME_FAULT },
        ..Failure::new(fault)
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
