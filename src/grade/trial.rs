//! A case that has been read, and what a compiler makes of it.

use std::path::{Path, PathBuf};

use super::cases::Case;
use super::files::read;
use super::settings::Settings;
use super::verdict::{Finding, Verdict};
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
}

impl<'a> Trial<'a> {
    pub fn new(case: &'a Case, level: OptLevel, settings: &Settings) -> Result<Self, Finding> {
        let missing = || Finding::new(Verdict::Error, "there is no such file");
        Ok(Trial {
            case,
            source: read(&case.path)?.ok_or_else(missing)?,
            input: decoded(&read(&case.input)?.unwrap_or_default()).into_owned(),
            options: Options {
                level,
                language: Language::of(&case.path),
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
        }
    }

    pub fn output(&self, name: &str, text: Vec<u8>) -> Program {
        Program {
            name: name.into(),
            path: Path::new(name).into(),
            is_assembly: memchr::memmem::find(&text, b".amdhsa_kernel").is_some(),
            text,
            options: Options {
                language: Language::Ir,
                level: OptLevel::O0,
                ..self.options.clone()
            },
            is_output: true,
        }
    }
}
