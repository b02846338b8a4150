//! `toyc test PATH...`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indexmap::IndexMap;

use super::args::grading::{SuiteArgs, TrialArgs};
use super::args::limits::UNATTENDED;
use super::{BAD_INPUT, Failure, files, has_color, print_to_stderr, progress_bar};
use crate::grade::command::SOURCE;
use crate::grade::files::stored;
use crate::grade::labs::Lab;
use crate::grade::{self, Case, Graded, Settings, Verdict, reports};
use crate::support::paint::{GREEN, RED, painted};
use crate::support::text::printable;

/// So many results must have the same message for it to be printed only once.
const MIN_GROUP: usize = 3;

const EXAMPLES: &str = "\
A case is NAME.sy, NAME.c or NAME.ll, with NAME.out and perhaps NAME.in beside it. The folders of
BUAA's and cminus-f's courses are known too.

Examples:
  toyc test -O0 -O1 --dialect sysy cases/
  toyc test --replace-pass mem2reg='python3 mem2reg.py' --pass-format json cases/
  toyc test --compiler './build/compiler -emit-ir {src} -o {out}' --gradescope results.json cases/
  toyc test --compiler './compiler -O -emit-ir {src} -o {out}' -O1 --require mem2reg --counts cases/";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n{EXAMPLES}"))]
pub struct TestArgs {
    #[command(flatten)]
    pub(super) suite: SuiteArgs,
    /// Write the answers that are missing, always from toyc's own results
    #[arg(long, conflicts_with = "must_reject")]
    bless: bool,
    /// Show the counts of each case's IR, beside toyc's
    #[arg(long)]
    counts: bool,
    /// List the cases that pass too
    #[arg(short, long)]
    verbose: bool,
    /// Write a report in JSON
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write a report in JUnit's XML
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    junit: Option<PathBuf>,
    /// Write Gradescope's results.json
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    trial: TrialArgs,
}

type Format = fn(&[Graded<'_>], Duration) -> String;

impl TestArgs {
    fn reports(&self) -> impl Iterator<Item = (&Path, Format)> {
        let formats: [Format; 3] = [reports::json, reports::gradescope, reports::junit];
        let paths = [&self.json, &self.gradescope, &self.junit];
        paths.into_iter().zip(formats).filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }
}

/// With a `lab`, it is the work in that lab's folder that is graded.
pub fn test(args: &TestArgs, lab: Option<(&Lab, &Path)>) -> Result<u8, Failure> {
    let start = Instant::now();
    let (cases, why_none) = args.suite.cases(&args.trial)?;
    let counts = args.counts || args.reports().next().is_some();
    let mut settings =
        Settings { blesses: args.bless, counts, ..args.suite.settings(&args.trial, &cases)? };
    lab.map_or(Ok(()), |(lab, folder)| args.trial.set_lab(lab, folder, &mut settings))?;
    for (report, _) in args.reports().filter(|(report, _)| report.exists()) {
        let mut inputs = cases.iter().flat_map(|case| [&case.path, &case.input, &case.answer]);
        inputs.try_for_each(|input| files::refuse_to_overwrite(&stored(input), report))?;
    }

    let bar = progress_bar(cases.len() * settings.levels.len());
    let results = grade::grade(&cases, &settings, |result| {
        bar.set_message(result.name.clone());
        bar.inc(1);
    });
    bar.finish_and_clear();
    if grade::was_interrupted() {
        return Err(Failure::interrupted(""));
    }
    let results = results.map_err(Failure::new)?;

    why_none.iter().try_for_each(|reason| print_to_stderr(&format!("error: {reason}\n")))?;
    // One report that cannot be written does not cost the others, or the summary.
    let written: Vec<_> = args
        .reports()
        .map(|(path, format)| files::write_output(Some(path), &format(&results, start.elapsed())))
        .collect();
    let summary = summary(&results, args);
    match args.reports().any(|(path, _)| files::is_standard_stream(path)) {
        true => print_to_stderr(&summary)?,
        false => files::write_output(None, &summary)?,
    }
    written.into_iter().collect::<Result<(), Failure>>()?;
    Ok(if !results.is_empty() && reports::count_passed(&results) == results.len() {
        0
    } else {
        BAD_INPUT
    })
}

fn summary(results: &[Graded<'_>], args: &TestArgs) -> String {
    let has_color = has_color(&std::io::stdout());
    let mut text = String::new();
    let is_shown = |result: &&Graded<'_>| {
        !result.outcome.finding.message.is_empty() || args.verbose || args.counts
    };
    // The results that differ only in their case's name share one message.
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (index, result) in results.iter().filter(is_shown).enumerate() {
        let message = result.outcome.finding.message.replace(&result.case.name, SOURCE);
        let apart = (args.counts || message.is_empty()).then_some(index);
        groups.entry((result.verdict().names().1, message, apart)).or_default().push(result);
    }
    let groups = groups.iter().flat_map(|(key, group)| {
        group.chunks(if group.len() < MIN_GROUP { 1 } else { group.len() }).map(move |it| (key, it))
    });
    for ((verdict, shared, _), group) in groups {
        text.extend(group.iter().map(|result| match result.verdict() {
            Verdict::Pass => {
                format!("{} {}\n", painted("PASS", GREEN.bold(), has_color), result.name)
            }
            _ => format!("{} {}: {verdict}\n", painted("FAIL", RED.bold(), has_color), result.name),
        }));
        let result = group[0];
        let own = &result.outcome.finding.message;
        let is_same = group.iter().all(|other| other.outcome.finding.message == *own);
        if group.len() > 1 {
            text += &format!("  each of these {}:\n", group.len());
        }
        text.extend(if is_same { own } else { shared }.lines().map(|line| format!("    {line}\n")));
        for (name, count, own) in reports::counts(result).into_iter().filter(|_| args.counts) {
            let own = own.map_or(String::new(), |own| format!("   toyc {own:>10}"));
            text += &format!("    {name:22} {count:>10}{own}\n");
        }
    }
    if args.trial.compiler.is_some() && reports::fail_alike(results.iter()) {
        text += &format!("note: every case has failed alike. {}\n", reports::SUSPECT_COMMAND);
    }
    let failure = results.iter().find(|result| result.verdict() != Verdict::Pass);
    if let Some(command) = failure.and_then(|first| command_for(first.case, args)) {
        text += &format!("to repeat the first failure: {command}\n");
    }
    if results.iter().any(|result| result.case.points != 1.0 || result.outcome.score.is_some()) {
        let [earned, possible] = reports::points(results);
        text += &format!("{earned} of {possible} points\n");
    }
    let passed = reports::count_passed(results);
    text + &format!("{passed} passed, {} failed\n", results.len() - passed)
}

/// This command, for one case and without its reports. There is none if that is what was typed.
fn command_for(case: &Case, args: &TestArgs) -> Option<String> {
    const DROPPED: [&str; 5] = ["--json", "--junit", "--gradescope", "--points", "--filter"];
    let typed = std::env::args_os().skip(1).map(|word| word.into_string().ok());
    let mut typed = typed.collect::<Option<Vec<String>>>()?.into_iter();
    let mut words = vec!["toyc".to_owned()];
    while let Some(word) = typed.next() {
        match word.split_once('=') {
            None if DROPPED.contains(&word.as_str()) => _ = typed.next(),
            Some((option, _)) if DROPPED.contains(&option) => {}
            _ if words.len() > 1 && args.suite.paths.iter().any(|path| *path == word) => {}
            _ => words.push(word),
        }
    }
    words.push(case.path.to_str().filter(|_| args.suite.paths != [case.path.clone()])?.into());
    let command = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    Some(printable(command.as_bytes()))
}
