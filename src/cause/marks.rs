//! Says why a last-use mark is wrong. Liveness tells that the slot is read again, and a search from
//! the marked load finds the nearest place where.

use std::collections::VecDeque;

use super::words::{code, line, path, quoted};
use crate::analysis::loops::Loops;
use crate::backend::analysis::live_stacks::{is_live_after, live_stacks};
use crate::backend::analysis::slot_indexes::SlotIndexes;
use crate::mir::{BlockId, FrameIndex, FrameRole, Function, FunctionPrinter, Module, Operand};
use crate::support::id::SecondaryMap;
use crate::support::source::{Source, Span};
use crate::support::text::printable;

/// An instruction, by its block and its index there.
type Position = (BlockId, usize);

/// `None` if no path reads a slot after a marked load, without first storing to it.
pub(crate) fn of_marks(before: &Module, after: &Module, source: &Source) -> Option<String> {
    after.definitions().find_map(|function| {
        let (load, slot) = first_wrong_mark(function)?;
        let old = before.definitions().find(|old| old.name == function.name);
        Some(describe(FunctionPrinter { module: after, function }, old, source, load, slot))
    })
}

fn first_wrong_mark(function: &Function) -> Option<(Position, FrameIndex)> {
    let indexes = SlotIndexes::compute(function);
    let intervals = live_stacks(function, &indexes, |_| true);
    function.blocks.iter().find_map(|(id, block)| {
        block.insts.iter().enumerate().find_map(|(index, inst)| {
            let slot = inst.slot_access().filter(|access| access.is_load)?.slot;
            let is_wrong = inst.memory?.is_last_use
                && is_live_after(&intervals[slot], indexes.inst(id, index));
            is_wrong.then_some(((id, index), slot))
        })
    })
}

fn describe(
    at: FunctionPrinter<'_>,
    old: Option<&Function>,
    source: &Source,
    load: Position,
    slot: FrameIndex,
) -> String {
    let function = at.function;
    // Marking moves nothing, so an instruction is where it was.
    let span = |(block, index): Position| {
        let inst = old.and_then(|old| old.blocks.get(block)?.insts.get(index));
        inst.filter(|it| it.opcode == function.blocks[block].insts[index].opcode)
            .map_or(Span::default(), |it| it.span)
    };
    let label = |block| at.operand(Operand::Block(block)).to_string();
    let name = code(at.operand(Operand::Frame(slot)));
    let variable =
        quoted(source, span(load)).filter(|_| function.frame[slot].role == FrameRole::Variable);
    let first = format!(
        "{}: the load of {name}{} in {} is marked as a last use",
        line(source, span(load)).unwrap_or_else(|| format!("in {}", code(&function.name))),
        variable.map(|it| format!(" ({it})")).unwrap_or_default(),
        code(label(load.0)),
    );
    let Some((reader, blocks)) = next_read(function, load, slot) else {
        return format!("{first}, but a lane that no store has reached reads the slot again.");
    };
    let place = line(source, span(reader)).map(|line| format!(" ({line})")).unwrap_or_default();
    let again = match reader == load {
        true => "the same load reads it again".into(),
        false => format!("it is read again in {}{place}", code(label(reader.0))),
    };
    if blocks.len() == 1 {
        return format!("{first}, but {again}, and nothing stores to it in between.");
    }
    let loops = Loops::compute(&function.cfg());
    let mut around = std::iter::successors(loops.innermost(load.0), |&header| loops.parent(header));
    let trip = around.find(|header| blocks[1..].contains(header));
    let first = match trip {
        Some(header) => format!(
            "{first}, but it is inside the loop at {}, and on the next trip {again}.",
            code(label(header))
        ),
        None => format!("{first}, but {again}."),
    };
    let blocks = printable(path(&Vec::from_iter(blocks.into_iter().map(label))));
    format!("{first}\nNothing stores to {name} on the path {blocks} of {}.", code(&function.name))
}

/// The nearest load of `slot` that follows `start` with no store in between, and the path to it.
fn next_read(
    function: &Function,
    start: Position,
    slot: FrameIndex,
) -> Option<(Position, Vec<BlockId>)> {
    // Each visit of a block, with the number of the visit that has led to it.
    let mut visits = vec![(start.0, None)];
    let (mut pending, mut is_seen) = (VecDeque::from([0]), SecondaryMap::new());
    while let Some(visit) = pending.pop_front() {
        let block = visits[visit].0;
        let insts = function.blocks[block].insts.iter().enumerate();
        let mut accesses =
            insts.skip(if visit == 0 { start.1 + 1 } else { 0 }).filter_map(|(index, inst)| {
                let access = inst.slot_access().filter(|access| access.slot == slot)?;
                (access.is_load || access.bytes == function.frame[slot].size)
                    .then_some((index, access.is_load))
            });
        match accesses.next() {
            Some((index, true)) => {
                let back = std::iter::successors(Some(visit), |&visit| visits[visit].1);
                let mut blocks = Vec::from_iter(back.map(|visit| visits[visit].0));
                blocks.reverse();
                return Some(((block, index), blocks));
            }
            Some((_, false)) => {}
            None => {
                for &next in &function.blocks[block].successors {
                    if !std::mem::replace(&mut is_seen[next], true) {
                        pending.push_back(visits.len());
                        visits.push((next, Some(visit)));
                    }
                }
            }
        }
    }
    None
}
