//! Removes the branches that the layout makes needless.
//!
//! ```text
//! bb.0:  s_cbranch_vccnz bb.1             bb.0:  s_cbranch_vccz bb.3
//!        s_branch bb.2
//! bb.1:  ...                        =>    bb.1:  ...
//!        s_branch bb.3
//! bb.2:  s_branch bb.3
//! bb.3:                                   bb.3:
//! ```
//!
//! A branch to a block that only jumps goes straight to that jump's target. Then a jump to the
//! next block is dropped, after turning a conditional branch around if that helps.

use crate::analysis::union_find::UnionFind;
use crate::mir::{Block, BlockId, Function, Opcode};

pub(crate) fn run(function: &mut Function) {
    if function.has_waits() {
        return;
    }
    function.make_jumps_explicit();
    let mut destinations = UnionFind::new(function.blocks.len());
    for (id, block) in function.blocks.iter().skip(1) {
        if let ([jump], &[target]) = (&block.insts[..], &block.successors[..])
            && jump.opcode == Opcode::S_BRANCH
        {
            // In an empty endless loop this merges the last block with itself, so that one stays.
            let destination = destinations.find(target);
            destinations.merge(id, destination);
        }
    }
    for block in function.blocks.values_mut() {
        block.retarget(|target| destinations.find(target));
        if let [first, second] = block.successors[..]
            && first == second
            && block.insts.len() - block.terminators_start() == 2
        {
            block.successors.pop();
            block.insts.remove(block.terminators_start());
        }
    }

    let reachable = function.cfg().reachable();
    let layout: Vec<BlockId> = function.blocks.keys().filter(|&block| reachable[block]).collect();
    function.set_layout(&layout);
    function.blocks.iter_mut().for_each(|(id, block)| fall_through(block, id.next()));
}

fn fall_through(block: &mut Block, next: BlockId) {
    block.reverse_branch_if(|taken, _| taken == next);
    block
        .insts
        .pop_if(|last| last.opcode == Opcode::S_BRANCH && last.branch_target() == Some(next));
}
