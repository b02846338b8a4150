//! Step 2, `genPhi`: puts an empty phi wherever two definitions of a variable can meet.
//!
//! They meet in the dominance frontier of a defining block. A phi is a definition too, so the
//! frontier is *iterated*. The placement is *semi-pruned*: a variable that no block reads on
//! entry gets no phis at all.

use super::{LocalVarOp, PhiLvalues, Variables};
use crate::analysis::cfg::{BlockList, Cfg};
use crate::analysis::dominators::Dominators;
use crate::analysis::frontiers::dominance_frontiers;
use crate::id::SecondaryMap;
use crate::ir::{BlockId, Function, InstId, InstKind, Type};

pub(super) fn gen_phi(function: &mut Function, cfg: &Cfg, variables: &Variables) -> PhiLvalues {
    // The lab's "globals" are not global variables, but locals that live across blocks. Each is
    // listed with the type of its value.
    let mut globals: SecondaryMap<InstId, Option<Type>> = SecondaryMap::new();
    let mut defined_in_block: SecondaryMap<InstId, BlockList> = SecondaryMap::new();
    for block in function.blocks.keys() {
        for (_, inst) in function.insts_of(block) {
            match variables.local_var_op(&inst.kind) {
                Some(LocalVarOp::Load { lvalue }) => globals[lvalue] = Some(inst.ty),
                Some(LocalVarOp::Store { lvalue, .. }) => defined_in_block[lvalue].push(block),
                None => {}
            }
        }
    }

    let frontiers = dominance_frontiers(cfg, &Dominators::compute(cfg));
    let mut phi_lvalues = PhiLvalues::new();
    let mut bb_phi_list: SecondaryMap<BlockId, Vec<InstId>> = SecondaryMap::new();
    for (lvalue, ty) in globals.iter().filter_map(|(lvalue, &ty)| Some((lvalue, ty?))) {
        let mut queue = std::mem::take(&mut defined_in_block[lvalue]);
        while let Some(block) = queue.pop() {
            for &join in &frontiers[block] {
                // Variables are handled one at a time, so its phi would be the newest.
                if bb_phi_list[join].last().is_some_and(|&phi| phi_lvalues[phi] == Some(lvalue)) {
                    continue;
                }
                let phi =
                    function.new_inst(InstKind::Phi(Vec::new()), ty, function.insts[lvalue].span);
                phi_lvalues[phi] = Some(lvalue);
                bb_phi_list[join].push(phi);
                queue.push(join);
            }
        }
    }

    // Each phi goes to the head of its block, so the newest ends up first.
    for (block, phis) in bb_phi_list.iter() {
        function.blocks[block].insts.splice(0..0, phis.iter().rev().copied());
    }
    phi_lvalues
}
