//! What an IR pass has done to each source line.
//!
//! The reasons are the pass's own remarks. What has changed is found by comparing the code before
//! and after: a value keeps its name, and an instruction without one keeps its origin.

use std::cell::LazyCell;
use std::fmt;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::names::{Names, glossed};
use super::origins::identity;
use super::recording::Snapshot;
use super::words::Writer;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Function, FunctionPrinter, InstId, InstKind, Module, Name, Value};
use crate::pipeline::Code;
use crate::support::source::{Origin, Span};

/// A source line, what the note is about, and the note.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Note(pub u32, String, String);

#[derive(Default, Serialize)]
pub(crate) struct Account {
    /// About pieces of the source.
    pub reasons: Vec<Note>,
    /// About instructions.
    pub changes: Vec<Note>,
    /// The lines that have lost a store, a call or a branch.
    pub losses: Vec<u32>,
}

/// Of the pass that has turned `before` into `after`. It is empty unless both are IR.
pub(crate) fn account(before: &Snapshot, after: &Snapshot, names: &Names<'_>) -> Account {
    let (Code::Ir(old), Code::Ir(new)) = (&before.code, &after.code) else {
        return Account::default();
    };
    let survivors = FxHashMap::from_iter(new.definitions().map(|own| (identity(own), own)));
    let (mut changes, mut losses) = (Notes { names, all: IndexSet::default() }, Vec::new());
    for function in old.definitions() {
        match survivors.get(&identity(function)) {
            Some(survivor) if is_unchanged(function, survivor) => {}
            Some(survivor) => {
                let (old, new) = (Side::new(old, function), Side::new(new, survivor));
                compare(&old, &new, &mut changes);
                losses.extend(old.effects_lost_in(&new).map(|id| names.line(old.span(id))));
            }
            None => function.all_insts().for_each(|(_, inst)| {
                changes.add(
                    inst.span,
                    &function.name,
                    "is deleted, as nothing calls it any more".into(),
                )
            }),
        }
    }
    let mut reasons = Notes { names, all: IndexSet::default() };
    for remark in &after.remarks {
        reasons.add(
            remark.span,
            names.excerpt(remark.span).unwrap_or_default(),
            remark.reason.clone(),
        );
    }
    Account {
        reasons: reasons.all.into_iter().collect(),
        changes: changes.all.into_iter().collect(),
        losses,
    }
}

/// Without repetitions, which the copies of an instruction would cause.
struct Notes<'a> {
    names: &'a Names<'a>,
    all: IndexSet<Note, FxBuildHasher>,
}

impl Notes<'_> {
    fn add(&mut self, span: Span, subject: impl Into<String>, text: String) {
        let line = self.names.line(span);
        self.all.extend((line > 0).then(|| Note(line, subject.into(), text)));
    }
}

pub(crate) fn is_unchanged(old: &Function, new: &Function) -> bool {
    let both = [old, new];
    let [old_params, new_params] =
        both.map(|own| own.params.iter().map(|param| (param.name, param.ty)));
    let [old_blocks, new_blocks] =
        both.map(|own| own.blocks.values().map(|block| (block.name, &block.insts)));
    let [old_insts, new_insts] = both
        .map(|own| own.all_insts().map(|(_, inst)| (&inst.kind, inst.ty, inst.name, inst.span)));
    (&old.name, old.result, old.is_internal) == (&new.name, new.result, new.is_internal)
        && old_params.eq(new_params)
        && old_blocks.eq(new_blocks)
        && old_insts.eq(new_insts)
}

/// What an instruction is known by from one pass to the next.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Value(Name),
    Effect(Origin),
}

/// A function before or after the pass.
struct Side<'a> {
    printer: FunctionPrinter<'a>,
    insts: IndexMap<Key, (InstId, BlockId), FxBuildHasher>,
}

impl<'a> Side<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut insts = IndexMap::default();
        for block in function.blocks.keys() {
            for (id, inst) in function.insts_of(block) {
                let key = match inst.name {
                    Name::Unnamed => Key::Effect(inst.origin),
                    name => Key::Value(name),
                };
                insts.insert(key, (id, block));
            }
        }
        Side { printer: FunctionPrinter { module, function }, insts }
    }

    fn effects_lost_in(&self, new: &Side<'_>) -> impl Iterator<Item = InstId> {
        let lost = self.insts.iter().filter(|(key, _)| !new.insts.contains_key(*key));
        lost.map(|(_, &(id, _))| id).filter(|&id| {
            let kind = &self.printer.function.insts[id].kind;
            matches!(kind, InstKind::Store { .. } | InstKind::Call { .. } | InstKind::Branch { .. })
        })
    }

    fn text(&self, id: InstId) -> String {
        self.printer.inst(id).to_string()
    }

    fn span(&self, id: InstId) -> Span {
        self.printer.function.insts[id].span
    }

    fn label(&self, block: BlockId) -> String {
        self.printer.label(block).to_string().split_off(1)
    }

    /// A phi's are told apart by their blocks, as they may come and go.
    fn operands(&self, id: InstId) -> Vec<(Name, Value)> {
        let (function, mut operands) = (self.printer.function, Vec::new());
        match &function.insts[id].kind {
            InstKind::Phi(incoming) => operands
                .extend(incoming.iter().map(|&(value, from)| (function.blocks[from].name, value))),
            kind => kind.for_each_operand(|value| operands.push((Name::Unnamed, value))),
        }
        operands
    }
}

fn compare(old: &Side<'_>, new: &Side<'_>, notes: &mut Notes<'_>) {
    let [old_function, new_function] = [old, new].map(|side| side.printer.function);
    let successors = successors(old, new);
    let blocks_left =
        IndexSet::<_, FxBuildHasher>::from_iter(new_function.blocks.values().map(|own| own.name));
    let are_alike = number_alike(old.printer, new.printer);
    let loops =
        LazyCell::new(|| [old_function, new_function].map(|own| Loops::compute(&own.cfg())));
    for (key, &(id, block)) in &old.insts {
        let (span, text) = (old.span(id), || old.text(id));
        let Some(&(new_id, new_block)) = new.insts.get(key) else {
            let successor = successors.get(&id).map(|&value| {
                glossed(new.printer.value(value), notes.names.meaning(new_function, value))
            });
            notes.add(
                span,
                text(),
                successor.map_or("is removed".into(), |value| format!("is replaced by {value}")),
            );
            continue;
        };
        // If its block has been merged into another, it has not really moved.
        let home = old_function.blocks[block].name;
        if home != new_function.blocks[new_block].name && blocks_left.contains(&home) {
            let leaves = loops[1].depth(new_block) < loops[0].depth(block);
            let way = if leaves { "out of a loop, " } else { "" };
            notes.add(
                span,
                text(),
                format!("moves {way}from {} to {}", old.label(block), new.label(new_block)),
            );
        }
        let (old_inst, new_inst) = (&old_function.insts[id], &new_function.insts[new_id]);
        if !are_alike || (&old_inst.kind, old_inst.ty) != (&new_inst.kind, new_inst.ty) {
            let (text, new_text) = (text(), new.text(new_id));
            if new_text != text {
                notes.add(span, text, format!("becomes {new_text}"));
            }
        }
    }
    for (_, &(id, block)) in new.insts.iter().filter(|(key, _)| !old.insts.contains_key(*key)) {
        notes.add(
            new.span(id),
            new.text(id),
            format!("is new in {} of {}", new.label(block), new_function.name),
        );
    }
}

/// Whether an id or an index stands for the same name in both, so that equal instructions read alike.
fn number_alike(old: FunctionPrinter<'_>, new: FunctionPrinter<'_>) -> bool {
    let sizes = |FunctionPrinter { module, function }| {
        (module.functions.len(), module.globals.len(), function.params.len())
    };
    let (mut insts, mut blocks) = (
        old.function.insts.values().zip(new.function.insts.values()),
        old.function.blocks.values().zip(new.function.blocks.values()),
    );
    sizes(old) == sizes(new)
        && insts.all(|(a, b)| (a.name, a.ty) == (b.name, b.ty))
        && blocks.all(|(a, b)| a.name == b.name)
}

/// For a value of `old`, what its users that are still there take in its place.
fn successors(old: &Side<'_>, new: &Side<'_>) -> FxHashMap<InstId, Value> {
    let mut successors = FxHashMap::default();
    for (key, &(id, _)) in &old.insts {
        let Some(&(new_id, _)) = new.insts.get(key) else { continue };
        let (before, after) = (old.operands(id), new.operands(new_id));
        let [old_opcode, new_opcode] = [(old, id), (new, new_id)]
            .map(|(side, id)| side.printer.function.insts[id].kind.opcode());
        let differences = before.iter().zip(&after).filter(|(a, b)| a != b).count();
        // Where a rule has swapped or regrouped the operands, their positions tell nothing.
        let is_reordered =
            differences > 1 && before.iter().zip(&after).any(|(a, b)| a != b && after.contains(a));
        if old_opcode == new_opcode && before.len() == after.len() && !is_reordered {
            let pairs = before.into_iter().zip(after).filter(|(a, b)| a.0 == b.0);
            successors.extend(pairs.filter_map(|((_, old), (_, new))| Some((old.inst()?, new))));
        }
    }
    successors
}

pub(super) fn write(
    out: &mut Writer<'_, '_>,
    line: u32,
    snapshots: &[Snapshot],
    names: &Names<'_>,
) -> fmt::Result {
    out.title(format_args!("Line {line}: {}", names.source.first().excerpt(line)))?;
    let (Some(first), Some(last)) = (snapshots.first(), snapshots.last()) else { return Ok(()) };
    write_code(out, "The front end writes", line, first, names)?;
    for [before, after] in snapshots.array_windows() {
        let Account { mut reasons, mut changes, .. } = account(before, after, names);
        [&mut reasons, &mut changes]
            .into_iter()
            .for_each(|notes| notes.retain(|note| note.0 == line));
        if !reasons.is_empty() || !changes.is_empty() {
            out.section(format_args!("{}: {}", after.name, after.summary))?;
        }
        for Note(_, subject, reason) in &reasons {
            if subject.is_empty() { out.line(1, reason)? } else { out.heading(subject, reason)? }
        }
        changes.iter().try_for_each(|Note(_, subject, change)| out.pair(1, subject, change))?;
    }
    write_code(out, "What is left", line, last, names)?;
    writeln!(out.f)
}

fn write_code(
    out: &mut Writer<'_, '_>,
    title: &str,
    line: u32,
    snapshot: &Snapshot,
    names: &Names<'_>,
) -> fmt::Result {
    let Code::Ir(module) = &snapshot.code else { return Ok(()) };
    let mut texts = Vec::new();
    for function in module.definitions() {
        let printer = FunctionPrinter { module, function };
        let own = function.all_insts().filter(|(_, inst)| names.line(inst.span) == line);
        texts.extend(own.map(|(id, _)| printer.inst(id).to_string()));
    }
    out.section(format_args!("{title}{}", if texts.is_empty() { ": no instruction" } else { "" }))?;
    texts.iter().try_for_each(|text| out.line(1, text))
}
