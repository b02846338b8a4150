//! Places the phis of a huge function, in nearly linear time. A first reading can skip this.
//!
//! Two things are quadratic in N nested loops. The frontiers have N² entries, so here they are
//! searched and never listed. And a variable N blocks deep gets a phi at each of the N joins around
//! it, where it is dead. So beyond a budget the placement is *pruned*: a phi goes only where its
//! variable is live.

use super::{BbPhiList, DefinedInBlock, Placement, has_phi};
use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::frontier_search::FrontierSearch;
use crate::analysis::frontiers::{Frontiers, dominance_frontiers};
use crate::analysis::liveness::{Access, Accesses, Liveness};
use crate::ir::{BlockId, Function, InstId};
use crate::opt::mem2reg::{Event, LocalVarOp, Variables};
use crate::support::recorder::Recorder;

const MAX_ORDINARY_BLOCKS: usize = 1000;
/// The budget, in operands of phis.
const MIN_BUDGET: usize = 100_000;
const BUDGET_PER_INST: usize = 4;

/// An ordinary function stays within the budget even with a phi for each variable at each join.
pub(super) fn is_huge(cfg: &Cfg, globals: &[InstId]) -> bool {
    let edges: usize = cfg.successors.values().map(|successors| successors.len()).sum();
    cfg.len() > MAX_ORDINARY_BLOCKS || globals.len().saturating_mul(edges) > MIN_BUDGET
}

/// `None` if there are too many to list.
pub(super) fn frontiers_to_show(cfg: &Cfg) -> Option<Frontiers> {
    const MAX_ENTRIES_PER_BLOCK: usize = 16;
    let dominators = Dominators::compute(cfg);
    let (mut search, mut entries) = (FrontierSearch::new(cfg, &dominators), 0);
    let are_few = cfg.reverse_postorder().into_iter().all(|block| {
        search.restart();
        search.for_each_new(block, |_| entries += 1);
        entries <= MAX_ENTRIES_PER_BLOCK * cfg.len()
    });
    are_few.then(|| dominance_frontiers(cfg, &dominators))
}

pub(super) struct Search<'a> {
    cfg: &'a Cfg,
    frontiers: FrontierSearch<'a>,
    globals: &'a [InstId],
    defined_in_block: &'a DefinedInBlock,
}

impl<'a> Search<'a> {
    pub fn new(
        cfg: &'a Cfg,
        dominators: &'a Dominators,
        globals: &'a [InstId],
        defined_in_block: &'a DefinedInBlock,
    ) -> Self {
        Search { cfg, frontiers: FrontierSearch::new(cfg, dominators), globals, defined_in_block }
    }

    pub fn place_phis(
        mut self,
        function: &Function,
        variables: &Variables,
        events: &mut Recorder<Event>,
    ) -> BbPhiList {
        let budget = MIN_BUDGET + BUDGET_PER_INST * function.insts.len();
        self.place_within(budget, |_, _| true).unwrap_or_else(|| {
            events.record(|| Event::Pruned);
            let liveness = live_variables(function, self.cfg, variables);
            let is_live = |lvalue, join| liveness.contains(liveness.live_in[join], lvalue);
            self.place_within(usize::MAX, is_live).expect("this budget has no end")
        })
    }

    /// The worklist of [`super::place_phis`]. `None` if the phis have too many operands.
    fn place_within(
        &mut self,
        budget: usize,
        is_wanted: impl Fn(InstId, BlockId) -> bool,
    ) -> Option<BbPhiList> {
        let (mut bb_phi_list, mut operands) = (BbPhiList::new(), 0);
        for &lvalue in self.globals {
            let mut queue = self.defined_in_block[lvalue].clone();
            self.frontiers.restart();
            while let Some(block) = queue.pop() {
                self.frontiers.for_each_new(block, |join| {
                    if !has_phi(&bb_phi_list[join], lvalue) && is_wanted(lvalue, join) {
                        bb_phi_list[join].push(Placement { lvalue, cause: block });
                        queue.push(join);
                        operands += self.cfg.predecessors[join].len();
                    }
                });
            }
            if operands > budget {
                return None;
            }
        }
        Some(bb_phi_list)
    }
}

fn live_variables(function: &Function, cfg: &Cfg, variables: &Variables) -> Liveness<InstId> {
    let mut accesses = Accesses::new(cfg);
    for block in function.blocks.keys() {
        for (_, inst) in function.insts_of(block) {
            match variables.local_var_op(&inst.kind) {
                Some(LocalVarOp::Load { lvalue }) => accesses.add(block, Access::Read(lvalue)),
                Some(LocalVarOp::Store { lvalue, .. }) => {
                    accesses.add(block, Access::Write(lvalue))
                }
                None => {}
            }
        }
    }
    Liveness::solve(cfg, &accesses)
}

#[test]
fn places_the_same_phis_as_the_plain_worklist() {
    use crate::support::id::EntityRef;

    let mut rng = fastrand::Rng::with_seed(5);
    let (globals, mut total) = ([0, 1, 2, 3].map(InstId::new), 0);
    for _ in 0..500 {
        let cfg = Cfg::random(&mut rng);
        let mut defined_in_block = DefinedInBlock::new();
        for lvalue in globals {
            defined_in_block[lvalue] = cfg.successors.keys().filter(|_| rng.u8(..4) == 0).collect();
        }
        let dominators = Dominators::compute(&cfg);
        let frontiers = dominance_frontiers(&cfg, &dominators);
        let mut search = Search::new(&cfg, &dominators, &globals, &defined_in_block);
        let plain = super::place_phis(&globals, &defined_in_block, &frontiers);
        let searched = search.place_within(usize::MAX, |_, _| true).unwrap();
        for block in cfg.successors.keys() {
            let lvalues =
                |list: &BbPhiList| Vec::from_iter(list[block].iter().map(|phi| phi.lvalue));
            assert_eq!(lvalues(&searched), lvalues(&plain));
            total += plain[block].len();
        }
    }
    assert!(total > 500);
}
