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
//!
//! A branch is slow only if it is taken. Two numbers are seldom equal (Ball and Larus, "Branch
//! Prediction for Free", 1993), so an arm for that case moves out of the way, if it ends in a jump
//! in any case.

use super::branch_folder;
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::mir::{Block, BlockId, Function, Opcode, Reg};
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
        // Of a branch and a jump, the branch should be the one that stays in the loop.
        block.reverse_branch_if(|taken, other| loops.depth(other) > loops.depth(taken));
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
    let mut layout: Vec<BlockId> = function
        .blocks
        .keys()
        .filter(|&block| !has_moved(block))
        .flat_map(|block| latches[block].into_iter().chain([block]))
        .collect();
    layout.sort_by_cached_key(|&block| !has_moved(block) && is_unlikely_arm(function, &cfg, block));
    function.set_layout(&layout);
    branch_folder::run(function);
}

/// Whether `arm` is entered only from the block before it, when two numbers are equal, and does not
/// go on to the block after it, where the other case does.
fn is_unlikely_arm(function: &Function, cfg: &Cfg, arm: BlockId) -> bool {
    let [fork] = cfg.predecessors[arm][..] else { return false };
    let insts = &function.blocks[fork].insts;
    let (body, [branch, _]) = insts.split_at(function.blocks[fork].terminators_start()) else {
        return false;
    };
    let flag = if branch.reads(Reg::Scc) { Reg::Scc } else { Reg::Vcc };
    let Some(comparison) = body.iter().rposition(|inst| inst.writes(flag)) else { return false };
    // A few bits, as in `n % 2`, are often equal.
    let tests_bits = body[comparison].uses().any(|(reg, _)| {
        let source = body[..comparison].iter().rfind(|inst| inst.writes(reg));
        source.is_some_and(|inst| matches!(inst.opcode, Opcode::V_AND_B32_e32 | Opcode::S_AND_B32))
    });
    let tests_equality = match body[comparison].opcode {
        _ if tests_bits => return false,
        Opcode::V_CMP_EQ_U32_e32 | Opcode::S_CMP_EQ_U32 => true,
        Opcode::V_CMP_NE_U32_e32 | Opcode::S_CMP_LG_U32 => false,
        _ => return false,
    };
    let branches_if_true =
        matches!(branch.opcode, Opcode::S_CBRANCH_VCCNZ | Opcode::S_CBRANCH_SCC1);
    let is_entered_if_true = branches_if_true == (branch.branch_target() == Some(arm));
    is_entered_if_true == tests_equality
        && fork.next() == arm
        && cfg.successors[fork].contains(&arm.next())
        && !cfg.successors[arm].contains(&arm.next())
}

/// The target, if the block's only terminator is a jump.
fn lone_jump(block: &Block) -> Option<BlockId> {
    match &block.insts[block.terminators_start()..] {
        [jump] if jump.opcode == Opcode::S_BRANCH => jump.branch_target(),
        _ => None,
    }
}
