//! Gives each block a row and a column.
//!
//! A block and those that it dominates fill a rectangle, its *region*. Below the block stand its
//! *arms* side by side: the regions of the successors that only it leads to. Below those come its
//! *followers*, one after another: the joins. What a loop leads out to follows the whole loop, so
//! that a frame fits around the loop alone.
//!
//! ```text
//! if            while
//! then  else    body
//! join          exit
//! ```

use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::loops::Loops;
use crate::support::id::SecondaryMap;

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub row: usize,
    pub column: usize,
}

pub(super) struct Grid {
    pub cells: SecondaryMap<BlockId, Cell>,
    /// The columns that each block's arms and followers take. An edge that skips them goes around.
    pub widths: SecondaryMap<BlockId, usize>,
    /// The numbers of rows and of columns.
    pub size: Cell,
}

#[derive(Clone, Default)]
struct Region {
    arms: Vec<BlockId>,
    followers: Vec<BlockId>,
    exits: Vec<BlockId>,
}

pub(super) fn place(cfg: &Cfg, loops: &Loops) -> Grid {
    let Loops { dominators, reverse_postorder: order, .. } = loops;
    let mut regions: SecondaryMap<BlockId, Region> = SecondaryMap::new();
    for &block in order {
        let Some(parent) = dominators.immediate(block) else { continue };
        let mut entrances = cfg.predecessors[block]
            .iter()
            .filter(|&&from| dominators.is_reachable(from) && !dominators.dominates(block, from));
        match outermost_loop_left(loops, parent, block) {
            Some(header) => regions[header].exits.push(block),
            None if entrances.all(|&from| from == parent) => regions[parent].arms.push(block),
            None => regions[parent].followers.push(block),
        }
    }

    // Inner regions first: each one's size, and where it lies within its parent's.
    let mut sizes: SecondaryMap<BlockId, Cell> = SecondaryMap::new();
    let mut offsets: SecondaryMap<BlockId, (BlockId, Cell)> = SecondaryMap::new();
    let mut widths = SecondaryMap::with_default(1);
    for &block in order.iter().rev() {
        let Region { arms, followers, exits } = &regions[block];
        let mut size = Cell { row: 1, column: 0 };
        for &arm in arms {
            offsets[arm] = (block, Cell { row: 1, column: size.column });
            size = Cell {
                row: size.row.max(1 + sizes[arm].row),
                column: size.column + sizes[arm].column,
            };
        }
        widths[block] =
            followers.iter().map(|&next| sizes[next].column).fold(size.column.max(1), usize::max);
        for &next in followers.iter().chain(exits) {
            offsets[next] = (block, Cell { row: size.row, column: 0 });
            size = Cell {
                row: size.row + sizes[next].row,
                column: size.column.max(sizes[next].column),
            };
        }
        sizes[block] = Cell { column: size.column.max(1), ..size };
    }

    let mut grid = Grid { cells: SecondaryMap::new(), widths, size: sizes[BlockId::ENTRY] };
    for &block in &order[1..] {
        let (parent, offset) = offsets[block];
        let Cell { row, column } = grid.cells[parent];
        grid.cells[block] = Cell { row: row + offset.row, column: column + offset.column };
    }
    for block in cfg.successors.keys().filter(|&block| !dominators.is_reachable(block)) {
        grid.cells[block].row = grid.size.row;
        grid.size.row += 1;
    }
    grid
}

/// The header of the largest loop that has `parent` and lacks its child `block`.
fn outermost_loop_left(loops: &Loops, parent: BlockId, block: BlockId) -> Option<BlockId> {
    let shared = loops.depth(block) - u32::from(loops.is_header(block));
    let around = std::iter::successors(loops.innermost(parent), |&inner| loops.parent(inner));
    around.take_while(|&header| loops.depth(header) > shared).last()
}
