//! Unswitching: moves a test whose result never changes out of a loop, and makes a copy of the loop
//! for each of its two results.
//!
//! ```text
//! do {                                    if (c) do a[i] = 0; while (++i < n);
//!   if (c) a[i] = 0; else b[i]++;   =>    else   do b[i]++;   while (++i < n);
//! } while (++i < n);
//! ```
//!
//! The first trip must be sure to make the test, since its operand may otherwise be undefined.
//! (Allen and Cocke, "A Catalogue of Optimizing Transformations", 1972.)

use crate::ir::{BlockId, FuncId, Function, InstKind, Module, Value};
use crate::opt::control::simplifycfg;
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;

/// In instructions of a loop, and of all copies.
const MAX_SIZE: usize = 80;
const BUDGET: usize = 1000;
/// Of one loop.
const MAX_TESTS: usize = 3;

pub(crate) fn run(module: &mut Module) {
    let mut budget = BUDGET + module.definitions().map(Function::size).sum::<usize>() / 4;
    let mut is_done: SecondaryMap<FuncId, bool> = SecondaryMap::new();
    for round in 0..MAX_TESTS {
        with_variables(module, |module, id, function| {
            if std::mem::replace(&mut is_done[id], true) {
                return false;
            } else if round > 0 {
                simplifycfg::simplify(function);
            }
            let Some(nest) = Nest::prepare(function) else { return false };
            let mut chosen = Vec::new();
            for it in nest.loops.iter().filter(|it| it.is_innermost) {
                let size = nest.insts(function, it).count();
                if size <= MAX_SIZE.min(budget)
                    && let Some(test) = invariant_test(function, &nest, it)
                {
                    (budget, is_done[id]) = (budget - size, false);
                    chosen.push((it, test));
                }
            }
            // The new branch comes first, so that it too is told if its condition moves.
            for &(it, test) in &chosen {
                function.remark_on_exit(
                    test,
                    "The loop does not change this test, so each result gets a loop.",
                );
                let (mut branch, header) = (function.exit(test).clone(), it.header);
                branch.for_each_block_mut(|target| *target = header);
                *function.exit_mut(it.preheader) = branch;
            }
            let regions: Vec<_> = chosen.iter().map(|&(it, _)| nest.blocks(it)).collect();
            isolate(module, function, &regions);
            chosen.iter().for_each(|&(it, test)| unswitch(function, nest.blocks(it), it, test));
            !chosen.is_empty()
        });
    }
}

/// The block that ends in it.
fn invariant_test(function: &Function, nest: &Nest, it: &Loop) -> Option<BlockId> {
    if nest.insts(function, it).any(|(_, kind)| kind.callee().is_some()) {
        return None;
    }
    let exits = nest.exits(function, it).into_iter().map(|(from, _)| from);
    let last_sure = exits.fold(it.latch?, |a, b| nest.dominators.common(a, b));
    nest.blocks(it).iter().copied().find(|&block| {
        matches!(*function.exit(block), InstKind::Branch { condition, .. } if nest.is_invariant(it, condition))
            && nest.dominators.dominates(block, last_sure)
            && Some(block) != it.latch
    })
}

fn unswitch(function: &mut Function, blocks: &[BlockId], it: &Loop, test: BlockId) {
    let fragment = Fragment::of(function, blocks);
    let copy = fragment.paste(function, &[]);
    for (block, holds) in [(test, true), (copy.block(test), false)] {
        function.exit_mut(block).for_each_operand_mut(|condition| *condition = Value::Bool(holds));
    }
    if let InstKind::Branch { if_false, .. } = function.exit_mut(it.preheader) {
        *if_false = copy.block(it.header);
    }
}
