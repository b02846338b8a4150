//! Sends a path past a test whose result is known on that path. Inlining leaves many such tests.
//!
//! ```text
//! a:     br %join                         a:     br %no
//! b:     br %join                   =>    b:     br (%x != 0), %yes, %no
//! join:  %r = phi [0, %a], [%x, %b]
//!        br (%r != 0), %yes, %no
//! ```
//!
//! The predecessor gets its own copy of the block, in which the test then folds (Mueller and
//! Whalley, "Avoiding Conditional Branches by Code Replication", 1995).

use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Function, InstKind, Module, Value};
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::fragment::Fragment;
use crate::opt::support::{cost, fold};

const MAX_COST: usize = 6;
const MAX_PHIS: usize = 8;
/// In one function. Threading a chain of N tests makes a ladder, whose frontiers have N² entries.
const MAX_BLOCKS: usize = 500;

pub(crate) fn run(module: &mut Module) {
    with_variables(module, |module, _, function| {
        let cfg = function.prune();
        let mut threads: Vec<(BlockId, Vec<(BlockId, bool)>)> = function
            .blocks
            .keys()
            .filter_map(|block| Some((block, known_paths(function, block)?)))
            .take(MAX_BLOCKS)
            .collect();
        if threads.is_empty() {
            return false;
        }
        // A way past a loop's header would be a second way into the loop. And a block that is
        // copied must keep its targets.
        let loops = Loops::compute(&cfg);
        threads.retain(|&(block, _)| !loops.is_header(block));
        let blocks: Vec<BlockId> = threads.iter().map(|&(block, _)| block).collect();
        threads
            .iter_mut()
            .for_each(|(_, paths)| paths.retain(|(from, _)| blocks.binary_search(from).is_err()));

        isolate(module, function, &blocks.chunks(1).collect::<Vec<_>>());
        for (block, paths) in threads {
            let fragment = Fragment::of(function, &[block]);
            for (from, holds) in paths {
                function.remark_on_exit(
                    block,
                    "A path that leads here decides this test, and so bypasses it.",
                );
                let copy = fragment.paste(function, &[]).block(block);
                function.retarget(from, block, copy);
                function
                    .exit_mut(copy)
                    .for_each_operand_mut(|condition| *condition = Value::Bool(holds));
            }
        }
        true
    });
}

/// The predecessors that decide the branch of a small block, and how.
fn known_paths(function: &Function, block: BlockId) -> Option<Vec<(BlockId, bool)>> {
    let InstKind::Branch { condition, .. } = *function.exit(block) else { return None };
    let (tested, test) = match *function.definition(condition)? {
        InstKind::Compare { predicate, lhs, rhs } => (lhs, Some((predicate, rhs))),
        _ => (condition, None),
    };
    let phis = function.phis(block);
    let phi = tested.inst().filter(|phi| phis.len() <= MAX_PHIS && phis.contains(phi))?;
    let decide = |value: Value| match (test, value) {
        (Some((predicate, constant)), _) => fold::compare(predicate, value, constant),
        (None, Value::Bool(holds)) => Some(holds),
        _ => None,
    };
    let paths: Vec<_> = function
        .incoming(phi)
        .iter()
        .filter_map(|&(value, from)| Some((from, decide(value)?)))
        .collect();
    let is_small =
        function.insts_of(block).map(|(_, inst)| cost(&inst.kind)).sum::<usize>() <= MAX_COST;
    (is_small && !paths.is_empty()).then_some(paths)
}
