//! `toyc run --engine gpu`, and the command through which the grader runs a case on the card.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::args::code::Format;
use super::args::limits::LimitArgs;
use super::{Failure, files};
use crate::gpu;
use crate::grade::on_card::{self, REPORT};
use crate::run::Runnable;
use crate::{Limits, Run};

pub(super) fn is_code_object(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("hsaco"))
}

/// Runs what has been compiled for the simulator or, without that, the code object in `path`.
pub(super) fn run(
    compiled: Option<&Runnable<'_>>,
    path: &Path,
    streams: (&mut dyn Read, &mut dyn Write),
    limits: &Limits,
) -> Result<(Run, Duration), Failure> {
    let card = gpu::find_card().map_err(Failure::new)?;
    let object = match compiled {
        Some(Runnable::Gfx(executable, _)) => {
            gpu::code_object(executable, card.name()).map_err(Failure::new)?
        }
        _ => files::read_input(path)?,
    };
    gpu::launch(&card, object, streams, limits).map_err(Failure::new)
}

pub(super) fn statistics(time: Duration, format: Format) -> String {
    match format {
        Format::Text => format!("kernel time {:>18.6} s\n", time.as_secs_f64()),
        Format::Json => {
            format!("{}\n", serde_json::json!({ "kernel_seconds": time.as_secs_f64() }))
        }
    }
}

#[derive(Args)]
pub struct LaunchArgs {
    object: PathBuf,
    #[arg(long)]
    no_checks: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// The program gets private files, as on the other engines. How it has ended goes into a file.
pub fn launch(args: &LaunchArgs) -> Result<(), Failure> {
    let limits = Limits { skips_checks: args.no_checks, ..args.limits.unattended() };
    let mut output = io::BufWriter::new(io::stdout().lock());
    let (run, _) = run(None, &args.object, (&mut io::stdin().lock(), &mut output), &limits)?;
    files::write_output(Some(Path::new(REPORT)), &on_card::report(run.result))
}
