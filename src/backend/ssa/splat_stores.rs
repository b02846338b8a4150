//! Lets a constant that fills an array be stored four words at a time. A wide store needs four
//! registers, so the constant is made four times.
//!
//! ```text
//!        %0 = mov -1                             %1 = mov -1; ... %4 = mov -1
//! loop:  store %0, offset 0        =>     loop:  store %1, offset 0
//!        ...                                     ...
//!        store %0, offset 12                     store %4, offset 12
//! ```
//!
//! That pays if the constant is made outside the stores' block, where
//! [`early_machinelicm`](super::early_machinelicm) leaves it for a loop, or if it serves several
//! groups. LLVM expands `memset` in the same way.

use rustc_hash::FxHashMap;

use super::machine_scheduler::MIN_VGPRS;
use super::pure_result;
use crate::backend::analysis::accesses::{Access, MAX_WORDS};
use crate::mir::{Function, Inst, Opcode, Operand, Target, VirtReg};

/// The operand of a store that has its value.
const DATA: usize = 1;

pub(crate) fn run(function: &mut Function, target: Target) {
    let groups =
        Vec::from_iter(function.blocks.iter().flat_map(|(id, block)| {
            fills(&block.insts).map(move |(start, value)| (id, start, value))
        }));
    if target.max_vgprs < MIN_VGPRS || groups.is_empty() {
        return;
    }
    let mut homes = FxHashMap::default();
    for (id, block) in &function.blocks {
        let constants = block.insts.iter().filter(|inst| is_constant(inst));
        homes.extend(constants.filter_map(|inst| Some((pure_result(inst)?, id))));
    }

    let mut copies: FxHashMap<VirtReg, [VirtReg; MAX_WORDS]> = FxHashMap::default();
    for same in groups.chunk_by(|a, b| (a.0, a.2) == (b.0, b.2)) {
        let (block, _, value) = same[0];
        if homes.get(&value).is_some_and(|&home| home != block || same.len() > 1) {
            let regs =
                copies.entry(value).or_insert_with(|| [(); _].map(|()| function.new_virt_reg()));
            for &(_, start, _) in same {
                let stores = &mut function.blocks[block].insts[start..];
                stores
                    .iter_mut()
                    .zip(*regs)
                    .for_each(|(store, reg)| store.operands[DATA] = reg.into());
            }
        }
    }
    for block in function.blocks.values_mut() {
        block.rewrite(|inst, out| {
            for &reg in inst.virt_defs().filter_map(|(value, _)| copies.get(&value)).flatten() {
                out.push(Inst::new(inst.opcode, &[reg.into(), inst.operands[1]], inst.span));
            }
            out.push(inst);
        });
    }
    super::dead_mi_elimination::run(function);
}

fn is_constant(inst: &Inst) -> bool {
    inst.opcode == Opcode::V_MOV_B32_e32 && matches!(inst.operands[1], Operand::Imm(_))
}

/// Where each group of stores of one value to neighbouring words starts, and that value.
fn fills(insts: &[Inst]) -> impl Iterator<Item = (usize, VirtReg)> {
    let goes_on = |a: &Inst, b: &Inst| {
        let pair = Access::of(a).zip(Access::of(b));
        pair.is_some_and(|(a, b)| {
            !a.is_load && a.mask.is_none() && a.is_followed_by(b) && a.data == b.data
        })
    };
    let mut end = 0;
    insts.chunk_by(goes_on).flat_map(|run| run.chunks(MAX_WORDS)).filter_map(move |group| {
        end += group.len();
        let last = Access::of(group.get(MAX_WORDS - 1)?)?;
        Some((end - MAX_WORDS, last.data.virt_reg()?))
    })
}
