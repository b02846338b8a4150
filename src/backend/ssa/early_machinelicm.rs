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
//! leaves a loop with a call that would make it spill. No vector instruction moves across a write
//! to EXEC. The last step of a division stays too, since that is where the simulator stops if the
//! divisor is zero.

use super::{Values, pure_result};
use crate::analysis::loops::Loops;
use crate::backend::regalloc::edges::split_critical_edges;
use crate::mir::{Bank, BlockId, Function, Inst, Module, Opcode, Reg, RegClass, VirtReg};
use crate::support::id::SecondaryMap;

/// Registers that are left for the loop's own values. Half of the rest may be taken.
const RESERVED_VGPRS: usize = 24;
/// With this many, a call to the library leaves enough of them alone.
const PLENTY_OF_VGPRS: usize = 128;
const SGPR_BUDGET: usize = 40;
const MAX_LEVELS: usize = 4;

pub(crate) fn run(module: &mut Module) {
    let (graph, max_vgprs) = (module.call_graph(), module.target.max_vgprs);
    let is_recursive = graph.recursive();
    let overwrites_all = graph.reaches(|id| is_recursive[id]);
    let spills = |inst: &Inst| {
        inst.callee().is_some_and(|callee| overwrites_all[callee] || max_vgprs < PLENTY_OF_VGPRS)
    };
    for function in module.definitions_mut().filter(|function| {
        function.virt_reg_count > 0 && !function.has_left_ssa && function.may_have_loops()
    }) {
        hoist(function, max_vgprs.saturating_sub(RESERVED_VGPRS) / 2, spills);
    }
}

fn hoist(function: &mut Function, budget: usize, spills: impl Fn(&Inst) -> bool) {
    // Then each loop has a block before it that is in no other loop of its depth.
    function.make_jumps_explicit();
    split_critical_edges(function);
    let (cfg, values) = (function.cfg(), Values::of(function));
    let (loops, epochs) = (Loops::compute(&cfg), values.epochs(function, &cfg));
    let keeps_scc =
        SecondaryMap::<BlockId, bool>::from_iter(function.blocks.iter().map(|(id, block)| {
            (id, block.insts[block.terminators_start()..].iter().any(|inst| inst.reads(Reg::Scc)))
        }));
    let is_closed = loops.max_over_loops(|block| function.blocks[block].insts.iter().any(&spills));
    let uses = &values.use_counts;
    let mut homes: SecondaryMap<VirtReg, BlockId> = function.register_table();
    let mut has_moved: SecondaryMap<VirtReg, bool> = SecondaryMap::new();
    let mut is_of_reciprocal: SecondaryMap<VirtReg, bool> = SecondaryMap::new();
    let mut counts: SecondaryMap<BlockId, [usize; 2]> = SecondaryMap::new();
    let mut arrivals: SecondaryMap<BlockId, Vec<Inst>> = SecondaryMap::new();
    for block in loops.contiguous_order() {
        if loops.depth(block) == 0 {
            let results = function.blocks[block].insts.iter().flat_map(Inst::virt_defs);
            results.for_each(|(reg, _)| homes[reg] = block);
            continue;
        }
        let mut epoch = epochs.on_entry[block];
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            epoch.step(block, &inst);
            let mut home = block;
            let divides = inst.opcode == Opcode::V_RCP_IFLAG_F32_e32
                || inst.virt_uses().any(|(reg, _)| is_of_reciprocal[reg] && has_moved[reg]);
            inst.virt_defs().for_each(|(reg, _)| is_of_reciprocal[reg] = divides);
            for result in pure_result(&inst).into_iter().cycle().take(MAX_LEVELS) {
                let RegClass { bank, width } = function.classes[result];
                let budget = if bank == Bank::Vector { budget } else { SGPR_BUDGET };
                let Some(header) = loops.innermost(home) else { break };
                let Some(before) = loops.dominators.immediate(header) else { break };
                // An operand that has moved only for this instruction's sake frees its register.
                let frees =
                    |reg| uses[reg] == 1 && has_moved[reg] && function.classes[reg].bank == bank;
                let freed = inst.virt_uses().filter(|&(reg, _)| frees(reg));
                let freed = freed.map(|(reg, _)| usize::from(function.classes[reg].width)).sum();
                let count =
                    (counts[header][bank as usize] + usize::from(width)).saturating_sub(freed);
                let is_invariant =
                    inst.virt_uses().all(|(reg, _)| loops.dominators.dominates(homes[reg], before));
                if !is_invariant
                    || divides && matches!(inst.opcode, Opcode::V_MIN_U32_e32 | Opcode::S_MIN_U32)
                    || epochs.on_exit[before] != epoch && inst.reads(Reg::Exec)
                    || keeps_scc[before] && inst.writes(Reg::Scc)
                    || is_closed[header]
                    || count > budget
                    || loops.depth(before) >= loops.depth(header)
                {
                    break;
                }
                (counts[header][bank as usize], home) = (count, before);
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
