//! Zeroes each -O0 variable that some path may read before it is assigned.
//!
//! ```text
//! int x;                                  SCRATCH_STORE 0, %stack.x
//! if (c) x = 1;                     =>    ...
//! y = x;   // harmless if y is unused     SCRATCH_LOAD %stack.x
//! ```
//!
//! Otherwise such a load could hit memory that an earlier function gave up by a last-use load,
//! which is undefined on the machine and stops the simulator. The variables in question are those
//! live on entry. At -O1 the same reads see `undef`, which is selected as zero too.

use crate::backend::analysis::live_stacks::slot_liveness;
use crate::mir::{BlockId, FrameRole, Function, Inst, Opcode, Operand, RegClass};
use crate::support::source::Span;

pub(crate) fn run(function: &mut Function) {
    let has_variables = function.frame.values().any(|object| object.role == FrameRole::Variable);
    if !has_variables || function.virt_reg_count == 0 {
        return;
    }
    let liveness = slot_liveness(function, |role| role == FrameRole::Variable);
    let mut slots = Vec::new();
    liveness.for_each(liveness.live_in[BlockId::ENTRY], |slot| slots.push(slot));
    slots.retain(|&slot| matches!(function.frame[slot].size, 4 | 8));
    if slots.is_empty() {
        return;
    }
    let span =
        function.blocks[BlockId::ENTRY].insts.first().map_or(Span::default(), |inst| inst.span);
    let zero = Operand::from(function.new_virt_reg());
    let mut insts = vec![Inst::new(Opcode::V_MOV_B32_e32, &[zero, Operand::Imm(0)], span)];
    for slot in slots {
        let mut store = Inst::store_slot(zero, slot, span);
        if function.frame[slot].size == 8 {
            let pair = function.new_virt_reg_of(RegClass::VGPR_PAIR).into();
            insts.push(Inst::new(Opcode::V_MOV_B64_PSEUDO, &[pair, Operand::wide(0)], span));
            (store.opcode, store.operands[0]) = (Opcode::SCRATCH_STORE_DWORDX2_SADDR, pair);
        }
        insts.push(store);
    }
    function.blocks[BlockId::ENTRY].insts.splice(0..0, insts);
}
