//! One compilation, with what its passes have recorded.

use crate::backend::emit;
use crate::backend::events::{Coalescing, Coloring, Marking, Selection, Spilling};
use crate::diagnostic::Result;
use crate::opt::loop_vectorize::decision::Decision;
use crate::opt::mem2reg::Event;
use crate::pipeline::{
    ALLOCATION, Code, MARKING, Observer, Options, Outcome, Pass, Program, Trace, build_from,
};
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
    pub coalescing: Vec<Coalescing>,
    pub spilling: Vec<Spilling>,
    pub coloring: Vec<Coloring>,
    pub markings: Vec<Marking>,
    /// Whether someone else's pass has set the marks, and so recorded nothing.
    pub has_foreign_marks: bool,
    /// The MIR as the allocator finds it.
    pub unallocated: Option<mir::Module>,
    /// The MIR as the marking pass leaves it.
    pub marked: Option<mir::Module>,
    /// The MIR at the end, and as text.
    pub emitted: Option<mir::Module>,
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
    pub name: &'static str,
    pub summary: &'static str,
    pub code: &'a Code,
    trace: &'a mut Trace,
}

/// A copy of a [`Stage`].
pub(crate) struct Snapshot {
    pub name: &'static str,
    pub summary: &'static str,
    pub code: Code,
    pub remarks: Vec<ir::Remark>,
}

impl Stage<'_> {
    pub fn snapshot(&mut self) -> Snapshot {
        let Stage { name, summary, .. } = *self;
        Snapshot { name, summary, code: self.code.clone(), remarks: self.trace.remarks.take() }
    }
}

/// Turns the passes' recorders on, and hands each stage to a function.
struct EachStage<F>(F);

impl<F: FnMut(Stage<'_>)> Observer for EachStage<F> {
    fn start(&mut self, program: &mut Program<'_>) {
        program.trace = Trace::on();
        let (name, summary) = ("front end", "The IR before any pass");
        self.0(Stage { name, summary, code: program.current(), trace: &mut Trace::default() });
    }

    fn after_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {
        let trace = &mut std::mem::replace(&mut program.trace, Trace::on());
        self.0(Stage { name: pass.name, summary: pass.summary, code: program.current(), trace });
    }
}

impl Recording {
    /// Runs the passes on `code`, which has been read from `source`. `visit` sees each stage too.
    pub fn new(
        source: &Source,
        code: &Code,
        options: &Options,
        mut visit: impl FnMut(&mut Stage<'_>),
    ) -> Result<Recording> {
        let has_foreign_marks = options.replacements.iter().any(|it| it.pass == MARKING);
        let mut recording = Recording { has_foreign_marks, ..Recording::default() };
        let observer = &mut EachStage(|mut stage: Stage<'_>| {
            visit(&mut stage);
            recording.add(stage);
        });
        if let Outcome::Assembly(module) = build_from(code.clone(), source, options, observer)? {
            recording.assembly = emit::assembly(&module, source).to_string();
            recording.emitted = Some(module);
        }
        Ok(recording)
    }

    fn add(&mut self, Stage { name, code, trace, .. }: Stage<'_>) {
        self.decisions.append(&mut trace.vectorizing.take());
        self.selections.append(&mut trace.selection.take());
        self.coalescing.append(&mut trace.allocation.coalescing.take());
        self.spilling.append(&mut trace.allocation.spilling.take());
        self.coloring.append(&mut trace.allocation.coloring.take());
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
            Code::Mir(module) if name == MARKING => {
                self.marked = Some(module.clone());
            }
            Code::Mir(module)
                if self.spilling.is_empty() && name != ALLOCATION && self.marked.is_none() =>
            {
                self.unallocated = Some(module.clone())
            }
            Code::Mir(_) => {}
        }
    }
}
