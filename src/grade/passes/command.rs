//! The command that stands for a pass or an analysis: a line for the shell, with the program on its
//! standard input.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;

use crate::exec::Limits;
use crate::grade::command::shell;
use crate::grade::process::{Supervisor, Workspace};
use crate::grade::settings::tool_limits;
use crate::grade::verdict::{Finding, Verdict};
use crate::pipeline::{Format, Replacement};
use crate::support::text::printable;

/// Of its standard error, in a case's message. A traceback has its point at the end.
const MAX_LINES: usize = 16;
const MAX_LINE_BYTES: usize = 400;

pub(super) enum Place {
    /// The grader's, which also keeps the standard error for the case's message.
    Graded(Workspace),
    /// One of its own for each run. The function shows the standard error.
    Alone(fn(&[u8])),
}

pub(super) struct PassCommand {
    line: String,
    folder: PathBuf,
    limits: Limits,
    place: Place,
    /// By their input. toyc may compile a program several times, and must get the same each time.
    runs: Mutex<IndexMap<String, Run>>,
}

struct Run {
    output: Result<Vec<u8>, Finding>,
    stderr: Vec<u8>,
}

/// For the commands that grade nothing. `echo` gets the standard error.
pub(crate) fn replacement(
    (pass, line): (&str, &str),
    format: Format,
    limits: &Limits,
    echo: fn(&[u8]),
) -> Replacement {
    PassCommand::new(line, ".".into(), limits, Place::Alone(echo)).in_place_of(pass, format)
}

impl PassCommand {
    pub fn new(line: &str, folder: PathBuf, limits: &Limits, place: Place) -> Arc<PassCommand> {
        let (line, limits) = (line.into(), tool_limits(limits));
        Arc::new(PassCommand { line, folder, limits, place, runs: Mutex::default() })
    }

    pub fn in_place_of(self: Arc<Self>, pass: &str, format: Format) -> Replacement {
        let filter = move |program: &str| self.run(program).map_err(|failure| failure.message);
        Replacement { pass: pass.into(), format, filter: Arc::new(filter) }
    }

    pub fn run(&self, program: &str) -> Result<Vec<u8>, Finding> {
        let mut runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let run = runs.entry(program.into()).or_insert_with(|| match &self.place {
            Place::Graded(workspace) => self.run_in(workspace, program),
            Place::Alone(echo) => {
                let run = Supervisor::briefly(|workspace| self.run_in(workspace, program));
                let run =
                    run.unwrap_or_else(|it| Run { output: Err(it.into()), stderr: Vec::new() });
                echo(&run.stderr);
                run
            }
        });
        run.output.clone()
    }

    fn run_in(&self, workspace: &Workspace, program: &str) -> Run {
        let who = format!("the command `{}`", printable(&self.line));
        let command = shell(&self.line, &self.folder);
        let output =
            workspace.run(&who, command, program.as_bytes(), &self.limits).and_then(|it| {
                let crashed =
                    Finding::new(Verdict::Crashed, format!("{who} ended with {}", it.status));
                if it.status.success() { Ok(it.stdout) } else { Err(crashed) }
            });
        Run { output, stderr: workspace.end_of_stderr().unwrap_or_default() }
    }

    /// The verdict that the runs so far deserve if compiling has failed. `None` if there were none.
    pub fn blame(&self) -> Option<Verdict> {
        let runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, last) = runs.last()?;
        Some(last.output.as_ref().err().map_or(Verdict::WrongPass, |failure| failure.verdict))
    }

    /// What went in and came out in each run, to be kept. `number` is that of the command.
    pub fn files(&self, number: usize) -> Vec<(String, Vec<u8>)> {
        let runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let files = runs.iter().zip(1..).flat_map(|((given, run), index)| {
            let extension = |text: &[u8]| match text.trim_ascii_start() {
                [b'{', ..] => "json",
                [b'-', ..] => "mir",
                _ => "ll",
            };
            let returned = run.output.as_ref().ok().map(|output| ("returned", &output[..]));
            let stem = if (number, index) == (1, 1) {
                String::new()
            } else {
                format!("-{number}-{index}")
            };
            [("given", given.as_bytes())].into_iter().chain(returned).map(move |(name, text)| {
                (format!("{name}{stem}.{}", extension(text)), text.to_vec())
            })
        });
        files.collect()
    }

    /// The end of its standard error, for a message.
    pub fn said(&self) -> String {
        let runs = self.runs.lock().unwrap_or_else(PoisonError::into_inner);
        let said = runs.values().map(|run| run.stderr.trim_ascii_end()).filter(|it| !it.is_empty());
        let lines = Vec::from_iter(said.flat_map(|text| text.split(|&byte| byte == b'\n')));
        let title = match lines.len() {
            0 => return String::new(),
            1..=MAX_LINES => "its standard error:",
            _ => "the end of its standard error:",
        };
        let shown = lines[lines.len().saturating_sub(MAX_LINES)..].iter().map(|line| {
            format!("\n  {}", printable(line[..line.len().min(MAX_LINE_BYTES)].trim_ascii_end()))
        });
        title.to_owned() + &String::from_iter(shown)
    }
}
