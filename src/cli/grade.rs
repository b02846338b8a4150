//! `toyc grade SUBMISSIONS PATH...`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::Args;

use super::args::grading::{SuiteArgs, TrialArgs};
use super::args::limits::{UNATTENDED, seconds};
use super::{Failure, files, print_to_stderr, progress_bar};
use crate::grade::class::{self, Journal, Marks, Progress, Rules, Submission, page, tables};
use crate::grade::labs::{Lab, Manifest};
use crate::grade::{Settings, Verdict, reports, was_interrupted};
use crate::support::text::counted;

const EXAMPLE: &str = "\
The relative paths in --compiler and --build start in each student's folder. After an interruption,
the same command goes on where it was.

Examples:
  toyc grade class/ handout/cases/ -o marks/      Each folder has come from `toyc lab new`
  toyc grade class/ cases/ --build make --compiler './compiler -emit-ir {src} -o {out}' -o marks/";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n{EXAMPLE}"))]
pub struct GradeArgs {
    /// A folder with a folder for each student
    submissions: PathBuf,
    #[command(flatten)]
    suite: SuiteArgs,
    /// The folder for marks.csv, marks.html, and a report in JSON for each student
    #[arg(short, value_name = "FOLDER", default_value = "marks")]
    output: PathBuf,
    /// The lab that the folders are of [default: the one that they name]
    #[arg(long, value_name = "NAME", value_parser = Lab::named)]
    lab: Option<&'static Lab>,
    /// A line for the shell that builds a submission, in its own folder
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// The time that a build may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    build_timeout: Duration,
    /// Skip the rest of a submission's cases after this many time-outs
    #[arg(long, value_name = "N")]
    max_time_outs: Option<std::num::NonZero<usize>>,
    /// Add the counts of each case's IR to the reports, beside toyc's
    #[arg(long)]
    counts: bool,
    #[command(flatten)]
    trial: TrialArgs,
}

pub fn grade(args: &GradeArgs) -> Result<(), Failure> {
    let lab = lab_of_class(args)?;
    let (cases, why_none) = args.suite.cases(&args.trial)?;
    why_none.map_or(Ok(()), |reason| Err(Failure::new(reason)))?;
    let mut settings =
        Settings { counts: args.counts, ..args.suite.settings(&args.trial, &cases)? };
    lab.map_or(Ok(()), |lab| args.trial.set_lab(lab, Path::new(""), &mut settings))?;
    let submissions = submissions(args)?;
    let rules = Rules {
        build: args.build.clone(),
        build_time: args.build_timeout,
        max_time_outs: args.max_time_outs.map(usize::from),
    };

    let cannot_write =
        |error| Failure::new(format!("cannot write in {}: {error}", files::name_of(&args.output)));
    fs::create_dir_all(args.output.join("reports")).map_err(cannot_write)?;
    let command = (Vec::from_iter(std::env::args_os().skip(1)), std::env::var_os("TOYC_FLAGS"));
    let journal = Journal::open(args.output.join("unfinished.jsonl"), command, &cases)
        .map_err(cannot_write)?;
    if journal.earlier_results() > 0 {
        print_to_stderr(&format!(
            "going on after {}\n",
            counted(journal.earlier_results(), "result")
        ))?;
    }

    let (bar, finished) = (
        progress_bar(submissions.len() * cases.len() * settings.levels.len()),
        AtomicUsize::new(1),
    );
    let progress = |progress: Progress<'_>| match progress {
        Progress::Graded(student) => {
            bar.set_message(student.to_owned());
            bar.inc(1);
        }
        Progress::Finished(row) if bar.is_hidden() => {
            let (number, [earned, possible]) =
                (finished.fetch_add(1, Ordering::Relaxed), reports::points(&row.results));
            _ = print_to_stderr(&format!(
                "[{number}/{}] {}: {earned} of {possible}\n",
                submissions.len(),
                row.student
            ));
        }
        Progress::Finished(_) => {}
    };
    let marks =
        class::grade_class((&submissions, &cases), (&settings, &rules), &journal, &progress);
    bar.finish_and_clear();
    write_marks(&marks.map_err(Failure::new)?, &submissions, &args.output)?;
    journal.close(!was_interrupted()).map_err(cannot_write)?;
    if was_interrupted() {
        Err(Failure::interrupted("; the same command goes on from here"))
    } else {
        Ok(())
    }
}

/// `None` if the command line says what to run.
fn lab_of_class(args: &GradeArgs) -> Result<Option<&'static Lab>, Failure> {
    if args.lab.is_some() || args.trial.names_a_command() {
        return Ok(args.lab);
    }
    let all = class::submissions(&args.submissions).unwrap_or_default();
    let manifests = all.iter().filter_map(|submission| Manifest::read(&submission.folder).ok());
    let labs = Vec::from_iter(manifests.filter_map(|manifest| Lab::named(&manifest.lab).ok()));
    let Some(&first) = labs.first() else {
        return Err(Failure::usage(
            "`--compiler` must say how to call a student's compiler, or `--replace-pass` their pass",
        ));
    };
    match labs.iter().find(|lab| lab.name != first.name) {
        None => Ok(Some(first)),
        Some(other) => Err(Failure::usage(&format!(
            "some folders are of the lab `{}` and some of `{}`, so `--lab` must say which to grade",
            first.name, other.name
        ))),
    }
}

fn submissions(args: &GradeArgs) -> Result<Vec<Submission>, Failure> {
    let name = files::name_of(&args.submissions);
    let mut found = class::submissions(&args.submissions)
        .map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;
    let output = args.output.canonicalize().ok();
    found.retain(|submission| submission.folder.canonicalize().ok() != output);
    match found.is_empty() {
        true => Err(Failure::new(format!(
            "there are no submissions: {name} must have a folder for each student"
        ))),
        false => Ok(found),
    }
}

fn write_marks(
    marks: &Marks<'_>,
    submissions: &[Submission],
    folder: &Path,
) -> Result<(), Failure> {
    files::write_output(Some(&folder.join("marks.csv")), &tables::csv(marks))?;
    files::write_output(Some(&folder.join("marks.html")), &page::page(marks))?;
    for (row, submission) in marks.rows.iter().zip(submissions) {
        let name = folder.join("reports").join(submission.folder.file_name().unwrap_or_default());
        let time = row.results.iter().map(|result| result.outcome.time).sum();
        files::write_output(
            Some(&name.with_added_extension("json")),
            &reports::json(&row.results, time),
        )?;
    }
    files::write_output(None, &tables::text(marks))?;
    notes(marks).iter().try_for_each(|note| print_to_stderr(&format!("note: {note}\n")))
}

/// What the table's signs do not show.
fn notes(marks: &Marks<'_>) -> Vec<String> {
    let results = marks.rows.iter().flat_map(|row| &row.results);
    let mut notes = Vec::new();
    if marks.rows.len() > 1 && reports::fail_alike(results.clone()) {
        let message = results.clone().next().map_or("", |it| &it.outcome.finding.message);
        let help = reports::SUSPECT_COMMAND;
        notes.push(format!("every submission has failed alike. {help} The first says:\n{message}"));
    }
    // A remark on all of a student's passes is about the compiler, and not about a case.
    for row in &marks.rows {
        let passes = row.results.iter().filter(|result| result.verdict() == Verdict::Pass);
        let remarks = BTreeSet::from_iter(passes.map(|result| &result.outcome.finding.message));
        if let Some(remark) = remarks.first().filter(|it| remarks.len() == 1 && !it.is_empty()) {
            notes.push(format!("{}: {remark}", row.student));
        }
    }
    notes
}
