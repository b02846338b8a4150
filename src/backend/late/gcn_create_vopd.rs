//! Pairs a move with a neighbouring instruction. In a wave of 32 lanes the vector unit can issue
//! both at once (RDNA4 ISA, 7.8, "VOPD").
//!
//! ```text
//! v_mov_b32 v0, 7                   =>    v_dual_mov_b32 v0, 7 :: v_dual_add_nc_u32 v1, 1, v2
//! v_add_nc_u32 v1, 1, v2
//! ```
//!
//! One result must be in an even register and one in an odd. The first sources must be in different
//! banks, a register's bank being its number modulo 4. There is room for one literal.

use crate::mir::Opcode::*;
use crate::mir::{Function, Inst, Operand};

pub(crate) fn run(function: &mut Function) {
    for block in function.blocks.values_mut() {
        block.insts.dedup_by(|second, first| {
            pair(first, second).or_else(|| pair(second, first)).map(|dual| *first = dual).is_some()
        });
    }
}

fn pair(x: &Inst, y: &Inst) -> Option<Inst> {
    let opcode = match (x.opcode, y.opcode) {
        (V_MOV_B32_e32, V_MOV_B32_e32) => V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx12,
        (V_MOV_B32_e32, V_ADD_U32_e32) => V_DUAL_MOV_B32_e32_X_ADD_U32_e32_gfx12,
        (V_MOV_B32_e32, V_AND_B32_e32) => V_DUAL_MOV_B32_e32_X_AND_B32_e32_gfx12,
        (V_MOV_B32_e32, V_LSHLREV_B32_e32) => V_DUAL_MOV_B32_e32_X_LSHLREV_B32_e32_gfx12,
        _ => return None,
    };
    let vgpr = |inst: &Inst, index: usize| inst.operands[index].reg()?.vgpr();
    let feeds = |a: &Inst, b: &Inst| b.uses().any(|(reg, _)| reg.vgpr() == vgpr(a, 0));
    let (x_source, y_source) = (x.operands[1], y.operands[1]);
    let fits = vgpr(x, 0)? % 2 != vgpr(y, 0)? % 2
        && vgpr(x, 1).zip(vgpr(y, 1)).is_none_or(|(a, b)| a % 4 != b % 4)
        && !(x_source.is_literal() && y_source.is_literal() && x_source != y_source)
        && !feeds(x, y)
        && !feeds(y, x);
    let rest = &y.operands[1..y.opcode.form().slots.len()];
    let operands: Vec<Operand> =
        [x.operands[0], y.operands[0], x_source].iter().chain(rest).copied().collect();
    fits.then(|| Inst::new(opcode, &operands, y.span))
}
