//! A compilation at one level, with a copy of the program after each pass.

use super::listings::Lister;
use super::rows::{RowId, Rows};
use super::values::Values;
use crate::diagnostic::Result;
use crate::pipeline::{Code, Emit, OptLevel, Options};
use crate::support::source::Source;
use crate::views::explain::names::Names;
use crate::views::explain::recording::Recording;
use crate::{ir, mir};

pub(super) struct Level {
    pub options: Options,
    pub recording: Recording,
    /// Of a level whose passes the page does not show, only the last.
    pub snapshots: Vec<Snapshot>,
}

pub(super) struct Snapshot {
    pub name: &'static str,
    pub summary: &'static str,
    pub code: Code,
}

impl Level {
    pub fn new(source: &Source, options: &Options, level: OptLevel) -> Result<Level> {
        let is_shown = level == options.level;
        let options = Options { level, ..options.for_whole_pipeline(Emit::Assembly) };
        let mut snapshots = Vec::new();
        let recording = Recording::new(source, &options, |stage| {
            let (name, summary) = stage.pass.unwrap_or(("front end", "The IR before any pass"));
            snapshots.truncate(if is_shown { usize::MAX } else { 0 });
            snapshots.push(Snapshot { name, summary, code: stage.code.clone() });
        })?;
        Ok(Level { options, recording, snapshots })
    }

    pub fn name(&self) -> String {
        format!("-{:?}", self.options.level)
    }

    pub fn lister<'a>(
        &'a self,
        names: &'a Names<'a>,
        rows: &'a mut Rows,
        values: &'a mut Values,
    ) -> Lister<'a> {
        Lister { rows, values, names, level: self.options.level, last_ir: self.last_ir() }
    }

    pub fn first_ir(&self) -> &ir::Module {
        self.recording.first_ir.as_ref().expect("the input is source or IR")
    }

    pub fn last_ir(&self) -> &ir::Module {
        self.recording.last_ir.as_ref().expect("the input is source or IR")
    }

    pub fn final_mir(&self) -> &mir::Module {
        match self.snapshots.last() {
            Some(Snapshot { code: Code::Mir(module), .. }) => module,
            _ => unreachable!("the whole pipeline has run"),
        }
    }

    pub fn virtual_mir(&self) -> &mir::Module {
        self.recording.unallocated.as_ref().expect("the whole pipeline has run")
    }

    pub fn listing(&self, code: &Code, lister: &mut Lister<'_>) -> Vec<RowId> {
        match code {
            Code::Ir(module) => lister.ir(module),
            Code::Mir(module) => lister.mir(module, self.virtual_mir()),
        }
    }

    pub fn assembly(&self, lister: &mut Lister<'_>) -> Vec<(RowId, u32)> {
        lister.assembly(&self.recording.assembly, self.final_mir(), self.virtual_mir())
    }
}
