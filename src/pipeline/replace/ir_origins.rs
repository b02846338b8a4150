//! Gives IR that has been through text its places in the source again, by comparing it with the IR
//! that went out. What cannot be recognised has no place.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Function, FunctionPrinter, Inst, InstId, Module, Name, Value};
use crate::support::source::Span;

pub(super) fn restore(before: &Module, after: &mut Module) {
    after.map_spans(|_| Span::default());
    let globals = FxHashMap::from_iter(before.globals.values().map(|it| (&it.name, it.span)));
    for global in after.globals.values_mut() {
        global.span = globals.get(&global.name).copied().unwrap_or_default();
    }
    let functions = FxHashMap::from_iter(before.functions.values().map(|it| (&it.name, it)));
    for id in after.functions.keys() {
        let Some(&function) = functions.get(&after.functions[id].name) else { continue };
        let old = FunctionPrinter { module: before, function };
        let pairs =
            partners(old, FunctionPrinter { module: after, function: &after.functions[id] });
        let new = &mut after.functions[id];
        new.span = function.span;
        for (id, old) in pairs {
            (new.insts[id].span, new.insts[id].origin) = (old.span, old.origin);
        }
        if new.params.len() == function.params.len() {
            new.params
                .iter_mut()
                .zip(&function.params)
                .for_each(|(it, old)| it.origin = old.origin);
        }
        restore_names(function, new);
    }
}

fn name_of(printer: FunctionPrinter<'_>, id: InstId) -> Option<String> {
    let has_name = printer.function.insts[id].name != Name::Unnamed;
    has_name.then(|| printer.value(Value::Inst(id)).to_string())
}

/// The instructions of `new` that `old` has too, each with what it was there. A value is known by its
/// name, unless the pass has renumbered them all. The others are known by their place in a block.
fn partners<'a>(old: FunctionPrinter<'a>, new: FunctionPrinter<'_>) -> Vec<(InstId, &'a Inst)> {
    let insts = old.function.all_insts();
    let named =
        FxHashMap::from_iter(insts.filter_map(|(id, inst)| Some((name_of(old, id)?, inst))));
    let namesake = |id| named.get(&name_of(new, id)?);
    let (alike, unlike): (Vec<_>, Vec<_>) = (new.function.all_insts())
        .filter_map(|(id, inst)| Some((id, inst.kind.opcode(), namesake(id)?)))
        .partition(|(_, opcode, old)| old.kind.opcode() == *opcode);
    let keeps_names = alike.len() > 4 * unlike.len();

    let kind = |printer: FunctionPrinter<'_>, id: InstId| {
        let kind = &printer.function.insts[id].kind;
        let target = kind.address().or(kind.callee().map(Value::Function));
        let target = target.filter(|target| keeps_names || target.is_constant());
        (kind.opcode(), target.map(|target| printer.value(target).to_string()))
    };
    let labels = old.function.blocks.keys().map(|block| (old.label(block).to_string(), block));
    let labels: FxHashMap<String, BlockId> = labels.collect();
    let has_same_shape = old.function.blocks.len() == new.function.blocks.len();
    let mut pairs = Vec::new();
    for block in new.function.blocks.keys() {
        let namesake = labels.get(&new.label(block).to_string()).filter(|_| keeps_names);
        let Some(home) = namesake.copied().or(has_same_shape.then_some(block)) else { continue };
        let mut peers: FxHashMap<_, Vec<&Inst>> = FxHashMap::default();
        for (id, inst) in old.function.insts_of(home) {
            peers.entry(kind(old, id)).or_default().push(inst);
        }
        // Of two stores to one place, it is the first that a pass deletes.
        for (id, inst) in new.function.insts_of(block).rev() {
            if inst.name == Name::Unnamed || !keeps_names {
                pairs.extend(peers.get_mut(&kind(new, id)).and_then(Vec::pop).map(|it| (id, it)));
            }
        }
    }
    let by_name = alike.into_iter().chain(unlike).filter(|_| keeps_names);
    pairs.extend(by_name.map(|(id, _, &old)| (id, old)));
    pairs
}

/// The reader takes `%op5` for a word. The views follow a value by its [`Name`].
fn restore_names(old: &Function, new: &mut Function) {
    let read = std::mem::replace(&mut new.texts, old.texts.clone());
    let known = FxHashMap::from_iter(old.texts.iter().zip(0..));
    let mut restore = |name: &mut Name, prefix: &str| {
        let Name::Text(index) = *name else { return };
        let text = &read[index as usize];
        let number = text.strip_prefix(prefix).and_then(|digits| digits.parse::<u32>().ok());
        *name = match number.filter(|&it| it < 1 << 31 && *text == format!("{prefix}{it}")) {
            _ if let Some(&index) = known.get(text) => Name::Text(index),
            Some(number) => Name::Number(number),
            None => {
                new.texts.push(text.clone());
                Name::Text(new.texts.len() as u32 - 1)
            }
        };
    };
    new.params.iter_mut().for_each(|param| restore(&mut param.name, "arg"));
    new.blocks.values_mut().for_each(|block| restore(&mut block.name, "label"));
    new.insts.values_mut().for_each(|inst| restore(&mut inst.name, "op"));
    new.next_number = new.next_number.max(old.next_number);
}
