//! The options that decide what code is generated.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Arg, Args, ValueEnum};

use super::gcc;
use crate::cli::has_color;
use crate::diagnostic::Style;
use crate::grade::files::language_of;
use crate::support::source::Surroundings;
use crate::{Cpu, Dialect, Language, LastUse, OptLevel, Options, Warnings};

#[derive(Args)]
#[command(next_help_heading = "Code")]
pub struct CodeArgs {
    /// -O0 [default]: no IR pass; -O1 or -O: Mem2Reg; -O2: optimise; -O3: use all 32 lanes too
    #[arg(short = 'O', value_name = "LEVEL", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = one_of(LEVELS))]
    levels: Vec<OptLevel>,
    /// The language [default: cminus for a .cminus file, or auto: sysyf unless a file is plainly C]
    #[arg(long)]
    dialect: Option<Dialect>,
    /// What `-std=c17` and its like stand for. --dialect overrides it
    #[arg(long, hide = true)]
    standard_c: bool,
    /// Refuse what the dialect's own definition lacks
    #[arg(long)]
    strict: bool,
    /// Look for included files in FOLDER too
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Define a macro, as 1 if no VALUE is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    definitions: Vec<String>,
    /// Use only v0 to v(N-1), for N from 8 to 256
    #[arg(long, value_name = "N", default_value = "256", value_parser = vgpr_count())]
    max_vgprs: usize,
    /// Which loads from the stack to mark as a last use
    #[arg(long, value_name = "WHICH", default_value = "all")]
    #[arg(value_parser = one_of(LAST_USES))]
    last_use: LastUse,
    /// The processor [default: what a MIR file names, or gfx1200]
    #[arg(long, value_name = "CPU", value_parser = one_of(CPUS))]
    mcpu: Option<Cpu>,
    /// As in llc. There is only one target
    #[arg(long, value_name = "TRIPLE", value_parser = amdgcn_triple)]
    mtriple: Option<String>,
    /// The language of FILE, if its name does not tell
    #[arg(short = 'x', value_name = "LANGUAGE", value_parser = one_of(LANGUAGES))]
    language: Option<Language>,
    /// Verify the input, and the program after every pass
    #[arg(long, visible_alias = "verify-machineinstrs")]
    verify_each: bool,
    /// Print no warnings
    #[arg(short = 'w', help_heading = "Diagnostics")]
    no_warnings: bool,
    /// -Werror makes warnings errors, and -Wno-NAME turns one off. All are on, so -Wall adds nothing
    #[arg(short = 'W', value_name = "NAME")]
    #[arg(help_heading = "Diagnostics")]
    warning_flags: Vec<String>,
    /// How to print errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Diagnostics")]
    diagnostics: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl ValueEnum for Dialect {
    fn value_variants<'a>() -> &'a [Dialect] {
        Dialect::NAMED
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

const LEVELS: &[(&str, OptLevel)] =
    &[("0", OptLevel::O0), ("1", OptLevel::O1), ("2", OptLevel::O2), ("3", OptLevel::O3)];
const LAST_USES: &[(&str, LastUse)] =
    &[("off", LastUse::Off), ("spills", LastUse::Spills), ("all", LastUse::All)];
const CPUS: &[(&str, Cpu)] =
    &[("gfx1100", Cpu::Gfx1100), ("gfx1200", Cpu::Gfx1200), ("gfx1201", Cpu::Gfx1201)];
const LANGUAGES: &[(&str, Language)] =
    &[("c", Language::Source), ("ir", Language::Ir), ("mir", Language::Mir)];

/// Reads one of the names in `choices`, and gives the value beside it.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    let value_of =
        |name: String| choices.iter().find(|it| it.0 == name).expect("clap has checked it").1;
    PossibleValuesParser::new(choices.iter().map(|it| it.0)).map(value_of)
}

/// The help for `-O` in the commands that use [`CodeArgs::options_from_o1`].
pub fn default_to_o1(levels: Arg) -> Arg {
    levels.help(
        "-O0: no IR pass; -O1 or -O [default]: Mem2Reg; -O2: optimise; -O3: use all 32 lanes too",
    )
}

fn vgpr_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new()
        .range(*Options::VGPR_LIMITS.start() as u64..=*Options::VGPR_LIMITS.end() as u64)
}

fn amdgcn_triple(triple: &str) -> Result<String, &'static str> {
    triple
        .starts_with("amdgcn")
        .then(|| triple.into())
        .ok_or("toyc's only target is amdgcn-amd-amdhsa")
}

impl CodeArgs {
    pub fn style(&self) -> Style {
        match self.diagnostics {
            Format::Json => Style::Json,
            Format::Text if has_color(&std::io::stderr()) => Style::Color,
            Format::Text => Style::Plain,
        }
    }

    pub fn surroundings(&self) -> Surroundings {
        let directive = |definition: &String| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {value}\n")
        };
        let (folders, prelude) =
            (self.include_folders.clone(), self.definitions.iter().map(directive).collect());
        Surroundings { folders, prelude }
    }

    pub fn given_dialect(&self) -> Option<Dialect> {
        self.dialect.or(self.standard_c.then_some(Dialect::C))
    }

    /// In the order given.
    pub fn levels(&self) -> Vec<OptLevel> {
        self.levels.clone()
    }

    /// For the commands that have little to show at -O0, and so default to -O1.
    pub fn options_from_o1(&self, file: &Path) -> Options {
        Options { level: self.levels().pop().unwrap_or(OptLevel::O1), ..self.options(file) }
    }

    /// With the last of the levels.
    pub fn options(&self, file: &Path) -> Options {
        let language = self.language.unwrap_or_else(|| language_of(file));
        let last_on_errors =
            self.warning_flags.iter().rfind(|flag| *flag == "error" || *flag == "no-error");
        Options {
            language,
            silenced: gcc::silenced(&self.warning_flags),
            level: self.levels().pop().unwrap_or_default(),
            dialect: self.given_dialect().or(Dialect::of(file)).unwrap_or_default(),
            strict: self.strict,
            warnings: match last_on_errors.is_some_and(|flag| flag == "error") {
                _ if self.no_warnings => Warnings::Off,
                true => Warnings::Deny,
                false => Warnings::Log,
            },
            max_vgprs: self.max_vgprs,
            cpu: self.mcpu,
            last_use: self.last_use,
            // A debug build always verifies what toyc itself makes of source.
            verify_each: self.verify_each || cfg!(debug_assertions) && language == Language::Source,
            ..Options::default()
        }
    }
}
