//! Says why the verifier refuses what a pass has made, in terms of the program before the pass.

use super::mismatch::Choice;
use super::pairing::Pair;
use super::reason::{escape, phi_words, reason};
use super::ssa::{Ssa, as_phi, operands};
use super::terms::{Terms, without_repeats};
use crate::analysis::dominators::Dominators;
use crate::cause::words::{capitalised, code};
use crate::ir::verify::{Culprit, Flaw, verify, verify_function};
use crate::ir::{BlockId, InstId, InstKind, Module, Value};
use crate::support::source::Source;
use crate::support::text::{counted, printable};

/// `None` if `after` is valid.
pub(crate) fn of_invalid_ir(before: &Module, after: &Module, source: &Source) -> Option<String> {
    let violation = verify(after).err()?;
    let in_source_terms = || {
        let flawed = |id| Some((id, verify_function(after, &after.functions[id]).err()?));
        let (new, (culprit, flaw)) = after.definition_ids().into_iter().find_map(flawed)?;
        let (Culprit::Inst(user), false) = (culprit, matches!(flaw, Flaw::Other(_))) else {
            return None;
        };
        let is_same = |&id: &_| before.functions[id].name == after.functions[new].name;
        let (old, ssa) = (before.definition_ids().into_iter().find(is_same)?, Ssa::new(before));
        let pair = Pair::new(&ssa, after, [old, new]);
        describe(Terms { pair: &pair, source }, user, flaw).map(|text| without_repeats(&text))
    };
    Some(
        in_source_terms().unwrap_or_else(|| {
            format!("The IR is not valid: {}.", printable(violation.to_string()))
        }),
    )
}

fn describe(terms: Terms<'_>, user: InstId, flaw: Flaw) -> Option<String> {
    let (pair, after) = (terms.pair, terms.pair.after.function);
    let (home, old) = (pair.homes[1][user], pair.insts.old[user]);
    let is_phi = as_phi(after, Value::Inst(user)).is_some();
    let variable = old.filter(|_| is_phi).and_then(|old| pair.variable_of_phi(old));
    let mut heading = match (pair.blocks.old[home], old) {
        (Some(block), Some(old)) if !is_phi => terms.heading(old, block),
        (Some(block), _) => terms.block_heading(block),
        (None, _) => format!("in {}", code(format_args!("@{}", after.name))),
    };
    let phi = phi_words(terms, user, variable);
    let (value, from) = match flaw {
        Flaw::Other(_) => return None,
        Flaw::Entries { from, entries, edges, .. } => {
            let from = terms.block(from);
            return Some(match (entries, edges) {
                (0, _) => {
                    format!("{heading}: {phi} has no incoming value for the predecessor {from}.")
                }
                (_, 0) => format!(
                    "{heading}: {phi} has an incoming value for {from}, which is no predecessor."
                ),
                _ => format!(
                    "{heading}: {phi} needs {} for {from}, and has {entries}.",
                    counted(edges, "incoming value")
                ),
            });
        }
        Flaw::Disagreement { from } => {
            return Some(format!(
                "{heading}: {phi} has different values for {}.",
                terms.block(from)
            ));
        }
        Flaw::Deleted { value } => {
            let entries = if is_phi { after.incoming(user) } else { &[] };
            (value, entries.iter().find(|it| it.0 == Value::Inst(value)).map(|it| it.1))
        }
        Flaw::NotDominated { value, used_in, .. } => (value, is_phi.then_some(used_in)),
    };

    let (found, name) = (Value::Inst(value), terms.value(Value::Inst(value)));
    let index = operands(after, user).iter().position(|&it| it == found)?;
    let choice = match (old, from) {
        (Some(old), Some(from)) => {
            let entry = pair.entries(old, user).into_iter().find(|it| it.0 == from);
            entry.map(|(_, (right, _))| Choice { user, from: Some(from), right, found, variable })
        }
        (Some(old), None) => pair.choice(old, user, index),
        (None, _) => None,
    };
    let usage = match (from, choice.and(old)) {
        (Some(from), _) => format!("{phi} takes {name} from {}", terms.block(from)),
        (None, Some(old)) if pair.variable_read(old, index).is_some() => {
            let (subject, place) = terms.operand(old, index);
            heading = pair.blocks.old[home].map_or(heading, |block| terms.heading(place, block));
            format!("{subject} is {name} here")
        }
        (None, _) => format!("{} uses {name}", terms.inst(user)),
    };
    let Flaw::NotDominated { home: defined_in, used_in, .. } = flaw else {
        return Some(format!(
            "{heading}: {usage}, but nothing defines {name}.{}",
            deleted(terms, user, value, choice)
        ));
    };
    let complaint = match defined_in == used_in {
        true => format!("but {} defines {name} only later", terms.block(used_in)),
        false => format!(
            "but a path reaches {} without passing {}, which defines {name}",
            terms.block(used_in),
            terms.block(defined_in)
        ),
    };
    let why = match choice {
        // The operand is the one that it was, so the definition or the use is in another place.
        Some(choice) if pair.are_same(choice.right, found) => {
            choice.right.inst().into_iter().chain(old).find_map(|it| terms.moved(it))
        }
        Some(choice) => Some(reason(terms, choice)),
        None if let Some(text) = from.and_then(|from| crosswise(terms, user, (found, from))) => {
            Some(text)
        }
        // Nothing needs this phi, so only its value can tell what it is for.
        None => pair.definitions.iter().find(|it| pair.are_same(it.value, found)).map(|it| {
            let right = Value::Undef(after.insts[value].ty);
            reason(terms, Choice { user, from, right, found, variable: Some(it.variable) })
        }),
    };
    Some(format!(
        "{heading}: {usage}, {complaint}.{}",
        why.map(|it| format!("\n{it}")).unwrap_or_default()
    ))
}

/// For a phi whose variable is not known: whether `entry` and another would be valid if exchanged.
fn crosswise(terms: Terms<'_>, phi: InstId, (found, from): (Value, BlockId)) -> Option<String> {
    let (after, homes) = (terms.pair.after.function, &terms.pair.homes[1]);
    let dominators = Dominators::compute(&after.cfg());
    let reaches =
        |value: Value, block| value.inst().is_none_or(|id| dominators.dominates(homes[id], block));
    let &(second, other) = after
        .incoming(phi)
        .iter()
        .find(|&&(second, other)| reaches(found, other) && reaches(second, from))?;
    let ([found, second], [from, other]) =
        ([found, second].map(|it| terms.value(it)), [from, other].map(|it| terms.block(it)));
    Some(format!(
        "It would be valid with its incoming values swapped: {second} from {from}, and {found} from {other}."
    ))
}

/// What `value`, which `user` still uses, was before the pass deleted it.
fn deleted(terms: Terms<'_>, user: InstId, value: InstId, choice: Option<Choice>) -> String {
    let (pair, original) = (terms.pair, terms.pair.original);
    let name = pair.after.value(Value::Inst(value)).to_string();
    let is_named =
        |&id: &InstId| pair.keeps_names && original.value(Value::Inst(id)).to_string() == name;
    let by_name = original.function.all_insts().map(|(id, _)| id).find(is_named);
    let Some(old) = by_name.or(choice
        .and_then(|it| it.right.inst())
        .filter(|&id| original.function.insts.is_valid(id)))
    else {
        return String::new();
    };

    let text = match original.function.insts[old].kind {
        InstKind::Alloca(..) => {
            let rest = escape(terms, old)
                .unwrap_or_else(|| format!("But it has left {}.", terms.inst(user)));
            format!("the pass has deleted the alloca of {}. {rest}", terms.name(old))
        }
        InstKind::Load { address: Value::Inst(variable) } if pair.is_variable[variable] => {
            let load = format!("that was a load of {} {}", terms.name(variable), terms.at(old));
            let right =
                choice.and_then(|it| terms.old_value(it.right)).map(|it| format!(" by {it}"));
            format!(
                "{load}. The pass has deleted it, but has not replaced this use{}.",
                right.unwrap_or_default()
            )
        }
        _ if by_name.is_some() || pair.insts.new[old].is_none() => {
            format!("the pass has deleted {}, {}.", terms.old_inst(old), terms.at(old))
        }
        _ => return String::new(),
    };
    format!("\n{}", capitalised(&text))
}
