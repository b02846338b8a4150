//! One compilation, with what its passes have recorded.

use crate::backend::emit;
use crate::backend::events::{Marking, Selection, Spilling};
use crate::diagnostic::Result;
use crate::opt::loop_vectorize::decision::Decision;
use crate::opt::mem2reg::Event;
use crate::pipeline::{Code, MARKING, Observer, Options, Outcome, Pass, Program, Trace, build};
use crate::support::source::Source;
use crate::{ir, mir};

#[derive(Default)]
pub(crate) struct Recording {
    /// The IR before any pass, and after the last.
    pub first_ir: Option<ir::Module>,
    pub last_ir: Option<ir::Module>,
    pub promotion: Option<Promotion>,
    pub decisions: Vec<Decision>,
    pub selections: Vec<Selection>,
    pub spilling: Vec<Spilling>,
    pub markings: Vec<Marking>,
    /// The MIR as the allocator finds it.
    pub unallocated: Option<mir::Module>,
    /// The MIR as the marking pass leaves it.
    pub marked: Option<mir::Module>,
    pub assembly: String,
}

/// The first run of Mem2Reg.
pub(crate) struct Promotion {
    pub before: ir::Module,
    pub after: ir::Module,
    pub events: Vec<Event>,
}

/// The program as a pass has left it.
pub(crate) struct Stage<'a> {
    /// The pass's name and summary. `None` for the input.
    pub pass: Option<(&'static str, &'static str)>,
    pub code: &'a Code,
    trace: &'a mut Trace,
}

/// Turns the passes' recorders on, and hands each stage to a function.
struct EachStage<F>(F);

impl<F: FnMut(Stage<'_>)> Observer for EachStage<F> {
    fn start(&mut self, program: &mut Program<'_>) {
        program.trace = Trace::on();
        self.0(Stage { pass: None, code: program.current(), trace: &mut Trace::default() });
    }

    fn after_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {
        let trace = &mut std::mem::replace(&mut program.trace, Trace::on());
        self.0(Stage { pass: Some((pass.name, pass.summary)), code: program.current(), trace });
    }
}

impl Recording {
    /// Compiles `source`. `visit` sees each stage too.
    pub fn new(
        source: &Source,
        options: &Options,
        mut visit: impl FnMut(&Stage<'_>),
    ) -> Result<Recording> {
        let mut recording = Recording::default();
        let observer = &mut EachStage(|stage: Stage<'_>| {
            visit(&stage);
            recording.add(stage);
        });
        if let Outcome::Assembly(module) = build(source, options, observer)? {
            recording.assembly = emit::assembly(&module, source).to_string();
        }
        Ok(recording)
    }

    fn add(&mut self, Stage { pass, code, trace }: Stage<'_>) {
        self.decisions.append(&mut trace.vectorizing.take());
        self.selections.append(&mut trace.selection.take());
        self.spilling.append(&mut trace.spilling.take());
        self.markings.append(&mut trace.marking.take());
        match code {
            Code::Ir(module) => {
                self.first_ir.get_or_insert_with(|| module.clone());
                let events = trace.mem2reg.take();
                if let Some(before) = self.last_ir.replace(module.clone())
                    && !events.is_empty()
                {
                    self.promotion.get_or_insert(Promotion {
                        before,
                        after: module.clone(),
                        events,
                    });
                }
            }
            Code::Mir(module) if pass.is_some_and(|(name, _)| name == MARKING) => {
                self.marked = Some(module.clone());
            }
            Code::Mir(module) if self.spilling.is_empty() => {
                self.unallocated = Some(module.clone())
            }
            Code::Mir(_) => {}
        }
    }
}
