//! Moves a computation down into the one arm of a branch that uses it.
//!
//! ```text
//! q = a / b;                        =>    if (c) s += a / b;
//! if (c) s += q;
//! ```
//!
//! An arm is a block with one predecessor, so nothing moves into a loop. Loads stay, since they
//! should start early. This is the simple case of Knoop, Rüthing and Steffen, "Partial Dead Code
//! Elimination", 1994.

use std::ops::Range;

use crate::analysis::dominators::Dominators;
use crate::ir::{BlockId, InstId, InstKind, Module, Value};
use crate::opt::support::is_harmless;
use crate::support::id::SecondaryMap;

/// Of nested branches.
const MAX_DEPTH: usize = 4;

pub(crate) fn run(module: &mut Module) {
    module.each_function(|_, _, function| {
        let cfg = function.prune();
        if cfg.len() == 1 {
            return;
        }
        let mut uses = Uses { dominators: Dominators::compute(&cfg), spans: SecondaryMap::new() };
        for &phi in function.blocks.keys().flat_map(|block| function.phis(block)) {
            function.incoming(phi).iter().for_each(|&(value, from)| uses.note(value, from));
        }
        // From the end, so that an instruction's users have found their places.
        let mut arrivals: SecondaryMap<BlockId, Vec<InstId>> = SecondaryMap::new();
        for block in cfg.reverse_postorder().into_iter().rev() {
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            insts.reverse();
            insts.retain(|&id| {
                let (kind, mut home) = (&function.insts[id].kind, block);
                let can_move = is_harmless(kind) || matches!(kind, InstKind::Binary { .. });
                for _ in (0..MAX_DEPTH).filter(|_| can_move) {
                    let mut arms =
                        cfg.successors[home].iter().filter(|&&to| cfg.predecessors[to].len() == 1);
                    let Some(&arm) = arms.find(|&&arm| uses.are_all_under(id, arm)) else { break };
                    home = arm;
                }
                if !matches!(kind, InstKind::Phi(_)) {
                    kind.for_each_operand(|value| uses.note(value, home));
                }
                arrivals[home].extend((home != block).then_some(id));
                home == block
            });
            insts.reverse();
            function.blocks[block].insts = insts;
        }
        for block in function.blocks.keys() {
            for &id in &arrivals[block] {
                function.remark(id, "Only one arm of a branch uses it.");
            }
            let phis = function.phis(block).len();
            function.blocks[block].insts.splice(phis..phis, arrivals[block].iter().rev().copied());
        }
    });
}

struct Uses {
    dominators: Dominators,
    /// What the blocks that use a value cover of the dominator tree, in preorder.
    spans: SecondaryMap<InstId, Option<Range<usize>>>,
}

impl Uses {
    fn note(&mut self, value: Value, user: BlockId) {
        let (Value::Inst(id), own) = (value, self.dominators.subtree(user)) else { return };
        let span = self.spans[id].get_or_insert(own.clone());
        *span = span.start.min(own.start)..span.end.max(own.end);
    }

    fn are_all_under(&self, id: InstId, block: BlockId) -> bool {
        let tree = self.dominators.subtree(block);
        self.spans[id].as_ref().is_some_and(|span| tree.start <= span.start && span.end <= tree.end)
    }
}
