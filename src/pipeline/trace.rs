//! Where the passes record what they decide, for the views to put into words.

use crate::backend::events::{Marking, Selection, Spilling};
use crate::opt::loop_vectorize::decision::Decision;
use crate::opt::mem2reg;
use crate::support::recorder::Recorder;

/// By default all is off.
#[derive(Default)]
pub(crate) struct Trace {
    pub mem2reg: Recorder<mem2reg::Event>,
    pub vectorizing: Recorder<Decision>,
    pub selection: Recorder<Selection>,
    pub spilling: Recorder<Spilling>,
    pub marking: Recorder<Marking>,
}

impl Trace {
    pub fn on() -> Trace {
        Trace {
            mem2reg: Recorder::on(),
            vectorizing: Recorder::on(),
            selection: Recorder::on(),
            spilling: Recorder::on(),
            marking: Recorder::on(),
        }
    }
}
