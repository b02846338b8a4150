//! Where the passes record what they decide, for the views to put into words.

use crate::backend::events::{AllocationEvents, Marking, Selection};
use crate::ir::{Module, Remark};
use crate::opt::loop_vectorize::decision::Decision;
use crate::opt::mem2reg;
use crate::support::recorder::Recorder;

/// By default all is off.
#[derive(Default)]
pub(crate) struct Trace {
    pub mem2reg: Recorder<mem2reg::Event>,
    pub remarks: Recorder<Remark>,
    pub vectorizing: Recorder<Decision>,
    pub selection: Recorder<Selection>,
    pub allocation: AllocationEvents,
    pub marking: Recorder<Marking>,
}

impl Trace {
    pub fn on() -> Trace {
        Trace {
            mem2reg: Recorder::on(),
            remarks: Recorder::on(),
            vectorizing: Recorder::on(),
            selection: Recorder::on(),
            allocation: AllocationEvents {
                coalescing: Recorder::on(),
                spilling: Recorder::on(),
                coloring: Recorder::on(),
            },
            marking: Recorder::on(),
        }
    }

    /// Runs an IR pass, and collects the remarks that it leaves on the functions.
    pub(super) fn with_remarks(&mut self, module: &mut Module, pass: impl FnOnce(&mut Module)) {
        if !self.remarks.is_on() {
            return pass(module);
        }
        module.functions.values_mut().for_each(|function| function.remarks = Recorder::on());
        pass(module);
        for function in module.functions.values_mut() {
            self.remarks.record_all(|| std::mem::take(&mut function.remarks).take());
        }
    }
}
