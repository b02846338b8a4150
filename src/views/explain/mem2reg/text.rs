//! A story for the terminal: its steps, and the tables where they are worth a look.

use std::fmt;

use indexmap::IndexMap;

use super::forwarding::BLOCK_TABLES;
use super::renaming::VALUE_STATUS;
use super::{Change, PHASES, Role, Step};
use crate::views::explain::words::Writer;

/// With more variables than this, only the stack that changes is shown.
const MAX_STACKS: usize = 12;
const MAX_STACK_DEPTH: usize = 6;

type Table<'a> = IndexMap<&'a str, Vec<&'a str>>;

/// `introduces` says whether each part begins with what it does.
pub(in crate::views::explain) fn write(
    out: &mut Writer<'_, '_>,
    steps: &[Step],
    introduces: bool,
) -> fmt::Result {
    let mut tables: IndexMap<&str, Table<'_>> = IndexMap::new();
    for (phase, (name, purpose)) in PHASES.into_iter().enumerate() {
        match phase {
            0 => out.section(format_args!("The variables: {name}"))?,
            _ => out.section(format_args!("Step {phase}: {name}"))?,
        }
        if introduces {
            out.introduction(Some(purpose))?;
            writeln!(out.f)?;
        }
        let mut steps = steps.iter().filter(|step| step.phase == phase).peekable();
        if steps.peek().is_none() {
            out.line(1, "Nothing to do.")?;
        }
        let mut depth = 1;
        for step in steps {
            step.changes.iter().for_each(|change| apply(&mut tables, change));
            depth = if step.role == Role::Heading { 2 } else { depth };
            write_step(out, step, depth, &tables)?;
        }
    }
    Ok(())
}

fn apply<'a>(tables: &mut IndexMap<&'a str, Table<'a>>, change: &'a Change) {
    match change {
        Change::Set { table, key, value } => {
            tables.entry(table).or_default().insert(key, vec![value]);
        }
        Change::Push { table, key, value } => {
            tables.entry(table).or_default().entry(key).or_default().push(value)
        }
        Change::Pop { table, key } => _ = tables[table][key.as_str()].pop(),
        Change::Clear { table } => _ = tables.insert(table, Table::new()),
        _ => {}
    }
}

fn write_step(
    out: &mut Writer<'_, '_>,
    step: &Step,
    depth: usize,
    tables: &IndexMap<&str, Table<'_>>,
) -> fmt::Result {
    let stacks = tables.get(VALUE_STATUS);
    match (step.role, step.changes.first(), stacks) {
        (Role::Line, Some(Change::Push { table: VALUE_STATUS, key, .. }), Some(stacks)) => {
            let note = format!("{}: {}", step.note, stack(&stacks[key.as_str()]));
            out.pair(depth, &step.subject, &note)
        }
        (Role::Line, ..) => out.pair(depth, &step.subject, &step.note),
        (Role::Heading, Some(Change::Enter { .. }), Some(stacks)) if stacks.len() <= MAX_STACKS => {
            out.heading(&step.subject, &step.note)?;
            let filled = stacks.iter().filter(|(_, values)| !values.is_empty());
            out.table(VALUE_STATUS, filled.map(|(key, values)| format!("{key} {}", stack(values))))
        }
        (Role::Heading, ..) => out.heading(&step.subject, &step.note),
        (Role::Summary, ..) => {
            if BLOCK_TABLES.iter().all(|name| tables[name].is_empty()) {
                return out.line(depth, format_args!("=> the tables stay empty: {}", step.note));
            }
            for name in BLOCK_TABLES {
                let entries = tables[name].iter().flat_map(|(key, values)| {
                    values.iter().map(move |value| format!("{key} -> {value}"))
                });
                out.table(name, entries)?;
            }
            out.line(depth, format_args!("=> {}", step.note))
        }
    }
}

fn stack(values: &[&str]) -> String {
    let hidden = values.len().saturating_sub(MAX_STACK_DEPTH);
    format!("[{}{}]", if hidden > 0 { "..., " } else { "" }, values[hidden..].join(", "))
}
