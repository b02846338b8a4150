//! The options, as clap reads them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use toyc::{Cpu, Dialect, Emit, Language, LastUse, OptLevel, Options};

use super::pass_args::PassArgs;

const EXAMPLES: &str = "\
Examples:
  toyc -O1 prog.c -emit-llvm          Print the IR after Mem2Reg
  toyc -O1 prog.c -S -o prog.s        Write gfx1200 assembly
  toyc -O1 prog.c -stop-after=regalloc -o prog.mir
  toyc prog.mir -run-pass=amdgpu-mark-last-scratch-load
  toyc run -O1 --max-vgprs 8 --stats prog.c < prog.in

Long options also work with one dash. TOYC_FLAGS adds options in front.";

/// A teaching compiler from SysY to LLVM IR and AMD gfx1200 assembly
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true, args_override_self = true)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: CompileArgs,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(skip)]
    Compile(Box<CompileArgs>),
    /// Compile a program and run it on the simulator
    #[command(args_override_self = true)]
    Run(RunArgs),
    /// Print the runtime library as C, to link with the IR
    #[command(args_override_self = true)]
    Runtime(RuntimeArgs),
}

#[derive(Args)]
pub struct CompileArgs {
    /// SysY source, IR (.ll) or MIR (.mir), or - for standard input
    #[arg(required_unless_present = "list_passes")]
    pub file: Option<PathBuf>,
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write gfx1200 assembly [default]
    #[arg(short = 'S')]
    assembly: bool,
    /// Write LLVM IR
    #[arg(long, visible_aliases = ["emit-ir", "llvm"], group = "emit")]
    emit_llvm: bool,
    /// Write the final machine IR
    #[arg(long, group = "emit")]
    emit_mir: bool,
    /// Write the syntax tree
    #[arg(long, group = "emit")]
    emit_ast: bool,
    /// Only check the source
    #[arg(long, group = "emit")]
    check: bool,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    pub passes: PassArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// SysY source, IR (.ll), MIR (.mir) or assembly (.s)
    pub file: PathBuf,
    /// What runs the program
    #[arg(long, default_value = "gfx")]
    engine: Engine,
    /// Print counts of the executed instructions to standard error
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub stats: Option<StatsFormat>,
    /// Stop with status 124 after about N instructions
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
    #[command(flatten)]
    pub code: CodeArgs,
}

#[derive(Args)]
pub struct RuntimeArgs {
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Whose library to print
    #[arg(long, default_value = "sysyf")]
    pub dialect: DialectName,
}

/// The options that decide what code is generated.
#[derive(Args)]
pub struct CodeArgs {
    /// -O0: no IR pass; -O1 or -O: Mem2Reg; -O2: all IR passes
    #[arg(short = 'O', value_name = "LEVEL", default_value = "0", hide_possible_values = true)]
    level: Level,
    /// The variant of the language
    #[arg(long, default_value = "sysyf")]
    dialect: DialectName,
    /// Refuse what the dialect's own definition lacks
    #[arg(long)]
    strict: bool,
    /// Use only v0 to v(N-1), for N from 8 to 256
    #[arg(long, value_name = "N", default_value = "256", value_parser = vgpr_count())]
    max_vgprs: usize,
    /// Which loads from the stack to mark as a last use
    #[arg(long, value_name = "WHICH", default_value = "all")]
    last_use: LastUseName,
    /// The processor [default: what a MIR file names, or gfx1200]
    #[arg(long, value_name = "CPU")]
    mcpu: Option<CpuName>,
    /// The language of FILE, if its name does not tell
    #[arg(short = 'x', value_name = "LANGUAGE")]
    language: Option<LanguageName>,
    /// Verify the input, and the program after every pass
    #[arg(long, visible_alias = "verify-machineinstrs")]
    verify_each: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    #[value(name = "0")]
    O0,
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DialectName {
    Sysyf,
    Sysy,
}

#[derive(Clone, Copy, ValueEnum)]
enum LastUseName {
    Off,
    Spills,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
enum CpuName {
    Gfx1100,
    Gfx1200,
    Gfx1201,
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    C,
    Ir,
    Mir,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    Gfx,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum StatsFormat {
    Text,
    Json,
}

fn vgpr_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new()
        .range(*Options::VGPR_LIMITS.start() as u64..=*Options::VGPR_LIMITS.end() as u64)
}

impl DialectName {
    pub fn get(self) -> Dialect {
        match self {
            DialectName::Sysyf => Dialect::SysYF,
            DialectName::Sysy => Dialect::SysY,
        }
    }
}

impl CodeArgs {
    pub fn options(&self, file: &Path) -> Options {
        let mut options = Options::default();
        options.language = match (self.language, file.extension().and_then(OsStr::to_str)) {
            (Some(LanguageName::Ir), _) | (None, Some("ll")) => Language::Ir,
            (Some(LanguageName::Mir), _) | (None, Some("mir")) => Language::Mir,
            _ => Language::Source,
        };
        options.cpu = self.mcpu.map(|name| match name {
            CpuName::Gfx1100 => Cpu::Gfx1100,
            CpuName::Gfx1200 => Cpu::Gfx1200,
            CpuName::Gfx1201 => Cpu::Gfx1201,
        });
        options.level = match self.level {
            Level::O0 => OptLevel::O0,
            Level::O1 => OptLevel::O1,
            Level::O2 => OptLevel::O2,
        };
        options.last_use = match self.last_use {
            LastUseName::Off => LastUse::Off,
            LastUseName::Spills => LastUse::Spills,
            LastUseName::All => LastUse::All,
        };
        options.dialect = self.dialect.get();
        options.strict = self.strict;
        options.max_vgprs = self.max_vgprs;
        options.verify_each = self.verify_each;
        options
    }
}

impl CompileArgs {
    pub fn options(&self, file: &Path) -> Options {
        let mut options = self.code.options(file);
        let choices = [
            (self.emit_llvm, Emit::Ir),
            (self.emit_mir, Emit::Mir),
            (self.emit_ast, Emit::Ast),
            (self.check, Emit::Nothing),
        ];
        options.emit = choices
            .into_iter()
            .find(|&(is_chosen, _)| is_chosen)
            .map_or(Emit::Assembly, |(_, emit)| emit);
        self.passes.apply(&mut options);
        options
    }
}

/// Exits with status 2 if the command line is wrong.
pub fn parse() -> Command {
    let flags = std::env::var("TOYC_FLAGS").unwrap_or_default();
    let flags: Vec<OsString> = flags.split_whitespace().map(OsString::from).collect();
    let arguments = super::spelling::normalize::<Cli>(flags, std::env::args_os().skip(1).collect());
    let cli = Cli::try_parse_from([OsString::from("toyc")].into_iter().chain(arguments));
    let cli = cli.unwrap_or_else(|error| match error.get(ContextKind::InvalidSubcommand) {
        // clap takes a second file for a subcommand in the wrong place.
        Some(extra) => {
            let message = format!("unexpected argument '{extra}'; toyc takes one file");
            Cli::command().error(ErrorKind::UnknownArgument, message).exit()
        }
        None => error.exit(),
    });
    cli.command.unwrap_or(Command::Compile(Box::new(cli.compile)))
}
