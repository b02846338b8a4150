//! Writes each function's control-flow graph or dominator tree for Graphviz.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::dominators::Dominators;
use crate::pipeline::Code;
use crate::support::id::EntityRef;
use crate::support::text::printable;
use crate::{ir, mir};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Graph {
    Cfg,
    Dominators,
}

/// One graph, with a cluster for each function.
pub(crate) fn dot(code: &Code, graph: Graph) -> impl Display {
    from_fn(move |f| {
        writeln!(f, "digraph {{\n  node [shape=box, fontname=\"monospace\"]")?;
        match code {
            Code::Ir(module) => module.definitions().enumerate().try_for_each(|(id, function)| {
                let printer = ir::FunctionPrinter { module, function };
                let lines = |block| {
                    let insts =
                        function.insts_of(block).map(|(id, _)| printer.inst(id).to_string());
                    [printer.label(block).to_string()].into_iter().chain(insts).collect()
                };
                Cluster { id, name: &function.name, cfg: function.cfg(), lines: &lines }
                    .write(f, graph)
            }),
            Code::Mir(module) => module.definitions().enumerate().try_for_each(|(id, function)| {
                let printer = mir::FunctionPrinter { module, function };
                let lines = |block| {
                    let label = printer.operand(mir::Operand::Block(block)).to_string();
                    let insts = function.blocks[block].insts.iter();
                    [label]
                        .into_iter()
                        .chain(insts.map(|inst| printer.brief(inst).to_string()))
                        .collect()
                };
                Cluster { id, name: &function.name, cfg: function.cfg(), lines: &lines }
                    .write(f, graph)
            }),
        }?;
        writeln!(f, "}}")
    })
}

struct Cluster<'a> {
    id: usize,
    name: &'a str,
    cfg: Cfg,
    /// A block's label, and then its instructions.
    lines: &'a dyn Fn(BlockId) -> Vec<String>,
}

impl Cluster<'_> {
    fn write(&self, f: &mut Formatter<'_>, graph: Graph) -> fmt::Result {
        writeln!(f, "  subgraph cluster_{} {{\n    label=\"{}\"", self.id, escaped(self.name))?;
        let dominators = Dominators::compute(&self.cfg);
        let node = |block: BlockId| format!("f{}b{}", self.id, block.index());
        for block in self.cfg.successors.keys() {
            let lines = (self.lines)(block);
            write!(f, "    {} [label=\"{}", node(block), escaped(&lines[0][1..]))?;
            if graph == Graph::Cfg {
                // Graphviz limits the length of a string, but joins strings at a `+`.
                f.write_str(":\\l")?;
                lines[1..]
                    .iter()
                    .try_for_each(|line| write!(f, "\"\n      + \"  {}\\l", escaped(line)))?;
            }
            writeln!(f, "\"]")?;
        }
        for (block, successors) in &self.cfg.successors {
            match graph {
                Graph::Cfg => successors.iter().try_for_each(|&next| {
                    let is_back = dominators.dominates(next, block);
                    let style = if is_back { " [style=dashed]" } else { "" };
                    writeln!(f, "    {} -> {}{style}", node(block), node(next))
                })?,
                Graph::Dominators => dominators.immediate(block).map_or(Ok(()), |parent| {
                    writeln!(f, "    {} -> {}", node(parent), node(block))
                })?,
            }
        }
        writeln!(f, "  }}")
    }
}

/// Graphviz reads backslashes and HTML entities in a label.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
