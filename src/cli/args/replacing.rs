//! The options that put someone else's pass in place of toyc's.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::Failure;
use crate::diagnostic::similar_name;
use crate::grade::{CommandLine, Exercise, Subject, Task, replacement};
use crate::pipeline::{Format, lowest_level_of};
use crate::{Analysis, Limits, OptLevel, Options};

#[derive(Args)]
#[command(next_help_heading = "Your own pass")]
pub struct ReplaceArgs {
    /// Run COMMAND, a line for the shell, in place of PASS. It reads the program and prints it anew
    #[arg(long, value_name = "PASS=COMMAND", value_parser = pass_and_command)]
    replace_pass: Vec<(String, String)>,
    /// The form in which the command gets the program, and gives it back
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pass_format: FormatName,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    /// What --stop-before writes
    Text,
    /// What --emit-json writes
    Json,
}

fn split(text: &str) -> Result<(&str, String), String> {
    let parts = text.split_once('=').filter(|(_, command)| !command.trim().is_empty());
    let (name, command) = parts.ok_or("expected a name, `=` and a command")?;
    Ok((name.trim(), command.into()))
}

fn pass_and_command(text: &str) -> Result<(String, String), String> {
    let (name, command) = split(text)?;
    let help = match similar_name(name, crate::pass_names()) {
        _ if lowest_level_of(name).is_some() => return Ok((name.into(), command)),
        _ if analyses_and_command(text).is_ok() => "`toyc test --analysis` checks that".into(),
        Some(similar) => format!("did you mean `{similar}`?"),
        None => "`toyc --list-passes` lists them".into(),
    };
    Err(format!("there is no pass of this name; {help}"))
}

pub fn analyses_and_command(text: &str) -> Result<(Vec<Analysis>, String), String> {
    let (names, command) = split(text)?;
    let analysis = |name: &str| match name.trim() {
        "dominators" => Ok(Analysis::Dominators),
        "frontiers" => Ok(Analysis::Frontiers),
        "liveness" => Ok(Analysis::Liveness),
        "live-stacks" => Ok(Analysis::LiveStacks),
        _ => Err("expected dominators, frontiers, liveness or live-stacks"),
    };
    let analyses = names.split(',').map(analysis).collect::<Result<Vec<_>, _>>()?;
    match [Analysis::Liveness, Analysis::LiveStacks].iter().all(|it| analyses.contains(it)) {
        true => {
            Err("liveness is of IR and live-stacks of MIR, so each needs its own option".into())
        }
        false => Ok((analyses, command)),
    }
}

impl ReplaceArgs {
    fn format(&self) -> Format {
        match self.pass_format {
            FormatName::Text => Format::Text,
            FormatName::Json => Format::Json,
        }
    }

    /// The lowest at which all the passes run. Without `-O`, it is the least that is used.
    pub fn level(&self) -> OptLevel {
        let levels = self.replace_pass.iter().filter_map(|(pass, _)| lowest_level_of(pass));
        levels.max().unwrap_or_default()
    }

    /// `given` are the levels of the command line.
    pub fn apply(
        &self,
        mut options: Options,
        given: &[OptLevel],
        limits: &Limits,
    ) -> Result<Options, Failure> {
        if given.is_empty() {
            options.level = options.level.max(self.level());
        }
        let echo = |bytes: &[u8]| _ = std::io::stderr().write_all(bytes);
        let each = self.replace_pass.iter();
        options.replacements = each
            .map(|(pass, line)| replacement((pass, line), self.format(), limits, echo))
            .collect();
        // Otherwise a student would take toyc's work for their own.
        let is_idle = |pass: &String| options.check().is_ok() && !options.runs_pass(pass);
        match self.replace_pass.iter().find(|(pass, _)| is_idle(pass)) {
            None => Ok(options),
            Some((pass, _)) => Err(Failure::usage(&match lowest_level_of(pass) {
                Some(level) if level > options.level && options.run_passes.is_none() => {
                    format!("`{pass}` runs only from -{level:?} on, so here it cannot be replaced")
                }
                _ => format!("`{pass}` does not run with these options, so it cannot be replaced"),
            })),
        }
    }

    /// For the grader, which runs the commands itself.
    pub fn exercise(&self, analyses: &[(Vec<Analysis>, String)]) -> Option<Exercise> {
        let passes =
            self.replace_pass.iter().map(|(pass, line)| (Subject::Pass(pass.clone()), line));
        let analyses =
            analyses.iter().map(|(names, line)| (Subject::Analyses(names.clone()), line));
        let task = |(subject, line): (_, &String)| Task {
            subject,
            command: CommandLine::Given(line.clone()),
        };
        let tasks = Vec::from_iter(passes.chain(analyses).map(task));
        (!tasks.is_empty()).then(|| Exercise {
            tasks,
            format: self.format(),
            folder: PathBuf::new(),
        })
    }
}
