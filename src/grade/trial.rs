//! A case that has been read, and what a compiler makes of it.

use std::path::{Path, PathBuf};

use super::cases::Case;
use super::files::{as_text, language_of, read};
use super::settings::Settings;
use super::verdict::{Finding, Verdict};
use crate::LastUse;
use crate::exec::Limits;
use crate::pipeline::{Language, OptLevel, Options};
use crate::run::is_assembly;
use crate::support::transcript::decoded;

/// One case at one level.
pub(super) struct Trial<'a> {
    pub case: &'a Case,
    pub source: Vec<u8>,
    pub input: Vec<u8>,
    pub options: Options,
    pub limits: Limits,
}

/// What is to be run: a case for toyc to compile, or another compiler's output.
#[derive(Clone)]
pub(super) struct Program {
    pub name: String,
    pub path: PathBuf,
    pub text: Vec<u8>,
    pub options: Options,
    pub is_assembly: bool,
    /// Whether another compiler wrote it. Then it is run as it is.
    pub is_output: bool,
    /// What the user should know of it, whatever the verdict.
    pub remark: String,
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, level: OptLevel, settings: &Settings) -> Result<Self, Finding> {
        let missing = || Finding::new(Verdict::Error, "there is no such file");
        let unit = (case.name.clone(), case.path.clone(), read(&case.path)?.ok_or_else(missing)?);
        let (.., source) = as_text(unit, Language::Source)
            .map_err(|why| Finding::new(Verdict::CompileError, why))?;
        Ok(Trial {
            case,
            source,
            input: decoded(&read(&case.input)?.unwrap_or_default()).into_owned(),
            options: Options {
                level,
                language: language_of(&case.path),
                dialect: settings.dialect.or(case.dialect).unwrap_or_default(),
                ..settings.options.clone()
            },
            limits: settings.limits.clone(),
        })
    }

    /// For toyc to compile.
    pub fn own_at(&self, level: OptLevel) -> Program {
        Program {
            name: self.case.name.clone(),
            path: self.case.path.clone(),
            text: self.source.clone(),
            options: Options { level, ..self.options.clone() },
            is_assembly: is_assembly(&self.case.path),
            is_output: false,
            remark: String::new(),
        }
    }

    /// What another compiler has written. toyc adds no optimisation to it, and no mark.
    pub fn output(&self, name: &str, text: Vec<u8>) -> Program {
        let language = if is_mir(&text) { Language::Mir } else { Language::Ir };
        let last_use = if language == Language::Mir { LastUse::Off } else { self.options.last_use };
        Program {
            name: name.into(),
            path: Path::new(name).into(),
            is_assembly: has_line(&text, ".amdhsa_kernel"),
            text,
            options: Options { language, level: OptLevel::O0, last_use, ..self.options.clone() },
            is_output: true,
            remark: String::new(),
        }
    }
}

impl Program {
    pub fn needs_simulator(&self) -> bool {
        self.is_assembly || self.options.language == Language::Mir
    }
}

/// MIR is YAML, whose documents start with three dashes.
pub(super) fn is_mir(text: &[u8]) -> bool {
    has_line(text, "---")
}

/// Whether a line starts with `word`. Elsewhere in a line, it may be part of a string or a comment.
pub(super) fn has_line(text: &[u8], word: &str) -> bool {
    let mut lines = text.split(|byte| b"\r\n".contains(byte));
    lines.any(|line| line.trim_ascii_start().starts_with(word.as_bytes()))
}
