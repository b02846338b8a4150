//! Copies the return address only on the paths that save it.
//!
//! ```text
//! entry:  v1 = mov s30                    entry:  branch to base or call
//!         branch to base or call    =>
//! call:   store v1                        call:   v1 = mov s30
//!                                                 store v1
//! ```
//!
//! Selection cannot put the copy there: in SSA form, LLVM lets no physical register live into a
//! block but the entry. LLVM's PostRAMachineSinking does the like for any copy.

use crate::analysis::cfg::Cfg;
use crate::mir::{BlockId, FrameRole, Function, Inst, Opcode, Reg};
use crate::support::id::SecondaryMap;

pub(crate) fn run(function: &mut Function) {
    for half in Reg::RETURN_ADDRESS.halves() {
        sink(function, half);
    }
}

fn sink(function: &mut Function, half: Reg) -> Option<()> {
    let entry = &function.blocks[BlockId::ENTRY].insts;
    let copy = entry.iter().position(|inst| {
        inst.opcode == Opcode::V_MOV_B32_e32 && inst.operands[1].reg() == Some(half)
    })?;
    let holder = entry[copy].operands[0].reg()?;
    let mentions_holder =
        |inst: &Inst| inst.regs().any(|(reg, _)| reg.words().any(|word| word == holder));
    let is_in_the_way = |inst: &Inst| mentions_holder(inst) || inst.writes(Reg::Exec);
    if entry[copy + 1..].iter().any(is_in_the_way) {
        return None;
    }

    let saves = |inst: &Inst| {
        inst.slot_access().is_some_and(|access| {
            !access.is_load && function.frame[access.slot].role == FrameRole::SavedRegister(half)
        })
    };
    let (block, store) = function
        .blocks
        .iter()
        .find_map(|(id, block)| Some((id, block.insts.iter().position(saves)?)))?;
    // The allocator may have moved or spilled the copy on the way.
    let between = blocks_between(&function.cfg(), block);
    let on_the_way = between.iter().flat_map(|&id| &function.blocks[id].insts);
    let (before, after) = function.blocks[block].insts.split_at(store);
    if block == BlockId::ENTRY
        || !mentions_holder(&after[0])
        || on_the_way.chain(before).any(is_in_the_way)
    {
        return None;
    }
    let copy = function.blocks[BlockId::ENTRY].insts.remove(copy);
    function.blocks[block].insts.insert(store, copy);
    Some(())
}

/// The blocks from which a path leads to `end`, less the entry.
fn blocks_between(cfg: &Cfg, end: BlockId) -> Vec<BlockId> {
    let mut is_seen = SecondaryMap::new();
    is_seen[BlockId::ENTRY] = true;
    let (mut found, mut pending) = (Vec::new(), vec![end]);
    while let Some(block) = pending.pop() {
        for &predecessor in &cfg.predecessors[block] {
            if !std::mem::replace(&mut is_seen[predecessor], true) {
                found.push(predecessor);
                pending.push(predecessor);
            }
        }
    }
    found
}
