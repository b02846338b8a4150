//! `toyc shrink FILE`

use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;

use super::args::grading::TrialArgs;
use super::args::limits::UNATTENDED;
use super::{Failure, files, print_to_stderr};
use crate::Language;
use crate::grade;
use crate::grade::files::stored;
use crate::grade::shrink::Shrunk;
use crate::run::is_assembly;
use crate::support::encoding::encode;
use crate::support::text::counted;

const EXAMPLE: &str = "\
Example:
  toyc shrink --compiler './compiler -emit-ir {src} -o {out}' cases/big.sy -o small.sy";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n\n{EXAMPLE}"))]
pub struct ShrinkArgs {
    /// The source of a case. Its input is found as by `toyc test`
    file: PathBuf,
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    trial: TrialArgs,
}

pub fn shrink(args: &ShrinkArgs) -> Result<(), Failure> {
    if args.file.is_dir() || Language::of(&args.file) != Language::Source || is_assembly(&args.file)
    {
        return Err(Failure::usage("FILE must be the source of one case"));
    }
    let cases = args.trial.search().cases(std::slice::from_ref(&args.file));
    let (case, settings) = (&cases[0], args.trial.settings(&cases)?);
    for (input, output) in
        [&case.path, &case.input, &case.answer].into_iter().zip(args.output.iter().cycle())
    {
        files::refuse_to_overwrite(&stored(input), output)?;
    }
    let lines =
        |text: &str| counted(text.lines().filter(|line| !line.trim().is_empty()).count(), "line");

    let spinner = ProgressBar::new_spinner();
    let shrunk = grade::shrink::shrink(case, &settings, |text| spinner.set_message(lines(text)));
    spinner.finish_and_clear();
    let Shrunk { text, failure } = shrunk.map_err(Failure::new)?;

    files::write_bytes(args.output.as_deref(), &encode(&text))?;
    let input = Some(stored(&case.input)).filter(|input| input.exists());
    let input = input.map_or(String::new(), |input| format!(" on {}", files::name_of(&input)));
    let message = String::from_iter(failure.message.lines().map(|line| format!("    {line}\n")));
    print_to_stderr(&format!(
        "{} left, with the same failure{input}: {}\n{message}",
        lines(&text),
        failure.verdict.names().1
    ))?;
    if grade::was_interrupted() {
        Err(Failure::interrupted("; this is the smallest so far"))
    } else {
        Ok(())
    }
}
