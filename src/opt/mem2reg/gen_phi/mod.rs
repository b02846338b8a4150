//! Step 2, `genPhi`: puts an empty phi wherever two definitions of a variable can meet.
//!
//! They meet in the dominance frontier of a block that stores to the variable. A phi is a definition
//! too, so the frontier of its own block gets one as well, and so on: the *iterated* frontier.
//!
//! In `gcd`, `label12` stores to `a`, `b` and `rest`, and its frontier is `label7`. So `a` and `b`
//! each get a phi there. `rest` does not, because step 1 has left no load of it that could read one.
//! Leaving out such variables is called *semi-pruned* placement (Briggs et al., 1998).
//!
//! [`place_phis`] is the algorithm. It can be quadratic, so [`huge`] stands in for it where a
//! function is large enough for that to matter. A first reading can skip that file.

mod huge;

use super::{Event, LocalVarOp, PhiLvalues, Variables};
use crate::analysis::cfg::{BlockList, Cfg};
use crate::analysis::dominators::Dominators;
use crate::analysis::frontiers::{Frontiers, dominance_frontiers};
use crate::ir::{BlockId, Function, InstId, InstKind};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

/// The blocks that store to each variable.
type DefinedInBlock = SecondaryMap<InstId, BlockList>;

/// The phis that each basic block is to get.
type BbPhiList = SecondaryMap<BlockId, Vec<Placement>>;

#[derive(Clone, Copy)]
struct Placement {
    lvalue: InstId,
    /// The defining block in whose frontier the phi lies. Only `toyc explain` needs it.
    cause: BlockId,
}

pub(super) fn gen_phi(
    function: &mut Function,
    cfg: &Cfg,
    variables: &Variables,
    events: &mut Recorder<Event>,
) -> PhiLvalues {
    // The lab's "globals" are not global variables, but locals that live across blocks: those
    // that are still loaded after step 1.
    let mut is_global: SecondaryMap<InstId, bool> = SecondaryMap::new();
    for (_, inst) in function.all_insts() {
        if let Some(LocalVarOp::Load { lvalue }) = variables.local_var_op(&inst.kind) {
            is_global[lvalue] = true;
        }
    }
    let globals = Vec::from_iter(is_global.keys().filter(|&lvalue| is_global[lvalue]));
    events.record(|| Event::Collected {
        globals: globals.clone(),
        defined_in_block: defining_blocks(function, variables, |_| true),
    });
    events.record(|| Event::Frontiers(huge::frontiers_to_show(cfg)));
    if globals.is_empty() {
        return PhiLvalues::new();
    }

    let defined_in_block = defining_blocks(function, variables, |lvalue| is_global[lvalue]);
    let dominators = Dominators::compute(cfg);
    let bb_phi_list = if huge::is_huge(cfg, &globals) {
        let search = huge::Search::new(cfg, &dominators, &globals, &defined_in_block);
        search.place_phis(function, variables, events)
    } else {
        place_phis(&globals, &defined_in_block, &dominance_frontiers(cfg, &dominators))
    };
    insert_phis(function, &bb_phi_list, events)
}

fn defining_blocks(
    function: &Function,
    variables: &Variables,
    is_wanted: impl Fn(InstId) -> bool,
) -> DefinedInBlock {
    let mut defined_in_block = DefinedInBlock::new();
    for block in function.blocks.keys() {
        for (_, inst) in function.insts_of(block) {
            if let Some(LocalVarOp::Store { lvalue, .. }) = variables.local_var_op(&inst.kind)
                && is_wanted(lvalue)
            {
                defined_in_block[lvalue].push(block);
            }
        }
    }
    defined_in_block
}

fn place_phis(
    globals: &[InstId],
    defined_in_block: &DefinedInBlock,
    frontiers: &Frontiers,
) -> BbPhiList {
    let mut bb_phi_list = BbPhiList::new();
    for &lvalue in globals {
        // The defining blocks whose frontiers are still to be looked at.
        let mut queue = defined_in_block[lvalue].clone();
        while let Some(block) = queue.pop() {
            for &join in &frontiers[block] {
                if !has_phi(&bb_phi_list[join], lvalue) {
                    bb_phi_list[join].push(Placement { lvalue, cause: block });
                    // The new phi defines the variable in `join`.
                    queue.push(join);
                }
            }
        }
    }
    bb_phi_list
}

/// Variables are handled one at a time, so the phi would be the newest.
fn has_phi(phis: &[Placement], lvalue: InstId) -> bool {
    phis.last().is_some_and(|phi| phi.lvalue == lvalue)
}

/// Each phi goes to the head of its block, so the newest ends up first.
fn insert_phis(
    function: &mut Function,
    bb_phi_list: &BbPhiList,
    events: &mut Recorder<Event>,
) -> PhiLvalues {
    let mut phi_lvalues = PhiLvalues::new();
    for (join, placements) in bb_phi_list.iter() {
        let mut phis = Vec::new();
        for &Placement { lvalue, cause } in placements.iter().rev() {
            let InstKind::Alloca(ty, _) = function.insts[lvalue].kind else {
                unreachable!("an lvalue is an alloca")
            };
            let phi = function.new_inst_for(lvalue, InstKind::Phi(Vec::new()), ty);
            phi_lvalues[phi] = Some(lvalue);
            events.record(|| Event::Phi { phi, lvalue, join, cause });
            phis.push(phi);
        }
        function.blocks[join].insts.splice(0..0, phis);
    }
    phi_lvalues
}
