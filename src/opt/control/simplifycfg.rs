//! Removes the blocks and jumps that the other passes leave behind.
//!
//! ```text
//! a:  br true, %b, %dead                  a:  %x = ...
//! b:  br %c                         =>        ret %x
//! c:  %x = ...
//!     ret %x
//! ```
//!
//! It folds constant branches, bypasses empty blocks, and joins a block to its only predecessor.
//! This is "Clean" from Cooper and Torczon, "Engineering a Compiler", 10.2, with phis added.

use crate::analysis::cfg::Cfg;
use crate::analysis::union_find::UnionFind;
use crate::ir::{BlockId, Function, InstKind, Module, Replacements};
use crate::support::id::{EntityRef, SecondaryMap};

const ONLY_JUMPS: &str = "Its block does nothing but jump, so those before it jump past it.";

pub(crate) fn run(module: &mut Module) {
    module.each_function(|_, _, function| simplify(function));
}

pub(in crate::opt) fn simplify(function: &mut Function) {
    if function.remarks.is_on() {
        remark_on_pruning(function);
    }
    let mut cfg = function.prune();
    if join_chains(function, &cfg) {
        cfg = function.prune();
    }
    if bypass_empty_blocks(function, &cfg) {
        cfg = function.prune();
        if join_chains(function, &cfg) {
            function.prune();
        }
    }
}

fn join_chains(function: &mut Function, cfg: &Cfg) -> bool {
    let mut joined_to: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    let (mut replacements, mut has_changed) = (Replacements::default(), false);
    let is_only_reached_by_a_jump = |block: BlockId| matches!(cfg.predecessors[block][..], [only] if cfg.successors[only].len() == 1);
    for first in cfg.successors.keys().filter(|&block| !is_only_reached_by_a_jump(block)) {
        while let InstKind::Jump(next) = *function.exit(first)
            && is_only_reached_by_a_jump(next)
        {
            function
                .phis(next)
                .iter()
                .for_each(|&phi| replacements.insert(phi, function.incoming(phi)[0].0));
            for phi in function.phis(next).to_vec() {
                function.remark(phi, "Only one path leads here, so the phi has no choice to make.");
            }
            function
                .remark_on_exit(first, "Nothing else jumps to that block, so the two are joined.");
            let insts = std::mem::take(&mut function.blocks[next].insts);
            function.blocks[first].insts.pop();
            function.blocks[first].insts.extend(insts);
            (joined_to[next], has_changed) = (Some(first), true);
        }
    }
    replacements.apply(function);
    function.rename_predecessors(|block| joined_to[block].unwrap_or(block));
    has_changed
}

fn bypass_empty_blocks(function: &mut Function, cfg: &Cfg) -> bool {
    let mut destinations = UnionFind::new(cfg.len());
    let mut stands_for: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    let mut has_changed = false;
    let has_phis: Vec<bool> =
        function.blocks.keys().map(|block| !function.phis(block).is_empty()).collect();
    for block in function.blocks.keys().skip(1) {
        let (InstKind::Jump(target), 1) =
            (function.exit(block), function.blocks[block].insts.len())
        else {
            continue;
        };
        let target = *target;
        if !has_phis[target.index()] {
            // In an empty endless loop this merges the last block with itself, so that one stays.
            let destination = destinations.find(target);
            destinations.merge(block, destination);
            function.remark_on_exit(block, ONLY_JUMPS);
            has_changed = true;
        } else if let [from] = cfg.predecessors[block][..]
            && !function.exit(from).successors().contains(&target)
        {
            // The phis can tell this edge from the others without the block.
            function.retarget(from, block, target);
            function.remark_on_exit(block, ONLY_JUMPS);
            (stands_for[block], has_changed) = (Some(from), true);
        }
    }
    for block in function.blocks.keys() {
        let mut is_redirected = false;
        function.exit_mut(block).for_each_block_mut(|target| {
            is_redirected |= std::mem::replace(target, destinations.find(*target)) != *target
        });
        if is_redirected {
            function.remark_on_exit(block, "Its target only jumps on, so it goes there directly.");
        }
    }
    function.rename_predecessors(|block| stands_for[block].unwrap_or(block));
    has_changed
}

/// Gives the reasons for what [`Function::prune`] is about to do.
fn remark_on_pruning(function: &mut Function) {
    for block in function.blocks.keys() {
        if let Some(&exit) = function.blocks[block].insts.last()
            && let InstKind::Branch { condition, if_true, if_false } = function.insts[exit].kind
            && (condition.is_constant() || if_true == if_false)
        {
            function.remark(exit, "It can go only one way, so it becomes a jump.");
        }
    }
}
