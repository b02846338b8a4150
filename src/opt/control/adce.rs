//! Dead code elimination: keeps only what leads to an output, a store or a result. Calls, branches
//! and whole loops go too.
//!
//! ```text
//! while (i < n) { s = s + square(i); i++; }    =>    return 0;
//! return 0;
//! ```
//!
//! An instruction is live if it has an effect, if a live one uses it, or if it is a branch that
//! decides whether a live one runs. A dead branch becomes a jump to where its arms meet (Cytron et
//! al., 1991, section 7.1). A loop or a call that may never end counts as an effect.

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::frontier_search::FrontierSearch;
use crate::ir::{BlockId, FuncId, Function, Inst, InstId, InstKind, Module, Value};
use crate::opt::support::alias::Aliases;
use crate::opt::support::evolution::termination::{doubtful_latches, turning_blocks};
use crate::support::id::{PrimaryMap, SecondaryMap, table_for};

pub(crate) fn run(module: &mut Module) {
    let aliases = Aliases::compute(module);
    module.each_function(|_, id, function| {
        let cfg = function.prune();
        let backward = Backward::new(&cfg);
        let is_live = mark(&aliases, id, function, &cfg, &backward);
        for block in function.blocks.keys() {
            let terminator = function.terminator(block);
            if !is_live[terminator]
                && let InstKind::Branch { .. } = function.exit(block)
            {
                *function.exit_mut(block) = InstKind::Jump(backward.where_paths_meet(block));
            }
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            for id in insts.extract_if(.., |&mut id| !is_live[id] && id != terminator) {
                function.remark(id, "No output, store or result depends on it.");
            }
            function.blocks[block].insts = insts;
        }
        function.prune();
        if 2 * function.size() < function.insts.len() {
            compact(function);
        }
    });
}

/// The [reversed](Cfg::reversed) graph.
struct Backward {
    graph: Cfg,
    postdominators: Dominators,
    /// The blocks from which no path leads to a return.
    endless: Vec<BlockId>,
}

impl Backward {
    fn new(cfg: &Cfg) -> Backward {
        let mut ends = cfg.ends();
        let mut graph = cfg.reversed(&ends);
        let mut postdominators = Dominators::compute(&graph);
        let endless: Vec<BlockId> = cfg
            .successors
            .keys()
            .filter(|block| !postdominators.is_reachable(block.next()))
            .collect();
        if !endless.is_empty() {
            ends.extend(&endless);
            graph = cfg.reversed(&ends);
            postdominators = Dominators::compute(&graph);
        }
        Backward { graph, postdominators, endless }
    }

    fn where_paths_meet(&self, block: BlockId) -> BlockId {
        self.postdominators
            .immediate(block.next())
            .expect("every block leads to the end")
            .previous()
    }
}

fn mark(
    aliases: &Aliases,
    id: FuncId,
    function: &Function,
    cfg: &Cfg,
    backward: &Backward,
) -> SecondaryMap<InstId, bool> {
    let has_effect = |kind: &InstKind| match kind {
        InstKind::Call { .. } => {
            let effects = aliases.effects(id, function, kind);
            !effects.is_silent() || effects.may_not_return
        }
        InstKind::Jump(_) | InstKind::Branch { .. } => false,
        _ => kind.has_effect(),
    };
    let mut worklist: Vec<InstId> =
        function.all_insts().filter(|(_, inst)| has_effect(&inst.kind)).map(|(id, _)| id).collect();
    worklist.extend(backward.endless.iter().map(|&block| function.terminator(block)));

    let mut marker = Marker {
        function,
        search: FrontierSearch::new(&backward.graph, &backward.postdominators),
        homes: function.homes(),
        is_live: table_for(&function.insts),
        has_live_code: table_for(&function.blocks),
    };
    marker.mark(worklist);
    // Most loops are live by now, and then it does not matter whether they end.
    if turning_blocks(function).any(|block| !marker.has_live_code[block]) {
        let latches = doubtful_latches(function, cfg, &Dominators::compute(cfg));
        marker.mark(latches.into_iter().map(|block| function.terminator(block)).collect());
    }
    marker.is_live
}

struct Marker<'a> {
    function: &'a Function,
    /// The branches that decide whether a block runs are its frontier in the backward graph.
    search: FrontierSearch<'a>,
    homes: SecondaryMap<InstId, BlockId>,
    is_live: SecondaryMap<InstId, bool>,
    has_live_code: SecondaryMap<BlockId, bool>,
}

impl Marker<'_> {
    fn mark(&mut self, mut worklist: Vec<InstId>) {
        let function = self.function;
        while let Some(id) = worklist.pop() {
            if std::mem::replace(&mut self.is_live[id], true) {
                continue;
            }
            function.insts[id].kind.for_each_operand(|value| worklist.extend(value.inst()));
            if let InstKind::Phi(incoming) = &function.insts[id].kind {
                worklist.extend(incoming.iter().map(|&(_, from)| function.terminator(from)));
            }
            if !std::mem::replace(&mut self.has_live_code[self.homes[id]], true) {
                self.search.for_each_new(self.homes[id].next(), |branch| {
                    worklist.push(function.terminator(branch.previous()))
                });
            }
        }
    }
}

/// Drops the deleted instructions from the arena, so that later passes have smaller tables.
fn compact(function: &mut Function) {
    let mut old = std::mem::take(&mut function.insts);
    let mut new_ids: SecondaryMap<InstId, InstId> = SecondaryMap::with_capacity(old.len());
    let mut insts = PrimaryMap::with_capacity(function.size());
    for id in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        let kind = std::mem::replace(&mut old[*id].kind, InstKind::Unreachable);
        new_ids[*id] = insts.push(Inst { kind, ..old[*id] });
        *id = new_ids[*id];
    }
    for inst in insts.values_mut() {
        inst.kind.for_each_operand_mut(|value| {
            *value = value.inst().map_or(*value, |id| Value::Inst(new_ids[id]))
        });
    }
    function.insts = insts;
}
