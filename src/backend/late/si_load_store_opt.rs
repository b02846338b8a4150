//! Merges loads or stores of neighbouring words that have got neighbouring registers.
//!
//! ```text
//! global_load_b32 v4, v0, s[36:37]
//! global_load_b32 v5, v0, s[36:37] offset:4    =>    global_load_b64 v[4:5], v0, s[36:37]
//! ```
//!
//! A wide access needs no more alignment than a word does (RDNA4 ISA, 11). Merging after
//! allocation spares the allocator from knowing about parts of registers. Stores are merged only on
//! one lane: where the words of two lanes overlap, a wide store would not keep their order.

use crate::backend::analysis::accesses::{Access, groups};
use crate::backend::analysis::exec::{KnownLanes, Lanes, ONE_LANE, lanes_after};
use crate::mir::Opcode::*;
use crate::mir::{Function, Inst, Operand, Reg};

pub(crate) fn run(function: &mut Function) {
    let has_work = |insts: &[Inst]| insts.array_windows().any(|[a, b]| can_merge(a, b, ONE_LANE));
    if !function.blocks.values().any(|block| has_work(&block.insts)) {
        return;
    }
    let known = KnownLanes::compute(function);
    for (id, block) in function.blocks.iter_mut() {
        // Two words become a pair in the first round, which may join another pair in the second.
        for _ in 0..2 {
            if has_work(&block.insts) {
                block.insts = merge_runs(&block.insts, known.on_entry(id));
            }
        }
    }
}

fn merge_runs(insts: &[Inst], mut lanes: Lanes) -> Vec<Inst> {
    let runs = insts.chunk_by(|a, b| {
        lanes = lanes_after(a, lanes);
        can_merge(a, b, lanes)
    });
    runs.flat_map(groups).map(|group| merged(group).unwrap_or_else(|| group[0].clone())).collect()
}

fn can_merge(a: &Inst, b: &Inst, lanes: Lanes) -> bool {
    let Some((a, b)) = Access::of(a).zip(Access::of(b)) else { return false };
    let ends = a.data.vgprs().last().zip(b.data.vgprs().next());
    let are_neighbours = ends.is_some_and(|(a, b)| a.checked_add(1) == Some(b));
    let keeps_address = || a.data.words().all(|word| word != a.address[1]);
    let is_safe = if a.is_load { keeps_address() } else { lanes == ONE_LANE };
    a.is_followed_by(b) && are_neighbours && is_safe && a.mask.is_none()
}

fn merged(group: &[Inst]) -> Option<Inst> {
    let first = Access::of(&group[0]).filter(|_| group.len() > 1)?;
    let words = group.len() * first.data.vgprs().count();
    let data = Reg::VgprTuple(first.data.vgprs().next()?, words as u8).into();
    let ([base, register], offset) = (first.address.map(Operand::from), Operand::Imm(first.offset));
    let (opcodes, operands) = match first.is_load {
        true => (
            [GLOBAL_LOAD_DWORDX2_SADDR, GLOBAL_LOAD_DWORDX3_SADDR, GLOBAL_LOAD_DWORDX4_SADDR],
            [data, base, register, offset],
        ),
        false => (
            [GLOBAL_STORE_DWORDX2_SADDR, GLOBAL_STORE_DWORDX3_SADDR, GLOBAL_STORE_DWORDX4_SADDR],
            [register, data, base, offset],
        ),
    };
    Some(Inst::new(opcodes[words - 2], &operands, group[0].span))
}
