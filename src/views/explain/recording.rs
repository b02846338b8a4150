//! One compilation, with what its passes have recorded.

use super::origins::Origins;
use crate::backend::emit;
use crate::backend::events::{Coalescing, Coloring, Marking, Selection, Spilling};
use crate::diagnostic::Result;
use crate::opt::loop_vectorize::decision::Decision;
use crate::opt::mem2reg::Event;
use crate::pipeline::{
    ALLOCATION, Code, Language, MARKING, Observer, Options, Outcome, Pass, Program, SELECTION,
    Trace, build_from,
};
use crate::support::source::Source;
use crate::{ir, mir};

#[derive(Default)]
pub(crate) struct Recording {
    pub origins: Origins,
    /// The IR before any pass, and as instruction selection finds it.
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

/// The run of Mem2Reg that is the first pass.
pub(crate) struct Promotion {
    pub before: ir::Module,
    pub after: ir::Module,
    pub events: Vec<Event>,
}

/// The program as a pass has left it.
pub(crate) struct Stage<'a, 'p> {
    pub name: &'static str,
    pub summary: &'static str,
    pub is_ir: bool,
    program: &'a mut Program<'p>,
}

/// A copy of a [`Stage`].
pub(crate) struct Snapshot {
    pub name: &'static str,
    pub summary: &'static str,
    pub code: Code,
    pub remarks: Vec<ir::Remark>,
}

impl Stage<'_, '_> {
    pub fn snapshot(self) -> Snapshot {
        let Stage { name, summary, program, .. } = self;
        Snapshot {
            name,
            summary,
            remarks: program.trace.remarks.take(),
            code: program.current().clone(),
        }
    }
}

impl Recording {
    /// Runs the passes on `code`, which has been read from `source`. `visit` sees each stage too.
    pub fn new(
        source: &Source,
        code: &Code,
        options: &Options,
        visit: impl FnMut(Stage<'_, '_>),
    ) -> Result<Recording> {
        let has_foreign_marks = options.replacements.iter().any(|it| it.pass == MARKING);
        let mut recording = Recording { has_foreign_marks, ..Recording::default() };
        let mut code = code.clone();
        if let (Code::Ir(module), Language::Source) = (&mut code, options.language) {
            recording.origins.mark_values(module, source);
        }
        let observer = &mut Recorder { recording: &mut recording, visit };
        if let Outcome::Assembly(module) = build_from(code, source, options, observer)? {
            recording.assembly = emit::assembly(&module, source).to_string();
            recording.emitted = Some(module);
        }
        Ok(recording)
    }

    fn add(&mut self, mut trace: Trace, code: &Code) {
        self.decisions.append(&mut trace.vectorizing.take());
        self.selections.append(&mut trace.selection.take());
        self.coalescing.append(&mut trace.allocation.coalescing.take());
        self.spilling.append(&mut trace.allocation.spilling.take());
        self.coloring.append(&mut trace.allocation.coloring.take());
        self.markings.append(&mut trace.marking.take());
        let events = trace.mem2reg.take();
        if let (Some(before), Code::Ir(after), false) = (&self.first_ir, code, events.is_empty()) {
            self.promotion =
                Some(Promotion { before: before.clone(), after: after.clone(), events });
        }
    }
}

/// Turns the passes' recorders on, gives the instructions their origins, and copies some stages.
struct Recorder<'a, F> {
    recording: &'a mut Recording,
    visit: F,
}

impl<F: FnMut(Stage<'_, '_>)> Recorder<'_, F> {
    fn end_stage(&mut self, name: &'static str, summary: &'static str, program: &mut Program<'_>) {
        self.recording.origins.mark_instructions(program.code_mut());
        let is_ir = matches!(program.code_mut(), Code::Ir(_));
        (self.visit)(Stage { name, summary, is_ir, program });
        let trace = std::mem::replace(&mut program.trace, Trace::on());
        self.recording.add(trace, program.code_mut());
    }
}

impl<F: FnMut(Stage<'_, '_>)> Observer for Recorder<'_, F> {
    fn start(&mut self, program: &mut Program<'_>) {
        self.end_stage("front end", "The IR before any pass", program);
        if let Code::Ir(module) = program.current() {
            self.recording.first_ir = Some(module.clone());
        }
    }

    fn before_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {
        if [SELECTION, ALLOCATION].contains(&pass.name) {
            match program.current().clone() {
                Code::Ir(module) => self.recording.last_ir = Some(module),
                Code::Mir(module) => self.recording.unallocated = Some(module),
            }
        }
    }

    fn after_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {
        self.end_stage(pass.name, pass.summary, program);
        if pass.name == MARKING
            && let Code::Mir(module) = program.current()
        {
            self.recording.marked = Some(module.clone());
        }
    }
}
