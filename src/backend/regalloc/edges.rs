//! Splits critical edges, and lays the blocks out for the later steps.
//!
//! An edge is *critical* if it leaves a block with several successors and enters one with several
//! predecessors: code for that edge alone fits in neither. The same goes for an edge to a block
//! with phis, whose copies must come before the block. Branch folding removes the new blocks that
//! stay empty.

use rustc_hash::FxHashMap;

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::Loops;
use crate::mir::{Block, Function, Inst, Opcode, Operand};

pub(crate) fn split_critical_edges(function: &mut Function) {
    let cfg = function.cfg();
    let mut edge_blocks = FxHashMap::default();
    for (from, successors) in cfg.successors.iter().filter(|(_, successors)| successors.len() > 1) {
        let span = function.blocks[from].end_span();
        for &to in successors {
            if cfg.predecessors[to].len() == 1 && function.blocks[to].phis().is_empty() {
                continue;
            }
            let between = function.blocks.push(Block::leading_to(to, vec![Inst::jump(to, span)]));
            function.blocks[from].retarget(|target| if target == to { between } else { target });
            edge_blocks.insert((from, to), between);
        }
    }

    for (to, block) in &mut function.blocks {
        let phis = block.insts.iter_mut().take_while(|inst| inst.opcode == Opcode::PHI);
        for operand in phis.flat_map(|phi| &mut phi.operands) {
            if let Operand::Block(from) = operand {
                *from = edge_blocks.get(&(*from, to)).copied().unwrap_or(*from);
            }
        }
    }
}

/// Afterwards each block follows a predecessor in the layout, and no loop is interrupted.
///
/// The blocks keep the source's order, except that a small arm moves behind a much larger one.
/// Otherwise each of N early returns would cut a hole into each of N live intervals.
pub(super) fn lay_out_blocks(function: &mut Function) {
    const LARGE_ARM: usize = 64;
    let cfg = function.cfg();
    let dominators = Dominators::compute(&cfg);
    let large_arm_first = cfg.successors.values().cloned().map(|mut arms| {
        if let [first, second] = arms[..]
            && dominators.subtree_size(second) > dominators.subtree_size(first) + LARGE_ARM
        {
            arms.reverse();
        }
        arms
    });
    function.set_layout(&Loops::compute(&Cfg::new(large_arm_first)).contiguous_order());
}
