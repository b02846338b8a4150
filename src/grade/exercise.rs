//! The parts of toyc that a student has written: passes, and analyses.

use std::path::PathBuf;

use crate::pipeline::{Analysis, Format};

pub(crate) struct Exercise {
    pub tasks: Vec<Task>,
    pub format: Format,
    /// Where the commands run, from the student's own folder.
    pub folder: PathBuf,
}

pub(crate) struct Task {
    pub subject: Subject,
    pub command: CommandLine,
}

#[derive(Clone)]
pub(crate) enum Subject {
    Pass(String),
    Analyses(Vec<Analysis>),
}

pub(crate) enum CommandLine {
    Given(String),
    /// The student's folder is of the lab of this name, and says what to run.
    OfLab(&'static str),
}
