//! Draws control-flow graphs and dominator trees.
//!
//! A general layered layout shuffles nodes to avoid crossings, and takes quadratic time. A program
//! has more structure than a graph: [`grid`] places its blocks as the source nests them, and
//! [`routes`] leads the edges through the gaps between the rows and columns.

mod grid;
mod routes;
mod tree;

use serde::Serialize;

pub(super) use self::routes::draw_cfg;
pub(super) use self::tree::draw_dominator_tree;

/// In pixels, from the top left.
type Point = [u32; 2];

#[derive(Serialize)]
pub(super) struct Drawing {
    size: Point,
    /// For each block.
    nodes: Vec<Rectangle>,
    edges: Vec<Edge>,
    /// Each header with the frame around its loop. Outer loops come first.
    loops: Vec<(usize, Rectangle)>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Rectangle {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Edge {
    from: usize,
    to: usize,
    is_back: bool,
    /// `T` or `F`, for a conditional branch.
    label: &'static str,
    points: Vec<Point>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::cfg::Cfg;
    use crate::analysis::loops::Loops;
    use crate::support::id::EntityRef;

    /// Whether the box with the corners `a` and `b` reaches into `node`.
    fn cuts(a: Point, b: Point, node: &Rectangle) -> bool {
        a[0].max(b[0]) > node.x
            && a[0].min(b[0]) < node.x + node.width
            && a[1].max(b[1]) > node.y
            && a[1].min(b[1]) < node.y + node.height
    }

    fn overlap(a: &Rectangle, b: &Rectangle) -> bool {
        cuts([a.x, a.y], [a.x + a.width, a.y + a.height], b)
    }

    fn check_nodes_are_clear(drawing: &Drawing) {
        for (index, node) in drawing.nodes.iter().enumerate() {
            assert!(
                node.x + node.width <= drawing.size[0] && node.y + node.height <= drawing.size[1]
            );
            assert!(!drawing.nodes[..index].iter().any(|other| overlap(node, other)));
            let mut pieces = drawing.edges.iter().flat_map(|edge| edge.points.windows(2));
            assert!(!pieces.any(|piece| cuts(piece[0], piece[1], node)));
        }
    }

    /// Edges may run together only if they are going to the same block.
    fn check_edges_are_apart(drawing: &Drawing) {
        let pieces = drawing
            .edges
            .iter()
            .flat_map(|edge| edge.points.windows(2).map(|piece| (edge.to, piece)));
        for (to, a) in pieces.clone() {
            for (_, b) in pieces.clone().filter(|&(other, _)| other != to) {
                for (along, across) in [(0, 1), (1, 0)] {
                    let is_in_line =
                        [a[1], b[0], b[1]].iter().all(|point| point[across] == a[0][across]);
                    let [a, b] = [a, b].map(|piece| [piece[0][along], piece[1][along]]);
                    let start = a[0].min(a[1]).max(b[0].min(b[1]));
                    assert!(!is_in_line || start >= a[0].max(a[1]).min(b[0].max(b[1])));
                }
            }
        }
    }

    #[test]
    fn nothing_overlaps_and_a_frame_holds_exactly_its_loop() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let cfg = Cfg::random(&mut rng);
            let loops = Loops::compute(&cfg);
            check_nodes_are_clear(&draw_dominator_tree(&cfg, &loops.dominators));
            let drawing = draw_cfg(&cfg, &loops);
            check_nodes_are_clear(&drawing);
            check_edges_are_apart(&drawing);
            assert_eq!(drawing.edges.len(), cfg.successors.values().flatten().count());
            for (header, frame) in &drawing.loops {
                for block in cfg.successors.keys() {
                    let mut around =
                        std::iter::successors(loops.innermost(block), |&inner| loops.parent(inner));
                    let is_member = around.any(|own| own.index() == *header);
                    assert_eq!(overlap(frame, &drawing.nodes[block.index()]), is_member);
                }
            }
        }
    }
}
