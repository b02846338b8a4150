//! The command line: one file for each subcommand. This is not part of the library's API.

mod args;
mod compare;
mod compile;
mod files;
mod run;
mod test;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use self::args::{Cli, Command};
use crate::pipeline::Refusal;
use crate::{Options, Source};

/// Why a command failed: the text for standard error, and the exit status.
struct Failure {
    message: String,
    status: u8,
}

const BAD_INPUT: u8 = 1;
const BAD_COMMAND_LINE: u8 = 2;

impl Failure {
    fn new(message: impl std::fmt::Display) -> Failure {
        Failure { message: format!("error: {message}\n"), status: BAD_INPUT }
    }

    fn usage(message: &str) -> Failure {
        Failure { status: BAD_COMMAND_LINE, ..Failure::new(message) }
    }

    fn refused(refusal: impl Into<Refusal>, source: &Source) -> Failure {
        Failure {
            message: refusal.into().render(source, has_color(&std::io::stderr())),
            status: BAD_INPUT,
        }
    }
}

/// Runs `toyc` with the arguments of this process.
pub fn main() -> ExitCode {
    let result = match args::parse() {
        Command::Compile(args) => compile::compile(&args).map(|()| 0),
        Command::Run(args) => run::run(&args),
        Command::Test(args) => test::test(&args),
        Command::Compare(args) => compare::compare(&args),
        Command::Runtime(args) => {
            files::write_output(args.output.as_deref(), &crate::runtime_library(args.dialect.get()))
                .map(|()| 0)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "toyc", &mut script);
            files::write_output(None, &String::from_utf8_lossy(&script)).map(|()| 0)
        }
    };
    ExitCode::from(result.unwrap_or_else(|failure| {
        print_to_stderr(&failure.message);
        failure.status
    }))
}

/// Options that do not go together are a wrong command line, not wrong input.
fn checked(options: Options) -> Result<Options, Failure> {
    match options.check() {
        Ok(()) => Ok(options),
        Err(mistake) => Err(Failure {
            status: BAD_COMMAND_LINE,
            ..Failure::refused(mistake, &Source::new("", ""))
        }),
    }
}

fn has_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Unlike `eprint!`, does not panic if nobody is listening.
fn print_to_stderr(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}
