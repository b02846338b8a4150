//! Draws the dominator tree. Each leaf has a column, and a block stands above its first child.

use super::{Drawing, Edge, Point, Rectangle};
use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::dominators::Dominators;
use crate::support::id::{EntityRef, SecondaryMap};

const NODE: Point = [84, 24];
const GAP: Point = [10, 24];

pub(in crate::views::report) fn draw_dominator_tree(cfg: &Cfg, dominators: &Dominators) -> Drawing {
    // Backwards, since the walk below takes the last child first.
    let mut children: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
    for block in cfg.reverse_postorder().into_iter().rev() {
        dominators.immediate(block).into_iter().for_each(|parent| children[parent].push(block));
    }
    let roots = cfg.successors.keys().rev().filter(|&block| dominators.immediate(block).is_none());
    let mut pending: Vec<(BlockId, u32)> = roots.map(|root| (root, 0)).collect();

    let mut corners: SecondaryMap<BlockId, Point> = SecondaryMap::new();
    let (mut column, mut rows) = (0, 0);
    while let Some((block, row)) = pending.pop() {
        corners[block] = corner(column, row);
        pending.extend(children[block].iter().map(|&child| (child, row + 1)));
        column += u32::from(children[block].is_empty());
        rows = rows.max(row + 1);
    }

    let node = |block| {
        let [x, y] = corners[block];
        Rectangle { x, y, width: NODE[0], height: NODE[1] }
    };
    let edge = |child: BlockId| {
        let parent = dominators.immediate(child)?;
        let [from, to] = [parent, child].map(|block| corners[block][0] + NODE[0] / 2);
        let top = corners[child][1];
        let points =
            vec![[from, top - GAP[1]], [from, top - GAP[1] / 2], [to, top - GAP[1] / 2], [to, top]];
        Some(Edge { from: parent.index(), to: child.index(), is_back: false, label: "", points })
    };
    Drawing {
        size: corner(column, rows),
        nodes: cfg.successors.keys().map(node).collect(),
        edges: cfg.successors.keys().filter_map(edge).collect(),
        loops: Vec::new(),
    }
}

fn corner(column: u32, row: u32) -> Point {
    [GAP[0] + column * (NODE[0] + GAP[0]), GAP[1] + row * (NODE[1] + GAP[1])]
}
