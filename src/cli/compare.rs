//! `toyc compare FILE`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::args::code::CodeArgs;
use super::args::limits::{LimitArgs, UNATTENDED, cache_size};
use super::{BAD_INPUT, Failure, checked, files, has_color};
use crate::support::transcript::decoded;
use crate::views::compare::{Comparison, Layout, Side};
use crate::{Emit, Language, OptLevel, Options};

/// For output that is not a terminal, unless `COLUMNS` is set.
const DEFAULT_WIDTH: usize = 160;

const EXAMPLES: &str = "\
Examples:
  toyc compare prog.c                       The IR at -O0 and at -O1
  toyc compare -O1 -O2 -S --unified prog.c  The assembly at -O1 and at -O2";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n\n{EXAMPLES}"))]
pub struct CompareArgs {
    /// SysY source or IR (.ll)
    file: PathBuf,
    /// Compare the IR [default]
    #[arg(long, visible_aliases = ["emit-ir", "llvm"])]
    emit_llvm: bool,
    /// Compare the final MIR
    #[arg(long, conflicts_with = "emit_llvm")]
    emit_mir: bool,
    /// Compare the assembly
    #[arg(short = 'S')]
    assembly: bool,
    /// The program's input, or - for standard input [default: the .in file beside FILE, if any]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Also count write-backs for each --last-use, in a model of a scratch cache of SIZE bytes
    #[arg(long, value_name = "SIZE", value_parser = cache_size)]
    scratch_cache: Option<u64>,
    /// Show one change after another, not side by side
    #[arg(short, long)]
    unified: bool,
    /// Show the lines that are far from any change too
    #[arg(long)]
    full: bool,
    /// Fit the listings into N columns [default: the terminal's]
    #[arg(long, value_name = "N")]
    width: Option<u16>,
    /// Print everything as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub(super) code: CodeArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl CompareArgs {
    /// One level is compared with -O0, and -O0 with -O1.
    fn levels(&self) -> [OptLevel; 2] {
        match self.code.levels()[..] {
            [] | [OptLevel::O0] => [OptLevel::O0, OptLevel::O1],
            [only] => [OptLevel::O0, only],
            [.., first, second] => [first, second],
        }
    }

    fn layout(&self) -> Layout {
        let stdout = std::io::stdout();
        let terminal = console::Term::stdout().size_checked().map(|(_, columns)| columns);
        let columns = || std::env::var("COLUMNS").ok()?.parse().ok();
        let width = self.width.or_else(columns).or(terminal.filter(|_| stdout.is_terminal()));
        let unbounded = if self.unified { usize::MAX } else { DEFAULT_WIDTH };
        Layout {
            is_unified: self.unified,
            width: width.map_or(unbounded, usize::from),
            has_color: has_color(&stdout),
            is_full: self.full,
        }
    }
}

/// Exits with 1 if the results differ.
pub fn compare(args: &CompareArgs) -> Result<u8, Failure> {
    let emit = match (args.emit_llvm, args.emit_mir, args.assembly) {
        (false, true, _) => Emit::Mir,
        (false, false, true) => Emit::Assembly,
        _ => Emit::Ir,
    };
    let options = Options { emit, ..args.code.options(&args.file) };
    if options.language == Language::Mir || crate::run::is_assembly(&args.file) {
        return Err(Failure::usage(
            "the levels differ in their IR passes, so FILE must be source or IR",
        ));
    }
    let (options, style) = (checked(options)?, args.code.style());
    let source =
        files::read_source(std::slice::from_ref(&args.file), options.language, &args.code)?;
    let input = files::input_path(&args.file, args.input.as_deref());
    let input = input.map(|path| files::read_input(&path)).transpose()?.unwrap_or_default();

    let (input, limits) = (decoded(&input), args.limits.unattended());
    let side = |level| {
        Side::new(
            &source,
            &Options { level, ..options.clone() },
            &input,
            &limits,
            args.scratch_cache,
        )
        .map_err(|refusal| Failure::refused(refusal, &source, style))
    };
    // Each may run until its time is up, so they run together.
    let [first, second] = std::thread::scope(|scope| {
        let [first, second] = args.levels();
        let second = scope.spawn(move || side(second));
        [side(first), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
    });
    let comparison = Comparison::new([first?, second?], emit);
    let text =
        if args.json { comparison.json() } else { comparison.text(args.layout()).to_string() };
    files::write_output(None, &text)?;
    Ok(if comparison.agrees() == Some(false) { BAD_INPUT } else { 0 })
}
