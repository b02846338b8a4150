//! The marking pass in words: each slot's segments, and why each load is or is not the last.

use std::fmt;

use super::allocation::Allocation;
use super::names::{Names, glossed};
use super::words::Writer;
use crate::backend::analysis::live_intervals::Segment;
use crate::backend::analysis::live_stacks::LiveStacks;
use crate::backend::analysis::slot_indexes::{SlotIndex, SlotIndexes};
use crate::mir::{BlockId, FrameIndex, FrameRole, FunctionPrinter, Inst, Operand};
use crate::support::id::{EntityRef, SecondaryMap};

pub(super) const INTRODUCTION: &str = "A slot is live from a store to the last load that can read \
    it. Its segments are given in slot indexes, which number the code: r is at an instruction, B \
    at the start of a block, and d just after a store that nothing reads. A segment that ends \
    inside a block ends at a last use. One that reaches a block's end is still needed.";

pub(crate) struct Slot {
    pub id: FrameIndex,
    pub name: String,
    /// What it holds.
    pub contents: String,
    /// As the pass saw them: none, if it did not look at the slot.
    pub segments: Vec<Segment>,
    pub accesses: Vec<Access>,
}

pub(crate) struct Access {
    pub index: SlotIndex,
    pub kind: AccessKind,
    block: BlockId,
    /// Such as `line 3`.
    line: Option<String>,
    /// For a load.
    pub verdict: String,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum AccessKind {
    Store,
    Load,
    LastUse,
}

/// The slots of a function that has been through the pass. `intervals` are those that the pass
/// recorded, and `unseen` says why it would not look at a slot.
pub(crate) fn slots(
    printer: FunctionPrinter<'_>,
    intervals: Option<&LiveStacks>,
    allocation: Option<&Allocation<'_>>,
    names: &Names<'_>,
    unseen: &str,
) -> Vec<Slot> {
    let function = printer.function;
    let indexes = SlotIndexes::compute(function);
    let mut accesses: Vec<Vec<Access>> = function.frame.keys().map(|_| Vec::new()).collect();
    for (block, data) in &function.blocks {
        for (position, inst) in data.insts.iter().enumerate() {
            let Some(access) = inst.slot_access() else { continue };
            accesses[access.slot.index()].push(Access {
                index: indexes.inst(block, position),
                kind: kind_of(inst, access.is_load),
                block,
                line: (names.line(inst.span) > 0).then(|| names.label(inst.span)),
                verdict: String::new(),
            });
        }
    }
    let mut spilled: SecondaryMap<FrameIndex, Option<&String>> = SecondaryMap::new();
    for spill in allocation.iter().flat_map(|allocation| &allocation.spills) {
        spill
            .slot
            .into_iter()
            .for_each(|slot| spilled[slot] = spill.meaning.as_ref().or(Some(&spill.value)));
    }

    let slot = |(id, accesses): (FrameIndex, Vec<Access>)| {
        let place = Operand::Frame(id);
        let contents = match function.frame[id].role {
            FrameRole::Argument => Some("an argument".into()),
            FrameRole::SavedRegister(reg) => Some(format!("saved {}", printer.operand(reg.into()))),
            FrameRole::Variable => names.meaning_of_place(function, place),
            FrameRole::SpillSlot => spilled[id].cloned(),
        };
        let mut slot = Slot {
            id,
            name: printer.operand(place).to_string(),
            contents: contents.unwrap_or_default(),
            segments: intervals.map(|all| all[id].to_vec()).unwrap_or_default(),
            accesses,
        };
        let escapes = "its address is used in other ways, so nobody knows when it is live";
        let unseen = if function.frame[id].escapes { escapes } else { unseen };
        slot.add_verdicts(printer, &indexes, unseen);
        slot
    };
    function.frame.keys().zip(accesses).filter(|(_, all)| !all.is_empty()).map(slot).collect()
}

fn kind_of(inst: &Inst, is_load: bool) -> AccessKind {
    match is_load {
        true if inst.memory.is_some_and(|memory| memory.is_last_use) => AccessKind::LastUse,
        true => AccessKind::Load,
        false => AccessKind::Store,
    }
}

impl Slot {
    fn add_verdicts(&mut self, printer: FunctionPrinter<'_>, indexes: &SlotIndexes, unseen: &str) {
        let mut next_load: Option<(BlockId, SlotIndex)> = None;
        for position in (0..self.accesses.len()).rev() {
            let Access { index, kind, block, .. } = self.accesses[position];
            if kind == AccessKind::Store {
                continue;
            }
            let later = next_load.replace((block, index)).filter(|&(own, _)| own == block);
            let goes_on = self.is_live_at(index);
            let next = self.accesses.get(position + 1);
            let is_stored_next =
                next.is_some_and(|next| (next.kind, next.block) == (AccessKind::Store, block));
            let successors = printer.function.blocks[block].successors.iter();
            let reader =
                successors.copied().find(|&next| self.is_live_at(indexes.block_start(next)));
            let name = |block| printer.operand(Operand::Block(block));
            self.accesses[position].verdict = match (kind, later, reader) {
                (AccessKind::LastUse, ..) if self.segments.is_empty() || goes_on => {
                    "marked, but not by toyc's own pass".into()
                }
                (AccessKind::LastUse, ..) => {
                    "last use: the segment ends, and no path reads the value again".into()
                }
                _ if self.segments.is_empty() => format!("not marked: {unseen}"),
                _ if !goes_on => "not marked: it has no memory operand to carry the mark".into(),
                _ if is_stored_next => {
                    "not the last: the next store does not overwrite all of it, in all lanes".into()
                }
                (_, Some((_, later)), _) => {
                    format!("not the last: the load at {later} reads it again")
                }
                (_, None, Some(next)) => format!(
                    "not the last: the slot is live at the end of {}, since a path through {} \
                     reads it again{}",
                    name(block),
                    name(next),
                    if next <= block { ", on the loop's next trip" } else { "" }
                ),
                (_, None, None) => "not the last: the segment goes on".into(),
            };
        }
    }

    fn is_live_at(&self, index: SlotIndex) -> bool {
        let next = self.segments.partition_point(|segment| segment.end <= index);
        self.segments.get(next).is_some_and(|segment| segment.start <= index)
    }

    pub fn title(&self) -> String {
        glossed(&self.name, Some(self.contents.clone()).filter(|text| !text.is_empty()))
    }

    pub(super) fn write(
        &self,
        out: &mut Writer<'_, '_>,
        printer: FunctionPrinter<'_>,
    ) -> fmt::Result {
        out.section(self.title())?;
        if !self.segments.is_empty() {
            let segment = |Segment { start, end }: &Segment| format!("[{start},{end})");
            out.table("segments", self.segments.iter().map(segment))?;
        }
        for Access { index, kind, block, line, verdict } in &self.accesses {
            let what = if *kind == AccessKind::Store { "store" } else { "load" };
            let line = line.as_ref().map(|line| format!(", {line}")).unwrap_or_default();
            let block = printer.operand(Operand::Block(*block));
            let subject = format!("{:6} {what:5} in {block}{line}", index.to_string());
            match kind {
                AccessKind::Store => out.line(2, subject)?,
                _ => out.pair(2, &subject, verdict)?,
            }
        }
        Ok(())
    }
}
