//! `toyc report FILE -o PAGE`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;

use super::args::code::CodeArgs;
use super::args::limits::{LimitArgs, UNATTENDED, cache_size};
use super::{Failure, checked, files, print_to_stderr, print_warnings};
use crate::Language;
use crate::run::is_assembly;
use crate::support::transcript::decoded;
use crate::views::report::{Report, Trial};

const DEFAULT_CACHE_BYTES: u64 = 4096;

const EXAMPLES: &str = "\
The level is -O1 unless another is given.

Examples:
  toyc report prog.c -o page.html                        Every stage, linked to the source
  toyc report prog.c --max-vgprs 8 --run -o page.html    With spills, and counts for each line";

#[derive(Args)]
#[command(args_override_self = true, after_help = format!("{UNATTENDED}\n{EXAMPLES}"))]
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
    /// Run it, with this many bytes in the model of the scratch cache [default: 4K]
    #[arg(long, value_name = "SIZE", value_parser = cache_size)]
    scratch_cache: Option<u64>,
    #[command(flatten)]
    pub(super) code: CodeArgs,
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
        input
            .iter()
            .chain([&args.file])
            .try_for_each(|read| files::refuse_to_overwrite(read, output))?;
    }
    let (options, style) = (checked(options)?, args.code.style());
    let source =
        files::read_source(std::slice::from_ref(&args.file), options.language, &args.code)?;
    print_warnings(&source, &options, style)?;

    let is_required = args.run || args.input.is_some() || args.scratch_cache.is_some();
    let runs = !args.no_run && (is_required || input.is_some());
    let input = input.map(|path| files::read_input(&path)).transpose()?.unwrap_or_default();
    let trial = Trial {
        input: &decoded(&input),
        limits: args.limits.unattended(),
        cache_bytes: args.scratch_cache.unwrap_or(DEFAULT_CACHE_BYTES),
        is_required,
    };
    let Report { page, fault } =
        crate::views::report::report(&source, &options, runs.then_some(&trial))
            .map_err(|refusal| Failure::refused(refusal, &source, style))?;
    if let Some(fault) = fault {
        print_to_stderr(&format!("warning: the counts are of a run that was stopped: {fault}\n"))?;
    }
    files::write_output(args.output.as_deref(), &page)
}
