//! What the playground asks for. `playground/web/protocol.d.ts` has the same types for the script.

use std::fmt::Debug;
use std::io::ErrorKind;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Goal;
use crate::frontend::read_headers;
use crate::support::source::Surroundings;
use crate::views::report::{LEVELS, Part};
use crate::{Dialect, Language, LastUse, Options, Source, Warnings};

/// The files that end so are compiled and linked. The others are there to be included.
const UNITS: [&str; 3] = [".c", ".sy", ".ll"];
const MARKINGS: [LastUse; 3] = [LastUse::Off, LastUse::Spills, LastUse::All];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    pub task: Task,
    pub program: Program,
    /// In seconds since 1970. A run that is repeated with more input starts at the same time.
    #[serde(default)]
    pub start_time: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Task {
    /// The data for the views.
    Show(Vec<Part>),
    /// The least of that, with a run.
    Run,
    /// Through the assembly, or through the source.
    Step(Goal),
    StepLines(Goal),
    /// The whole file, as the command line writes it.
    Ir,
    Assembly,
}

/// All that the user has chosen. The options are among the names that [`choices`] gives.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Program {
    files: Vec<File>,
    input: String,
    /// If not, a program that reads beyond the input waits for more.
    pub input_ends: bool,
    dialect: String,
    level: String,
    last_use: String,
    max_vgprs: usize,
}

#[derive(Deserialize)]
struct File {
    name: String,
    text: String,
}

/// The values that each option may have.
pub(super) fn choices() -> Value {
    json!({
        "dialect": Vec::from_iter(Dialect::NAMED.iter().map(name)),
        "level": LEVELS.map(name),
        "lastUse": MARKINGS.map(name),
        "maxVgprs": [Options::VGPR_LIMITS.start(), Options::VGPR_LIMITS.end()],
    })
}

fn name(choice: impl Debug) -> String {
    format!("{choice:?}").to_lowercase()
}

fn chosen<T: Copy + Debug>(all: &[T], wanted: &str, what: &str) -> Result<T> {
    let found = all.iter().copied().find(|choice| name(choice) == wanted);
    found.ok_or_else(|| Diagnostic::error(format!("there is no {what} `{wanted}`")))
}

impl Program {
    fn units(&self) -> impl Iterator<Item = &File> {
        let is_unit = |name: &str| UNITS.iter().any(|end| name.to_lowercase().ends_with(end));
        self.files.iter().filter(move |file| is_unit(&file.name))
    }

    /// `options` are this program's.
    pub fn source(&self, options: &Options) -> Source {
        let units = self.units().map(|File { name, text }| (name.clone(), name.into(), text));
        let mut source = Source::of_units(units, Surroundings::default());
        read_headers(&mut source, options.dialect, |path| {
            let name = path.strip_prefix(".").unwrap_or(path);
            let file = self.files.iter().find(|file| name == Path::new(&file.name));
            Ok((name.into(), file.ok_or(ErrorKind::NotFound)?.text.clone().into_bytes()))
        });
        source
    }

    /// As on a terminal, input that may go on comes in whole lines.
    pub fn input(&self) -> String {
        let is_whole = self.input_ends || self.input.is_empty() || self.input.ends_with('\n');
        format!("{}{}", self.input, if is_whole { "" } else { "\n" })
    }

    pub fn options(&self) -> Result<Options> {
        let first = self.units().next().ok_or_else(|| {
            Diagnostic::error("there is nothing to compile")
                .with_help("give one file a name that ends in .c, .sy or .ll")
        })?;
        let options = Options {
            language: Language::of(Path::new(&first.name)),
            dialect: chosen(Dialect::NAMED, &self.dialect, "dialect")?,
            level: chosen(&LEVELS, &self.level, "level")?,
            last_use: chosen(&MARKINGS, &self.last_use, "marking")?,
            max_vgprs: self.max_vgprs,
            warnings: Warnings::Log,
            ..Options::default()
        };
        options.check().map(|()| options)
    }
}
