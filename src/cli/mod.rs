//! The command line: one file for each subcommand.

mod args;
mod compile;
mod files;
mod pass_args;
mod run;
mod spelling;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use toyc::{Diagnostic, Source};

use self::args::Command;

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

    fn diagnostic(diagnostic: &Diagnostic, source: &Source) -> Failure {
        let color = std::io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Failure { message: diagnostic.render(source, color), status: BAD_INPUT }
    }
}

pub fn main() -> ExitCode {
    let result = match args::parse() {
        Command::Compile(args) => compile::compile(&args).map(|()| 0),
        Command::Run(args) => run::run(&args),
        Command::Runtime(args) => {
            files::write_output(args.output.as_deref(), &toyc::runtime_library(args.dialect.get()))
                .map(|()| 0)
        }
    };
    ExitCode::from(result.unwrap_or_else(|failure| {
        print_to_stderr(&failure.message);
        failure.status
    }))
}

/// Unlike `eprint!`, does not panic if nobody is listening.
fn print_to_stderr(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}
