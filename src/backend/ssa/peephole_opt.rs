//! Fuses an instruction with its only user, where the machine has one that does both.
//!
//! ```text
//! %2 = V_ADD_U32 %a, %b             =>    %3 = V_ADD3_U32 %a, %b, %c
//! %3 = V_ADD_U32 %2, %c
//! ```
//!
//! This comes after code motion and stays within a block, so it brings nothing back into a loop.
//! Nor does it reach across a write to EXEC.
//! (Davidson and Fraser, "The Design and Application of a Retargetable Peephole Optimizer", 1980.)

use smallvec::{SmallVec, smallvec};

use super::{Values, pure_result};
use crate::mir::Opcode::{self, *};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Block, ConstantBus, Function, Inst, Reg, RegFlags, VirtReg};
use crate::support::id::SecondaryMap;

/// An instruction of the short encoding, with its two sources.
type Short = (Opcode, Operand, Operand);

pub(crate) fn run(function: &mut Function) {
    let values = Values::of(function);
    // Each with the stretch that it is in: a block, or its part between two writes to EXEC.
    let mut definitions: SecondaryMap<VirtReg, Option<(u32, Short)>> = function.register_table();
    let mut stretch = 0;
    for block in function.blocks.values_mut() {
        stretch += 1;
        for inst in &mut block.insts {
            stretch += u32::from(values.changes_exec && inst.writes(Reg::Exec));
            let is_binary = inst.opcode.form().slots.len() == 3;
            let Some(result) = is_binary.then(|| pure_result(inst)).flatten() else {
                continue;
            };
            let [a, b] = [1, 2].map(|index| inst.operands[index].without_flags());
            let fused = [(b, a), (a, b)].into_iter().find_map(|(inner, other)| {
                let (_, first) =
                    definitions[inner.virt_reg()?].filter(|&(home, _)| home == stretch)?;
                // A shift has its count first, and only its value can be fused.
                let (opcode, sources) = (inst.opcode != V_LSHLREV_B32_e32 || inner == b)
                    .then(|| fuse(first, inst.opcode, other))??;
                let mut bus = ConstantBus::default();
                let fits = sources.iter().all(|&source| bus.admits(&function.classes, source));
                fits.then(|| {
                    Inst::new(opcode, &[&[result.into()], &sources[..]].concat(), inst.span)
                })
            });
            match fused {
                Some(fused) => *inst = fused,
                None if values.use_counts[result] == 1 => {
                    definitions[result] = Some((stretch, (inst.opcode, a, b)))
                }
                None => {}
            }
        }
        drop_test_for_zero(block);
    }
}

/// A scalar bit operation sets SCC if its result is not zero. So it can take the place of the
/// comparison before a branch.
fn drop_test_for_zero(block: &mut Block) -> Option<()> {
    let test = block.terminators_start().checked_sub(1)?;
    let branch = block.insts.get(test + 1).filter(|branch| branch.reads(Reg::Scc))?.opcode;
    let branch = match block.insts[test].opcode {
        S_CMP_LG_U32 => branch,
        S_CMP_EQ_U32 => branch.opposite_branch()?,
        _ => return None,
    };
    let value = match block.insts[test].operands[..2] {
        [value, Imm(0)] | [Imm(0), value] => value.virt_reg()?,
        _ => return None,
    };
    let mentions = |inst: &Inst| inst.regs().any(|(reg, _)| reg == Reg::Virtual(value));
    let source = block.insts[..test].iter().rposition(mentions)?;
    let inst = &block.insts[source];
    if !inst.opcode.form().tests_result || pure_result(inst) != Some(value) {
        return None;
    }
    let mut inst = block.insts.remove(source);
    inst.regs_mut().for_each(|(_, flags)| flags.remove(RegFlags::DEAD));
    block.insts[test - 1] = inst;
    block.insts[test].opcode = branch;
    Some(())
}

fn fuse(
    (first, a, b): Short,
    second: Opcode,
    c: Operand,
) -> Option<(Opcode, SmallVec<[Operand; 3]>)> {
    Some(match (first, second, a, c) {
        (V_ADD_U32_e32, V_ADD_U32_e32, ..) => (V_ADD3_U32_e64, smallvec![a, b, c]),
        (V_ADD_U32_e32, V_LSHLREV_B32_e32, ..) => (V_ADD_LSHL_U32_e64, smallvec![a, b, c]),
        (V_XOR_B32_e32, V_ADD_U32_e32, ..) => (V_XAD_U32_e64, smallvec![a, b, c]),
        (V_AND_B32_e32, V_OR_B32_e32, ..) => (V_AND_OR_B32_e64, smallvec![a, b, c]),
        (V_LSHLREV_B32_e32, V_ADD_U32_e32, ..) => (V_LSHL_ADD_U32_e64, smallvec![b, a, c]),
        (V_LSHLREV_B32_e32, V_OR_B32_e32, ..) => (V_LSHL_OR_B32_e64, smallvec![b, a, c]),
        (V_LSHRREV_B32_e32, V_AND_B32_e32, _, Imm(mask @ 1..))
            if mask.trailing_ones() == mask.count_ones() =>
        {
            (V_BFE_U32_e64, smallvec![b, a, Imm(mask.count_ones() as i32)])
        }
        (V_ASHRREV_I32_e32, V_AND_B32_e32, Imm(count @ 0..32), Imm(mask @ 1..))
            if mask.trailing_ones() == mask.count_ones()
                && mask.leading_zeros() >= count as u32 =>
        {
            (V_BFE_U32_e64, smallvec![b, a, Imm(mask.count_ones() as i32)])
        }
        (S_LSHL_B32, S_ADD_I32, ..) if let Imm(count @ 1..=4) = b => {
            let opcodes = [S_LSHL1_ADD_U32, S_LSHL2_ADD_U32, S_LSHL3_ADD_U32, S_LSHL4_ADD_U32];
            (opcodes[count as usize - 1], smallvec![a, c])
        }
        (S_XOR_B32, S_AND_B32, ..) if b == Imm(-1) => (S_ANDN2_B32, smallvec![c, a]),
        (S_XOR_B32, S_OR_B32, ..) if b == Imm(-1) => (S_ORN2_B32, smallvec![c, a]),
        _ => return None,
    })
}
