//! The counts in the table.

use std::fmt::{self, Formatter};

use rustc_hash::FxHashSet;

use super::runs::Runs;
use crate::mir::{FrameRole, Inst, Place};

#[derive(serde::Serialize)]
pub(crate) struct Measure {
    /// Its name in JSON.
    pub key: &'static str,
    group: &'static str,
    label: &'static str,
    pub value: u64,
}

pub(crate) type Measures = Vec<Measure>;

pub(crate) fn in_code(ir: &crate::ir::Module, mir: &crate::mir::Module) -> Measures {
    let opcodes = || {
        ir.definitions()
            .flat_map(|function| function.all_insts())
            .map(|(_, inst)| inst.kind.opcode())
    };
    let in_ir = |opcode| opcodes().filter(|&own| own == opcode).count() as u64;

    let insts = || {
        mir.definitions().flat_map(|function| function.insts().map(move |inst| (function, inst)))
    };
    let spill_code = |is_load| {
        let is_wanted = |&(function, inst): &(&crate::mir::Function, &Inst)| match inst
            .memory
            .map(|memory| memory.place)
        {
            Some(Place::Frame(slot)) => {
                function.frame[slot].role == FrameRole::SpillSlot
                    && inst.opcode.is_load() == is_load
            }
            _ => false,
        };
        insts().filter(is_wanted).count() as u64
    };
    // The highest number would mislead: a value that lives across a call starts at v40.
    let regs = insts().flat_map(|(_, inst)| inst.regs());
    let vgprs: FxHashSet<_> = regs.flat_map(|(reg, _)| reg.vgprs()).collect();
    let marks = insts().filter(|(_, inst)| inst.memory.is_some_and(|memory| memory.is_last_use));

    table(&[
        (
            "In the IR",
            &[
                ("allocas", "allocas", in_ir("alloca")),
                ("loads", "loads", in_ir("load")),
                ("stores", "stores", in_ir("store")),
                ("phis", "phis", in_ir("phi")),
                ("ir_instructions", "instructions", opcodes().count() as u64),
            ],
        ),
        (
            "In the machine code",
            &[
                ("machine_instructions", "instructions", insts().count() as u64),
                ("vgprs", "VGPRs used", vgprs.len() as u64),
                ("spills", "spills", spill_code(false)),
                ("reloads", "reloads", spill_code(true)),
                ("last_use_marks", "last-use marks", marks.count() as u64),
            ],
        ),
    ])
}

pub(super) fn executed(runs: &Runs) -> Measures {
    let interpreted = |opcode| runs.interpreter.opcodes.get(opcode).copied().unwrap_or(0);
    let stats = runs.machine.stats;

    table(&[
        (
            "Executed by the interpreter",
            &[
                ("executed_ir_instructions", "instructions", runs.interpreter.stats.instructions),
                ("executed_loads", "loads", interpreted("load")),
                ("executed_stores", "stores", interpreted("store")),
            ],
        ),
        (
            "Executed by the simulator",
            &[
                ("executed_machine_instructions", "instructions", stats.instructions),
                ("executed_scratch_loads", "scratch loads", stats.scratch_loads),
                ("executed_scratch_stores", "scratch stores", stats.scratch_stores),
            ],
        ),
    ])
}

/// A key, a label and a value.
type Row = (&'static str, &'static str, u64);

fn table(groups: &[(&'static str, &[Row])]) -> Measures {
    let rows = groups.iter().flat_map(|&(group, rows)| {
        rows.iter().map(move |&(key, label, value)| Measure { key, group, label, value })
    });
    rows.collect()
}

pub(super) fn write_table(
    f: &mut Formatter<'_>,
    [first, second]: [String; 2],
    sides: [&Measures; 2],
) -> fmt::Result {
    let [left, right] = [&first, &second].map(|name| name.chars().count().max(11));
    writeln!(f, "{:16} {first:>left$} {second:>right$} {:>7}", "", "change")?;
    let mut group = "";
    for (a, b) in sides[0].iter().zip(sides[1]) {
        if std::mem::replace(&mut group, a.group) != a.group {
            writeln!(f, "{group}")?;
        }
        write!(f, "  {:14} {:>left$} {:>right$}", a.label, a.value, b.value)?;
        if a.value != b.value && a.value > 0 {
            write!(f, " {:>+6.0}%", 100.0 * (b.value as f64 / a.value as f64 - 1.0))?;
        }
        writeln!(f)?;
    }
    Ok(())
}
