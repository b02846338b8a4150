//! Legalisation finds the carry between two words by a comparison. The machine gives it for free.
//!
//! ```text
//! %2 = V_ADD_U32 %a, %b             =>    %2, %3 = V_ADD_CO_U32 %a, %b
//! %3 = V_CMP_LT_U32 %2, %b
//! ```
//!
//! The scalar unit has its carry in SCC, so there the sum of the high words must follow at once.

use crate::backend::ssa::{Values, pure_result};
use crate::mir::Opcode::*;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Block, Inst, Opcode, Reg};

/// In instructions. Legalisation writes the two close to each other.
const MAX_DISTANCE: usize = 8;

pub(super) fn take_from_sums(block: &mut Block, values: &Values) {
    if block.insts.iter().all(|inst| !matches!(inst.opcode, V_CMP_LT_U32_e64 | S_CMP_LT_U32)) {
        return;
    }
    block.rewrite(|inst, done| {
        if inst.opcode == V_CMP_LT_U32_e64 && pure_result(&inst).is_some() {
            let before = done.iter_mut().rev().take(MAX_DISTANCE);
            let mut near = before.take_while(|it| !it.writes(Reg::Exec));
            if let Some((both, sum)) = near.find_map(|sum| Some((with_carry_out(sum, &inst)?, sum)))
            {
                return *sum = both;
            }
        }
        done.push(inst);
        chain_scalar_sums(done, values);
    });
}

/// The first three operands, without flags.
fn operands(inst: &Inst) -> Option<[Operand; 3]> {
    Some(inst.operands.first_chunk()?.map(Operand::without_flags))
}

/// If `lesser < greater` is the carry of `sum`: whether that adds, and its result and its sources.
fn carried_by(sum: &Inst, lesser: Operand, greater: Operand) -> Option<(bool, [Operand; 3])> {
    let [result, a, b] = pure_result(sum).and(operands(sum))?;
    match sum.opcode {
        V_ADD_U32_e32 | S_ADD_I32 if lesser == result && [a, b].contains(&greater) => {
            Some((true, [result, a, b]))
        }
        V_SUB_U32_e32 | S_SUB_I32 if (lesser, greater) == (a, b) => Some((false, [result, a, b])),
        V_SUBREV_U32_e32 if (lesser, greater) == (b, a) => Some((false, [result, b, a])),
        _ => None,
    }
    .filter(|(_, all)| all.iter().all(|it| it.reg().is_none_or(|reg| reg.virt_reg().is_some())))
}

fn with_carry_out(sum: &Inst, comparison: &Inst) -> Option<Inst> {
    let [carry, lesser, greater] = operands(comparison).filter(|_| sum.reads(Reg::Exec))?;
    let (adds, [result, a, b]) = carried_by(sum, lesser, greater)?;
    Some(sum.replaced_by(
        if adds { V_ADD_CO_U32_e64 } else { V_SUB_CO_U32_e64 },
        &[result, carry, a, b],
    ))
}

/// Looks at the last five instructions: the two sums, the comparison, its 0 or 1, and the sum with that.
fn chain_scalar_sums(done: &mut Vec<Inst>, values: &Values) -> Option<()> {
    let [low, high, comparison, choice, last] = done.last_chunk()?;
    let opcodes: [Opcode; 4] = [high, comparison, choice, last].map(|inst| inst.opcode);
    (opcodes == [low.opcode, S_CMP_LT_U32, S_CSELECT_B32, low.opcode]).then_some(())?;
    let ([lesser, greater, _], [carry, Imm(1), Imm(0)]) =
        (operands(comparison)?, operands(choice)?)
    else {
        return None;
    };
    let (adds, low_operands) =
        carried_by(low, lesser, greater).filter(|_| !low.reads(Reg::Exec))?;
    let ([partial, a, b], [result, first, second]) = (operands(high)?, operands(last)?);
    let is_used_once = |it: Operand| it.virt_reg().is_some_and(|reg| values.use_counts[reg] == 1);
    let are_pure = pure_result(high).and(pure_result(last)).is_some();
    (are_pure
        && (first, second) == (partial, carry)
        && is_used_once(partial)
        && is_used_once(carry))
    .then_some(())?;
    let [first, second] = if adds { [S_ADD_U32, S_ADDC_U32] } else { [S_SUB_U32, S_SUBB_U32] };
    let both = [low.replaced_by(first, &low_operands), last.replaced_by(second, &[result, a, b])];
    done.splice(done.len() - 5.., both);
    Some(())
}
