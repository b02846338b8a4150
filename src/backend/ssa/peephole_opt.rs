//! Fuses an instruction with its only user, where the machine has one that does both.
//!
//! ```text
//! %2 = V_ADD_U32 %a, %b             =>    %3 = V_ADD3_U32 %a, %b, %c
//! %3 = V_ADD_U32 %2, %c
//! ```
//!
//! This comes after code motion and stays within a block, so it brings nothing back into a loop.
//! (Davidson and Fraser, "The Design and Application of a Retargetable Peephole Optimizer", 1980.)

use super::dead_mi_elimination::use_counts;
use super::{Values, bare};
use crate::mir::Opcode::{self, *};
use crate::mir::Operand::{self, Imm};
use crate::mir::{BlockId, Function, Inst, VirtReg};
use crate::support::id::SecondaryMap;

/// An instruction of the short encoding, with its two sources.
type Short = (Opcode, Operand, Operand);

pub(crate) fn run(function: &mut Function) {
    let (values, uses) = (Values::of(function), use_counts(function));
    let mut definitions: SecondaryMap<VirtReg, Option<(BlockId, Short)>> = SecondaryMap::new();
    for (id, block) in &mut function.blocks {
        for inst in &mut block.insts {
            let (Some(result), 3) = (values.pure_result(inst), inst.opcode.form().slots.len())
            else {
                continue;
            };
            let (a, b) = (bare(inst.operands[1]), bare(inst.operands[2]));
            let fused = [(b, a), (a, b)].into_iter().find_map(|(inner, other)| {
                let (_, first) = definitions[inner.virt_reg()?].filter(|&(home, _)| home == id)?;
                // A shift has its count first, and only its value can be fused.
                (inst.opcode != V_LSHLREV_B32_e32 || inner == b)
                    .then(|| fuse(first, inst.opcode, other))?
            });
            match fused.filter(|(_, sources)| can_encode(sources)) {
                Some((opcode, [x, y, z])) => {
                    *inst = Inst::new(opcode, &[result.into(), x, y, z], inst.span)
                }
                None if uses[result] == 1 => definitions[result] = Some((id, (inst.opcode, a, b))),
                None => {}
            }
        }
    }
}

fn fuse((first, a, b): Short, second: Opcode, c: Operand) -> Option<(Opcode, [Operand; 3])> {
    Some(match (first, second, a, c) {
        (V_ADD_U32_e32, V_ADD_U32_e32, ..) => (V_ADD3_U32_e64, [a, b, c]),
        (V_ADD_U32_e32, V_LSHLREV_B32_e32, ..) => (V_ADD_LSHL_U32_e64, [a, b, c]),
        (V_XOR_B32_e32, V_ADD_U32_e32, ..) => (V_XAD_U32_e64, [a, b, c]),
        (V_AND_B32_e32, V_OR_B32_e32, ..) => (V_AND_OR_B32_e64, [a, b, c]),
        (V_LSHLREV_B32_e32, V_ADD_U32_e32, ..) => (V_LSHL_ADD_U32_e64, [b, a, c]),
        (V_LSHLREV_B32_e32, V_OR_B32_e32, ..) => (V_LSHL_OR_B32_e64, [b, a, c]),
        (V_LSHRREV_B32_e32, V_AND_B32_e32, _, Imm(mask @ 1..))
            if mask.trailing_ones() == mask.count_ones() =>
        {
            (V_BFE_U32_e64, [b, a, Imm(mask.count_ones() as i32)])
        }
        (V_ASHRREV_I32_e32, V_AND_B32_e32, Imm(count @ 0..32), Imm(mask @ 1..))
            if mask.trailing_ones() == mask.count_ones()
                && mask.leading_zeros() >= count as u32 =>
        {
            (V_BFE_U32_e64, [b, a, Imm(mask.count_ones() as i32)])
        }
        _ => return None,
    })
}

/// There is room for one literal, and here for no scalar register beside it.
fn can_encode(sources: &[Operand]) -> bool {
    let mut scalars = sources
        .iter()
        .filter(|source| source.is_literal() || source.reg().is_some() && !source.is_vgpr());
    scalars.next().is_none_or(|first| scalars.all(|other| other == first))
}
