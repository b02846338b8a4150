//! Deletes the computations whose results nothing reads, such as the `i + 1` that has become the
//! offset of a load. A sweep from the end meets each user before its operands.

use super::Values;
use crate::mir::{Function, Inst, VirtReg};
use crate::support::id::SecondaryMap;

pub(crate) fn run(function: &mut Function) {
    let (values, mut uses) = (Values::of(function), use_counts(function));
    let mut is_dead = Vec::new();
    for block in function.cfg().reverse_postorder().into_iter().rev() {
        let insts = &mut function.blocks[block].insts;
        is_dead.extend(insts.iter().rev().map(|inst| {
            let is_unused = inst.virt_defs().any(|(reg, _)| uses[reg] == 0)
                && values.pure_result(inst).is_some();
            mentions(inst).filter(|_| is_unused).for_each(|reg| uses[reg] -= 1);
            is_unused
        }));
        insts.retain(|_| is_dead.pop() == Some(false));
    }
}

fn mentions(inst: &Inst) -> impl Iterator<Item = VirtReg> {
    inst.virt_uses().map(|(reg, _)| reg)
}

pub(super) fn use_counts(function: &Function) -> SecondaryMap<VirtReg, u32> {
    let mut counts = SecondaryMap::with_capacity(function.virt_reg_count);
    function.insts().flat_map(mentions).for_each(|reg| counts[reg] += 1);
    counts
}
