//! A function's loops, with the blocks that the loop passes need to find.
//!
//! ```text
//! preheader: br %header                     runs once, just before the loop
//! header:    %i = phi ...                   starts each trip (each iteration)
//!            ...
//! latch:     br %c, %header, %exit          ends each trip; its edge to the header is the back edge
//! ```
//!
//! A value is *invariant* in a loop if it is defined outside it, and so is the same in every trip.

use std::ops::Range;

use crate::analysis::cfg::Cfg;
use crate::analysis::dominators::Dominators;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, Function, InstId, InstKind, Value};
use crate::support::id::{SecondaryMap, table_for};

/// A loop with more levels of loops than this inside it is left alone, so that no block is looked
/// at more than this often.
const MAX_HEIGHT: u32 = 6;

pub(in crate::opt) struct Nest {
    pub cfg: Cfg,
    pub dominators: Dominators,
    /// Each comes before the loops inside it.
    pub loops: Vec<Loop>,
    pub homes: SecondaryMap<InstId, BlockId>,
    order: Vec<BlockId>,
    positions: SecondaryMap<BlockId, usize>,
    /// For a block in a loop, the last position of the innermost one.
    loop_ends: SecondaryMap<BlockId, Option<usize>>,
}

pub(in crate::opt) struct Loop {
    pub header: BlockId,
    /// The only way in. It ends in a jump.
    pub preheader: BlockId,
    /// The source of the back edge, if there is only one.
    pub latch: Option<BlockId>,
    /// It may still hold a cycle with two ways in, which `goto` can make.
    pub is_innermost: bool,
    pub is_outermost: bool,
    positions: Range<usize>,
}

impl Nest {
    /// Adds the preheaders that are missing. `None` if there are no loops.
    pub fn prepare(function: &mut Function) -> Option<Nest> {
        let mut cfg = function.prune();
        if cfg
            .successors
            .iter()
            .all(|(block, successors)| successors.iter().all(|&next| next > block))
        {
            return None;
        }
        let mut forest = Loops::compute(&cfg);
        let mut preheaders: SecondaryMap<BlockId, BlockId> = table_for(&function.blocks);
        for header in cfg.successors.keys().filter(|&block| forest.is_header(block)) {
            let outside = cfg.predecessors[header]
                .iter()
                .filter(|&&block| !forest.dominators.dominates(header, block));
            preheaders[header] = match outside.copied().collect::<Vec<_>>()[..] {
                [only] if cfg.successors[only].len() == 1 && !forest.is_header(only) => only,
                ref several => merge_edges(function, header, several),
            };
        }
        if function.blocks.len() > cfg.len() {
            cfg = function.cfg();
            forest = Loops::compute(&cfg);
        }

        let order = forest.contiguous_order();
        let mut positions = SecondaryMap::with_default(usize::MAX);
        positions.resize(cfg.len());
        order.iter().zip(0..).for_each(|(&block, position)| positions[block] = position);
        let lasts = forest.max_over_loops(|block| positions[block]);
        let deepest = forest.max_over_loops(|block| forest.depth(block));
        let is_wanted = |&&block: &&BlockId| {
            forest.is_header(block) && deepest[block] - forest.depth(block) <= MAX_HEIGHT
        };
        let loops = order.iter().filter(is_wanted).map(|&header| Loop {
            header,
            preheader: preheaders[header],
            latch: match cfg.predecessors[header][..] {
                [a, b] => Some(if a == preheaders[header] { b } else { a }),
                _ => None,
            },
            is_innermost: deepest[header] == forest.depth(header),
            is_outermost: forest.depth(header) == 1,
            positions: positions[header]..lasts[header] + 1,
        });
        let loops = loops.collect();
        let end = |block| (block, forest.innermost(block).map(|header| lasts[header]));
        let loop_ends = order.iter().copied().map(end).collect();
        Some(Nest {
            cfg,
            dominators: forest.dominators,
            loops,
            homes: function.homes(),
            order,
            positions,
            loop_ends,
        })
    }

    /// The blocks of the function, with each loop in one piece.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// The header first, and each definition before its uses.
    pub fn blocks(&self, of: &Loop) -> &[BlockId] {
        &self.order[of.positions.clone()]
    }

    pub fn contains(&self, outer: &Loop, block: BlockId) -> bool {
        outer.positions.contains(&self.positions[block])
    }

    /// Whether an edge between the two stays within one trip of the loop.
    pub fn precedes(&self, within: &Loop, from: BlockId, to: BlockId) -> bool {
        self.contains(within, to) && self.positions[from] < self.positions[to]
    }

    pub fn is_invariant(&self, within: &Loop, value: Value) -> bool {
        value.inst().is_none_or(|id| !self.contains(within, self.homes[id]))
    }

    /// Whether `value` is the result of a loop that is over when `later` starts.
    pub fn is_earlier_result(&self, later: &Loop, value: Value) -> bool {
        let end = value.inst().and_then(|id| self.loop_ends[self.homes[id]]);
        end.is_some_and(|end| end < later.positions.start)
    }

    pub fn insts<'a>(
        &'a self,
        function: &'a Function,
        of: &Loop,
    ) -> impl Iterator<Item = (InstId, &'a InstKind)> + use<'a> {
        self.blocks(of)
            .iter()
            .flat_map(|&block| function.insts_of(block))
            .map(|(id, inst)| (id, &inst.kind))
    }

    /// The edges that leave the loop.
    pub fn exits(&self, function: &Function, of: &Loop) -> Vec<(BlockId, BlockId)> {
        let edges = self.blocks(of).iter().flat_map(|&from| {
            function.exit(from).successors().into_iter().map(move |to| (from, to))
        });
        edges.filter(|&(_, to)| !self.contains(of, to)).collect()
    }

    /// If the loop tests at its bottom: the latch, and the block after the loop that it leads to.
    pub fn bottom_test(&self, of: &Loop) -> Option<(BlockId, BlockId)> {
        let latch = of.latch?;
        let exit = self.cfg.successors[latch].iter().find(|&&to| !self.contains(of, to))?;
        Some((latch, *exit))
    }

    /// The index in `loops` of the one that `header` heads.
    pub fn loop_number(&self, header: BlockId) -> Option<usize> {
        self.loops.binary_search_by_key(&self.positions[header], |it| it.positions.start).ok()
    }
}

/// Leads the edges from `entries`, which are in order, through one new block.
pub(in crate::opt) fn merge_edges(
    function: &mut Function,
    header: BlockId,
    entries: &[BlockId],
) -> BlockId {
    if let [only] = *entries {
        return function.split_edge(only, header);
    }
    let preheader = function
        .new_block(InstKind::Jump(header), function.insts[function.terminator(header)].span);
    entries.iter().for_each(|&entry| function.retarget(entry, header, preheader));
    for phi in function.phis(header).to_vec() {
        let outside = function
            .incoming_mut(phi)
            .extract_if(.., |(_, from)| entries.binary_search(from).is_ok())
            .collect();
        let merged = function.new_inst_for(phi, InstKind::Phi(outside), function.insts[phi].ty);
        let insts = &mut function.blocks[preheader].insts;
        insts.insert(insts.len() - 1, merged);
        function.incoming_mut(phi).push((Value::Inst(merged), preheader));
    }
    preheader
}
