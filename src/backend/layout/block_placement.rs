//! Saves the jumps that branch folding cannot, above all the one at the end of a loop.
//!
//! ```text
//! head:  v_cmp_lt i, n                    head:  v_cmp_lt i, n
//!        s_cbranch_vccz done                     s_cbranch_vccz done
//! body:  ...                        =>    body:  ...
//!        s_branch head                           v_cmp_lt i, n
//! done:                                          s_cbranch_vccnz body
//! ```
//!
//! A jump to a small block is replaced by a copy of that block (Mueller and Whalley, "Avoiding
//! Unconditional Jumps by Code Replication", 1992). Failing that, a loop's last block moves in
//! front of its header, and runs into it.

use super::branch_folder;
use crate::analysis::loops::Loops;
use crate::mir::{Block, BlockId, Function, Opcode};
use crate::support::id::SecondaryMap;

/// In instructions, without the terminators.
const SMALL: usize = 4;
/// A copy may end in a jump again.
const ROUNDS: usize = 2;

pub(crate) fn run(function: &mut Function) {
    if function.has_waits() || function.blocks.values().all(|block| lone_jump(block).is_none()) {
        return;
    }
    function.make_jumps_explicit();
    for block in function.blocks.keys().flat_map(|block| [block; ROUNDS]) {
        let Some(target) = lone_jump(&function.blocks[block])
            .filter(|&target| target != block && target != block.next())
        else {
            continue;
        };
        let Block { insts, successors, .. } = &function.blocks[target];
        if function.blocks[target].terminators_start() <= SMALL
            && insts.iter().all(|inst| !inst.opcode.is_call() && inst.opcode != Opcode::S_GETPC_B64)
        {
            let (insts, successors) = (insts.clone(), successors.clone());
            let block = &mut function.blocks[block];
            block.insts.pop();
            block.insts.extend(insts);
            block.successors = successors;
        }
    }

    let cfg = function.cfg();
    let loops = Loops::compute(&cfg);
    let mut latches: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    for (id, block) in &mut function.blocks {
        branch_on_the_likelier(block, &loops);
        if let (Some(header), &[from]) = (lone_jump(block), &cfg.predecessors[id][..])
            && header != BlockId::ENTRY
            && loops.innermost(id) == Some(header)
            && from.next() == id
            && cfg.successors[from].iter().any(|&exit| loops.depth(exit) < loops.depth(id))
        {
            latches[header] = Some(id);
        }
    }
    let has_moved =
        |block| loops.innermost(block).is_some_and(|header| latches[header] == Some(block));
    let layout: Vec<BlockId> = function
        .blocks
        .keys()
        .filter(|&block| !has_moved(block))
        .flat_map(|block| latches[block].into_iter().chain([block]))
        .collect();
    function.set_layout(&layout);
    branch_folder::run(function);
}

/// The target, if the block's only terminator is a jump.
fn lone_jump(block: &Block) -> Option<BlockId> {
    match &block.insts[block.terminators_start()..] {
        [jump] if jump.opcode == Opcode::S_BRANCH => jump.branch_target(),
        _ => None,
    }
}

/// Of a branch and a jump, the branch should be the one that stays in the loop.
fn branch_on_the_likelier(block: &mut Block, loops: &Loops) {
    let start = block.terminators_start();
    if let [branch, jump] = &mut block.insts[start..]
        && let Some(opposite) = branch.opcode.opposite_branch()
        && let (Some(taken), Some(other)) = (branch.branch_target(), jump.branch_target())
        && loops.depth(other) > loops.depth(taken)
    {
        branch.opcode = opposite;
        std::mem::swap(&mut branch.operands[0], &mut jump.operands[0]);
    }
}
