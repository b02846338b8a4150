//! Moves invariant machine instructions out of loops: the start of a row, a constant to store, the
//! reciprocal of a divisor.
//!
//! ```text
//!                                                %1 = V_LSHL_ADD_U32 %row, 12, 4096
//! loop:  %1 = V_LSHL_ADD_U32 %row, 12, 4096  =>  loop:
//!        %2 = V_LSHL_ADD_U32 %j, 2, %1           %2 = V_LSHL_ADD_U32 %j, 2, %1
//! ```
//!
//! Each value that moves holds a register for the whole loop. So their number is limited, and none
//! leaves a loop with a call that would make it spill.

use super::Values;
use super::dead_mi_elimination::use_counts;
use crate::analysis::loops::Loops;
use crate::backend::regalloc::edges::split_critical_edges;
use crate::mir::{BlockId, Function, Inst, Module, VirtReg};
use crate::support::id::SecondaryMap;

/// Registers that are left for the loop's own values. Half of the rest may be taken.
const RESERVED_VGPRS: usize = 24;
/// With this many, a call to the library leaves enough of them alone.
const PLENTY_OF_VGPRS: usize = 128;
const MAX_LEVELS: usize = 4;

pub(crate) fn run(module: &mut Module) {
    let (graph, max_vgprs) = (module.call_graph(), module.target.max_vgprs);
    let is_recursive = graph.recursive();
    let overwrites_all = graph.reaches(|id| is_recursive[id]);
    let spills = |inst: &Inst| {
        inst.callee().is_some_and(|callee| overwrites_all[callee] || max_vgprs < PLENTY_OF_VGPRS)
    };
    let has_loops = |function: &Function| {
        function.blocks.iter().any(|(id, block)| block.successors.iter().any(|&next| next <= id))
    };
    for function in module
        .definitions_mut()
        .filter(|function| function.virt_reg_count > 0 && has_loops(function))
    {
        hoist(function, max_vgprs.saturating_sub(RESERVED_VGPRS) / 2, spills);
    }
}

fn hoist(function: &mut Function, budget: usize, spills: impl Fn(&Inst) -> bool) {
    // Then each loop has a block before it that is in no other loop of its depth.
    function.make_jumps_explicit();
    split_critical_edges(function);
    let (loops, values) = (Loops::compute(&function.cfg()), Values::of(function));
    let is_closed = loops.max_over_loops(|block| function.blocks[block].insts.iter().any(&spills));
    let uses = use_counts(function);
    let mut homes: SecondaryMap<VirtReg, BlockId> = SecondaryMap::new();
    let mut has_moved: SecondaryMap<VirtReg, bool> = SecondaryMap::new();
    let mut counts: SecondaryMap<BlockId, usize> = SecondaryMap::new();
    let mut arrivals: SecondaryMap<BlockId, Vec<Inst>> = SecondaryMap::new();
    for block in loops.contiguous_order() {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let mut home = block;
            for _ in (0..MAX_LEVELS)
                .filter(|_| loops.depth(block) > 0 && values.pure_result(&inst).is_some())
            {
                let Some(header) = loops.innermost(home) else { break };
                let Some(before) = loops.dominators.immediate(header) else { break };
                // An operand that has moved only for this instruction's sake frees its register.
                let freed =
                    inst.virt_uses().filter(|&(reg, _)| uses[reg] == 1 && has_moved[reg]).count();
                let count = (counts[header] + 1).saturating_sub(freed);
                let is_invariant =
                    inst.virt_uses().all(|(reg, _)| loops.dominators.dominates(homes[reg], before));
                if !is_invariant
                    || is_closed[header]
                    || count > budget
                    || loops.depth(before) >= loops.depth(header)
                {
                    break;
                }
                (counts[header], home) = (count, before);
            }
            inst.virt_defs()
                .for_each(|(reg, _)| (homes[reg], has_moved[reg]) = (home, home != block));
            if home == block {
                function.blocks[block].insts.push(inst)
            } else {
                arrivals[home].push(inst)
            }
        }
    }
    for (block, insts) in arrivals.iter_mut().filter(|(_, insts)| !insts.is_empty()) {
        function.blocks[block].insert_before_terminators(insts.drain(..));
    }
}
