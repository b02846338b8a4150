//! `toyc generate --seed N`

use std::io;
use std::path::PathBuf;

use clap::Args;
use rustc_hash::FxHashSet;

use super::{Failure, files};
use crate::dialect::Feature;
use crate::frontend::features_of;
use crate::grade::Search;
use crate::grade::files::write_new;
use crate::grade::generate::{OPTIONAL, program};
use crate::pipeline::on_large_stack;
use crate::support::transcript::transcript;
use crate::{Dialect, Interpreter, Limits, Options, Source};

const EXAMPLES: &str = "\
Examples:
  toyc generate --seed 7 --dialect sysy                One program
  toyc generate --seed 1000 --count 50 -o hidden/      Fifty cases, with their answers";

#[derive(Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct GenerateArgs {
    /// The same seed and options give the same program
    #[arg(long, value_name = "N")]
    seed: u64,
    /// The program keeps to this language [default: that of --like, or sysyf]
    #[arg(long)]
    dialect: Option<Dialect>,
    /// Leave out what no case in FOLDER uses, such as `for` or `float`
    #[arg(long, value_name = "FOLDER")]
    like: Option<PathBuf>,
    /// Use only integers
    #[arg(long)]
    no_float: bool,
    /// Write the cases of N seeds, with their .out files, into the folder OUT
    #[arg(long, value_name = "N", requires = "output", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    count: Option<u64>,
    /// Write to OUT instead of standard output
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn generate(args: &GenerateArgs) -> Result<(), Failure> {
    let search = Search { layout: None, has_status: None, includes_ir: false };
    let models = search.cases(args.like.as_slice());
    let dialect = args.dialect.or_else(|| models.first()?.dialect).unwrap_or(Dialect::SysYF);
    let mut allowed = Vec::from(OPTIONAL);
    allowed.retain(|&feature| feature != Feature::Float || !args.no_float);
    if let Some(folder) = &args.like {
        let mut used = FxHashSet::default();
        for case in &models {
            let source = Source::new("", files::read_input(&case.path)?);
            used.extend(on_large_stack(|| features_of(&source, dialect)));
        }
        if used.is_empty() {
            let name = files::name_of(folder);
            return Err(Failure::new(format!("{name} has no case in {}", dialect.name())));
        }
        allowed.retain(|feature| used.contains(feature));
    }
    let text_of = |seed| program(seed, dialect, &allowed);
    let Some((count, folder)) = args.count.zip(args.output.as_ref()) else {
        return files::write_output(args.output.as_deref(), &text_of(args.seed));
    };
    let extension = dialect.extension();
    for seed in (0..count).map(|offset| args.seed.wrapping_add(offset)) {
        let (path, text) = (folder.join(format!("seed{seed}.{extension}")), text_of(seed));
        write_new(&path, text.as_bytes()).map_err(Failure::new)?;
        write_new(&path.with_extension("out"), &answer(&text, dialect)).map_err(Failure::new)?;
    }
    Ok(())
}

fn answer(text: &str, dialect: Dialect) -> Vec<u8> {
    let program =
        Interpreter::load(&Source::new("", text), &Options { dialect, ..Options::default() });
    let mut output = Vec::new();
    let run = program.expect("a generated program is valid").run(
        &mut io::empty(),
        &mut output,
        &Limits::default(),
    );
    transcript(output, run.result.expect("a generated program is well defined") as u8)
}
