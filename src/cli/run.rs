//! `toyc run FILE`

use std::io::{self, BufWriter, IsTerminal, Write};

use toyc::{Executable, Fault, Limits, Source};

use super::args::{RunArgs, StatsFormat};
use super::{Failure, compile, files, print_to_stderr};

const RUN_TIME_FAULT: u8 = 134;
const LIMIT_PASSED: u8 = 124;
/// What a shell reports for a program that a closed pipe has ended.
const PIPE_CLOSED: u8 = 141;

/// Returns the program's exit status.
pub fn run(args: &RunArgs) -> Result<u8, Failure> {
    let options = compile::checked(args.code.options(&args.file))?;
    let input = files::read_source(&args.file)?;
    let (source, assembly) = if args.file.extension().is_some_and(|extension| extension == "s") {
        (None, input)
    } else {
        let text = compile::translate(&input, &options)?;
        (Some(input), Source::new("<assembly>", text))
    };
    let executable = Executable::load(&assembly)
        .map_err(|diagnostic| Failure::diagnostic(&diagnostic, &assembly))?;

    let mut limits = Limits::default();
    limits.max_steps = args.max_steps;
    // On a terminal, standard output's own buffering shows each line as it is finished.
    let stdout = io::stdout().lock();
    let mut output: Box<dyn Write> =
        if stdout.is_terminal() { Box::new(stdout) } else { Box::new(BufWriter::new(stdout)) };
    let run = executable.run(&mut io::stdin().lock(), &mut output, &limits);

    print_to_stderr(&run.timer_report);
    match args.stats {
        Some(StatsFormat::Text) => print_to_stderr(&run.stats.to_string()),
        Some(StatsFormat::Json) => {
            print_to_stderr(&(serde_json::to_string(&run.stats).map_err(Failure::new)? + "\n"))
        }
        None => {}
    }
    run.result.map(|result| result as u8).map_err(|fault| describe(&fault, source.as_ref()))
}

fn describe(fault: &Fault, source: Option<&Source>) -> Failure {
    if fault.io_error() == Some(io::ErrorKind::BrokenPipe) {
        return Failure { message: String::new(), status: PIPE_CLOSED };
    }
    let line = source.zip(fault.source_line()).and_then(|(source, line)| source.line(line));
    let excerpt = line.map(|line| {
        line.trim().chars().take(200).collect::<String>().replace(char::is_control, " ")
    });
    let excerpt = excerpt.map(|line| format!(": {line}")).unwrap_or_default();
    let status = if fault.is_limit() { LIMIT_PASSED } else { RUN_TIME_FAULT };
    Failure { status, ..Failure::new(format!("{fault}{excerpt}")) }
}
