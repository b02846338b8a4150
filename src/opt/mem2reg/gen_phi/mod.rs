//! Step 2, `genPhi`: puts an empty phi wherever two definitions of a variable can meet.
//!
//! They meet in the dominance frontier of a defining block. A phi is a definition too, so the
//! frontier is *iterated*. The placement is *semi-pruned*: a variable that no block reads on
//! entry gets no phis at all.
//!
//! That still gives a variable N blocks deep a phi at each of the N joins around it, where it is
//! dead. Beyond a budget that ordinary programs never reach, the placement is *pruned* instead: a
//! phi goes only where its variable is live.

use super::{Event, LocalVarOp, PhiLvalues, Variables};
use crate::analysis::cfg::{BlockList, Cfg};
use crate::analysis::dominators::Dominators;
use crate::analysis::frontier_search::FrontierSearch;
use crate::analysis::frontiers::dominance_frontiers;
use crate::analysis::liveness::{Accesses, Liveness};
use crate::ir::{BlockId, Function, InstId, InstKind, Type};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::recorder::Recorder;

/// The budget, in operands of phis.
const MIN_BUDGET: usize = 100_000;
const BUDGET_PER_INST: usize = 4;

/// A phi that is to be made, and the defining block in whose frontier it lies.
#[derive(Clone, Copy)]
struct Placement {
    lvalue: InstId,
    ty: Type,
    cause: BlockId,
}

pub(super) fn gen_phi(
    function: &mut Function,
    cfg: &Cfg,
    variables: &Variables,
    events: &mut Recorder<Event>,
) -> PhiLvalues {
    // The lab's "globals" are not global variables, but locals that live across blocks. Each is
    // listed with the type of its value.
    let mut globals: SecondaryMap<InstId, Option<Type>> = SecondaryMap::new();
    let mut defined_in_block: SecondaryMap<InstId, BlockList> = table_for(&function.insts);
    for block in function.blocks.keys() {
        for (_, inst) in function.insts_of(block) {
            match variables.local_var_op(&inst.kind) {
                Some(LocalVarOp::Load { lvalue }) => globals[lvalue] = Some(inst.ty),
                Some(LocalVarOp::Store { lvalue, .. }) => defined_in_block[lvalue].push(block),
                None => {}
            }
        }
    }

    events.record(|| Event::Collected {
        globals: globals.keys().filter(|&lvalue| globals[lvalue].is_some()).collect(),
        defined_in_block: defined_in_block.clone(),
    });

    let dominators = Dominators::compute(cfg);
    events.record(|| Event::Frontiers(dominance_frontiers(cfg, &dominators)));
    let mut frontiers = FrontierSearch::new(cfg, &dominators);
    let mut place = |budget, is_wanted: &dyn Fn(InstId, BlockId) -> bool| {
        let mut bb_phi_list: SecondaryMap<BlockId, Vec<Placement>> = SecondaryMap::new();
        let mut steps = 0;
        for (lvalue, ty) in globals.iter().filter_map(|(lvalue, &ty)| Some((lvalue, ty?))) {
            let mut queue = defined_in_block[lvalue].clone();
            frontiers.restart();
            while let Some(block) = queue.pop() {
                frontiers.for_each_new(block, |join| {
                    // Variables are handled one at a time, so its phi would be the newest.
                    let has_phi = bb_phi_list[join].last().is_some_and(|phi| phi.lvalue == lvalue);
                    if !has_phi && is_wanted(lvalue, join) {
                        bb_phi_list[join].push(Placement { lvalue, ty, cause: block });
                        queue.push(join);
                        steps += cfg.predecessors[join].len();
                    }
                });
            }
            (steps <= budget).then_some(())?;
        }
        Some(bb_phi_list)
    };
    let bb_phi_list = place(MIN_BUDGET + BUDGET_PER_INST * function.insts.len(), &|_, _| true)
        .or_else(|| {
            events.record(|| Event::Pruned);
            let liveness = live_variables(function, cfg, variables);
            place(usize::MAX, &|lvalue, join| liveness.contains(liveness.live_in[join], lvalue))
        });

    // Each phi goes to the head of its block, so the newest ends up first.
    let mut phi_lvalues = PhiLvalues::new();
    for (block, list) in bb_phi_list.iter().flat_map(SecondaryMap::iter) {
        let phis = list.iter().rev().map(|&Placement { lvalue, ty, cause }| {
            let phi = function.new_inst(InstKind::Phi(Vec::new()), ty, function.insts[lvalue].span);
            phi_lvalues[phi] = Some(lvalue);
            events.record(|| Event::Phi { phi, lvalue, join: block, cause });
            phi
        });
        let phis: Vec<InstId> = phis.collect();
        function.blocks[block].insts.splice(0..0, phis);
    }
    phi_lvalues
}

fn live_variables(function: &Function, cfg: &Cfg, variables: &Variables) -> Liveness<InstId> {
    let mut accesses = Accesses::new();
    for block in function.blocks.keys() {
        for (_, inst) in function.insts_of(block) {
            match variables.local_var_op(&inst.kind) {
                Some(LocalVarOp::Load { lvalue }) => accesses.read(block, lvalue),
                Some(LocalVarOp::Store { lvalue, .. }) => accesses.write(block, lvalue),
                None => {}
            }
        }
    }
    Liveness::solve(cfg, &accesses)
}
