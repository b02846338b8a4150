//! Says where two runs have parted, and then why, as far as the evidence goes.

use rustc_hash::FxHashSet;

use super::pairing::{Pair, Pairs, plain_type};
use super::probes::{Bench, Object, Point, agree, shown_at};
use super::reason::{escape, reason};
use super::replay::{Replay, Writer};
use super::side_by_side::{Parting, Place};
use super::ssa::operands;
use super::terms::{Terms, amount, object_name, without_repeats};
use crate::cause::words::{code, line, listed};
use crate::exec::Fault;
use crate::ir::{BlockId, FuncId, Function, FunctionPrinter, InstId, InstKind, Type, Value};

/// `fault` is how the run after the pass has ended.
pub(super) fn describe(
    pairs: &Pairs<'_>,
    bench: &Bench<'_>,
    parting: &Parting,
    fault: Option<Fault>,
) -> Option<String> {
    let story = Story { pairs, bench };
    let lines = match parting {
        Parting::Value { right, found, index } => story.wrong_value(right, found, *index)?,
        Parting::Branch { branch, right, found } => story.wrong_branch(branch, [*right, *found])?,
        Parting::MissingCall { right, within } => story.missing_call(right, *within)?,
        Parting::ExtraCall { found } => {
            story.new_event(found, "is a call that the program should not make here")?
        }
        Parting::Fault { found } => {
            let fault = fault?.to_string();
            story.new_event(
                found,
                &format!("stops the program, and should not: {}", fault.lines().next()?),
            )?
        }
    };
    Some(without_repeats(&Vec::from_iter(lines.into_iter().flatten()).join("\n")))
}

/// What has happened, and perhaps why.
type Lines = [Option<String>; 2];

struct Story<'a> {
    pairs: &'a Pairs<'a>,
    bench: &'a Bench<'a>,
}

fn inst_at(place: &Place) -> Option<InstId> {
    match place.point {
        Point::Before(id) | Point::After(id) => Some(id),
        Point::Start(_) => None,
    }
}

impl<'a> Story<'a> {
    fn terms(&self, old: FuncId) -> Option<Terms<'a>> {
        Some(Terms { pair: self.pairs.functions.get(&old)?, source: self.bench.source })
    }

    fn wrong_value(&self, right: &Place, found: &Place, mut index: usize) -> Option<Lines> {
        let (terms, old) = (self.terms(right.function)?, inst_at(right)?);
        let (pair, FunctionPrinter { module, function }) = (terms.pair, terms.pair.before);
        // Calls and returns meet wherever they stand, so these two need not be partners.
        let new = inst_at(found).filter(|_| found.function == pair.ids[1]);
        let values = shown_at(function, right.point);
        let ty = |index: usize| {
            plain_type(module, module.type_of(function, values[index])).unwrap_or(Type::I32)
        };
        let mut is_result = matches!(right.point, Point::After(_)) && index + 1 == values.len();
        if is_result && new.is_some_and(|new| pair.have_same_form(old, new)) {
            let differs = |&it: &usize| !agree(ty(it), right.shown[it], found.shown[it]);
            if let Some(operand) = (0..index).find(differs) {
                (index, is_result) = (operand, false);
            }
        }
        let (subject, place) =
            if is_result { (terms.name(old), old) } else { terms.operand(old, index) };
        let shown = [
            right.shown[index],
            *if is_result { found.shown.last()? } else { &found.shown[index] },
        ];
        let [should, is] = shown.map(|seen| amount(module, self.bench.source, ty(index), seen));
        let heading = terms.heading(place, pair.homes[0][old]);

        let why = || {
            let new = new?;
            if is_result && !matches!(function.insts[old].kind, InstKind::Load { .. }) {
                return Some(changed(terms, old, new));
            }
            let replay = Replay::new(self.pairs, right, self.bench)?;
            if is_result {
                return self.memory(terms, &replay, old);
            }
            let is_elsewhere = pair.insts.new[old].is_some_and(|it| it != new)
                || pair.insts.old[new].is_some_and(|it| it != old);
            let start = pair.choice(old, new, index).filter(|_| !is_elsewhere)?;
            let choice = pair.first_mismatch(start, &replay.history)?;
            let load = choice
                .right
                .inst()
                .filter(|&id| matches!(function.insts[id].kind, InstKind::Load { .. }));
            let change = match load {
                _ if pair.are_same(choice.right, choice.found) => {
                    terms.moved(choice.right.inst()?)?
                }
                Some(load) if pair.insts.new[load].is_none() => {
                    let (name, at, value) =
                        (terms.name(load), terms.at(load), terms.value(choice.found));
                    format!("The pass has replaced the load of {name} {at} by {value}.")
                }
                _ => return Some(reason(terms, choice) + &lost_phis(terms, &replay, choice.right)),
            };
            let memory = load.and_then(|load| self.memory(terms, &replay, load));
            Some(change + &memory.map(|it| format!("\n{it}")).unwrap_or_default())
        };
        Some([Some(format!("{heading}: {subject} should be {should} here, and is {is}.")), why()])
    }

    /// What has put the right value where `load` reads it, and whether the pass has kept that.
    fn memory(&self, terms: Terms<'_>, replay: &Replay<'_>, load: InstId) -> Option<String> {
        let (module, source) = (&self.pairs.ssa.module, self.bench.source);
        let object = Object::of(*replay.history.addresses.get(&load)?).map(|(object, _)| object);
        let bytes = module.types.access_size(terms.pair.before.function.insts[load].ty);
        let writer = replay.last_writer(load, bytes);
        let stored = writer.and_then(|writer| self.writer(terms, writer));

        let why_in_memory = match object {
            _ if writer.is_some_and(|it| it.within.is_some()) => None,
            Some(Object::Local(function, alloca)) => {
                let kind = &module.functions[function].insts[alloca].kind;
                let is_scalar =
                    matches!(*kind, InstKind::Alloca(ty, _) if !module.types.is_aggregate(ty));
                self.terms(function).filter(|_| is_scalar).and_then(|terms| escape(terms, alloca))
            }
            Some(global @ Object::Global(_)) if terms.pair.insts.new[load].is_none() => {
                Some(format!(
                    "{} is global, so other functions can reach it.",
                    object_name(module, source, global)
                ))
            }
            _ => None,
        };
        let lines = Vec::from_iter(stored.into_iter().chain(why_in_memory));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn writer(
        &self,
        reader: Terms<'_>,
        Writer { function, inst, within }: Writer,
    ) -> Option<String> {
        let terms = self.terms(function)?;
        let (pair, at) = (terms.pair, terms.at(inst));
        let owner = match function == reader.pair.ids[0] {
            true => String::new(),
            false => format!(", in {}", code(&pair.before.function.name)),
        };
        let kind = if pair.before.function.insts[inst].kind.is_call() { "call" } else { "store" };
        let fate = match within {
            Some(call) => self.lost_call(call).map(|it| format!(" {it}")),
            None => is_gone(pair, inst)
                .then(|| format!(" The pass has removed that {kind}{}.", with_block(terms, inst))),
        };
        Some(format!(
            "The right value comes from the {kind} {at}{owner}.{}",
            fate.unwrap_or_default()
        ))
    }

    fn lost_call(&self, (function, call): (FuncId, InstId)) -> Option<String> {
        let terms = self.terms(function)?;
        let (name, at) = (terms.name(call), terms.at(call));
        Some(format!(
            "That is within the call {name} {at}, which the pass has removed{}.",
            with_block(terms, call)
        ))
    }

    fn wrong_branch(&self, branch: &Place, targets: [Point; 2]) -> Option<Lines> {
        let (terms, old) = (self.terms(branch.function)?, inst_at(branch)?);
        let [Point::Start(right), Point::Start(found)] = targets else { return None };
        let block = terms.pair.homes[0][old];
        let (heading, right, found) =
            (terms.heading(old, block), terms.old_block(right), terms.old_block(found));
        let why = self.changed_branch(terms, block, branch);
        Some([
            Some(format!(
                "{heading}: the program should go on to {right} here, and goes to {found}."
            )),
            why,
        ])
    }

    /// What has become of the branch that ends `block`, which the run has passed before `end`.
    fn changed_branch(&self, terms: Terms<'_>, block: BlockId, end: &Place) -> Option<String> {
        let (before, after) = (terms.pair.before.function, terms.pair.after.function);
        let old = before.terminator(block);
        let change = changed(terms, old, after.terminator(terms.pair.blocks.new[block]?));
        let replay = Replay::new(self.pairs, end, self.bench);
        let inputs = replay.zip(operands(before, old).first().copied());
        Some(change + &inputs.map(|(it, test)| lost_phis(terms, &it, test)).unwrap_or_default())
    }

    /// The pass has removed the block of `call`. This is the branch by which the run has come to it.
    fn lost_way(&self, terms: Terms<'_>, call: &Place) -> Option<String> {
        let pair = terms.pair;
        let block = pair.homes[0][inst_at(call)?];
        if !pair.keeps_names || pair.blocks.new[block].is_some() {
            return None;
        }
        let history = Replay::new(self.pairs, call, self.bench)?.history;
        let leaves = |&(from, to): &(BlockId, BlockId)| {
            pair.blocks.new[from].is_some() && pair.blocks.new[to].is_none()
        };
        let (&(from, _), _) =
            history.edges.iter().filter(|it| leaves(it.0)).max_by_key(|it| it.1)?;
        let is_branch = |function: &Function, block| {
            matches!(function.insts[function.terminator(block)].kind, InstKind::Branch { .. })
        };
        let is_folded = is_branch(pair.before.function, from)
            && !is_branch(pair.after.function, pair.blocks.new[from]?);
        self.changed_branch(terms, Some(from).filter(|_| is_folded)?, call)
    }

    fn missing_call(&self, right: &Place, within: Option<(FuncId, InstId)>) -> Option<Lines> {
        let (call, function) = (inst_at(right)?, &self.pairs.ssa.module.functions[right.function]);
        let Some(terms) = self.terms(right.function) else {
            let heading = line(self.bench.source, function.insts[call].span)?;
            let text = format!(
                "{heading}: the program should make a call here, in {}, and does not.",
                code(&function.name)
            );
            return Some([Some(text), within.and_then(|it| self.lost_call(it))]);
        };
        let (heading, name) = (terms.heading(call, terms.pair.homes[0][call]), terms.name(call));
        let why = match within {
            Some(outer) => self.lost_call(outer),
            None => is_gone(terms.pair, call).then(|| {
                let way = self.lost_way(terms, right).map(|it| format!("\n{it}"));
                let block = with_block(terms, call);
                format!("The pass has removed it{block}.{}", way.unwrap_or_default())
            }),
        };
        Some([
            Some(format!("{heading}: the program should make the call {name} here, and does not.")),
            why,
        ])
    }

    /// Something that only the program after the pass does.
    fn new_event(&self, found: &Place, complaint: &str) -> Option<Lines> {
        let pair = self.pairs.functions.values().find(|pair| pair.ids[1] == found.function)?;
        let (terms, new) = (self.terms(pair.ids[0])?, inst_at(found)?);
        let (block, old) = (pair.homes[1][new], pair.insts.old[new]);
        let heading = match (old, pair.blocks.old[block]) {
            (Some(old), _) => terms.heading(old, pair.homes[0][old]),
            (None, Some(block)) => terms.block_heading(block),
            (None, None) => format!("in {}", code(format_args!("@{}", pair.after.function.name))),
        };
        let text = format!("{heading}: {} in {} {complaint}.", terms.inst(new), terms.block(block));
        Some([Some(text), old.and_then(|old| terms.moved(old))])
    }
}

fn changed(terms: Terms<'_>, old: InstId, new: InstId) -> String {
    format!("The pass has changed {} into {}.", terms.old_inst(old), terms.inst(new))
}

/// A line on the phis that `value` is computed from, by instructions that have all been removed.
/// A wrongly folded constant often goes back to one of them.
fn lost_phis(terms: Terms<'_>, replay: &Replay<'_>, value: Value) -> String {
    let (pair, FunctionPrinter { module, function }) = (terms.pair, terms.pair.before);
    let (mut pending, mut seen, mut phis) = (vec![value], FxHashSet::default(), Vec::new());
    while let Some(next) = pending.pop() {
        let is_new = |&id: &InstId| pair.insts.new[id].is_none() && seen.insert(id);
        let Some(id) = next.inst().filter(is_new) else { continue };
        match function.insts[id].kind {
            InstKind::Phi(_) if next != value => {
                let ty = plain_type(module, function.insts[id].ty);
                phis.extend(ty.zip(replay.history.results.get(&id)).map(|(ty, &shown)| {
                    let (name, block) = (terms.name(id), terms.old_block(pair.homes[0][id]));
                    format!("{name} in {block} (now {})", amount(module, terms.source, ty, shown))
                }));
            }
            InstKind::Phi(_) | InstKind::Load { .. } | InstKind::Call { .. } => {}
            _ => pending.extend(operands(function, id).into_iter().rev()),
        }
    }
    match phis.len() {
        0 => String::new(),
        1 => format!("\nThat depends on a phi which the pass has removed: {}.", phis[0]),
        _ => format!("\nThat depends on phis which the pass has removed: {}.", listed(&phis)),
    }
}

/// Whether nothing after the pass can be what `old` has become.
fn is_gone(pair: &Pair<'_>, old: InstId) -> bool {
    let may_be_it = |new: InstId| {
        let is_variable = |address: Value| address.inst().is_some_and(|it| pair.is_left[it]);
        let is_near = pair.blocks.new[pair.homes[0][old]].is_none() || pair.share_a_block(old, new);
        pair.insts.old[new].is_none()
            && pair.do_the_same(old, new)
            && is_near
            && !pair.after.function.insts[new].kind.address().is_some_and(is_variable)
    };
    pair.insts.new[old].is_none() && !pair.after.function.all_insts().any(|(new, _)| may_be_it(new))
}

fn with_block(terms: Terms<'_>, old: InstId) -> String {
    let block = terms.pair.homes[0][old];
    match terms.pair.blocks.new[block] {
        None if terms.pair.keeps_names => format!(", with its block {}", terms.old_block(block)),
        _ => String::new(),
    }
}
