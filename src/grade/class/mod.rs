//! Grades a class: builds each submission, and runs every case on it.
//!
//! All of it is one pool of work, so a submission that hangs holds one worker, and no other.

mod journal;
pub(crate) mod page;
pub(crate) mod tables;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, io};

use rayon::prelude::*;

pub(crate) use self::journal::Journal;
use super::command::shell;
use super::judge::Outcome;
use super::reference::Reference;
use super::verdict::{Finding, Verdict};
use super::{Case, Exam, Graded, Settings, was_interrupted};
use crate::exec::Limits;
use crate::support::text::{counted, printable};

/// A parallel build of C++ needs far more than a compiler does.
const MAX_BUILD_OUTPUT: u64 = 512 << 20;
const MAX_BUILD_MEMORY: u64 = 8 << 30;

pub(crate) struct Submission {
    pub folder: PathBuf,
    /// The folder's, as text.
    pub name: String,
}

/// Each folder in `folder` that is not hidden, in order.
pub(crate) fn submissions(folder: &Path) -> io::Result<Vec<Submission>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = printable(entry.file_name().as_encoded_bytes());
        if entry.path().is_dir() && !name.starts_with('.') {
            found.push(Submission { folder: entry.path(), name });
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

pub(crate) struct Rules {
    /// A line for the shell.
    pub build: Option<String>,
    pub build_time: Duration,
    /// After this many, a submission's other cases are skipped.
    pub max_time_outs: Option<usize>,
}

pub(crate) struct Marks<'a> {
    /// The names of the results that a submission has once it is graded.
    pub columns: Vec<String>,
    pub max_points: f64,
    pub rows: Vec<Row<'a>>,
}

pub(crate) struct Row<'a> {
    pub student: &'a str,
    /// In the order of the columns. After an interruption some are missing.
    pub results: Vec<Graded<'a>>,
}

impl<'a> Marks<'a> {
    /// One for each column.
    fn cells<'r>(&'r self, row: &'r Row<'a>) -> impl Iterator<Item = Option<&'r Graded<'a>>> {
        let mut results = row.results.iter().peekable();
        self.columns.iter().map(move |name| results.next_if(|result| result.name == *name))
    }
}

pub(crate) enum Progress<'a> {
    /// One more result of this student is known.
    Graded(&'a str),
    Finished(&'a Row<'a>),
}

pub(crate) fn grade_class<'a>(
    (submissions, cases): (&'a [Submission], &'a [Case]),
    (settings, rules): (&'a Settings, &Rules),
    journal: &Journal,
    progress: &(impl Fn(Progress<'_>) + Sync),
) -> io::Result<Marks<'a>> {
    let exam = Exam::new(cases, settings)?;
    // From here on, Ctrl-C lets the tables be written.
    exam.judge.runners.workspace()?;
    let grade = |submission: &'a Submission| {
        let results = grade_submission(&exam, submission, rules, journal, progress);
        let row = Row { student: &submission.name, results };
        if !was_interrupted() {
            progress(Progress::Finished(&row));
        }
        row
    };
    let rows = exam.workers.install(|| submissions.par_iter().with_max_len(1).map(grade).collect());
    let names =
        |case: &'a Case| settings.levels.iter().map(|&level| settings.name_of(&case.name, level));
    let max_points =
        cases.iter().map(|case| case.points).sum::<f64>() * settings.levels.len() as f64;
    Ok(Marks {
        columns: cases.iter().flat_map(names).collect(),
        max_points: super::reports::rounded(max_points),
        rows,
    })
}

fn grade_submission<'a>(
    exam: &Exam<'a>,
    submission: &Submission,
    rules: &Rules,
    journal: &Journal,
    progress: &(impl Fn(Progress<'_>) + Sync),
) -> Vec<Graded<'a>> {
    let earlier = journal.results_of(submission);
    let built = match earlier {
        Some(_) => Ok(()),
        None if was_interrupted() => return Vec::new(),
        None => build(exam, submission, rules).inspect(|()| journal.note_build(submission)),
    };
    let time_outs = AtomicUsize::new(0);
    let decide = |case: &Case, reference: &Reference, level| {
        let name = exam.settings.name_of(&case.name, level);
        let limit = rules.max_time_outs.filter(|&max| time_outs.load(Ordering::Relaxed) >= max);
        let outcome = match (earlier.and_then(|results| results.get(&name)), &built, limit) {
            (Some(outcome), ..) => outcome.clone(),
            (_, Err(failure), _) => failure.clone().into(),
            (.., Some(max)) => Outcome::from(Finding::new(
                Verdict::Skipped,
                format!("after {}", counted(max, "time-out")),
            )),
            _ => {
                let outcome = exam.judge.judge(case, reference, level, &submission.folder);
                if !was_interrupted() {
                    journal.note_result(submission, name, &outcome);
                }
                outcome
            }
        };
        time_outs
            .fetch_add(usize::from(outcome.finding.verdict == Verdict::TimeOut), Ordering::Relaxed);
        outcome
    };
    exam.grade(decide, |_| progress(Progress::Graded(&submission.name)))
}

fn build(exam: &Exam<'_>, submission: &Submission, rules: &Rules) -> Result<(), Finding> {
    const WHO: &str = "the build";
    if let Some(line) = &rules.build {
        let command = shell(line, &submission.folder);
        let limits = Limits {
            max_time: Some(rules.build_time),
            max_output: Some(MAX_BUILD_OUTPUT),
            max_memory: Some(MAX_BUILD_MEMORY),
            ..Limits::default()
        };
        let finished = exam.judge.runners.workspace()?.run(WHO, command, b"", &limits);
        let built = finished.and_then(|finished| finished.or_compile_error(WHO));
        built.map_err(|failure| Finding { verdict: Verdict::BuildFailed, ..failure })?;
    }
    match exam.settings.compiler.as_ref().map(|command| command.program()) {
        Some(program) if program.contains('/') && !submission.folder.join(program).is_file() => {
            Err(Finding::new(Verdict::BuildFailed, format!("the submission has no {program}")))
        }
        _ => Ok(()),
    }
}
