//! A compilation at one level, and if need be a copy of the program after each pass.

use crate::diagnostic::Result;
use crate::pipeline::{Code, Emit, OptLevel, Options};
use crate::support::source::Source;
use crate::views::explain::recording::{Recording, Snapshot};
use crate::{ir, mir};

pub(super) struct Level {
    pub options: Options,
    pub recording: Recording,
    /// Each stage's name and summary, and whether it is IR.
    pub passes: Vec<(&'static str, &'static str, bool)>,
    /// Of all stages, or else only of instruction selection.
    pub snapshots: Vec<Snapshot>,
}

impl Level {
    pub fn new(
        source: &Source,
        code: &Code,
        options: &Options,
        level: OptLevel,
        keeps_all: bool,
    ) -> Result<Level> {
        let options = Options { level, ..options.for_whole_pipeline(Emit::Assembly) };
        let (mut passes, mut snapshots) = (Vec::new(), Vec::new());
        let recording = Recording::new(source, code, &options, |stage| {
            passes.push((stage.name, stage.summary, stage.is_ir));
            if keeps_all || !stage.is_ir && snapshots.is_empty() {
                snapshots.push(stage.snapshot());
            }
        })?;
        Ok(Level { options, recording, passes, snapshots })
    }

    pub fn name(&self) -> String {
        format!("-{:?}", self.options.level)
    }

    pub fn first_ir(&self) -> &ir::Module {
        self.recording.first_ir.as_ref().expect("the input is source or IR")
    }

    pub fn last_ir(&self) -> &ir::Module {
        self.recording.last_ir.as_ref().expect("the input is source or IR")
    }

    pub fn final_mir(&self) -> &mir::Module {
        self.recording.emitted.as_ref().expect("the whole pipeline has run")
    }

    pub fn selected_mir(&self) -> &mir::Module {
        let mut all = self.snapshots.iter().filter_map(|snapshot| match &snapshot.code {
            Code::Mir(module) => Some(module),
            Code::Ir(_) => None,
        });
        all.next().expect("the whole pipeline has run")
    }

    pub fn virtual_mir(&self) -> &mir::Module {
        self.recording.unallocated.as_ref().expect("the whole pipeline has run")
    }

    /// The MIR soon after allocation, which still has all the allocator's instructions.
    pub fn allocated_mir(&self) -> &mir::Module {
        self.recording.marked.as_ref().expect("the whole pipeline has run")
    }
}
