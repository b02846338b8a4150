//! Gives each loop one back edge, and each counter one step.
//!
//! ```text
//! if (c) { i = i + 1; continue; }         if (!c) { ... }
//! ...                               =>    i = i + 1;
//! i = i + 1;
//! ```
//!
//! SysY has no `for`, so programs repeat the step before each `continue`. The counter's next value
//! is then a phi of equal sums, and no other pass sees that it counts. This is tail merging
//! (Muchnick, "Advanced Compiler Design and Implementation", 18.8), for one instruction.

use crate::ir::{BinaryOp, BlockId, Function, InstId, InstKind, Module, Value};
use crate::opt::support::nest::{Nest, merge_edges};

pub(crate) fn run(module: &mut Module) {
    module.each_function(|_, _, function| {
        let Some(nest) = Nest::prepare(function) else { return };
        // Blocks come after their predecessors, so one merge makes the next possible.
        for &block in nest.order() {
            let is_header = nest.cfg.predecessors[block]
                .iter()
                .any(|&from| nest.dominators.dominates(block, from));
            if !is_header {
                merge_equal_steps(function, block);
            }
        }
        for it in nest.loops.iter().filter(|it| it.latch.is_none()) {
            let latches = nest.cfg.predecessors[it.header].iter().copied();
            let latches: Vec<BlockId> = latches.filter(|&from| from != it.preheader).collect();
            for &from in &latches {
                function.remark_on_exit(from, "The loop's back edges are led into one.");
            }
            let latch = merge_edges(function, it.header, &latches);
            merge_equal_steps(function, latch);
        }
    });
}

fn merge_equal_steps(function: &mut Function, block: BlockId) {
    let phis = function.phis(block).to_vec();
    let (mut kept, mut merged) = (Vec::new(), Vec::new());
    for &phi in &phis {
        match common_step(function, phi) {
            Some(step) => merged.push((phi, step)),
            None => kept.push(phi),
        }
    }
    kept.extend(merged.iter().map(|&(phi, _)| phi));
    function.blocks[block].insts[..phis.len()].copy_from_slice(&kept);
    for (phi, step) in merged {
        let reason = "Each path ends in this same step, so it is done once where they meet.";
        let steps = Vec::from_iter(function.incoming(phi).iter().filter_map(|it| it.0.inst()));
        steps.into_iter().chain([phi]).for_each(|id| function.remark(id, reason));
        (function.insts[phi].kind, function.insts[phi].span) =
            (function.insts[step].kind.clone(), function.insts[step].span);
    }
}

/// The operands of equal instructions are at hand at the end of every predecessor, and so here.
fn common_step(function: &Function, phi: InstId) -> Option<InstId> {
    let (&(first, _), others) = function.incoming(phi).split_first()?;
    let step = function.definition(first).filter(|step| {
        matches!(step, InstKind::Binary { op: BinaryOp::Add | BinaryOp::Sub, .. })
    })?;
    let is_the_same = |&(value, _): &(Value, BlockId)| function.definition(value) == Some(step);
    first
        .inst()
        .filter(|_| others.iter().all(is_the_same) && others.iter().any(|other| other.0 != first))
}
