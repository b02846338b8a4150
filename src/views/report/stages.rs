//! The program after each pass, lined up with what it was before.

use serde::Serialize;

use super::listings::Lister;
use super::machine_listings::Allocated;
use super::rows::{Alignment, RowId};
use crate::pipeline::Code;
use crate::support::id::SecondaryMap;
use crate::views::explain::history::{Account, account, is_unchanged};
use crate::views::explain::recording::Snapshot;
use crate::{ir, mir};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stage {
    name: &'static str,
    summary: &'static str,
    is_ir: bool,
    /// `None` if the pass has changed nothing.
    listing: Option<Vec<RowId>>,
    /// With the listing before.
    alignment: Option<Alignment>,
    #[serde(flatten)]
    account: Account,
}

/// All passes by name, with listings only for the two sides of instruction selection.
pub(super) fn outline(lister: &mut Lister<'_>, allocated: &Allocated) -> Vec<Stage> {
    let level = lister.level;
    let stage = |&(name, summary, is_ir)| Stage { name, summary, is_ir, ..Stage::default() };
    let mut stages = Vec::from_iter(level.passes.iter().map(stage));
    let selection = stages.partition_point(|stage| stage.is_ir);
    stages[selection - 1].listing = Some(lister.ir(level.last_ir()));
    stages[selection].listing =
        Some(Listed::new(&level.snapshots[0], None, lister, allocated).rows());
    stages
}

pub(super) fn stages(lister: &mut Lister<'_>, allocated: &Allocated) -> Vec<Stage> {
    let level = lister.level;
    let (mut stages, mut previous) = (Vec::new(), None::<Listed<'_>>);
    for (snapshot, &(name, summary, is_ir)) in level.snapshots.iter().zip(&level.passes) {
        let listed = Listed::new(snapshot, previous.as_ref(), lister, allocated);
        let (mut stage, rows) = (Stage { name, summary, is_ir, ..Stage::default() }, listed.rows());
        match previous.replace(listed).map(|old| (old.snapshot, old.rows())) {
            Some((_, old)) if lister.rows.read_alike(&old, &rows) => {}
            Some((before, old)) => {
                stage.alignment = Some(match matches!(before.code, Code::Ir(_)) == is_ir {
                    true => lister.rows.align([&old, &rows]),
                    false => lister.rows.align_by_line([&old, &rows]),
                });
                stage.account = account(before, snapshot, lister.names);
                stage.listing = Some(rows);
            }
            None => stage.listing = Some(rows),
        }
        stages.push(stage);
    }
    stages
}

/// A listing by functions. Most passes leave most functions alone, and their rows are used again.
struct Listed<'a> {
    snapshot: &'a Snapshot,
    globals: Vec<RowId>,
    functions: SecondaryMap<ir::FuncId, Vec<RowId>>,
}

impl<'a> Listed<'a> {
    fn new(
        snapshot: &'a Snapshot,
        previous: Option<&Listed<'_>>,
        lister: &mut Lister<'_>,
        allocated: &Allocated,
    ) -> Self {
        let mut listed = Listed { snapshot, globals: Vec::new(), functions: SecondaryMap::new() };
        let reused = |id| {
            let previous =
                previous.filter(|old| is_kept(&old.snapshot.code, &snapshot.code, id))?;
            Some(previous.functions[id].clone())
        };
        match &snapshot.code {
            Code::Ir(module) => {
                listed.globals = lister.ir_globals(module);
                for (id, function) in
                    module.functions.iter().filter(|(_, own)| !own.is_declaration())
                {
                    listed.functions[id] = reused(id).unwrap_or_else(|| {
                        lister.ir_function(ir::FunctionPrinter { module, function })
                    });
                }
            }
            Code::Mir(module) => {
                for (id, _) in module.functions.iter().filter(|(_, own)| !own.is_declaration()) {
                    listed.functions[id] = reused(id).unwrap_or_else(|| {
                        let rows = lister.mir_function(module, id, allocated);
                        rows.into_iter().map(|(row, _)| row).collect()
                    });
                }
            }
        }
        listed
    }

    fn rows(&self) -> Vec<RowId> {
        self.globals.iter().chain(self.functions.values().flatten()).copied().collect()
    }
}

/// Whether the function reads the same in both.
fn is_kept(old: &Code, new: &Code, id: ir::FuncId) -> bool {
    match (old, new) {
        (Code::Ir(old), Code::Ir(new)) => {
            // It may name any function or global, by its number.
            let sizes = |module: &ir::Module| (module.functions.len(), module.globals.len());
            sizes(old) == sizes(new) && is_unchanged(&old.functions[id], &new.functions[id])
        }
        (Code::Mir(old), Code::Mir(new)) => {
            old.functions.get(id).is_some_and(|old| has_same_code(old, &new.functions[id]))
        }
        _ => false,
    }
}

fn has_same_code(old: &mir::Function, new: &mir::Function) -> bool {
    let both = [old, new];
    let [old_blocks, new_blocks] = both.map(|own| {
        own.blocks.values().map(|block| (&block.successors, &block.live_ins, block.insts.len()))
    });
    let [old_insts, new_insts] = both
        .map(|own| own.insts().map(|inst| (inst.opcode, &inst.operands, inst.memory, inst.span)));
    let [old_frame, new_frame] =
        both.map(|own| own.frame.values().map(|object| (object.role, object.size, object.offset)));
    old_blocks.eq(new_blocks)
        && old_insts.eq(new_insts)
        && old_frame.eq(new_frame)
        && (&old.masks, old.virt_reg_count) == (&new.masks, new.virt_reg_count)
}
