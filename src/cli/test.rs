//! `toyc test PATH...`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;

use super::args::grading::{SuiteArgs, TrialArgs};
use super::args::limits::UNATTENDED;
use super::{BAD_INPUT, Failure, files, has_color, print_to_stderr, progress_bar};
use crate::grade::files::stored;
use crate::grade::{self, Graded, Settings, Verdict, reports};
use crate::support::paint::{GREEN, RED, painted};

const EXAMPLES: &str = "\
A case is NAME.sy, NAME.c or NAME.ll, with NAME.out and perhaps NAME.in beside it. The folders of
BUAA's and cminus-f's courses are known too.

Examples:
  toyc test -O0 -O1 --dialect sysy cases/
  toyc test --compiler './build/compiler -emit-ir {src} -o {out}' --gradescope results.json cases/
  toyc test --compiler './compiler -O -emit-ir {src} -o {out}' -O1 --require mem2reg --counts cases/";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n{EXAMPLES}"))]
pub struct TestArgs {
    #[command(flatten)]
    suite: SuiteArgs,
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

pub fn test(args: &TestArgs) -> Result<u8, Failure> {
    let start = Instant::now();
    let (cases, why_none) = args.suite.cases(&args.trial)?;
    let counts = args.counts || args.reports().next().is_some();
    let settings =
        Settings { blesses: args.bless, counts, ..args.suite.settings(&args.trial, &cases)? };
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
    for result in results {
        let message = &result.outcome.finding.message;
        if message.is_empty() && !args.verbose && !args.counts {
            continue;
        }
        text += &match result.verdict() {
            Verdict::Pass => {
                format!("{} {}\n", painted("PASS", GREEN.bold(), has_color), result.name)
            }
            verdict => format!(
                "{} {}: {}\n",
                painted("FAIL", RED.bold(), has_color),
                result.name,
                verdict.names().1
            ),
        };
        text.extend(message.lines().map(|line| format!("    {line}\n")));
        for (name, count, own) in reports::counts(result).into_iter().filter(|_| args.counts) {
            let own = own.map_or(String::new(), |own| format!("   toyc {own:>10}"));
            text += &format!("    {name:22} {count:>10}{own}\n");
        }
    }
    if results.iter().any(|result| result.case.points != 1.0) {
        let [earned, possible] = reports::points(results);
        text += &format!("{earned} of {possible} points\n");
    }
    let passed = reports::count_passed(results);
    text + &format!("{passed} passed, {} failed\n", results.len() - passed)
}
