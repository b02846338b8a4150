//! The command line, as clap reads it. Each subcommand's own options are in its file.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::args::spelling;
use super::card::LaunchArgs;
use super::compare::CompareArgs;
use super::compile::CompileArgs;
use super::explain::ExplainArgs;
use super::generate::GenerateArgs;
use super::grade::GradeArgs;
use super::lab::LabArgs;
use super::report::ReportArgs;
use super::run::RunArgs;
use super::shrink::ShrinkArgs;
use super::test::TestArgs;
use crate::Dialect;

const EXAMPLES: &str = "\
Examples:
  toyc -O1 prog.c -emit-llvm                   Print the IR after Mem2Reg
  toyc -O1 prog.c -S -o prog.s                 Write gfx1200 assembly
  toyc -O1 prog.c -stop-after=regalloc         Print the MIR after a pass
  toyc run prog.c < prog.in                    Run a program
  toyc test cases/                             Grade a folder of cases
  toyc lab new mem2reg my-lab                  Start a lab, and write Mem2Reg yourself
  toyc compare prog.c                          See what -O1 changes
  toyc explain prog.c                          Follow Mem2Reg step by step
  toyc report prog.c -o page.html              See every stage on one page

Long options also work with one dash. TOYC_FLAGS adds options in front.";

/// A teaching compiler from SysY to LLVM IR and AMD gfx1200 assembly
#[derive(Parser)]
#[command(name = "toyc", version, after_help = EXAMPLES, arg_required_else_help = true, args_override_self = true)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: CompileArgs,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    #[command(skip)]
    Compile(Box<CompileArgs>),
    // The answer to `--help` or `--version`, which clap gives as an error.
    #[command(skip)]
    Help(clap::Error),
    /// Compile a program and run it
    Run(RunArgs),
    #[command(hide = true)]
    Launch(LaunchArgs),
    /// Run cases and compare them with their answers
    Test(Box<TestArgs>),
    /// Test each compiler in a folder of submissions, and make a table of marks
    Grade(Box<GradeArgs>),
    /// Hand out a lab, in which a student writes one pass, and check the work
    Lab(LabArgs),
    /// Write a random program that has only one meaning
    Generate(GenerateArgs),
    /// Cut a failing case down to a few lines
    Shrink(Box<ShrinkArgs>),
    /// Show what changes between two -O levels or two files, and run both
    Compare(CompareArgs),
    /// Show what Mem2Reg, the allocator and last-use marking decide, and why
    Explain(ExplainArgs),
    /// Write one page that follows a program through every stage
    Report(ReportArgs),
    /// Print the runtime library as C, to link with the IR
    Runtime(RuntimeArgs),
    /// Print a script that completes toyc's options in a shell
    #[command(after_help = "Example:\n  source <(toyc completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct RuntimeArgs {
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Whose library to print
    #[arg(long, default_value = "sysyf")]
    pub dialect: Dialect,
}

/// Exits with status 2 if the command line is wrong.
pub(super) fn parse() -> Command {
    let flags = std::env::var("TOYC_FLAGS").unwrap_or_default();
    let flags: Vec<OsString> = flags.split_whitespace().map(OsString::from).collect();
    let mut root = Cli::command();
    let arguments = spelling::normalize(&mut root, flags, std::env::args_os().skip(1).collect());
    let arguments = arguments.unwrap_or_else(|flag| {
        let message = format!("unexpected argument '{flag}': toyc has no such option");
        Cli::command().error(ErrorKind::UnknownArgument, message).exit()
    });
    let matches = root.try_get_matches_from([OsString::from("toyc")].into_iter().chain(arguments));
    let cli = matches.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    match cli {
        Ok(cli) => cli.command.unwrap_or(Command::Compile(Box::new(cli.compile))),
        Err(help) if !help.use_stderr() => Command::Help(help),
        Err(error) => match error.get(ContextKind::InvalidSubcommand) {
            // clap takes a second file for a subcommand in the wrong place.
            Some(extra) => {
                let message = format!("unexpected argument '{extra}'; toyc takes one file");
                Cli::command().error(ErrorKind::UnknownArgument, message).exit()
            }
            None => error.exit(),
        },
    }
}
