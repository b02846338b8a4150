//! The command line: one file for each subcommand. This is not part of the library's API.

#![allow(rustdoc::broken_intra_doc_links, reason = "these comments are the text of --help")]

mod args;
mod card;
mod command;
mod compare;
mod compile;
mod explain;
mod files;
mod generate;
mod grade;
mod lab;
mod real_files;
mod report;
mod run;
mod shrink;
mod streams;
mod test;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::CommandFactory;
use indicatif::{ProgressBar, ProgressStyle};

use self::command::{Cli, Command};
use self::streams::print_to_stderr;
use crate::diagnostic::{Diagnostic, Style};
use crate::pipeline::compile_observed;
use crate::run::Refusal;
use crate::views::log::Log;
use crate::{Emit, Language, Options, Source, Warnings};

/// Why a command failed, and the exit status.
struct Failure {
    message: Message,
    status: u8,
}

enum Message {
    /// About no place in a source.
    Sentence(String),
    Rendered(String),
}

const BAD_INPUT: u8 = 1;
const BAD_COMMAND_LINE: u8 = 2;
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

impl Failure {
    fn new(message: impl std::fmt::Display) -> Failure {
        Failure { message: Message::Sentence(message.to_string()), status: BAD_INPUT }
    }

    fn usage(message: &str) -> Failure {
        Failure { status: BAD_COMMAND_LINE, ..Failure::new(message) }
    }

    fn interrupted(more: &str) -> Failure {
        Failure { status: INTERRUPTED, ..Failure::new(format!("interrupted{more}")) }
    }

    fn refused(refusal: impl Into<Refusal>, source: &Source, style: Style) -> Failure {
        Failure {
            message: Message::Rendered(refusal.into().render(source, style)),
            status: BAD_INPUT,
        }
    }
}

/// Runs `toyc` with the arguments of this process.
pub fn main() -> ExitCode {
    let command = command::parse();
    let style = match &command {
        Command::Compile(args) => args.code.style(),
        Command::Run(args) => args.code.style(),
        Command::Compare(args) => args.code.style(),
        Command::Explain(args) => args.code.style(),
        Command::Report(args) => args.code.style(),
        _ => Style::Plain,
    };
    let result = match command {
        Command::Compile(args) => compile::compile(&args).map(|()| 0),
        Command::Help(help) => streams::check_output(help.print()).map(|()| 0),
        Command::Run(args) => run::run(&args),
        Command::Launch(args) => card::launch(&args).map(|()| 0),
        Command::Test(args) => test::test(&args, None),
        Command::Lab(args) => lab::lab(args),
        Command::Grade(args) => grade::grade(&args).map(|()| 0),
        Command::Generate(args) => generate::generate(&args).map(|()| 0),
        Command::Shrink(args) => shrink::shrink(&args).map(|()| 0),
        Command::Compare(args) => compare::compare(&args),
        Command::Explain(args) => explain::explain(&args).map(|()| 0),
        Command::Report(args) => report::report(&args).map(|()| 0),
        Command::Runtime(args) => {
            files::write_output(args.output.as_deref(), &crate::runtime_library(args.dialect))
                .map(|()| 0)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "toyc", &mut script);
            files::write_output(None, &String::from_utf8_lossy(&script)).map(|()| 0)
        }
    };
    ExitCode::from(result.unwrap_or_else(|failure| {
        _ = print_to_stderr(&match failure.message {
            Message::Sentence(text)
                if style == Style::Json && failure.status != BAD_COMMAND_LINE =>
            {
                Diagnostic::error(text).render_as(&Source::new("", ""), style)
            }
            Message::Sentence(text) => format!("error: {text}\n"),
            Message::Rendered(text) => text,
        });
        failure.status
    }))
}

/// Options that do not go together are a wrong command line, not wrong input.
fn checked(options: Options) -> Result<Options, Failure> {
    match options.check() {
        Ok(()) => Ok(options),
        Err(mistake) => Err(Failure {
            status: BAD_COMMAND_LINE,
            ..Failure::refused(mistake, &Source::new("", ""), Style::Plain)
        }),
    }
}

/// For the commands that compile without a log.
fn print_warnings(source: &Source, options: &Options, style: Style) -> Result<(), Failure> {
    if options.language == Language::Source && options.warnings == Warnings::Log {
        let check = Options { emit: Emit::Nothing, ..options.clone() };
        let stderr = &mut streams::stderr();
        compile_observed(source, &check, &mut Log::new(stderr, source, &check, style))
            .map_err(|error| Failure::refused(error, source, style))?;
        stderr.finish()?;
    }
    Ok(())
}

/// It draws nothing unless standard error is a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}");
    ProgressBar::new(length as u64).with_style(style.expect("the template is valid"))
}

fn has_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
