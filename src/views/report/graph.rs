//! A function's blocks, with their dominators and loops, and the two drawings.

use serde::Serialize;

use super::layout::{Drawing, draw_cfg, draw_dominator_tree};
use super::listings::Lister;
use super::rows::RowId;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, FunctionPrinter, InstKind};
use crate::support::id::EntityRef;

#[derive(Serialize)]
pub(super) struct Graph {
    blocks: Vec<Block>,
    cfg: Drawing,
    tree: Drawing,
}

/// Other blocks are given by their indexes.
#[derive(Serialize)]
struct Block {
    label: String,
    /// The first and the last source line of what it computes.
    lines: Option<(u32, u32)>,
    /// Each instruction's id, and its text.
    insts: Vec<(usize, RowId)>,
    dominator: Option<usize>,
    /// Of the innermost loop around it.
    header: Option<usize>,
    depth: u32,
}

pub(super) fn graph(printer: FunctionPrinter<'_>, lister: &mut Lister<'_>) -> Graph {
    let function = printer.function;
    let cfg = function.cfg();
    let loops = Loops::compute(&cfg);
    let block = |block: BlockId| {
        // These have the position of a declaration, or of the statement around the block.
        let is_elsewhere =
            |kind: &_| matches!(kind, InstKind::Alloca(..) | InstKind::Phi(_) | InstKind::Jump(_));
        let own = function.insts_of(block).filter(|(_, inst)| !is_elsewhere(&inst.kind));
        let lines: Vec<u32> =
            own.map(|(_, inst)| lister.names.line(inst.span)).filter(|&line| line > 0).collect();
        let insts = function.blocks[block].insts.iter();
        Block {
            label: printer.label(block).to_string().split_off(1),
            lines: lines.iter().copied().min().zip(lines.iter().copied().max()),
            insts: insts.map(|&id| (id.index(), lister.ir_inst(printer, id))).collect(),
            dominator: loops.dominators.immediate(block).map(BlockId::index),
            header: loops.innermost(block).map(BlockId::index),
            depth: loops.depth(block),
        }
    };
    Graph {
        blocks: function.blocks.keys().map(block).collect(),
        cfg: draw_cfg(&cfg, &loops),
        tree: draw_dominator_tree(&cfg, &loops.dominators),
    }
}
