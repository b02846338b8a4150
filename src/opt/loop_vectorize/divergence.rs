//! Which values are *uniform*, the same in all lanes that are on, and which are *varying*.
//!
//! ```text
//! row = i * n;                varying, as it depends on the trip
//! k = 0;
//! do {
//!   x = w[k];                 uniform: all lanes are at the same k
//!   if (a[row + k] > 0)       a divergent branch: lanes go both ways
//!     y = 1;
//!   else y = 2;               so y varies, though 1 and 2 do not
//! } while (++k < n);
//! ```
//!
//! Each side of a divergent branch passes a label down its paths, and where two labels meet, lanes
//! arrive by different ways (Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD
//! Divergence on Reducible Control Flow Graphs", 2021).

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::body::{Body, Position, TOP};
use crate::ir::{Function, InstId, InstKind, Value};

pub(super) struct Divergence {
    varying: FxHashSet<InstId>,
    pub nodes: Vec<Facts>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// Lanes leave this block by different ways or, for a loop's end, after different trips.
    pub diverges: bool,
    /// Lanes arrive by different ways, or at different times.
    pub is_join: bool,
    /// Some lanes that are on in the node's parent do not get here.
    pub loses_lanes: bool,
}

impl Divergence {
    /// `sources` vary whatever their operands are, and so do the phis at the top.
    pub fn new(
        function: &Function,
        body: &Body<'_>,
        sources: impl Iterator<Item = InstId>,
    ) -> Self {
        let mut this = Divergence {
            varying: sources.collect(),
            nodes: vec![Facts::default(); body.nodes.len()],
        };
        this.nodes[TOP].is_join = true;
        while this.sweep(function, body) {}
        this
    }

    /// Returns whether anything is new.
    fn sweep(&mut self, function: &Function, body: &Body<'_>) -> bool {
        let mut has_changed = false;
        for (position, id, kind) in body.insts(function) {
            let mut varies = matches!(kind, InstKind::Phi(_)) && self.nodes[position].is_join;
            kind.for_each_operand(|value| varies |= self.varies_at(body, value, position));
            if varies && self.varying.insert(id) {
                has_changed = true;
                if kind.is_terminator() && body.nodes[position].successors.len() == 2 {
                    self.split(body, position, &body.nodes[position].successors);
                }
            }
        }
        has_changed
    }

    /// Follows the lanes from `branch` until they are together again.
    fn split(&mut self, body: &Body<'_>, branch: Position, ways: &[Position]) {
        self.nodes[branch].diverges = true;
        let mut labels: BTreeMap<Position, Position> = ways.iter().map(|&way| (way, way)).collect();
        while labels.len() > 1
            && let Some((position, label)) = labels.pop_first()
        {
            let node = &body.nodes[position];
            self.nodes[position].loses_lanes |= branch >= node.parent;
            if node.block.is_none() && body.is_below(node.header, branch) {
                // Some lanes go round again, while the others have left the loop.
                if !self.nodes[position].diverges {
                    let exits = body.exits(node.header);
                    exits.iter().for_each(|&exit| self.nodes[exit].is_join = true);
                    self.split(body, position, &exits);
                }
                return;
            }
            for &next in &node.successors {
                if *labels.entry(next).or_insert(label) != label {
                    self.nodes[next].is_join = true;
                    labels.insert(next, next);
                }
            }
        }
    }

    pub fn varies(&self, id: InstId) -> bool {
        self.varying.contains(&id)
    }

    pub fn varies_at(&self, body: &Body<'_>, value: Value, user: Position) -> bool {
        value.inst().is_some_and(|id| self.varies(id)) || self.outlives_its_lanes(body, value, user)
    }

    /// Whether `value` is from a loop before `user` that went on after some lanes had left. Each
    /// lane must then see the value of its own last trip.
    pub fn outlives_its_lanes(&self, body: &Body<'_>, value: Value, user: Position) -> bool {
        let loops = body.home(value).into_iter().flat_map(|home| body.inner_loops(home));
        loops.take_while(|&it| !body.is_below(it, user)).any(|it| self.is_uneven(body, it))
    }

    /// Whether lanes leave the loop of `header` after different trips.
    pub fn is_uneven(&self, body: &Body<'_>, header: Position) -> bool {
        self.nodes[body.nodes[header].last].diverges
    }
}
