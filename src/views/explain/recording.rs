//! One compilation, with what its passes have recorded.

use crate::backend::events::{Marking, Selection, Spilling};
use crate::diagnostic::Result;
use crate::opt::mem2reg::Event;
use crate::pipeline::trace::{MARKING, Stage, observe};
use crate::pipeline::{Code, Options};
use crate::support::source::Source;
use crate::{ir, mir};

#[derive(Default)]
pub(crate) struct Recording {
    /// The IR before any pass, and after the last.
    pub first_ir: Option<ir::Module>,
    pub last_ir: Option<ir::Module>,
    pub promotion: Option<Promotion>,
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

impl Recording {
    /// Compiles `source`. `visit` sees each stage too.
    pub fn new(
        source: &Source,
        options: &Options,
        mut visit: impl FnMut(&Stage<'_>) + Send,
    ) -> Result<Recording> {
        let mut recording = Recording::default();
        let assembly = observe(source, options, &mut |stage| {
            visit(&stage);
            recording.add(stage);
        })?;
        Ok(Recording { assembly: assembly.unwrap_or_default(), ..recording })
    }

    fn add(&mut self, Stage { pass, code, trace }: Stage<'_>) {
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
