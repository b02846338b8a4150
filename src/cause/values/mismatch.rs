//! An operand has the wrong value, but the mistake may be further back, in a phi that it comes
//! from. This follows the right operand and the found one together, along the edges that the run
//! has taken and the latest first, to where they are two different things.

use rustc_hash::FxHashSet;

use super::pairing::{Pair, plain_type};
use super::probes::agree;
use super::replay::History;
use super::ssa::{as_phi, operands};
use crate::exec::Seen;
use crate::ir::{BlockId, InstId, InstKind, Value};

const MAX_STEPS: usize = 1 << 20;

/// An operand of `user`, after the pass, that is `found` and should be `right`.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub user: InstId,
    /// For a phi, the predecessor.
    pub from: Option<BlockId>,
    /// In the program before the pass.
    pub right: Value,
    pub found: Value,
    /// That whose value it is meant to be.
    pub variable: Option<InstId>,
}

impl Pair<'_> {
    /// For the operand `index` of `old` and of `user`.
    pub fn choice(&self, old: InstId, user: InstId, index: usize) -> Option<Choice> {
        let right = *operands(self.before.function, old).get(index)?;
        let found = *operands(self.after.function, user).get(index)?;
        Some(Choice { user, from: None, right, found, variable: self.variable_read(old, index) })
    }

    /// The variable from which the original loads an operand, or whose phi that is.
    pub fn variable_read(&self, old: InstId, index: usize) -> Option<InstId> {
        let function = self.original.function;
        let operand = *operands(function, old).get(index)?;
        match function.definition(operand)? {
            &InstKind::Load { address: Value::Inst(it) } if self.is_variable[it] => Some(it),
            _ => as_phi(function, operand),
        }
    }

    pub fn variable_of_phi(&self, old: InstId) -> Option<InstId> {
        self.definitions.iter().find(|it| it.inst == old).map(|it| it.variable)
    }

    pub fn first_mismatch(&self, start: Choice, history: &History) -> Option<Choice> {
        let (before, after) = (self.before.function, self.after.function);
        let variables = rustc_hash::FxHashMap::from_iter(
            self.definitions.iter().map(|it| (it.inst, it.variable)),
        );
        let time =
            |from: Option<BlockId>, to: Option<BlockId>| history.edges.get(&from.zip(to)?).copied();
        // `right` has come through the phis that the pass lacks, of which `choice` has the first.
        let (mut pending, mut seen) = (vec![(start, start.right)], FxHashSet::default());
        let (mut moved, mut harmless) = (None, None);
        while let Some((choice, right)) = pending.pop().filter(|_| seen.len() < MAX_STEPS) {
            let found = choice.found;
            if matches!(right, Value::Undef(_)) || !seen.insert((right, found)) {
                continue;
            }
            let mut earlier = Vec::new();
            let entry = |user, from, right, found, variable| Choice {
                user,
                from: Some(from),
                right,
                found,
                variable,
            };
            let is_free = |new: &InstId| self.insts.old[*new].is_none();
            if let Some((old, new)) = self.phis_of_one_block(right, found)
                && (self.are_same(right, found) || is_free(&new) && self.insts.new[old].is_some())
            {
                for (from, (right, found)) in self.entries(old, new) {
                    let choice = entry(new, from, right, found, variables.get(&old).copied());
                    earlier.push((
                        time(self.blocks.old[from], Some(self.homes[0][old])),
                        (choice, right),
                    ));
                }
            } else if self.are_same(right, found) {
                // It has the right value, unless it is now computed at another time.
                let has_moved = right.inst().is_some_and(|old| !self.is_in_step[old]);
                moved = moved.or(has_moved.then_some(Choice { right, ..choice }));
            } else if let Some(new) = as_phi(after, found).filter(is_free)
                && self.is_later(new, right, history)
            {
                // A phi that the variable does not need must have the same value on each edge.
                for &(found, from) in after.incoming(new) {
                    let edge = time(self.blocks.old[from], self.blocks.old[self.homes[1][new]]);
                    earlier.push((edge, (entry(new, from, right, found, choice.variable), right)));
                }
            } else if let Some(old) =
                as_phi(before, right).filter(|&old| self.insts.new[old].is_none())
            {
                let incoming = before.incoming(old);
                let others = incoming.iter().map(|it| it.0).filter(|&value| value != right);
                let merges = FxHashSet::from_iter(others).len() > 1;
                for &(value, from) in incoming {
                    let blamed = if merges || choice.right != right { choice.right } else { value };
                    let edge = time(Some(from), Some(self.homes[0][old]));
                    earlier.push((edge, (Choice { right: blamed, ..choice }, value)));
                }
            } else if let Some((old, new)) = right.inst().zip(found.inst().filter(is_free))
                && self.insts.new[old].is_none()
                && self.share_a_block(old, new)
                && self.do_the_same(old, new)
                && !matches!(before.insts[old].kind, InstKind::Load { .. } | InstKind::Call { .. })
            {
                let choices = (0..).map_while(|index| self.choice(old, new, index));
                earlier.extend(choices.map(|choice| (Some(0), (choice, choice.right))));
            } else if self.are_equal_now(right, found, history) {
                // It may be a right simplification, such as a folded constant.
                harmless = harmless.or(Some(choice));
            } else {
                return Some(choice);
            }
            earlier.retain(|(time, _)| time.is_some());
            earlier.sort_by_key(|&(time, _)| time);
            pending.extend(earlier.into_iter().map(|(_, task)| task));
        }
        moved.or(harmless)
    }

    /// Whether the run has last passed the block of `phi` after it has last computed `right`.
    fn is_later(&self, phi: InstId, right: Value, history: &History) -> bool {
        let entered = |block| history.entries.get(&block);
        let Some(own) = self.blocks.old[self.homes[1][phi]].and_then(entered) else { return false };
        right.inst().is_none_or(|id| entered(self.homes[0][id]).is_some_and(|time| time < own))
    }

    fn are_equal_now(&self, right: Value, found: Value, history: &History) -> bool {
        let last = |value: Value| match value {
            Value::Inst(id) => history.results.get(&id).copied(),
            _ => value.all_bits().map(|bits| Seen { bits, ..Seen::default() }),
        };
        let found = match found {
            Value::Inst(id) => self.insts.old[id].map(Value::Inst),
            _ => Some(found),
        };
        let (module, function) = (self.before.module, self.before.function);
        let ty = plain_type(module, module.type_of(function, right));
        let values = ty.zip(last(right).zip(found.and_then(last)));
        values.is_some_and(|(ty, (right, found))| agree(ty, right, found))
    }
}
