//! Prints analyses, for `--print`.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::analysis::cfg::{BlockId, Cfg};
use crate::analysis::dominators::Dominators;
use crate::analysis::frontiers::dominance_frontiers;
use crate::analysis::liveness::Liveness;
use crate::backend::analysis::live_intervals::{LiveInterval, live_intervals};
use crate::backend::analysis::live_registers::live_registers;
use crate::backend::analysis::live_stacks::live_stacks;
use crate::backend::analysis::slot_indexes::SlotIndexes;
use crate::mir::{Operand, known};
use crate::pipeline::{Analysis, Code};
use crate::support::id::{EntityRef, SecondaryMap};
use crate::support::text::separated;
use crate::{ir, mir};

/// Deeper levels of the dominator tree are told apart by their numbers alone.
const MAX_INDENT: usize = 40;

pub(super) fn report(analysis: Analysis, code: &Code) -> impl Display {
    let title = match analysis {
        Analysis::Dominators => "Dominator tree",
        Analysis::Frontiers => "Dominance frontiers",
        Analysis::Liveness => "Liveness",
        Analysis::LiveIntervals => "Live intervals",
        Analysis::LiveStacks => "Live stacks",
    };
    from_fn(move |f| match code {
        Code::Ir(module) => module.definitions().try_for_each(|function| {
            writeln!(f, "*** {title} of {} ***", function.name)?;
            write_for_ir(f, analysis, ir::FunctionPrinter { module, function })
        }),
        Code::Mir(module) => module.definitions().try_for_each(|function| {
            writeln!(f, "*** {title} of {} ***", function.name)?;
            write_for_mir(f, analysis, mir::FunctionPrinter { module, function })
        }),
    })
}

fn write_for_ir(
    f: &mut Formatter<'_>,
    analysis: Analysis,
    printer: ir::FunctionPrinter<'_>,
) -> fmt::Result {
    let function = printer.function;
    let graph = Graph { cfg: &function.cfg(), name: &|block| printer.label(block).to_string() };
    match analysis {
        Analysis::Dominators => graph.write_dominators(f),
        Analysis::Frontiers => graph.write_frontiers(f),
        _ => {
            let liveness = crate::ir_analysis::liveness::live_values(function, graph.cfg);
            graph.write_liveness(f, &liveness, |local| {
                Some(printer.value(local.value(function)).to_string())
            })
        }
    }
}

fn write_for_mir(
    f: &mut Formatter<'_>,
    analysis: Analysis,
    printer: mir::FunctionPrinter<'_>,
) -> fmt::Result {
    let function = printer.function;
    let name = |operand: Operand| printer.operand(operand).to_string();
    let graph = Graph { cfg: &function.cfg(), name: &|block| name(Operand::Block(block)) };
    let indexes = SlotIndexes::compute(function);
    match analysis {
        Analysis::Dominators => return graph.write_dominators(f),
        Analysis::Frontiers => return graph.write_frontiers(f),
        Analysis::Liveness => {
            // In code that toyc does not know, it cannot see which physical registers overlap.
            let is_known = known::is_known(function);
            return graph.write_liveness(f, &live_registers(function, graph.cfg), |unit| {
                (is_known || unit.reg().virt_reg().is_some()).then(|| name(unit.reg().into()))
            });
        }
        Analysis::LiveIntervals => {
            let intervals = live_intervals(function, graph.cfg, &indexes, |_| true);
            write_intervals(f, &intervals, |reg| name(reg.into()))?
        }
        Analysis::LiveStacks => {
            write_intervals(f, &live_stacks(function, &indexes, |_| true), |slot| {
                name(Operand::Frame(slot))
            })?
        }
    }
    for (id, block) in &function.blocks {
        writeln!(
            f,
            "{:8}{}:",
            indexes.block_start(id).to_string(),
            &name(Operand::Block(id))[1..]
        )?;
        for (position, inst) in block.insts.iter().enumerate() {
            writeln!(f, "{:8}  {}", indexes.inst(id, position).to_string(), printer.inst(inst))?;
        }
    }
    Ok(())
}

fn write_intervals<V: EntityRef>(
    f: &mut Formatter<'_>,
    intervals: &SecondaryMap<V, LiveInterval>,
    name: impl Fn(V) -> String,
) -> fmt::Result {
    for (variable, interval) in intervals.iter().filter(|(_, interval)| !interval.is_empty()) {
        let segments =
            interval.iter().map(|segment| format!("[{},{})", segment.start, segment.end));
        writeln!(f, "{} {}", name(variable), separated(segments, ""))?;
    }
    Ok(())
}

struct Graph<'a> {
    cfg: &'a Cfg,
    name: &'a dyn Fn(BlockId) -> String,
}

impl Graph<'_> {
    fn write_dominators(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let dominators = Dominators::compute(self.cfg);
        let mut children: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
        for block in self.cfg.successors.keys().rev() {
            dominators.immediate(block).into_iter().for_each(|parent| children[parent].push(block));
        }
        let mut pending = vec![(BlockId::ENTRY, 1)];
        while let Some((block, depth)) = pending.pop() {
            writeln!(f, "{:1$}[{depth}] {2}", "", 2 * MAX_INDENT.min(depth), (self.name)(block))?;
            pending.extend(children[block].iter().map(|&child| (child, depth + 1)));
        }
        Ok(())
    }

    fn write_frontiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let frontiers = dominance_frontiers(self.cfg, &Dominators::compute(self.cfg));
        self.cfg.successors.keys().try_for_each(|block| {
            let members: String =
                frontiers[block].iter().map(|&join| format!(" {}", (self.name)(join))).collect();
            writeln!(f, "  {}:{members}", (self.name)(block))
        })
    }

    fn write_liveness<V: EntityRef>(
        &self,
        f: &mut Formatter<'_>,
        liveness: &Liveness<V>,
        name: impl Fn(V) -> Option<String>,
    ) -> fmt::Result {
        for block in self.cfg.successors.keys() {
            writeln!(f, "  {}:", (self.name)(block))?;
            for (side, set) in [("in", liveness.live_in[block]), ("out", liveness.live_out[block])]
            {
                let mut members = Vec::new();
                liveness.for_each(set, |variable| members.push(variable));
                members.sort_unstable_by_key(|variable| variable.index());
                let names: String =
                    members.into_iter().filter_map(&name).map(|name| format!(" {name}")).collect();
                writeln!(f, "    {side}:{names}")?;
            }
        }
        Ok(())
    }
}
