//! `toyc test PATH...`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use super::args::code::CodeArgs;
use super::args::limits::{LimitArgs, UNATTENDED};
use super::{BAD_INPUT, Failure, checked, files, has_color, print_to_stderr};
use crate::grade::{self, CompilerCommand, Graded, Runner, Settings, Verdict, reports};
use crate::run::Engine;
use crate::support::paint::{GREEN, RED, painted};
use crate::{Limits, OptLevel};

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

const EXAMPLES: &str = "\
A case is NAME.sy, NAME.c or NAME.ll, with NAME.out and perhaps NAME.in beside it.

Examples:
  toyc test -O0 -O1 --dialect sysy cases/
  toyc test --compiler './build/compiler -emit-ir {src} -o {out}' --gradescope results.json cases/";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n{EXAMPLES}"))]
pub struct TestArgs {
    /// Cases, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// What runs the programs [default: gfx, or ir with --compiler]
    #[arg(long)]
    engine: Option<EngineName>,
    /// Grade this compiler. {src} stands for a case, {out} for the IR to write, {opt} for -O0 or -O1
    #[arg(long, value_name = "COMMAND", value_parser = CompilerCommand::parse)]
    compiler: Option<CompilerCommand>,
    /// The clang for --engine clang [default: the newest on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    clang: Option<PathBuf>,
    /// Run only the cases whose path contains TEXT
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Do not forgive CRLF, blanks at the ends of lines, or a missing final newline
    #[arg(long)]
    exact: bool,
    /// Let the interpreter run on after undefined behaviour, as native code would
    #[arg(long)]
    no_checks: bool,
    /// Write the .out files that are missing, always from toyc's own results
    #[arg(long)]
    bless: bool,
    /// Run N cases at a time [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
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
    code: CodeArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    /// The gfx1200 simulator
    Gfx,
    /// The IR interpreter, which stops at undefined behaviour
    Ir,
    /// This machine, with the IR built by clang
    Clang,
}

type Format = fn(&[Graded<'_>], Duration) -> String;

impl TestArgs {
    fn settings(&self) -> Result<Settings, Failure> {
        let mut levels = self.code.levels();
        levels.sort_unstable();
        levels.dedup();
        if levels.len() > 1
            && self.compiler.as_ref().is_some_and(|compiler| !compiler.takes_level())
        {
            return Err(Failure::usage(
                "to be run at several levels, the compiler's command needs `{opt}`",
            ));
        }
        Ok(Settings {
            surroundings: self.code.surroundings(),
            options: checked(self.code.options(Path::new("")))?,
            levels: if levels.is_empty() { vec![OptLevel::default()] } else { levels },
            runner: match (self.engine, &self.compiler) {
                (Some(EngineName::Gfx), _) | (None, None) => Runner::Own(Engine::Gfx),
                (Some(EngineName::Ir), _) | (None, Some(_)) => Runner::Own(Engine::Ir),
                (Some(EngineName::Clang), _) => Runner::Native(self.clang.clone()),
            },
            compiler: self.compiler.clone(),
            limits: Limits { skips_checks: self.no_checks, ..self.limits.unattended() },
            is_exact: self.exact,
            blesses: self.bless,
            jobs: self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get),
        })
    }

    fn reports(&self) -> impl Iterator<Item = (&Path, Format)> {
        let formats: [Format; 3] = [reports::json, reports::gradescope, reports::junit];
        let paths = [&self.json, &self.gradescope, &self.junit];
        paths.into_iter().zip(formats).filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }
}

pub fn test(args: &TestArgs) -> Result<u8, Failure> {
    let (start, settings) = (Instant::now(), args.settings()?);
    let mut cases = grade::find_cases(&args.paths, args.compiler.is_none());
    cases.retain(|case| args.filter.as_ref().is_none_or(|text| case.name.contains(text)));
    for (report, _) in args.reports().filter(|(report, _)| report.exists()) {
        let mut inputs = cases
            .iter()
            .flat_map(|case| [case.path.clone(), case.input_path(), case.expected_path()]);
        inputs.try_for_each(|input| files::refuse_to_overwrite(&input, report))?;
    }

    // The bar draws nothing unless standard error is a terminal.
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::new((cases.len() * settings.levels.len()) as u64).with_style(style);
    let results = grade::grade(&cases, &settings, |result| {
        bar.set_message(result.name.clone());
        bar.inc(1);
    });
    bar.finish_and_clear();
    if grade::was_interrupted() {
        return Err(Failure { status: INTERRUPTED, ..Failure::new("interrupted") });
    }
    let results = results.map_err(Failure::new)?;

    if results.is_empty() {
        print_to_stderr(
            "error: there are no cases: no .sy, .c or .ll file was found, or the filter matches none\n",
        )?;
    }
    // One report that cannot be written does not cost the others, or the summary.
    let written: Vec<_> = args
        .reports()
        .map(|(path, format)| files::write_output(Some(path), &format(&results, start.elapsed())))
        .collect();
    let summary = summary(&results, args.verbose);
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

fn summary(results: &[Graded<'_>], is_verbose: bool) -> String {
    let has_color = has_color(&std::io::stdout());
    let mut text = String::new();
    for result in results.iter().filter(|result| is_verbose || !result.message.is_empty()) {
        text += &match result.verdict {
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
        text.extend(result.message.lines().map(|line| format!("    {line}\n")));
    }
    let passed = reports::count_passed(results);
    text + &format!("{passed} passed, {} failed\n", results.len() - passed)
}
