//! What the playground asks for. `playground/web/protocol.d.ts` has the same types for the script.

use std::fmt::Debug;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Result};
use crate::exec::Goal;
use crate::views::report::{LEVELS, Part};
use crate::{Dialect, Language, LastUse, Options, Source, Warnings};

const LANGUAGES: [Language; 2] = [Language::Source, Language::Ir];
const MARKINGS: [LastUse; 3] = [LastUse::Off, LastUse::Spills, LastUse::All];

#[derive(Deserialize)]
pub(super) struct Request {
    pub task: Task,
    pub program: Program,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Task {
    /// The data for the views.
    Show(Vec<Part>),
    /// The least of that, with a run.
    Run,
    Step(Goal),
    /// The whole file, as the command line writes it.
    Ir,
    Assembly,
}

/// All that the user has chosen. The options are among the names that [`choices`] gives.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Program {
    text: String,
    pub input: String,
    language: String,
    dialect: String,
    level: String,
    last_use: String,
    max_vgprs: usize,
}

/// The values that each option may have.
pub(super) fn choices() -> Value {
    json!({
        "language": LANGUAGES.map(name),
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
    pub fn source(&self) -> Source {
        let is_ir = self.language == name(Language::Ir);
        Source::new(if is_ir { "program.ll" } else { "program.c" }, &self.text)
    }

    pub fn options(&self) -> Result<Options> {
        let options = Options {
            language: chosen(&LANGUAGES, &self.language, "language")?,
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
