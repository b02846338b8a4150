//! Leads the edges around the blocks of a grid, and turns the grid into pixels.
//!
//! An edge leaves a block at the bottom and enters one at the top. In between it runs along
//! *channels*: the gaps above each row and left of each column. A channel is as wide as the tracks
//! that it needs, which are handed out like registers in linear scan.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::grid::{Cell, Grid, place};
use super::{Drawing, Edge, Point, Rectangle};
use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::loops::Loops;
use crate::support::id::{EntityRef, SecondaryMap};

const NODE: Point = [156, 42];
/// Between a block and the nearest track, and between two tracks.
const MARGIN: Point = [16, 14];
const TRACK: u32 = 7;
/// How far from a block's left side the edges meet it. No two kinds share a line.
const STRAIGHT_PORT: u32 = NODE[0] / 2;
const BACK_ENTRY_PORT: u32 = 22;
const BACK_EXIT_PORTS: [u32; 2] = [44, 58];
const EXIT_PORTS: [u32; 2] = [108, 132];

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// To the next block in the column.
    Straight,
    /// Down the column, which is free, and across just above the target.
    Down,
    /// Across, along the channel left of this column, and across again.
    Around(usize),
}

#[derive(Clone, Copy)]
struct Route {
    from: BlockId,
    to: BlockId,
    /// Which of the block's successors this is.
    number: usize,
    way: Way,
    goes_up: bool,
}

/// Edges that have the same target and direction share a track.
type Bundle = (BlockId, bool);

pub(in crate::views::report) fn draw_cfg(cfg: &Cfg, loops: &Loops) -> Drawing {
    let grid = place(cfg, loops);
    let routes = choose_routes(cfg, &grid);
    let [mut columns, mut rows] = [Channels::default(), Channels::default()];
    for route in &routes {
        let (from, to, bundle) = (grid.cells[route.from], grid.cells[route.to], route.bundle());
        // Along a row, the channels are at even places and the blocks at odd ones.
        match route.way {
            Way::Straight => {}
            Way::Down => rows.claim(to.row, bundle, 2 * from.column + 1, 2 * to.column + 1),
            Way::Around(channel) => {
                rows.claim(from.row + 1, bundle, 2 * from.column + 1, 2 * channel);
                columns.claim(channel, bundle, from.row + 1, to.row);
                rows.claim(to.row, bundle, 2 * channel, 2 * to.column + 1);
            }
        }
    }
    let (xs, ys) = (columns.lay_out(grid.size.column, 0), rows.lay_out(grid.size.row, 1));

    let node = |block: BlockId| {
        let Cell { row, column } = grid.cells[block];
        Rectangle { x: xs.nodes[column], y: ys.nodes[row], width: NODE[0], height: NODE[1] }
    };
    let edge = |route: &Route| Edge {
        from: route.from.index(),
        to: route.to.index(),
        is_back: loops.dominators.dominates(route.to, route.from),
        label: if cfg.successors[route.from].len() == 2 { ["T", "F"][route.number] } else { "" },
        points: route.points(&grid, &xs, &ys),
    };
    Drawing {
        size: [xs.nodes[grid.size.column], ys.nodes[grid.size.row]],
        nodes: cfg.successors.keys().map(node).collect(),
        edges: routes.iter().map(edge).collect(),
        loops: frames(cfg, loops, node),
    }
}

fn choose_routes(cfg: &Cfg, grid: &Grid) -> Vec<Route> {
    let mut blocks: Vec<BlockId> = cfg.successors.keys().collect();
    blocks.sort_by_key(|&block| (grid.cells[block].column, grid.cells[block].row));
    let mut row_below: SecondaryMap<BlockId, usize> = SecondaryMap::with_default(usize::MAX);
    for pair in
        blocks.windows(2).filter(|pair| grid.cells[pair[0]].column == grid.cells[pair[1]].column)
    {
        row_below[pair[0]] = grid.cells[pair[1]].row;
    }

    let mut routes = Vec::new();
    for (from, successors) in &cfg.successors {
        for (number, &to) in successors.iter().enumerate() {
            let (start, end) = (grid.cells[from], grid.cells[to]);
            let goes_up = end.row <= start.row;
            let way = if goes_up {
                Way::Around(end.column)
            } else if end.row > row_below[from] {
                Way::Around(start.column + grid.widths[from])
            } else if end.column == start.column {
                Way::Straight
            } else {
                Way::Down
            };
            routes.push(Route { from, to, number, way, goes_up });
        }
    }
    routes
}

impl Route {
    fn bundle(&self) -> Bundle {
        (self.to, self.goes_up)
    }

    fn points(&self, grid: &Grid, xs: &Axis, ys: &Axis) -> Vec<Point> {
        let (from, to, bundle) = (grid.cells[self.from], grid.cells[self.to], self.bundle());
        let (exit, entry) = match self.way {
            Way::Straight => (STRAIGHT_PORT, STRAIGHT_PORT),
            _ if self.goes_up => (BACK_EXIT_PORTS[self.number % 2], BACK_ENTRY_PORT),
            _ => (EXIT_PORTS[self.number % 2], STRAIGHT_PORT),
        };
        let start = [xs.nodes[from.column] + exit, ys.nodes[from.row] + NODE[1]];
        let end = [xs.nodes[to.column] + entry, ys.nodes[to.row]];
        let above = || ys.tracks[&(to.row, bundle)];
        match self.way {
            Way::Straight => vec![start, end],
            Way::Down => vec![start, [start[0], above()], [end[0], above()], end],
            Way::Around(channel) => {
                let (x, below) =
                    (xs.tracks[&(channel, bundle)], ys.tracks[&(from.row + 1, bundle)]);
                vec![start, [start[0], below], [x, below], [x, above()], [end[0], above()], end]
            }
        }
    }
}

/// For each channel and bundle, the stretch of the channel that the bundle needs.
#[derive(Default)]
struct Channels(BTreeMap<(usize, Bundle), (usize, usize)>);

/// The coordinates along one direction.
struct Axis {
    /// Of each row or column, and then of the end.
    nodes: Vec<u32>,
    tracks: BTreeMap<(usize, Bundle), u32>,
}

impl Channels {
    fn claim(&mut self, channel: usize, bundle: Bundle, a: usize, b: usize) {
        let (start, end) = self.0.entry((channel, bundle)).or_insert((a, a));
        (*start, *end) = (a.min(b).min(*start), a.max(b).max(*end));
    }

    /// `axis` is 0 for x and 1 for y.
    fn lay_out(self, count: usize, axis: usize) -> Axis {
        let mut claims = Vec::from_iter(self.0);
        claims.sort_by_key(|&((channel, _), (start, end))| (channel, start, Reverse(end)));
        let mut claims = claims.into_iter().peekable();
        let (mut result, mut position) = (Axis { nodes: Vec::new(), tracks: BTreeMap::new() }, 0);
        for channel in 0..=count {
            position += MARGIN[axis];
            let mut taken_until: BinaryHeap<Reverse<(usize, u32)>> = BinaryHeap::new();
            let mut tracks = Vec::new();
            while let Some((key, (start, end))) = claims.next_if(|((own, _), _)| *own == channel) {
                let track = match taken_until.peek() {
                    Some(&Reverse((until, track))) if until < start => {
                        taken_until.pop();
                        track
                    }
                    _ => TRACK * taken_until.len() as u32,
                };
                taken_until.push(Reverse((end, track)));
                tracks.push((key, track));
            }
            // Of two nested edges, the longer has the first track. It belongs on the outside,
            // which is the left for edges that go up, and the right for the others.
            let width = TRACK * (taken_until.len() as u32).saturating_sub(1);
            let is_mirrored = axis == 0 && tracks.iter().all(|&((_, (_, goes_up)), _)| !goes_up);
            let offset = |track| if is_mirrored { width - track } else { track };
            result
                .tracks
                .extend(tracks.into_iter().map(|(key, track)| (key, position + offset(track))));
            position += width + MARGIN[axis];
            result.nodes.push(position);
            position += NODE[axis];
        }
        result
    }
}

fn frames(
    cfg: &Cfg,
    loops: &Loops,
    node: impl Fn(BlockId) -> Rectangle,
) -> Vec<(usize, Rectangle)> {
    let right = loops.max_over_loops(|block| node(block).x + NODE[0]);
    let bottom = loops.max_over_loops(|block| node(block).y + NODE[1]);
    let deepest = loops.max_over_loops(|block| loops.depth(block));
    let frame = |header: BlockId| {
        // A loop that has others within it stands further out.
        let padding = 5 + 4 * (deepest[header] - loops.depth(header)).min(2);
        let (x, y) = (node(header).x - padding, node(header).y - padding);
        let (width, height) = (right[header] + padding - x, bottom[header] + padding - y);
        (header.index(), Rectangle { x, y, width, height })
    };
    cfg.reverse_postorder().into_iter().filter(|&block| loops.is_header(block)).map(frame).collect()
}
