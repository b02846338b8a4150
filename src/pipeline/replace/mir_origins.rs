//! Gives MIR that has been through text its places in the source again. An instruction has no name,
//! so it is known by its block, its opcode, and how many of that opcode come before it there.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::mir::{Block, BlockId, Function, FunctionPrinter, Module, Opcode, Operand};
use crate::support::source::Span;

pub(super) fn restore(before: Option<&Module>, after: &mut Module) {
    after.definitions_mut().flat_map(Function::insts_mut).for_each(|it| it.span = Span::default());
    let Some(before) = before else { return };
    let functions = FxHashMap::from_iter(before.definitions().map(|it| (&it.name, it)));
    for id in after.functions.keys() {
        let Some(&function) = functions.get(&after.functions[id].name) else { continue };
        let old = FunctionPrinter { module: before, function };
        let pairs =
            partners(old, FunctionPrinter { module: after, function: &after.functions[id] });
        for (new, old) in pairs {
            restore_block(&function.blocks[old], &mut after.functions[id].blocks[new]);
            restore_origins(&function.blocks[old], &mut after.functions[id].blocks[new]);
        }
    }
}

/// The opcodes that an allocator neither adds nor deletes.
fn operations(block: &Block) -> Vec<&str> {
    use Opcode::{COPY, PHI, S_BRANCH};
    let insts = block.insts.iter().filter(|inst| inst.stack_slot().is_none());
    let kept =
        insts.filter(|it| !it.opcode.is_move() && ![COPY, PHI, S_BRANCH].contains(&it.opcode));
    kept.map(|inst| inst.name()).collect()
}

/// Each block of `new` with the one that it was: that of its number, unless its operations show
/// that the blocks have been renumbered.
fn partners(old: FunctionPrinter<'_>, new: FunctionPrinter<'_>) -> Vec<(BlockId, BlockId)> {
    let label = |printer: FunctionPrinter<'_>, id| printer.operand(Operand::Block(id)).to_string();
    let blocks = &old.function.blocks;
    let by_label = FxHashMap::from_iter(blocks.keys().map(|id| (label(old, id), id)));
    let mut by_operations = FxHashMap::default();
    for (id, block) in blocks {
        by_operations.entry(operations(block)).and_modify(|it| *it = None).or_insert(Some(id));
    }
    let only_twin = |block| by_operations.get(&operations(block)).copied().flatten();
    let namesake = |id| by_label.get(&label(new, id)).copied();
    let is_renumbered = new.function.blocks.iter().any(|(id, block)| {
        !operations(block).is_empty() && only_twin(block).is_some_and(|it| Some(it) != namesake(id))
    });
    let partner =
        |(id, block)| Some((id, if is_renumbered { only_twin(block) } else { namesake(id) }?));
    new.function.blocks.iter().filter_map(partner).collect()
}

/// What is new, such as a reload, serves the instruction after it.
fn restore_block(old: &Block, new: &mut Block) {
    let mut spans: FxHashMap<&str, VecDeque<Span>> = FxHashMap::default();
    old.insts.iter().for_each(|inst| spans.entry(inst.name()).or_default().push_back(inst.span));
    let count = |block: &Block| block.insts.iter().filter(|it| it.opcode == Opcode::COPY).count();
    if count(old) != count(new) {
        spans.remove("COPY");
    }
    let mut own = |name: &str| spans.get_mut(name)?.pop_front();
    let found = Vec::from_iter(new.insts.iter().map(|inst| own(inst.name())));
    let mut next = old.end_span();
    for (inst, span) in new.insts.iter_mut().zip(found).rev() {
        next = span.unwrap_or(next);
        inst.span = next;
    }
}

/// By these the views find the values in the registers. Where a block has gained or lost
/// instructions of an opcode, their order no longer tells which is which.
fn restore_origins(old: &Block, new: &mut Block) {
    let mut peers = FxHashMap::<_, (Vec<_>, Vec<_>)>::default();
    old.insts.iter().for_each(|inst| peers.entry(inst.opcode).or_default().0.push(inst.origins));
    for inst in &mut new.insts {
        peers.entry(inst.opcode).or_default().1.push(&mut inst.origins);
    }
    for (old, new) in peers.into_values().filter(|(old, new)| old.len() == new.len()) {
        new.into_iter().zip(old).for_each(|(new, old)| *new = old);
    }
}
