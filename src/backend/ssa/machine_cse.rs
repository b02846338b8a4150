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
//! reused across a call, and a constant only within its block. A vector instruction writes only the
//! lanes that are on, so its result is reused only if EXEC has not been written since.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Values, pure_result};
use crate::analysis::dominators::Dominators;
use crate::backend::analysis::exec::Epoch;
use crate::mir::{BlockId, Function, Inst, Opcode, Operand, Reg, VirtReg};
use crate::support::id::SecondaryMap;

/// In instructions. A value from further back would hold a register for too long.
const MAX_DISTANCE: usize = 200;

type Expression = (Opcode, SmallVec<[Operand; 3]>);

/// The latest instruction that computes an expression.
#[derive(Clone, Copy)]
struct Seen {
    result: VirtReg,
    block: BlockId,
    epoch: Epoch,
    last_use: usize,
}

pub(crate) fn run(function: &mut Function) {
    let (cfg, values) = (function.cfg(), Values::of(function));
    let (dominators, epochs) = (Dominators::compute(&cfg), values.epochs(function, &cfg));
    let mut seen: FxHashMap<Expression, Seen> =
        FxHashMap::with_capacity_and_hasher(function.virt_reg_count / 2, Default::default());
    let mut replacements: SecondaryMap<VirtReg, Option<VirtReg>> = SecondaryMap::new();
    let mut position = 0;
    for block in cfg.reverse_postorder() {
        let mut epoch = epochs.on_entry[block];
        function.blocks[block].insts.retain_mut(|inst| {
            if values.changes_exec {
                epoch.step(block, inst);
            }
            position += if inst.opcode.is_call() { MAX_DISTANCE } else { 1 };
            rename(inst, &replacements);
            let Some(result) = pure_result(inst) else { return true };
            let sources = inst.operands[1..inst.opcode.form().slots.len()].iter();
            let sources = sources.map(|source| source.without_flags()).collect();
            let own = Seen { result, block, epoch, last_use: position };
            let earlier = seen.entry((inst.opcode, sources)).or_insert(own);
            let is_at_hand = earlier.block == block
                || !inst.opcode.is_move() && dominators.dominates(earlier.block, block);
            if earlier.result != result
                && is_at_hand
                && position - earlier.last_use < MAX_DISTANCE
                && (earlier.epoch == epoch || !inst.reads(Reg::Exec))
            {
                (replacements[result], earlier.last_use) = (Some(earlier.result), position);
                return false;
            }
            *earlier = own;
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
