//! Says what a pass has chosen for an operand, and what it should have. Each sentence states a fact
//! about the two programs. Only a line that starts with "help:" guesses at the pass's code.

use rustc_hash::FxHashSet;

use super::mismatch::Choice;
use super::ssa::{Definition, as_phi};
use super::terms::Terms;
use crate::analysis::dominators::Dominators;
use crate::cause::words::{capitalised, line, listed};
use crate::ir::{BlockId, InstId, InstKind, Value};

/// How far a chain of copies is followed, and how many entries of a phi are compared with each other.
const MAX_COPIES: usize = 8;
const MAX_PERMUTED: usize = 256;

pub(super) fn reason(terms: Terms<'_>, choice: Choice) -> String {
    let pair = terms.pair;
    let block = choice.from.unwrap_or(pair.homes[1][choice.user]);
    let dominators = Dominators::compute(&pair.before.function.cfg());
    let (block, variable) = (pair.blocks.old[block], choice.variable);
    let mut reason = Reason { terms, choice, variable, block, dominators };
    if let Some(text) = reason.swapped().or_else(|| reason.missing_phi()) {
        return text;
    }
    let copy = reason.follow_copies();
    let text = reason.wrong_value();
    let lines = [copy, Some(text)];
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}

/// Where the address of `alloca` is first used for more than a load or a store.
pub(super) fn escape(terms: Terms<'_>, alloca: InstId) -> Option<String> {
    let (module, function) = (terms.pair.original.module, terms.pair.original.function);
    let InstKind::Alloca(ty, _) = function.insts.get(alloca)?.kind else { return None };
    let (name, own) = (terms.name(alloca), Value::Inst(alloca));
    if module.types.is_aggregate(ty) {
        return Some(format!(
            "{name} is no scalar: its parts are reached through addresses, so it must stay in memory."
        ));
    }
    let homes = function.homes();
    let (user, _) = function.all_insts().find(|(_, inst)| match inst.kind {
        InstKind::Load { .. } => false,
        InstKind::Store { value, .. } => value == own,
        ref other => {
            let mut is_used = false;
            other.for_each_operand(|value| is_used |= value == own);
            is_used
        }
    })?;
    let place = line(terms.source, function.insts[user].span).map(|line| format!("on {line}"));
    let place = place.unwrap_or_else(|| format!("in {}", terms.old_block(homes[user])));
    Some(format!(
        "The address of {name} escapes {place}, in {}. Other code can reach {name} through it, so it must stay in memory.",
        terms.old_inst(user)
    ))
}

/// "the phi `%op20` for `s` in `label7`"
pub(super) fn phi_words(terms: Terms<'_>, phi: InstId, variable: Option<InstId>) -> String {
    let purpose = variable.map(|it| format!(" for {}", terms.name(it))).unwrap_or_default();
    let block = terms.block(terms.pair.homes[1][phi]);
    format!("the phi {}{purpose} in {block}", terms.value(Value::Inst(phi)))
}

struct Reason<'a> {
    terms: Terms<'a>,
    choice: Choice,
    /// The variable that the pass has misread, and the block in which. For a phi, that is the predecessor.
    variable: Option<InstId>,
    block: Option<BlockId>,
    dominators: Dominators,
}

impl Reason<'_> {
    /// The operand's variable may be only a copy of the one that the pass has misread.
    fn follow_copies(&mut self) -> Option<String> {
        let (terms, Choice { right, found, .. }) = (self.terms, self.choice);
        let holds_found = |variable| {
            terms
                .pair
                .definitions
                .iter()
                .any(|it| it.variable == variable && terms.pair.are_same(it.value, found))
        };
        let first = self.variable.filter(|&it| !holds_found(it))?;
        let copies = std::iter::successors(self.reaching(first, right, self.block?), |copy| {
            self.reaching(copy.copy_of?, right, copy.block)
        });
        let &copy = copies.take(MAX_COPIES).find(|copy| copy.copy_of.is_some_and(holds_found))?;
        (self.variable, self.block) = (copy.copy_of, Some(copy.block));
        let (name, original) = (capitalised(&terms.name(first)), terms.name(copy.copy_of?));
        Some(format!("{name} is a copy of what {original} holds {}.", terms.defined_at(&copy)))
    }

    fn swapped(&self) -> Option<String> {
        let (terms, pair, Choice { user, from, right, found, variable }) =
            (self.terms, self.terms.pair, self.choice);
        let (from, entries) = (from?, pair.entries(pair.insts.old[user]?, user));
        let is_wrong = |&(own, taken): &(Value, Value)| !pair.are_same(own, taken);
        // Where the variable is not set, any value will do.
        let fits = |own, taken| {
            pair.are_same(own, taken) || matches!(own, Value::Undef(_)) && taken.is_constant()
        };
        let mut others =
            entries.iter().filter(|(other, values)| *other != from && is_wrong(values));
        let &(other, (_, taken)) = others
            .clone()
            .find(|(_, (own, taken))| fits(*own, found) && fits(right, *taken))
            .or_else(|| {
                let is_taken = |own| entries.iter().any(|(_, (_, taken))| fits(own, *taken));
                let is_permuted = entries.len() <= MAX_PERMUTED
                    && entries.iter().all(|(_, (own, _))| is_taken(*own));
                others.find(|(_, (own, _))| is_permuted && pair.are_same(*own, found))
            })?;
        let (phi, [from, other]) = (
            capitalised(&phi_words(terms, user, variable)),
            [from, other].map(|it| terms.block(it)),
        );
        let (found, second) = (terms.value(found), terms.value(taken));
        Some(match fits(right, taken) {
            true => format!(
                "{phi} has its incoming values swapped: it takes {found} from {from} and {second} from {other}, and it should be the other way round."
            ),
            false => format!(
                "{phi} has its incoming values in the wrong order: it takes {found} from {from}, but that is the value which comes from {other}."
            ),
        })
    }

    fn missing_phi(&self) -> Option<String> {
        let (terms, pair) = (self.terms, self.terms.pair);
        let phi = as_phi(pair.before.function, self.choice.right)?;
        let (variable, join) = (pair.variable_of_phi(phi)?, pair.homes[0][phi]);
        let is_loaded = self.choice.found.inst().is_some_and(|id| self.variable_left(id).is_some());
        if pair.insts.new[phi].is_some() || pair.blocks.new[join].is_none() || is_loaded {
            return None;
        }
        let (mut seen, mut sources) = (FxHashSet::default(), Vec::new());
        let incoming = pair.before.function.incoming(phi);
        let distinct = incoming.iter().filter(|it| it.0 != self.choice.right && seen.insert(it.0));
        for (index, &(value, from)) in distinct.enumerate() {
            let definition = (index < 8).then(|| self.reaching(variable, value, from)).flatten();
            sources.push(match definition {
                Some(it)
                    if let Some(line) =
                        line(terms.source, pair.before.function.insts[it.inst].span)
                        && it.value != Value::Inst(it.inst) =>
                {
                    line
                }
                Some(it) if it.value == Value::Inst(it.inst) => {
                    let kind = if pair.insts.new[it.inst].is_some() { "phi" } else { "join" };
                    format!("the {kind} in {}", terms.old_block(it.block))
                }
                Some(it) => terms.old_block(it.block),
                None if matches!(value, Value::Undef(_)) => "the start, where it is not set".into(),
                None => terms.old_block(from),
            });
        }
        let count = match sources.len() {
            0 | 1 => return None,
            2 => "Two".into(),
            count => count.to_string(),
        };
        // A phi that has no partner might be meant for this variable, and be wrong beyond recognition.
        let phis = pair.after.function.phis(pair.blocks.new[join]?);
        let purpose = if phis.iter().all(|&it| pair.insts.old[it].is_some()) {
            "for it"
        } else {
            "that merges them"
        };
        let (name, join) = (terms.name(variable), terms.old_block(join));
        let (origin, stray) = self.origin(Some(variable));
        // A value from a block that leads to the phi's is only one of those that should have met.
        let help = stray.filter(|it| !incoming.iter().any(|&(value, _)| value == it.value));
        Some(format!(
            "{count} definitions of {name} meet in {join}, which has no phi {purpose}.\n\
             They come {}. In place of the phi, the pass uses {}{origin}.{}",
            listed(&Vec::from_iter(sources.iter().map(|it| format!("from {it}")))),
            terms.value(self.choice.found),
            help.filter(|it| !self.reaches(it.block, pair.homes[0][phi]))
                .map(|it| self.not_popped(it))
                .unwrap_or_default()
        ))
    }

    fn wrong_value(&self) -> String {
        let (terms, pair, Choice { user, from, right, found, variable }) =
            (self.terms, self.terms.pair, self.choice);
        if let Some(text) = found.inst().and_then(|load| self.left_in_memory(load)) {
            return text;
        }
        let merged = as_phi(pair.before.function, right).and_then(|phi| pair.variable_of_phi(phi));
        let (origin, stray) = self.origin(self.variable.or(merged));
        let taken = match from {
            Some(from) => {
                let phi = capitalised(&phi_words(terms, user, variable));
                format!("{phi} takes {} from {}{origin}.", terms.value(found), terms.block(from))
            }
            None => format!(
                "In {}, the pass uses {}{origin}.",
                terms.block(pair.homes[1][user]),
                terms.value(found)
            ),
        };
        let definition =
            self.variable.zip(self.block).and_then(|(it, block)| self.reaching(it, right, block));
        let wanted = match (terms.old_value(right), right) {
            (_, Value::Undef(_)) => {
                return taken + &stray.map(|it| self.not_popped(it)).unwrap_or_default();
            }
            (Some(value), _) => value,
            (None, Value::Inst(id)) if merged.is_none() => {
                let at =
                    if definition.is_none() { format!(" {}", terms.at(id)) } else { String::new() };
                format!("the result of {}{at}", terms.old_inst(id))
            }
            (None, _) => "the value".into(),
        };
        let whence = definition
            .map(|it| format!(", which {} gets {}", terms.name(it.variable), terms.defined_at(it)));
        let escapes = right
            .inst()
            .filter(|&id| pair.insts.new[id].is_none())
            .and_then(|id| escape(terms, id));
        format!(
            "{taken}\nIt should be {wanted}{}.{}{}",
            whence.unwrap_or_default(),
            stray.map(|it| self.not_popped(it)).unwrap_or_default(),
            escapes.map(|it| format!("\n{it}")).unwrap_or_default()
        )
    }

    fn not_popped(&self, stray: &Definition) -> String {
        let terms = self.terms;
        if !terms.pair.is_variable[stray.variable] {
            return String::new();
        }
        format!(
            "\nhelp: {} does not dominate {}. Is the stack of {} not popped when renaming leaves a block?",
            terms.old_block(stray.block),
            self.block.map(|it| terms.old_block(it)).unwrap_or_default(),
            terms.name(stray.variable),
        )
    }

    /// The alloca from which `load` reads, if the pass has left that variable in memory.
    fn variable_left(&self, load: InstId) -> Option<InstId> {
        let pair = self.terms.pair;
        pair.after.function.insts[load]
            .kind
            .address()?
            .inst()
            .filter(|&alloca| pair.is_left[alloca])
    }

    /// The load is still there, so the mistake is in the stores. Each block must end with the same.
    fn left_in_memory(&self, load: InstId) -> Option<String> {
        let (terms, pair, variable) = (self.terms, self.terms.pair, self.choice.variable?);
        let (alloca, after) = (Value::Inst(self.variable_left(load)?), pair.after.function);
        let (name, mut seen) = (terms.name(variable), FxHashSet::default());
        let stores = pair
            .definitions
            .iter()
            .rev()
            .filter(|it| it.variable == variable && it.value != Value::Inst(it.inst));
        let mut lasts = Vec::from_iter(stores.filter(|it| seen.insert(it.block)));
        lasts.sort_by_key(|it| it.value != self.choice.right);
        let flaw = lasts.into_iter().find_map(|right| {
            let stored = after.insts_of(pair.blocks.new[right.block]?).rev().find_map(
                |(_, inst)| match inst.kind {
                    InstKind::Store { value, address } if address == alloca => Some(value),
                    _ => None,
                },
            );
            let at = terms.defined_at(right);
            match stored {
                None => Some(format!(" The store to it {at}, is gone.")),
                Some(value) if pair.are_same(right.value, value) => None,
                Some(Value::Inst(id)) if self.variable_left(id).is_some() => None,
                Some(value) => Some(format!(
                    " It gets a value {at}, but the last store to it there stores another, {}.",
                    terms.value(value)
                )),
            }
        });
        Some(format!(
            "The pass has left {} to load {name} from memory.{}",
            terms.inst(load),
            flaw.unwrap_or_default()
        ))
    }

    /// The last definition that gives `variable` this value, in a block that dominates `block`.
    fn reaching(&self, variable: InstId, value: Value, block: BlockId) -> Option<&Definition> {
        let mut definitions = self.terms.pair.definitions.iter();
        definitions.rfind(|it| {
            (it.variable, it.value) == (variable, value)
                && self.dominators.dominates(it.block, block)
        })
    }

    fn reaches(&self, from: BlockId, to: BlockId) -> bool {
        let successors = self.terms.pair.before.function.cfg().successors;
        let (mut pending, mut seen) = (vec![from], FxHashSet::default());
        while let Some(block) = pending.pop() {
            pending.extend(successors[block].iter().filter(|&&next| seen.insert(next)));
        }
        seen.contains(&to)
    }

    /// A clause on what the found value is. If `variable` has it only on another branch, also the
    /// definition there.
    fn origin(&self, variable: Option<InstId>) -> (String, Option<&Definition>) {
        let (terms, pair, Choice { found, right, from, .. }) =
            (self.terms, self.terms.pair, self.choice);
        let holders = || pair.definitions.iter().filter(|it| pair.are_same(it.value, found));
        let own = || holders().filter(|it| Some(it.variable) == variable);
        let dominates = |it: &&Definition| {
            self.block.is_none_or(|block| self.dominators.dominates(it.block, block))
        };
        let gets =
            |it: &Definition| format!("{} gets {}", terms.name(it.variable), terms.defined_at(it));
        if let Some(definition) = own().rfind(dominates) {
            let position =
                |it: &Definition| pair.definitions.iter().position(|own| own.inst == it.inst);
            let wanted =
                variable.zip(self.block).and_then(|(it, block)| self.reaching(it, right, block));
            let is_older = wanted.is_some_and(|wanted| position(definition) < position(wanted));
            let clause = match () {
                () if is_older => format!(", an older value, which {}", gets(definition)),
                () if from.is_none() && Some(definition.block) == self.block => {
                    format!(", a later value, which {}", gets(definition))
                }
                () => format!(", which {}", gets(definition)),
            };
            return (clause, None);
        }
        if let Some(definition) = own().next() {
            return (format!(", which {}", gets(definition)), Some(definition));
        }
        let clause = match (holders().next().filter(|_| !found.is_constant()), found) {
            (Some(other), _)
                if variable.is_some_and(|it| terms.name(it) == terms.name(other.variable)) =>
            {
                format!(", which another variable named {}", gets(other))
            }
            (Some(other), _) => format!(", which {}", gets(other)),
            (None, Value::Inst(id)) if as_phi(pair.after.function, found).is_none() => {
                format!(", the result of {}", terms.inst(id))
            }
            _ => String::new(),
        };
        (clause, None)
    }
}
