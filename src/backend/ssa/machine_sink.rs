//! Moves an instruction of a loop down to the block that needs its result, so that the paths which
//! do not need it skip it.
//!
//! ```text
//! loop:  %1 = V_MOV %0:sgpr_32            loop:  branch to loop or done
//!        branch to loop or done     =>    done:  %1 = V_MOV %0:sgpr_32
//! done:  use %1                                  use %1
//! ```
//!
//! Only instructions with at most one register to read move, so the pressure does not rise. None
//! enters another loop, or crosses a write to EXEC that it depends on. (Click, "Global Code Motion
//! / Global Value Numbering", 1995.)

use super::{Values, pure_result};
use crate::analysis::loops::Loops;
use crate::mir::{BlockId, Function, Inst, Opcode, Reg, VirtReg};
use crate::support::id::SecondaryMap;

/// Where the uses of a value are, as far as they have been seen.
#[derive(Clone, Copy, Default)]
enum Uses {
    #[default]
    None,
    /// In this block, and in those that it dominates.
    From(BlockId),
    Scattered,
}

pub(crate) fn run(function: &mut Function) {
    if !function.may_have_loops() {
        return;
    }
    let (cfg, values) = (function.cfg(), Values::of(function));
    let (loops, epochs) = (Loops::compute(&cfg), values.epochs(function, &cfg));
    let mut uses: SecondaryMap<VirtReg, Uses> = function.register_table();
    for phi in function.blocks.values().flat_map(|block| block.phis()) {
        phi.phi_inputs().for_each(|(value, from)| uses[value].add(from, &loops));
    }
    // A branch to a block that only jumps will skip it. It is worth filling only to relieve a loop.
    let is_empty: SecondaryMap<BlockId, bool> =
        function.blocks.iter().map(|(id, block)| (id, block.insts.len() == 1)).collect();
    let is_better = |to: BlockId, from: BlockId| match loops.innermost(to) {
        _ if to == from => false,
        same if same == loops.innermost(from) => !is_empty[to],
        outer => outer.is_none_or(|header| loops.dominators.dominates(header, from)),
    };

    // Users come before their operands, so that a whole chain can move.
    let mut arrivals: SecondaryMap<BlockId, Vec<Inst>> = SecondaryMap::new();
    for block in cfg.reverse_postorder().into_iter().rev() {
        let mut is_last_epoch = true;
        function.blocks[block].retain_backward(|inst| {
            is_last_epoch &= !(values.changes_exec && inst.writes(Reg::Exec));
            let keeps_lanes = |to| {
                is_last_epoch && epochs.on_entry[to] == epochs.on_exit[block]
                    || !inst.reads(Reg::Exec)
            };
            let is_light = loops.depth(block) > 0 && inst.virt_uses().count() <= 1;
            let result = is_light.then(|| pure_result(inst)).flatten();
            let home = match result.map(|result| uses[result]) {
                Some(Uses::From(to)) if is_better(to, block) && keeps_lanes(to) => to,
                _ => block,
            };
            if inst.opcode != Opcode::PHI {
                inst.virt_uses().for_each(|(reg, _)| uses[reg].add(home, &loops));
            }
            if home != block {
                arrivals[home].push(inst.clone());
            }
            home == block
        });
    }
    for (block, insts) in arrivals.iter_mut().filter(|(_, insts)| !insts.is_empty()) {
        let start = function.blocks[block].phis().len();
        function.blocks[block].insts.splice(start..start, insts.drain(..).rev());
    }
}

impl Uses {
    fn add(&mut self, block: BlockId, loops: &Loops) {
        let dominators = &loops.dominators;
        *self = match *self {
            _ if !dominators.is_reachable(block) => Uses::Scattered,
            Uses::None => Uses::From(block),
            Uses::From(first) if dominators.dominates(first, block) => Uses::From(first),
            Uses::From(first) if dominators.dominates(block, first) => Uses::From(block),
            _ => Uses::Scattered,
        };
    }
}
