//! Another compiler's IR does not say where in the source it comes from. But at -O0 its variables
//! take the same values as those of toyc's IR, in the same order. So both programs run, and an
//! instruction that has shown the same values as one of toyc's gets that one's span.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::pairing::{in_equal_numbers, plain_type};
use super::probes::{Bench, Point, Probe, Probed, shown_at};
use crate::dialect::Dialect;
use crate::exec::Limits;
use crate::ir::{FuncId, Inst, InstId, InstKind, Module, Type, Value};
use crate::support::source::{Source, Span};

/// An instruction is known by its first values, since a long run is cut off.
const MAX_VALUES: u32 = 64;
const MAX_STEPS: u64 = 10_000_000;

type Site = (FuncId, InstId);

/// `module`, with the spans of `own` wherever the two can be matched, and no others.
pub(crate) fn with_spans_of(
    own: &Module,
    mut module: Module,
    source: &Source,
    dialect: Dialect,
    input: &[u8],
    limits: &Limits,
) -> Module {
    let limits = Limits { max_steps: Some(MAX_STEPS), skips_checks: true, ..limits.clone() };
    let bench = Bench::new(source, dialect, input, &limits);
    module.map_spans(|_| Span::default());
    let [olds, news] = [own, &module].map(|module| digests(module, &bench).unwrap_or_default());

    // The variables come first, since a load or a store is also known by its variable.
    let mut partners: FxHashMap<Site, Site> = FxHashMap::default();
    for variables in [true, false] {
        let old_keys = keys(own, &olds, variables, Some);
        let new_keys = keys(&module, &news, variables, |site| partners.get(&site).copied());
        partners.extend(in_equal_numbers(new_keys.into_iter(), old_keys.into_iter()));
    }
    for ((function, inst), (old_function, old)) in partners {
        module.functions[function].insts[inst].span = own.functions[old_function].insts[old].span;
    }
    let functions = FxHashMap::from_iter(own.definitions().map(|it| (&it.name, it)));
    for function in module.functions.values_mut() {
        let Some(&old) = functions.get(&function.name) else { continue };
        function.span = old.span;
        // In the USTC lab the two are the same, and then what has not run has its place too.
        let opcode = |(_, inst): (_, &Inst)| inst.kind.opcode();
        if function.all_insts().map(opcode).eq(old.all_insts().map(opcode)) {
            let ids = Vec::from_iter(function.all_insts().map(|(id, _)| id));
            ids.into_iter()
                .zip(old.all_insts())
                .for_each(|(id, (_, old))| function.insts[id].span = old.span);
        }
    }
    let globals = FxHashMap::from_iter(own.globals.values().map(|it| (&it.name, it.span)));
    module
        .globals
        .values_mut()
        .for_each(|it| it.span = globals.get(&it.name).copied().unwrap_or_default());
    module
}

type Key<'a> = (&'a str, &'static str, Option<Option<Site>>, u64);

/// `in_own` gives the variable of toyc's IR that an alloca stands for.
fn keys<'a>(
    module: &'a Module,
    digests: &IndexMap<Site, (u32, DefaultHasher)>,
    of_variables: bool,
    in_own: impl Fn(Site) -> Option<Site>,
) -> Vec<(Key<'a>, Site)> {
    let keyed = digests.iter().filter_map(|(&(id, inst), (_, digest))| {
        let (function, kind) = (&module.functions[id], &module.functions[id].insts[inst].kind);
        let variable = variable_of(module, (id, inst)).map(&in_own);
        let key = (&*function.name, kind.opcode(), variable, digest.finish());
        (matches!(kind, InstKind::Alloca(..)) == of_variables).then_some((key, (id, inst)))
    });
    keyed.collect()
}

fn variable_of(module: &Module, (id, inst): Site) -> Option<Site> {
    let function = &module.functions[id];
    let address = function.insts[inst].kind.address()?.inst()?;
    matches!(function.insts[address].kind, InstKind::Alloca(..)).then_some((id, address))
}

/// For each instruction, in the order in which they first run: how many values it has shown, and
/// their digest. Those of an alloca are the values stored to it.
fn digests(module: &Module, bench: &Bench<'_>) -> Option<IndexMap<Site, (u32, DefaultHasher)>> {
    let mut probes = Vec::new();
    for (function, body) in &module.functions {
        for (id, inst) in body.all_insts() {
            let point = match inst.kind {
                InstKind::Alloca(..) | InstKind::Phi(_) | InstKind::Jump(_) => continue,
                _ if inst.kind.has_effect() => Point::Before(id),
                _ => Point::After(id),
            };
            // The compilers agree on numbers, but not on addresses or on how to get them.
            let is_number =
                |&value: &Value| plain_type(module, module.type_of(body, value)) != Some(Type::PTR);
            probes.push(Probe {
                function,
                point,
                role: (id, Vec::from_iter(shown_at(body, point).iter().map(is_number))),
            });
        }
    }
    let mut plain = module.clone();
    plain.map_spans(|_| Span::default());
    let mut digests: IndexMap<Site, (u32, DefaultHasher)> = IndexMap::new();
    Probed::new(plain, probes, bench)?.with_run(bench, |run| {
        while let Ok(number) = run.advance() {
            let Probe { function, role: (inst, ref is_number), .. } = run.probes[number];
            let is_store =
                matches!(module.functions[function].insts[inst].kind, InstKind::Store { .. });
            let variable = variable_of(module, (function, inst)).filter(|_| is_store);
            for site in variable.into_iter().chain([(function, inst)]) {
                let (count, digest) = digests.entry(site).or_default();
                if *count < MAX_VALUES {
                    *count += 1;
                    let numbers =
                        run.shown.iter().zip(is_number).filter(|(_, is_number)| **is_number);
                    (*count, Vec::from_iter(numbers.map(|(seen, _)| seen.bits))).hash(digest);
                }
            }
        }
    });
    Some(digests)
}
