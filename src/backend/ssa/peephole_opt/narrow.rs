//! What the machine can do for values of few bits.
//!
//! ```text
//! %1 = GLOBAL_LOAD_USHORT ...             %1 = GLOBAL_LOAD_SSHORT ...
//! %2 = V_LSHLREV 16, %1
//! %3 = V_ASHRREV 16, %2             =>
//! %4 = V_MUL_LO %3, 100                   %5 = V_MAD_I32_I24 %1, 100, %sum
//! %5 = V_ADD %4, %sum
//! ```

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Fused, Short};
use crate::backend::ssa::Values;
use crate::mir::Opcode::{self, *};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Function, Inst, Reg, VirtReg};
use crate::support::id::SecondaryMap;

/// A load extends the sign itself, if nothing wants the value without.
pub(super) fn extend_signs_in_loads(function: &mut Function, values: &Values) {
    let spare_bits = |inst: &Inst| match inst.opcode {
        GLOBAL_LOAD_UBYTE_SADDR => Some((inst.operands[0].virt_reg()?, 24)),
        GLOBAL_LOAD_USHORT_SADDR => Some((inst.operands[0].virt_reg()?, 16)),
        _ => None,
    };
    let loads = FxHashMap::from_iter(function.insts().filter_map(spare_bits));
    if loads.is_empty() {
        return;
    }
    // The result, the count and the value, which has no other use.
    let shift = |inst: &Inst, opcode| match inst.operands[..] {
        [result, Imm(count), value, ..] if inst.opcode == opcode => Some((
            result.virt_reg()?,
            count,
            value.virt_reg().filter(|&it| values.use_counts[it] == 1)?,
        )),
        _ => None,
    };
    let raising = function.insts().filter_map(|inst| shift(inst, V_LSHLREV_B32_e32));
    let raised: FxHashMap<VirtReg, VirtReg> = raising
        .filter_map(|(result, count, value)| {
            (loads.get(&value) == Some(&count)).then_some((result, value))
        })
        .collect();
    let mut extended = FxHashMap::default();
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| {
            let Some((result, count, value)) = shift(inst, V_ASHRREV_I32_e32) else { return true };
            let load = raised.get(&value).filter(|load| loads[load] == count);
            extended.extend(load.map(|&load| (load, result)));
            load.is_none()
        });
    }
    // The load takes over the result, and the first shift is left without a use.
    for inst in function.insts_mut() {
        let result = spare_bits(inst).and_then(|(own, bits)| Some((*extended.get(&own)?, bits)));
        if let Some((_, bits)) = result {
            inst.opcode =
                if bits == 24 { GLOBAL_LOAD_SBYTE_SADDR } else { GLOBAL_LOAD_SSHORT_SADDR };
        }
        for (reg, _) in inst.regs_mut() {
            *reg = reg
                .virt_reg()
                .and_then(|it| extended.get(&it))
                .map_or(*reg, |&it| Reg::Virtual(it));
        }
    }
}

/// The registers whose values are known to fit in 24 bits, with a sign.
#[derive(Default)]
pub(super) struct SmallValues(SecondaryMap<VirtReg, bool>);

impl SmallValues {
    const LIMIT: i32 = 1 << 23;

    pub fn note(&mut self, inst: &Inst) {
        let is_small = match (inst.opcode, &inst.operands[..]) {
            (V_AND_B32_e32, &[_, Imm(mask), ..]) => (0..Self::LIMIT).contains(&mask),
            (V_LSHRREV_B32_e32 | V_ASHRREV_I32_e32, &[_, Imm(count), ..]) => {
                (9..32).contains(&count)
            }
            (opcode, _) => opcode.is_load() && opcode.form().narrow.is_some(),
        };
        if let Some(result) = is_small.then(|| inst.operands[0].virt_reg()).flatten() {
            self.0[result] = true;
        }
    }

    fn contains(&self, operand: Operand) -> bool {
        match operand {
            Imm(constant) => (-Self::LIMIT..Self::LIMIT).contains(&constant),
            _ => operand.virt_reg().is_some_and(|reg| self.0[reg]),
        }
    }

    pub fn multiply_add(&self, (first, a, b): Short, second: Opcode, c: Operand) -> Option<Fused> {
        ((first, second) == (V_MUL_LO_U32_e64, V_ADD_U32_e32)
            && self.contains(a)
            && self.contains(b))
        .then(|| (V_MAD_I32_I24_e64, smallvec![a, b, c]))
    }
}
