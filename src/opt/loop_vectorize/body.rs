//! One trip of a loop, as a list of blocks in the order in which the wave will run them.
//!
//! Lanes may take different branches, so the wave has to run both arms of an `if`, one after the
//! other. That needs an order in which every edge leads forward. Each back edge is therefore taken
//! to lead to an extra node, the *end* of its loop.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::decision::Obstacle;
use crate::ir::{BlockId, Function, InstId, InstKind, Value};
use crate::opt::support::evolution::polynomial::Atom;
use crate::opt::support::nest::{Loop, Nest};
use crate::support::source::Span;

/// The place of a [`Node`] in the order. A loop is known by that of its header.
pub(super) type Position = usize;

/// The header of the loop that is to be shared.
pub(super) const TOP: Position = 0;

/// Edges lead forward, and the nodes below each one in the tree of parents follow it in one piece.
/// So a part of the body that no lane has entered can be jumped over.
pub(super) struct Body<'a> {
    pub nest: &'a Nest,
    pub nodes: Vec<Node<'a>>,
    positions: FxHashMap<BlockId, Position>,
}

/// A block, or the *end* of a loop, to which its back edge is taken to lead.
pub(super) struct Node<'a> {
    /// `None` for an end.
    pub block: Option<BlockId>,
    /// Without the edges that leave the body.
    pub successors: SmallVec<[Position; 2]>,
    /// The immediate dominator or, if that is in a loop that this node follows, its preheader.
    pub parent: Position,
    /// The last node below this one. For a header, its loop's end.
    pub last: Position,
    /// The innermost loop that the node is in.
    pub header: Position,
    /// The loop that it is the header of.
    pub heads: Option<&'a Loop>,
}

impl<'a> Body<'a> {
    /// `loops` are the loop itself and then those inside it.
    pub fn new(function: &Function, nest: &'a Nest, loops: &'a [Loop]) -> Result<Self, Obstacle> {
        if loops.iter().any(|it| it.latch.is_none()) {
            return Err(Obstacle::Shape);
        }
        let mut children: FxHashMap<BlockId, Vec<BlockId>> = FxHashMap::default();
        let mut innermost = FxHashMap::default();
        for it in loops {
            innermost.extend(nest.blocks(it).iter().map(|&block| (block, it)));
        }
        for &block in &nest.blocks(&loops[0])[1..] {
            let mut parent = nest.dominators.immediate(block).expect("the header dominates it");
            while !nest.contains(innermost[&parent], block) {
                parent = innermost[&parent].preheader;
            }
            children.entry(parent).or_default().push(block);
        }
        let mut body = Body { nest, nodes: Vec::new(), positions: FxHashMap::default() };
        body.add_subtree(loops[0].header, TOP, &children, &innermost);
        body.add_edges(function)?;
        Ok(body)
    }

    fn add_subtree(
        &mut self,
        block: BlockId,
        parent: Position,
        children: &FxHashMap<BlockId, Vec<BlockId>>,
        innermost: &FxHashMap<BlockId, &'a Loop>,
    ) {
        let (position, it) = (self.nodes.len(), innermost[&block]);
        self.positions.insert(block, position);
        let header = self.positions[&it.header];
        let node = |block, parent, last, heads| Node {
            block,
            successors: SmallVec::new(),
            parent,
            last,
            header,
            heads,
        };
        self.nodes.push(node(Some(block), parent, position, (it.header == block).then_some(it)));
        for &child in children.get(&block).into_iter().flatten() {
            self.add_subtree(child, position, children, innermost);
        }
        if it.header == block {
            self.nodes.push(node(None, position, self.nodes.len(), None));
        }
        self.nodes[position].last = self.nodes.len() - 1;
    }

    fn add_edges(&mut self, function: &Function) -> Result<(), Obstacle> {
        for from in 0..self.nodes.len() {
            let Some(block) = self.nodes[from].block else { continue };
            let targets = function.exit(block).successors().into_iter();
            let successors: SmallVec<_> = targets.filter_map(|to| self.target(from, to)).collect();
            // A cycle with two ways in has no header.
            if successors.iter().any(|&to| to <= from) {
                return Err(Obstacle::Shape);
            }
            self.nodes[from].successors = successors;
        }
        Ok(())
    }

    /// Where a branch from `from` to `block` leads. `None` if it leaves the body.
    pub fn target(&self, from: Position, block: BlockId) -> Option<Position> {
        let to = *self.positions.get(&block)?;
        Some(if self.nodes[to].heads.is_some() && self.is_below(to, from) {
            self.nodes[to].last
        } else {
            to
        })
    }

    /// A node is below itself, and a loop is what is below its header.
    pub fn is_below(&self, above: Position, node: Position) -> bool {
        (above..=self.nodes[above].last).contains(&node)
    }

    pub fn shared_loop(&self) -> &'a Loop {
        self.loop_at(TOP)
    }

    pub fn loop_at(&self, header: Position) -> &'a Loop {
        self.nodes[header].heads.expect("this is a header")
    }

    /// The header of the loop whose trips `atom` counts.
    pub fn counted_by(&self, atom: Atom) -> Option<Position> {
        let Atom::Trip(number) = atom else { return None };
        Some(self.position(self.nest.loops[number].header))
    }

    /// The inner loops that `node` is in, from the inside out.
    pub fn inner_loops(&self, node: Position) -> impl Iterator<Item = Position> {
        let outer = |&header: &Position| Some(self.nodes[self.nodes[header].parent].header);
        std::iter::successors(Some(self.nodes[node].header), outer).take_while(|&it| it != TOP)
    }

    /// The nodes after the loop of `header` that it leads to.
    pub fn exits(&self, header: Position) -> Vec<Position> {
        let inside = &self.nodes[header..=self.nodes[header].last];
        let targets = inside.iter().flat_map(|node| &node.successors).copied();
        let mut exits: Vec<_> = targets.filter(|&to| !self.is_below(header, to)).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    /// Whether every trip that goes round the loop of `header` again has passed `node`.
    pub fn runs_in_each_trip_of(&self, header: Position, node: Position) -> bool {
        let latch = self.loop_at(header).latch;
        self.nodes[node]
            .block
            .zip(latch)
            .is_some_and(|(block, latch)| self.nest.dominators.dominates(block, latch))
    }

    pub fn position(&self, block: BlockId) -> Position {
        self.positions[&block]
    }

    /// `None` for a value from outside the loop, which is the same in every trip.
    pub fn home(&self, value: Value) -> Option<Position> {
        self.positions.get(&self.nest.homes[value.inst()?]).copied()
    }

    /// An earlier loop may be shared too. Then it leaves its results, but not what they are made of.
    pub fn stays_whole(&self, value: Value) -> bool {
        self.nest.is_earlier_result(self.shared_loop(), value)
    }

    pub fn blocks(&self) -> impl Iterator<Item = (Position, BlockId)> {
        self.nodes.iter().enumerate().filter_map(|(position, node)| Some((position, node.block?)))
    }

    pub fn insts(
        &self,
        function: &'a Function,
    ) -> impl Iterator<Item = (Position, InstId, &'a InstKind)> {
        self.blocks().flat_map(move |(position, block)| {
            function.insts_of(block).map(move |(id, inst)| (position, id, &inst.kind))
        })
    }

    /// The condition that chooses between two nodes of the body.
    pub fn condition(&self, function: &Function, node: Position) -> Option<Value> {
        match *function.exit(self.nodes[node].block?) {
            InstKind::Branch { condition, .. } if self.nodes[node].successors.len() == 2 => {
                Some(condition)
            }
            _ => None,
        }
    }

    /// A header phi's first value, and what the back edge gives it.
    pub fn start_and_next(&self, function: &Function, phi: InstId) -> (Value, Value) {
        let it = self.loop_at(self.position(self.nest.homes[phi]));
        let latch = it.latch.expect("each loop of a body has one");
        (function.incoming_from(phi, it.preheader), function.incoming_from(phi, latch))
    }
}

/// Where a loop is in the source: at its test.
pub(super) fn test_span(function: &Function, nest: &Nest, it: &Loop) -> Span {
    let first_exit = || nest.exits(function, it).first().map(|&(from, _)| from);
    let block = nest.bottom_test(it).map(|test| test.0).or_else(first_exit);
    function.insts[function.terminator(block.unwrap_or(it.header))].span
}
