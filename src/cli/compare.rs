//! `toyc compare FILE [OTHER]`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;

use super::args::code::CodeArgs;
use super::args::limits::{LimitArgs, UNATTENDED, cache_size};
use super::args::replacing::ReplaceArgs;
use super::{BAD_INPUT, Failure, checked, files, has_color};
use crate::support::transcript::decoded;
use crate::views::compare::{Comparison, Layout, Side};
use crate::{Emit, Language, OptLevel, Options, Source};

/// For output that is not a terminal, unless `COLUMNS` is set.
const DEFAULT_WIDTH: usize = 160;

const EXAMPLES: &str = "\
Examples:
  toyc compare prog.c                       The IR at -O0 and at -O1
  toyc compare -O1 -O2 -S --unified prog.c  The assembly at -O1 and at -O2
  toyc compare student.ll prog.c            A student's IR, and toyc's at -O1";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n\n{EXAMPLES}"))]
pub struct CompareArgs {
    /// SysY source or IR (.ll)
    file: PathBuf,
    /// A second file to compare it with. IR is then taken as it is, and source is at -O1 by default
    other: Option<PathBuf>,
    /// Compare the IR [default]
    #[arg(long, visible_aliases = ["emit-ir", "llvm"])]
    emit_llvm: bool,
    /// Compare the final MIR
    #[arg(long, conflicts_with = "emit_llvm")]
    emit_mir: bool,
    /// Compare the assembly
    #[arg(short = 'S')]
    assembly: bool,
    /// The program's input, or - for standard input [default: the .in file beside FILE, or a pipe]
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
    replace: ReplaceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl CompareArgs {
    /// Each with its level and its name.
    fn sides(&self) -> [(&Path, OptLevel, String); 2] {
        let Some(other) = &self.other else {
            return self.levels().map(|level| (&*self.file, level, format!("-{level:?}")));
        };
        [&self.file, other].map(|path| {
            let Options { language, level, .. } = self.code.options_from_o1(path);
            let level =
                if self.code.levels().is_empty() { level.max(self.replace.level()) } else { level };
            match language {
                Language::Source => {
                    (&**path, level, format!("{} -{level:?}", files::name_of(path)))
                }
                _ => (&**path, OptLevel::O0, files::name_of(path)),
            }
        })
    }

    /// One level is compared with -O0, and -O0 with -O1.
    fn levels(&self) -> [OptLevel; 2] {
        match self.code.levels()[..] {
            [] => [OptLevel::O0, self.replace.level().max(OptLevel::O1)],
            [OptLevel::O0] => [OptLevel::O0, OptLevel::O1],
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
    let [first, second] = args.sides();
    let highest = Options { level: first.1.max(second.1), ..Options::default() };
    let Options { replacements, .. } =
        args.replace.apply(highest, &[first.1, second.1], &args.limits.unattended())?;
    let read = |path: &Path| {
        let options =
            Options { emit, replacements: replacements.clone(), ..args.code.options(path) };
        if options.language == Language::Mir || crate::run::is_assembly(path) {
            return Err(Failure::usage("both sides start from IR, so FILE must be source or IR"));
        }
        let options = checked(options)?;
        Ok((files::read_source(&[path.into()], options.language, &args.code)?, options))
    };
    // Standard input can be read only once.
    let program = read(first.0)?;
    let other = if args.other.is_some() { read(second.0)? } else { program.clone() };
    let input = [first.0, second.0]
        .into_iter()
        .find_map(|path| files::input_path(path, args.input.as_deref()));
    let input = input.or_else(|| files::piped_input(&program.0, &program.1));
    let input = input.map(|path| files::read_input(&path)).transpose()?.unwrap_or_default();

    let (input, limits) = (decoded(&input), args.limits.unattended());
    let side = |(_, level, name), (source, options): (Source, Options)| {
        Side::new(name, &source, &Options { level, ..options }, &input, &limits, args.scratch_cache)
            .map_err(|refusal| Failure::refused(refusal, &source, args.code.style()))
    };
    // Each may run until its time is up, so they run together.
    let [first, second] = std::thread::scope(|scope| {
        let second = scope.spawn(move || side(second, other));
        [
            side(first, program),
            second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        ]
    });
    let comparison = Comparison::new([first?, second?], emit);
    let text =
        if args.json { comparison.json() } else { comparison.text(args.layout()).to_string() };
    files::write_output(None, &text)?;
    Ok(if comparison.agrees() == Some(false) { BAD_INPUT } else { 0 })
}
