//! Fuses an instruction with its only user, where the machine has one that does both.
//!
//! ```text
//! %2 = V_ADD_U32 %a, %b             =>    %3 = V_ADD3_U32 %a, %b, %c
//! %3 = V_ADD_U32 %2, %c
//! ```
//!
//! This comes after code motion and stays within a block, so it brings nothing back into a loop.
//! Nor does it reach across a write to EXEC.
//! [`carries`] and [`narrow`] have the pairs that only C's `long`, `short` and `char` lead to.
//! (Davidson and Fraser, "The Design and Application of a Retargetable Peephole Optimizer", 1980.)

mod carries;
mod narrow;

use smallvec::{SmallVec, smallvec};

use super::{Values, pure_result};
use crate::mir::Opcode::{self, *};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Block, ConstantBus, Function, Inst, Reg, RegFlags, Unit, VirtReg};
use crate::support::id::SecondaryMap;

/// An instruction of the short encoding, with its two sources.
type Short = (Opcode, Operand, Operand);
type Fused = (Opcode, SmallVec<[Operand; 4]>);

pub(crate) fn run(function: &mut Function) {
    let values = Values::of(function);
    narrow::extend_signs_in_loads(function, &values);
    let mut small = narrow::SmallValues::default();
    // Each with the stretch that it is in: a block, or its part between two writes to EXEC.
    let mut definitions: SecondaryMap<VirtReg, Option<(u32, Short)>> = function.register_table();
    let mut stretch = 0;
    for block in function.blocks.values_mut() {
        stretch += 1;
        carries::take_from_sums(block, &values);
        for inst in &mut block.insts {
            stretch += u32::from(values.changes_exec && inst.writes(Reg::Exec));
            small.note(inst);
            let definition = |inner: Operand| {
                definitions[inner.virt_reg()?].filter(|&(home, _)| home == stretch).map(|it| it.1)
            };
            if let Some(counting) = conditional_count(inst, definition) {
                *inst = counting;
            }
            if let Some((result, mask)) = widened_condition(inst)
                && values.use_counts[result] == 1
            {
                definitions[result] = Some((stretch, (V_CNDMASK_B32_e64, mask, mask)));
            }
            let is_binary = inst.opcode.form().slots.len() == 3;
            let Some(result) = is_binary.then(|| pure_result(inst)).flatten() else {
                continue;
            };
            let [a, b] = [1, 2].map(|index| inst.operands[index].without_flags());
            let definition = |inner: Operand| {
                definitions[inner.virt_reg()?].filter(|&(home, _)| home == stretch).map(|it| it.1)
            };
            let fused = [(b, a), (a, b)].into_iter().find_map(|(inner, other)| {
                let first = definition(inner)?;
                // Of a shift only the value can be fused, and of a difference only what is taken away.
                let fusible = if inst.opcode == V_SUBREV_U32_e32 { a } else { b };
                let is_any = inst.opcode.form().commutes || inst.opcode.form().unit == Unit::Scalar;
                (is_any || inner == fusible).then_some(())?;
                let (opcode, sources) = with_carry(first, inst.opcode, other, definition(other))
                    .or_else(|| funnel_shift([first, definition(other)?], inst.opcode))
                    .or_else(|| small.multiply_add(first, inst.opcode, other))
                    .or_else(|| fuse(first, inst.opcode, other))?;
                let mut bus = ConstantBus::default();
                let mut read = sources.iter().filter(|&&source| source != Reg::Null.into());
                let fits = read.all(|&source| bus.admits(&function.classes, source));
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

/// The result and the mask of an instruction that turns a condition into 0 or 1.
fn widened_condition(inst: &Inst) -> Option<(VirtReg, Operand)> {
    let (V_CNDMASK_B32_e64, &[_, _, Imm(0), _, Imm(1), mask, ..]) =
        (inst.opcode, &inst.operands[..])
    else {
        return None;
    };
    Some((pure_result(inst)?, mask.without_flags()))
}

/// `c ? n + 1 : n` adds the condition as a carry. With the arms swapped, it adds 1 and takes it away.
fn conditional_count(inst: &Inst, definition: impl Fn(Operand) -> Option<Short>) -> Option<Inst> {
    let (V_CNDMASK_B32_e64, &[result, Imm(0), if_false, Imm(0), if_true, mask, ..]) =
        (inst.opcode, &inst.operands[..])
    else {
        return None;
    };
    let [if_false, if_true, mask] = [if_false, if_true, mask].map(Operand::without_flags);
    let (opcode, count, step) =
        [(if_true, if_false, V_ADDC_U32_e64, 0), (if_false, if_true, V_SUBB_U32_e64, -1)]
            .into_iter()
            .find(|&(more, less, ..)| definition(more) == Some((V_ADD_U32_e32, Imm(1), less)))
            .map(|(_, less, opcode, step)| (opcode, less, step))?;
    Some(inst.replaced_by(opcode, &[result, Reg::Null.into(), count, Imm(step), mask]))
}

/// A condition that is added or subtracted is a carry. Legalisation writes one for each sum of 64 bits.
fn with_carry(first: Short, user: Opcode, other: Operand, sum: Option<Short>) -> Option<Fused> {
    let (V_CNDMASK_B32_e64, mask, _) = first else { return None };
    let (opcode, plain) = match user {
        V_ADD_U32_e32 => (V_ADDC_U32_e64, V_ADD_U32_e32),
        V_SUB_U32_e32 | V_SUBREV_U32_e32 => (V_SUBB_U32_e64, V_SUB_U32_e32),
        _ => return None,
    };
    let (a, b) = sum.filter(|it| it.0 == plain).map_or((other, Imm(0)), |(_, a, b)| (a, b));
    Some((opcode, smallvec![Reg::Null.into(), a, b, mask]))
}

/// `high << 32 - n | low >> n`, which is a rotation if the two are the same.
fn funnel_shift(shifts: [Short; 2], user: Opcode) -> Option<Fused> {
    let ([(V_LSHLREV_B32_e32, Imm(up), high), (V_LSHRREV_B32_e32, Imm(down), low)]
    | [(V_LSHRREV_B32_e32, Imm(down), low), (V_LSHLREV_B32_e32, Imm(up), high)]) = shifts
    else {
        return None;
    };
    (user == V_OR_B32_e32 && (1..32).contains(&up) && down == 32 - up)
        .then(|| (V_ALIGNBIT_B32_fake16_e64, smallvec![high, low, Imm(down)]))
}

fn fuse((first, a, b): Short, second: Opcode, c: Operand) -> Option<Fused> {
    Some(match (first, second, a, c) {
        (V_ADD_U32_e32, V_ADD_U32_e32, ..) => (V_ADD3_U32_e64, smallvec![a, b, c]),
        (V_ADD_U32_e32, V_LSHLREV_B32_e32, ..) => (V_ADD_LSHL_U32_e64, smallvec![a, b, c]),
        (V_XOR_B32_e32, V_ADD_U32_e32, ..) => (V_XAD_U32_e64, smallvec![a, b, c]),
        (V_XOR_B32_e32, V_XOR_B32_e32, ..) => (V_XOR3_B32_e64, smallvec![a, b, c]),
        (V_OR_B32_e32, V_OR_B32_e32, ..) => (V_OR3_B32_e64, smallvec![a, b, c]),
        (V_MIN_I32_e32, V_MIN_I32_e32, ..) => (V_MIN3_I32_e64, smallvec![a, b, c]),
        (V_MAX_I32_e32, V_MAX_I32_e32, ..) => (V_MAX3_I32_e64, smallvec![a, b, c]),
        // Between two constants, the middle one of the three is what a clamp gives.
        (V_MIN_I32_e32, V_MAX_I32_e32, Imm(high), Imm(low))
        | (V_MAX_I32_e32, V_MIN_I32_e32, Imm(low), Imm(high))
            if low <= high =>
        {
            (V_MED3_I32_e64, smallvec![a, b, c])
        }
        (V_LSHLREV_B32_e32, V_ASHRREV_I32_e32, Imm(up @ 1..32), Imm(down @ 1..32))
            if up <= down =>
        {
            (V_BFE_I32_e64, smallvec![b, Imm(down - up), Imm(32 - down)])
        }
        // The instruction takes the bits of its third source where the first has none.
        (V_XOR_B32_e32, V_AND_B32_e32, Imm(-1), _) => (V_BFI_B32_e64, smallvec![b, Imm(0), c]),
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
