//! How cases are to be graded.

use std::path::PathBuf;
use std::time::Duration;

use super::command::Template;
use super::exercise::Exercise;
use crate::dialect::Dialect;
use crate::exec::Limits;
use crate::pipeline::{OptLevel, Options};
use crate::run::Engine;
use crate::support::source::Surroundings;

pub(crate) struct Settings {
    pub options: Options,
    /// Without one, each case has its own.
    pub dialect: Option<Dialect>,
    pub surroundings: Surroundings,
    pub levels: Vec<OptLevel>,
    /// Someone else's compiler, in place of toyc.
    pub compiler: Option<Template>,
    /// The names of the files that it reads and writes in its working folder.
    pub reads: Option<String>,
    pub writes: Option<String>,
    /// Someone else's passes or analyses, in toyc.
    pub exercise: Option<Exercise>,
    pub runner: Runner,
    /// Whether no engine was asked for, so that MIR and assembly may go to the simulator.
    pub fits_engine: bool,
    /// Without one, the newest that there is.
    pub clang: Option<PathBuf>,
    /// The course's own library, as C or IR.
    pub runtime: Option<PathBuf>,
    pub goal: Goal,
    pub limits: Limits,
    pub is_exact: bool,
    /// Whether to write the answers that are missing.
    pub blesses: bool,
    /// Whether to count instructions.
    pub counts: bool,
    /// The folder for the files of failed cases.
    pub keep: Option<PathBuf>,
    pub jobs: usize,
}

pub(crate) enum Runner {
    Own(Engine),
    Clang,
    /// With the name of its processor.
    Card(String),
    Command {
        link: Option<Template>,
        run: Template,
    },
}

/// What passes a case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    RightAnswer,
    /// That, with no variable left for Mem2Reg.
    Promotion,
    Refusal,
}

/// A compiler needs more than the program that it compiles, so it gets at least this much.
const MIN_TOOL_OUTPUT: u64 = 64 << 20;
const MIN_TOOL_MEMORY: u64 = 2 << 30;
const MIN_LINKER_TIME: Duration = Duration::from_secs(30);

pub(super) fn tool_limits(limits: &Limits) -> Limits {
    Limits {
        max_output: limits.max_output.map(|max| max.max(MIN_TOOL_OUTPUT)),
        max_memory: limits.max_memory.map(|max| max.max(MIN_TOOL_MEMORY)),
        ..limits.clone()
    }
}

impl Settings {
    /// The name of a case's result.
    pub(super) fn name_of(&self, case: &str, level: OptLevel) -> String {
        if self.levels.len() > 1 { format!("{case} -{level:?}") } else { case.into() }
    }

    pub(super) fn compiler_limits(&self) -> Limits {
        tool_limits(&self.limits)
    }

    /// For clang and `--link`, whose time is not the student's.
    pub(super) fn linker_limits(&self) -> Limits {
        let max_time = self.limits.max_time.map(|max| max.max(MIN_LINKER_TIME));
        Limits { max_time, ..self.compiler_limits() }
    }
}
