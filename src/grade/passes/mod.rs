//! Grades a student's pass or analysis, inside toyc. The pipeline has checked that what comes back
//! is valid. Here it must also mean what the program meant, and the pass must have done its job.

mod answers;
mod changes;
mod command;
mod duties;
mod scores;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::command::replacement;
use self::command::{PassCommand, Place};
use super::exercise::{CommandLine, Exercise, Subject};
use super::labs::{MANIFEST, Manifest};
use super::runners::Runners;
use super::score::Score;
use super::settings::Runner;
use super::trial::{Program, Trial};
use super::verdict::{Finding, Verdict};
use crate::diagnostic::Diagnostic;
use crate::pipeline::{Emit, Exchange, Format, Observer, build};
use crate::run::Engine;
use crate::support::source::Source;
use crate::support::text::printable;

/// What is left to say of work that has no fault so far.
#[derive(Default)]
struct Work {
    remark: String,
    score: Option<Score>,
}

/// A case, ready to be compiled with the student's passes.
struct Bench<'a> {
    trial: &'a Trial<'a>,
    program: &'a Program,
    source: Source,
}

/// Gives the program that is still to be run against the case's answer.
pub(super) fn examine(
    exercise: &Exercise,
    runners: &Runners<'_>,
    trial: &Trial<'_>,
    home: &Path,
) -> Result<(Program, Option<Score>), Finding> {
    let folder = home.join(&exercise.folder);
    let (mut program, mut questions) = (trial.own_at(trial.options.level), Vec::new());
    let mut commands = indexmap::IndexMap::<String, Arc<PassCommand>>::new();
    for task in &exercise.tasks {
        let (line, format) = resolve(&task.command, &folder, exercise.format)?;
        let place = Place::Graded(runners.workspace()?);
        let new = |line: &String| PassCommand::new(line, folder.clone(), &trial.limits, place);
        let command = commands.entry(line).or_insert_with_key(new).clone();
        match &task.subject {
            Subject::Pass(name) => {
                program.options.replacements.push(command.in_place_of(name, format))
            }
            Subject::Analyses(analyses) => questions.push((analyses, command, format)),
        }
    }

    let bench = Bench { trial, program: &program, source: runners.source(&program, true) };
    let refused = |error: Diagnostic| match commands.values().filter_map(|it| it.blame()).min() {
        Some(verdict) if error.span().is_none() => Finding::new(verdict, error.plain()),
        Some(verdict) => Finding { verdict, ..bench.refused(&error) },
        None => bench.refused(&error),
    };
    let emit = match runners.settings.runner {
        Runner::Own(Engine::Ir) | Runner::Clang => Emit::Ir,
        _ => Emit::Assembly,
    };
    let check = || {
        let mut exchanges = Exchanges(Vec::new());
        build(&bench.source, &program.options.for_whole_pipeline(emit), &mut exchanges)
            .map_err(refused)?;
        for (analyses, command, format) in &questions {
            answers::check(&bench, analyses, command, *format)?;
        }
        duties::check(&bench, &exchanges.0)
    };
    let checked = check();
    let said = Vec::from_iter(commands.values().map(|it| it.said()).filter(|it| !it.is_empty()));
    let files =
        || commands.values().zip(1..).flat_map(|(command, number)| command.files(number)).collect();
    let work =
        checked.map_err(|failure| Finding { files: files(), ..failure.with(&said.join("\n")) })?;
    program.remark = Finding::new(Verdict::Pass, &work.remark).with(&said.join("\n")).message;
    Ok((program, work.score))
}

fn resolve(
    command: &CommandLine,
    folder: &Path,
    usual: Format,
) -> Result<(String, Format), Finding> {
    let unusable = |why: String| Finding::new(Verdict::BuildFailed, why);
    match command {
        CommandLine::Given(line) => Ok((line.clone(), usual)),
        CommandLine::OfLab(name) => match Manifest::read(folder).map_err(unusable)? {
            Manifest { lab, command, format } if lab == *name => {
                Ok((command, format.unwrap_or(usual)))
            }
            Manifest { lab, .. } => {
                Err(unusable(format!("its {MANIFEST} is of `{}`, not of `{name}`", printable(lab))))
            }
        },
    }
}

struct Exchanges(Vec<Exchange>);

impl Observer for Exchanges {
    fn replaced(&mut self, exchange: Exchange) {
        self.0.push(exchange);
    }
}

impl Bench<'_> {
    /// For an error that is not the student's.
    fn refused(&self, error: &Diagnostic) -> Finding {
        Finding::new(Verdict::CompileError, error.render(&self.source, false))
    }

    /// Such as "line 5: ", if that is known.
    fn place(&self, span: crate::support::source::Span) -> String {
        let is_known = !span.is_empty() && self.source.is_in_first(span);
        if is_known { format!("line {}: ", self.source.line_number(span)) } else { String::new() }
    }
}
