//! `toyc report FILE -o PAGE`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::args::code::{CodeArgs, default_to_o1};
use super::args::limits::{LimitArgs, UNATTENDED, cache_size};
use super::args::replacing::ReplaceArgs;
use super::{Failure, checked, files, print_to_stderr, print_warnings};
use crate::run::is_assembly;
use crate::support::transcript::decoded;
use crate::views::report::{DEFAULT_CACHE_BYTES, Report, Trial};
use crate::{Language, Limit, Limits};

const EXAMPLES: &str = "\
Examples:
  toyc report prog.c -o page.html                        Every stage, linked to the source
  toyc report prog.c --max-vgprs 8 --run -o page.html    With spills, and counts for each line";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n\n{EXAMPLES}"))]
#[command(mut_arg("levels", default_to_o1))]
pub struct ReportArgs {
    /// SysY source or IR (.ll), or - for standard input
    file: PathBuf,
    /// Write the page here
    #[arg(short, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// Run the program on this input, or - for standard input [default: the .in file beside FILE]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Run the program even if it has no input
    #[arg(long, overrides_with = "no_run")]
    run: bool,
    /// Do not run it even if it has
    #[arg(long, conflicts_with = "input")]
    no_run: bool,
    /// Let it run on after undefined behaviour, as native code would
    #[arg(long)]
    no_checks: bool,
    /// Run it, with this many bytes in the model of the scratch cache [default: 4K]
    #[arg(long, value_name = "SIZE", value_parser = cache_size)]
    scratch_cache: Option<u64>,
    #[command(flatten)]
    pub(super) code: CodeArgs,
    #[command(flatten)]
    replace: ReplaceArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn report(args: &ReportArgs) -> Result<(), Failure> {
    let options = args.code.options_from_o1(&args.file);
    if options.language == Language::Mir || is_assembly(&args.file) {
        return Err(Failure::usage("the page starts from the IR, so FILE must be source or IR"));
    }
    if args.output.is_none() && std::io::stdout().is_terminal() {
        return Err(Failure::usage("name a file for the page, as in `-o page.html`"));
    }
    let input = files::input_path(&args.file, args.input.as_deref()).filter(|_| !args.no_run);
    if input.iter().chain([&args.file]).filter(|path| files::is_standard_stream(path)).count() > 1 {
        return Err(Failure::usage("the program and its input cannot both be standard input"));
    }
    if let Some(output) = &args.output {
        files::require_folder_of(output)?;
        input
            .iter()
            .chain([&args.file])
            .try_for_each(|read| files::refuse_to_overwrite(read, output))?;
    }
    let options = args.replace.apply(options, &args.code.levels(), &args.limits.unattended())?;
    let (options, style) = (checked(options)?, args.code.style());
    let source =
        files::read_source(std::slice::from_ref(&args.file), options.language, &args.code)?;
    print_warnings(&source, &options, style)?;

    let is_required = args.run || args.input.is_some() || args.scratch_cache.is_some();
    let runs = !args.no_run && (is_required || input.is_some());
    let input = input.or_else(|| files::piped_input(&source, &options).filter(|_| runs));
    let input = input.map(|path| files::read_input(&path)).transpose()?.unwrap_or_default();
    let trial = Trial {
        input: &decoded(&input),
        limits: Limits { skips_checks: args.no_checks, ..args.limits.unattended() },
        cache_bytes: args.scratch_cache.unwrap_or(DEFAULT_CACHE_BYTES),
        is_required,
        echo: |_| {},
    };
    // It draws nothing unless standard error is a terminal.
    let spinner = ProgressBar::new_spinner();
    if runs {
        spinner.set_message(format!(
            "running the program, for at most {}",
            trial.limits.describe(Limit::Time)
        ));
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    let report = crate::views::report::report(&source, &options, runs.then_some(&trial));
    spinner.finish_and_clear();
    let Report { page, warning } =
        report.map_err(|refusal| Failure::refused(refusal, &source, style))?;
    if let Some(warning) = warning {
        print_to_stderr(&format!("warning: {warning}\n"))?;
    }
    files::write_output(args.output.as_deref(), &page)
}
