//! A program's variables at one moment, by their names and in their C types.
//!
//! The passes keep a value only as long as it is needed, so the machine has most variables nowhere.
//! They come from the interpreter instead, on the IR of `-O0`, which also knows what is not set yet
//! and which object each pointer leads into.

mod values;

use std::path::Path;

use bumpalo::Bump;
use serde::Serialize;

use self::values::{Piece, Reader};
use super::explain::lines::Lines;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::stepping::{Call, Object, Paused, Target};
use crate::exec::{Goal, Interpreter, Limits, Standstill};
use crate::frontend::analyze;
use crate::frontend::debug_info::{DebugInfo, Variable};
use crate::pipeline::{Language, OptLevel, Options};
use crate::support::source::Source;
use crate::support::text::counted;

/// Of a deeper recursion, only the innermost calls are shown, and the outermost.
const MAX_CALLS: usize = 12;
const MAX_BLOCKS: usize = 100;

/// A step is a line of the source.
#[derive(Serialize)]
pub(crate) struct Scene {
    #[serde(flatten)]
    standstill: Standstill,
    groups: Vec<Group>,
}

/// The locals of one call, the globals, or the heap.
#[derive(Serialize)]
struct Group {
    title: String,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    /// The number by which pointers refer to it.
    object: u32,
    name: String,
    #[serde(rename = "type")]
    ty: String,
    value: Vec<Piece>,
}

pub(crate) fn scene(
    source: &Source,
    options: &Options,
    run: (&[u8], &Limits, &Goal),
) -> Result<Scene> {
    let mut info = DebugInfo::default();
    for unit in source.units().filter(|it| Language::of(Path::new(it.name())) == Language::Source) {
        info.add(&analyze(source, unit, &Bump::new(), options.dialect, options.strict)?);
    }
    if info.types.is_empty() {
        return Err(Diagnostic::error(
            "IR has no variables; step through its instructions instead",
        ));
    }
    let lines = Lines::new(source);
    let program = Interpreter::load(source, &Options { level: OptLevel::O0, ..options.clone() })?;
    let look = |paused: Paused<'_>| groups(paused, &info, &lines);
    let (standstill, groups) = program.moment(run, |span| lines.number(span), look)?;
    Ok(Scene { standstill, groups })
}

/// A variable, and where its bytes start.
type Placed<'a> = (&'a Variable, Object, u64);

fn groups(paused: Paused<'_>, info: &DebugInfo, lines: &Lines<'_>) -> Vec<Group> {
    let hidden = 1..paused.depth().saturating_sub(MAX_CALLS).max(1);
    let mut scopes: Vec<(String, Vec<Placed<'_>>)> = Vec::new();
    let mut reader = Reader::new(paused, info);
    for depth in (0..1).chain(hidden.end..paused.depth()).rev() {
        if depth == 0 && !hidden.is_empty() {
            scopes.push((counted(hidden.len(), "more call"), Vec::new()));
        }
        let call = paused.call(depth);
        let (line, locals) = (lines.number(call.at), locals(&call, info));
        let function = call.function.split('.').next().unwrap_or_default();
        let owner = (!scopes.is_empty()).then_some(function);
        locals.iter().for_each(|&(variable, object, _)| reader.name(object, variable, owner));
        scopes
            .extend((line > 0).then(|| (format!("{function}, at {}", lines.label(line)), locals)));
    }
    let globals = Vec::from_iter(paused.globals().filter_map(|object| {
        let first = info.variables.partition_point(|it| it.span.start < object.origin.start);
        Some((info.variables.get(first).filter(|it| it.span == object.origin)?, object, 0))
    }));
    globals.iter().for_each(|&(variable, object, _)| reader.name(object, variable, None));
    scopes.extend((!globals.is_empty()).then(|| ("Globals".into(), globals)));

    let mut entry = |(variable, object, offset): Placed<'_>| Entry {
        object: object.number,
        name: variable.name.clone(),
        ty: info.types[variable.ty].spelling.clone(),
        value: reader.value(object, offset, variable.ty),
    };
    let group = |(title, placed): (_, Vec<_>)| Group {
        title,
        entries: placed.into_iter().map(&mut entry).collect(),
    };
    let mut groups = Vec::from_iter(scopes.into_iter().map(group));
    groups.extend(heap(paused, &mut reader, lines));
    groups
}

/// Those that are in scope. A macro gives all its variables one span, so they go by order and size.
fn locals<'a>(call: &Call<'_>, info: &'a DebugInfo) -> Vec<Placed<'a>> {
    let (mut objects, at) = (call.locals.clone(), call.at.start);
    let is_in_scope =
        |it: &&Variable| it.scope_end.is_some_and(|end| (it.span.start..end).contains(&at));
    let place = |variable: &'a Variable| {
        if let Some(index) = variable.argument {
            let &Target::Object(object, offset) = call.arguments.get(index)? else { return None };
            return Some((variable, object, offset as u64));
        }
        let mut own = objects.iter().enumerate().filter(|(_, it)| it.origin == variable.span);
        let (index, _) = match info.types[variable.ty].size {
            Some(size) => own.find(|(_, it)| it.len == size)?,
            // A variable-length array comes after a slot that keeps the top of the stack.
            None => own.nth(1)?,
        };
        Some((variable, objects.remove(index), 0))
    };
    info.variables.iter().filter(is_in_scope).filter_map(place).collect()
}

/// A block has no type of its own, and is shown as what the first pointer to it says. So those to
/// which the variables lead come first, and then those to which they lead in turn.
fn heap(paused: Paused<'_>, reader: &mut Reader<'_, '_>, lines: &Lines<'_>) -> Option<Group> {
    let blocks = Vec::from_iter(paused.blocks().filter(|block| !block.has_ended));
    let (mut entries, mut rest) = (Vec::<Entry>::new(), blocks.iter().copied());
    while entries.len() < MAX_BLOCKS {
        let is_new = |block: &Object| entries.iter().all(|entry| entry.object != block.number);
        let Some(block) = reader.reached().find(is_new).or_else(|| rest.find(is_new)) else {
            break;
        };
        let (ty, value) = reader.block(block);
        let origin = Some(lines.number(block.origin)).filter(|&line| line > 0);
        let origin = origin.map(|line| format!(", from {}", lines.label(line))).unwrap_or_default();
        entries.push(Entry {
            object: block.number,
            name: reader.block_name(block),
            ty: ty + &origin,
            value,
        });
    }
    entries.sort_by_key(|entry| entry.object);
    let title = match entries.len() {
        0 => return None,
        shown if shown < blocks.len() => format!("Heap: {shown} of {} blocks", blocks.len()),
        _ => "Heap".into(),
    };
    Some(Group { title, entries })
}
