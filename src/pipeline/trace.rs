//! Runs the pipeline for an observer, who sees the program and the events after each pass.

use std::io::{self, Write};

use super::log::Log;
use super::program::Code;
use super::{Options, Outcome, on_large_stack, translate};
use crate::backend::events::{Marking, Selection, Spilling};
use crate::diagnostic::{Result, Style};
use crate::opt::mem2reg;
use crate::support::recorder::Recorder;
use crate::support::source::Source;

pub(crate) const MARKING: &str = super::passes::MARKING;

/// Where the passes record. By default all is off.
#[derive(Default)]
pub(crate) struct Trace {
    pub mem2reg: Recorder<mem2reg::Event>,
    pub selection: Recorder<Selection>,
    pub spilling: Recorder<Spilling>,
    pub marking: Recorder<Marking>,
}

impl Trace {
    pub(super) fn on() -> Trace {
        Trace {
            mem2reg: Recorder::on(),
            selection: Recorder::on(),
            spilling: Recorder::on(),
            marking: Recorder::on(),
        }
    }
}

/// The program as a pass has left it.
pub(crate) struct Stage<'a> {
    /// The pass's name and summary. `None` for the input.
    pub pass: Option<(&'static str, &'static str)>,
    pub code: &'a Code,
    pub trace: &'a mut Trace,
}

pub(super) type Observer<'a> = &'a mut (dyn FnMut(Stage<'_>) + Send);

/// The IR or MIR at which `options` stop, as data.
pub(crate) fn compile_to_code(
    source: &Source,
    options: &Options,
    log: &mut (dyn Write + Send),
    style: Style,
) -> Result<Code> {
    on_large_stack(|| match translate(source, options, &mut Log::new(log, options, style))? {
        Outcome::Code(program) => Ok(program.into_code()),
        _ => unreachable!("the options ask for IR or MIR"),
    })
}

/// Returns the assembly, if `options` ask for that.
pub(crate) fn observe(
    source: &Source,
    options: &Options,
    observer: Observer<'_>,
) -> Result<Option<String>> {
    on_large_stack(|| {
        let sink = &mut io::sink();
        let log = &mut Log::new(sink, options, Style::Plain).observed_by(observer);
        match translate(source, options, log)? {
            Outcome::Assembly(program) => program.assembly(source).map(Some),
            _ => Ok(None),
        }
    })
}
