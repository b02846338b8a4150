//! Common subexpressions, as instruction selection makes them.
//!
//! ```text
//! %1 = V_LSHL_ADD_U32 %i, 2, 4096         %1 = V_LSHL_ADD_U32 %i, 2, 4096
//! %2 = load %1, offset 0            =>    %2 = load %1, offset 0
//! %3 = V_LSHL_ADD_U32 %i, 2, 4096
//! %4 = load %3, offset 4                  %4 = load %1, offset 4
//! ```
//!
//! It is value numbering again. Making a value twice is cheaper than spilling it, so nothing is
//! reused across a call, and a constant only within its block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Values, bare};
use crate::analysis::dominators::Dominators;
use crate::mir::{BlockId, Function, Inst, Opcode, Operand, Reg, VirtReg};
use crate::support::id::SecondaryMap;

/// In instructions. A value from further back would hold a register for too long.
const MAX_DISTANCE: usize = 200;

type Expression = (Opcode, SmallVec<[Operand; 3]>);

pub(crate) fn run(function: &mut Function) {
    let (cfg, values) = (function.cfg(), Values::of(function));
    let dominators = Dominators::compute(&cfg);
    let mut seen: FxHashMap<Expression, (VirtReg, BlockId, usize)> = FxHashMap::default();
    let mut replacements: SecondaryMap<VirtReg, Option<VirtReg>> = SecondaryMap::new();
    let mut position = 0;
    for block in cfg.reverse_postorder() {
        function.blocks[block].insts.retain_mut(|inst| {
            position += if inst.opcode.is_call() { MAX_DISTANCE } else { 1 };
            rename(inst, &replacements);
            let Some(result) = values.pure_result(inst) else { return true };
            let sources =
                inst.operands[1..inst.opcode.form().slots.len()].iter().copied().map(bare);
            let latest =
                seen.entry((inst.opcode, sources.collect())).or_insert((result, block, position));
            let (earlier, home, last_use) = *latest;
            let is_at_hand = home == block
                || inst.opcode != Opcode::V_MOV_B32_e32 && dominators.dominates(home, block);
            if earlier != result && is_at_hand && position - last_use < MAX_DISTANCE {
                (replacements[result], latest.2) = (Some(earlier), position);
                return false;
            }
            *latest = (result, block, position);
            true
        });
    }
    function.insts_mut().for_each(|inst| rename(inst, &replacements));
}

fn rename(inst: &mut Inst, replacements: &SecondaryMap<VirtReg, Option<VirtReg>>) {
    for (reg, _) in inst.regs_mut() {
        if let Reg::Virtual(value) = reg {
            *value = replacements[*value].unwrap_or(*value);
        }
    }
}
