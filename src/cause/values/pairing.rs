//! Finds the *partner* of each block and instruction: what it has become after the pass.
//!
//! Blocks are paired by their names or by the shape of the graph, whichever explains more.
//! Instructions go by their names if the pass has kept those, and otherwise by what they do and by
//! their order. Where there is doubt, an instruction gets no partner, and nothing is said about it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::mem::discriminant;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ssa::{Definition, Ssa, as_phi, operands};
use crate::ir::{
    BlockId, FuncId, Function, FunctionPrinter, InstId, InstKind, Module, Type, Value,
};
use crate::support::id::{EntityRef, SecondaryMap};

/// In a block with more pairs of phis than this, only their uses tell which is which.
const MAX_PHI_PAIRS: usize = 4096;

/// The functions that both programs define.
pub(super) struct Pairs<'a> {
    pub ssa: &'a Ssa<'a>,
    pub after: &'a Module,
    /// By their ids before the pass.
    pub functions: BTreeMap<FuncId, Pair<'a>>,
}

impl<'a> Pairs<'a> {
    pub fn new(ssa: &'a Ssa<'a>, after: &'a Module) -> Self {
        let by_name: FxHashMap<&str, FuncId> =
            after.definition_ids().into_iter().map(|id| (&*after.functions[id].name, id)).collect();
        let pair = |id: FuncId| {
            let &new = by_name.get(&*ssa.module.functions[id].name)?;
            Some((id, Pair::new(ssa, after, [id, new])))
        };
        let functions = ssa.module.definition_ids().into_iter().filter_map(pair).collect();
        Pairs { ssa, after, functions }
    }
}

/// A relation that is one to one.
#[derive(Clone)]
pub(super) struct Partners<K: EntityRef> {
    pub new: SecondaryMap<K, Option<K>>,
    pub old: SecondaryMap<K, Option<K>>,
}

impl<K: EntityRef> Partners<K> {
    fn none() -> Self {
        Partners { new: SecondaryMap::new(), old: SecondaryMap::new() }
    }

    /// Returns whether the two are partners now.
    fn join(&mut self, old: K, new: K) -> bool {
        if self.new[old].is_none() && self.old[new].is_none() {
            (self.new[old], self.old[new]) = (Some(new), Some(old));
        }
        self.new[old] == Some(new)
    }
}

/// One function, before and after the pass.
#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub ids: [FuncId; 2],
    pub original: FunctionPrinter<'a>,
    /// The original in SSA form.
    pub before: FunctionPrinter<'a>,
    pub after: FunctionPrinter<'a>,
    pub definitions: &'a [Definition],
    pub homes: [SecondaryMap<InstId, BlockId>; 2],
    pub blocks: Partners<BlockId>,
    pub insts: Partners<InstId>,
    /// The instructions that have stayed in their blocks, and in their order there.
    pub is_in_step: SecondaryMap<InstId, bool>,
    pub keeps_names: bool,
    /// The variables of the original that can be promoted.
    pub is_variable: SecondaryMap<InstId, bool>,
    /// The variables that are still in memory after the pass, and could be promoted.
    pub is_left: SecondaryMap<InstId, bool>,
}

/// What an instruction does, in terms that mean the same in both modules.
type Operation<'a> = (&'static str, Type, &'a str);

/// The same for an operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Value(Value),
    Symbol(&'a str),
    Null,
    Undef,
    Unknown,
}

impl<'a> Pair<'a> {
    pub fn new(ssa: &'a Ssa<'a>, after: &'a Module, ids: [FuncId; 2]) -> Self {
        let printer =
            |module: &'a Module, id| FunctionPrinter { module, function: &module.functions[id] };
        let (before, after) = (printer(&ssa.module, ids[0]), printer(after, ids[1]));
        let mut pair = Pair {
            ids,
            original: printer(ssa.original, ids[0]),
            before,
            after,
            definitions: &ssa.definitions[ids[0]],
            homes: [before.function.homes(), after.function.homes()],
            blocks: Partners::none(),
            insts: Partners::none(),
            is_in_step: SecondaryMap::new(),
            keeps_names: false,
            is_variable: ssa.original.functions[ids[0]].local_variables(ssa.original),
            is_left: after.function.local_variables(after.module),
        };
        pair.join_by_names();
        let graphs = [same_shape(before.function, after.function), Some(pair.same_labels())];
        let candidates = graphs.into_iter().flatten().map(|blocks| {
            let mut pair = Pair { blocks, ..pair.clone() };
            before.function.blocks.keys().for_each(|block| pair.join_in_block(block));
            pair
        });
        let explained = |pair: &Pair<'_>| {
            pair.before.function.all_insts().filter(|&(id, _)| pair.has_stayed(id)).count()
        };
        let mut pair = candidates.max_by_key(explained).expect("labels always give a pairing");
        pair.join_phis();
        pair.find_those_in_step();
        pair
    }

    /// Whether `old` has a partner, in the partner of its block.
    pub fn has_stayed(&self, old: InstId) -> bool {
        self.insts.new[old].is_some_and(|new| self.share_a_block(old, new))
    }

    pub fn share_a_block(&self, old: InstId, new: InstId) -> bool {
        self.blocks.new[self.homes[0][old]] == Some(self.homes[1][new])
    }

    pub fn do_the_same(&self, old: InstId, new: InstId) -> bool {
        operation(self.before, old) == operation(self.after, new)
    }

    /// Whether the two do the same to operands that correspond one by one.
    pub fn have_same_form(&self, old: InstId, new: InstId) -> bool {
        let (olds, news) =
            (operands(self.before.function, old), operands(self.after.function, new));
        let is_crossed = |own: usize| {
            !self.are_same(olds[own], news[own]) && self.are_same(olds[own], news[1 - own])
        };
        self.do_the_same(old, new)
            && olds.len() == news.len()
            && !(olds.len() == 2 && is_crossed(0) && is_crossed(1))
    }

    /// Whether the pass has changed nothing but variables into values, as Mem2Reg does.
    pub fn has_only_promoted(&self) -> bool {
        let (function, reachable) = (self.before.function, self.before.function.cfg().reachable());
        let insts = function.all_insts().filter(|&(id, inst)| {
            reachable[self.homes[0][id]]
                && !matches!(inst.kind, InstKind::Phi(_) | InstKind::Alloca(..))
        });
        let is_kept = |old| {
            self.has_stayed(old)
                && self.insts.new[old].is_some_and(|new| self.have_same_form(old, new))
        };
        self.is_variable.values().any(|&it| it) && insts.map(|(id, _)| id).all(is_kept)
    }

    /// Whether two operands are partners, or the same constant.
    pub fn are_same(&self, old: Value, new: Value) -> bool {
        let identity = identity(self.before, old);
        identity != Identity::Unknown && identity == self.identity_of_new(new)
    }

    fn identity_of_new(&self, value: Value) -> Identity<'a> {
        match value {
            Value::Inst(id) => self.insts.old[id]
                .map_or(Identity::Unknown, |old| Identity::Value(Value::Inst(old))),
            _ => identity(self.after, value),
        }
    }

    /// A pass that numbers its values anew soon gives an old name to another kind of instruction.
    fn join_by_names(&mut self) {
        let named = |at: FunctionPrinter<'a>| {
            let results = at.function.all_insts().filter(|(_, inst)| inst.ty != Type::VOID);
            results.map(move |(id, _)| (at.value(Value::Inst(id)).to_string(), id))
        };
        let olds: FxHashMap<String, InstId> = named(self.original).collect();
        let same = named(self.after).filter_map(|(name, new)| Some((*olds.get(&name)?, new)));
        let kind = |at: FunctionPrinter<'a>, id| &at.function.insts[id].kind;
        // A phi may take over the name of a load.
        let same = Vec::from_iter(same.filter(|&(old, new)| {
            let kinds = (kind(self.original, old), kind(self.after, new));
            !matches!(kinds, (InstKind::Load { .. }, InstKind::Phi(_)))
        }));
        self.keeps_names = same.iter().all(|&(old, new)| {
            discriminant(kind(self.original, old)) == discriminant(kind(self.after, new))
                && operation(self.original, old).1 == operation(self.after, new).1
        });

        for (old, new) in same.into_iter().filter(|_| self.keeps_names) {
            if !concerns_variable(self.original.function, &self.is_variable, old) {
                self.insts.join(old, new);
            }
        }
    }

    fn same_labels(&self) -> Partners<BlockId> {
        let labelled = |at: FunctionPrinter<'a>| {
            at.function.blocks.keys().map(move |block| (at.label(block).to_string(), block))
        };
        let (olds, mut blocks) = (FxHashMap::from_iter(labelled(self.before)), Partners::none());
        blocks.join(BlockId::ENTRY, BlockId::ENTRY);
        for (label, new) in labelled(self.after).filter(|_| self.keeps_names) {
            olds.get(&label).into_iter().for_each(|&old| _ = blocks.join(old, new));
        }
        blocks
    }

    fn join_in_block(&mut self, block: BlockId) {
        let Some(partner) = self.blocks.new[block] else { return };
        let (before, after) = (self.before, self.after);
        for looks_at_operands in [false, true, true, false] {
            let is_free = |function, partners: &SecondaryMap<_, Option<InstId>>, id| {
                partners[id].is_none() && as_phi(function, Value::Inst(id)).is_none()
            };
            let key = |at: FunctionPrinter<'a>, id, identify: &dyn Fn(Value) -> Identity<'a>| {
                let operands = operands(at.function, id).into_iter().filter(|_| looks_at_operands);
                ((operation(at, id), Vec::from_iter(operands.map(identify))), id)
            };
            let identity_of_old = |value| match value {
                Value::Inst(id) if self.insts.new[id].is_none() => Identity::Unknown,
                _ => identity(before, value),
            };
            let olds = before.function.blocks[block].insts.iter();
            let olds = olds.filter(|&&id| is_free(before.function, &self.insts.new, id));
            let news = after.function.blocks[partner].insts.iter().filter(|&&id| {
                is_free(after.function, &self.insts.old, id)
                    && !concerns_variable(after.function, &self.is_left, id)
            });
            let found = in_equal_numbers(
                olds.map(|&id| key(before, id, &identity_of_old)),
                news.map(|&id| key(after, id, &|value| self.identity_of_new(value))),
            );
            found.into_iter().for_each(|(old, new)| _ = self.insts.join(old, new));
        }
    }

    fn find_those_in_step(&mut self) {
        let (before, after) = (self.before.function, self.after.function);
        let mut positions = SecondaryMap::new();
        after.all_insts().enumerate().for_each(|(position, (id, _))| positions[id] = position);
        for block in before.blocks.keys() {
            let others = &before.blocks[block].insts[before.phis(block).len()..];
            let stayed = others.iter().filter_map(|&old| {
                let new = self.insts.new[old].filter(|_| self.has_stayed(old))?;
                // A block that has been merged with the next ends in that one's branch.
                let [olds, news] =
                    [&before.insts[old], &after.insts[new]].map(|it| it.kind.successors());
                let is_kept = |&target: &BlockId| {
                    self.blocks.new[target].is_some_and(|it| news.contains(&it))
                };
                (olds.is_empty() || olds.iter().any(is_kept)).then_some((old, positions[new]))
            });
            let stayed = Vec::from_iter(stayed);
            longest_rising(&stayed).for_each(|old| self.is_in_step[old] = true);
        }
    }

    /// A phi is known by its entries and by its uses, though the pass may have got some of either wrong.
    fn join_phis(&mut self) {
        let (before, after) = (self.before.function, self.after.function);
        let mut uses: BTreeMap<(InstId, InstId), usize> = BTreeMap::new();
        let mut pending = Vec::new();
        for (old, _) in before.all_insts() {
            if let Some(new) = self.insts.new[old] {
                pending.extend(operands(before, old).into_iter().zip(operands(after, new)));
            }
        }
        while let Some((old, new)) = pending.pop() {
            if let Some((old, new)) = self.phis_of_one_block(old, new) {
                let count = uses.entry((old, new)).or_default();
                *count += 1;
                if *count == 1 {
                    pending.extend(self.entries(old, new).into_iter().map(|(_, values)| values));
                }
            }
        }
        for (block, &partner) in self.blocks.new.iter() {
            let (olds, news) = (before.phis(block), partner.map_or(&[][..], |it| after.phis(it)));
            for &old in olds.iter().filter(|_| olds.len() * news.len() <= MAX_PHI_PAIRS) {
                news.iter().for_each(|&new| _ = uses.entry((old, new)).or_default());
            }
        }
        let variables =
            FxHashMap::from_iter(self.definitions.iter().map(|it| (it.inst, it.variable)));
        let held = FxHashSet::from_iter(
            self.definitions.iter().map(|it| (it.variable, identity(self.before, it.value))),
        );
        // Each pair that is found tells more about the phis that take it as an entry.
        for must_be_certain in [true, true, true, false, true, false] {
            uses.retain(|&(old, new), _| {
                self.insts.new[old].is_none() && self.insts.old[new].is_none()
            });
            let scored = uses.iter().filter_map(|(&(old, new), &uses)| {
                let holds =
                    |value| variables.get(&old).is_some_and(|&it| held.contains(&(it, value)));
                let (is_certain, score) = self.likeness(old, new, uses > 0, holds)?;
                (is_certain || !must_be_certain).then_some((Reverse((score, uses)), old, new))
            });
            let mut scored = Vec::from_iter(scored);
            scored.sort();
            scored.into_iter().for_each(|(_, old, new)| _ = self.insts.join(old, new));
        }
    }

    pub fn phis_of_one_block(&self, old: Value, new: Value) -> Option<(InstId, InstId)> {
        let phis = as_phi(self.before.function, old).zip(as_phi(self.after.function, new));
        phis.filter(|&(old, new)| self.share_a_block(old, new))
    }

    /// For each predecessor that both phis have: that block after the pass, and their two values.
    pub fn entries(&self, old: InstId, new: InstId) -> Vec<(BlockId, (Value, Value))> {
        let olds = self.before.function.incoming(old).iter();
        let olds: FxHashMap<_, _> = olds.map(|&(value, from)| (from, value)).collect();
        let news = self.after.function.incoming(new).iter();
        news.filter_map(|&(value, from)| Some((from, (*olds.get(&self.blocks.old[from]?)?, value))))
            .collect()
    }

    /// Whether more than constants speak for the pair, and how much does. `holds` tells whether the
    /// variable of `old` ever has a value.
    fn likeness(
        &self,
        old: InstId,
        new: InstId,
        is_used_for_it: bool,
        holds: impl Fn(Identity<'a>) -> bool,
    ) -> Option<(bool, usize)> {
        let (mut score, mut is_certain, mut has_own, mut fits_all) =
            (0, is_used_for_it, false, true);
        for (_, (right, found)) in self.entries(old, new) {
            let is_held = holds(self.identity_of_new(found));
            let is_merge = as_phi(self.after.function, found).is_some();
            score += match () {
                () if self.are_same(right, found) => 4,
                () if self.phis_of_one_block(right, found).is_some() => 3,
                () => 2 * usize::from(is_held),
            };
            is_certain |= self.are_same(right, found) && !right.is_constant();
            has_own |= is_held && !found.is_constant();
            fits_all &= is_held
                || is_merge
                || [right, found].iter().any(|it| matches!(it, Value::Undef(_)));
        }
        let types = [operation(self.before, old).1, operation(self.after, new).1];
        let is_likely = (is_certain || fits_all && score > 0) && types[0] == types[1];
        is_likely.then_some((is_certain || has_own, score + 3 * usize::from(is_used_for_it)))
    }
}

/// Whether `inst` is the alloca of one of the variables, or loads or stores one.
fn concerns_variable(
    function: &Function,
    is_variable: &SecondaryMap<InstId, bool>,
    inst: InstId,
) -> bool {
    let address = function.insts[inst].kind.address().and_then(Value::inst);
    is_variable[inst] || address.is_some_and(|address| is_variable[address])
}

/// `Type::PTR` for any pointer. The ids of the other types that a value can have are fixed.
pub(super) fn plain_type(module: &Module, ty: Type) -> Option<Type> {
    match module.types.is_pointer(ty) {
        true => Some(Type::PTR),
        false => ty.is_number().then_some(ty),
    }
}

fn operation(at: FunctionPrinter<'_>, id: InstId) -> Operation<'_> {
    let inst = &at.function.insts[id];
    let detail = match inst.kind {
        InstKind::Compare { predicate, .. } => predicate.keyword(),
        InstKind::Branch { .. } => "i1",
        _ => inst.kind.callee().map_or("", |callee| &at.module.functions[callee].name),
    };
    (inst.kind.opcode(), plain_type(at.module, inst.ty).unwrap_or(Type::VOID), detail)
}

fn identity(at: FunctionPrinter<'_>, value: Value) -> Identity<'_> {
    match value {
        Value::Global(id) => Identity::Symbol(&at.module.globals[id].name),
        Value::Function(id) => Identity::Symbol(&at.module.functions[id].name),
        Value::Null(_) => Identity::Null,
        Value::Undef(_) => Identity::Undef,
        Value::Vector(_) => Identity::Unknown,
        _ => Identity::Value(value),
    }
}

/// Pairs, in their order, the instructions with each key of which both sides have equally many.
pub(super) fn in_equal_numbers<K: Hash + Eq, T>(
    olds: impl Iterator<Item = (K, T)>,
    news: impl Iterator<Item = (K, T)>,
) -> Vec<(T, T)> {
    let mut groups: FxHashMap<K, [Vec<T>; 2]> = FxHashMap::default();
    olds.for_each(|(key, id)| groups.entry(key).or_default()[0].push(id));
    news.for_each(|(key, id)| groups.entry(key).or_default()[1].push(id));
    let equal = groups.into_values().filter(|[olds, news]| olds.len() == news.len());
    equal.flat_map(|[olds, news]| olds.into_iter().zip(news)).collect()
}

/// The most instructions whose numbers rise, found by patience sorting.
fn longest_rising(items: &[(InstId, usize)]) -> impl Iterator<Item = InstId> {
    let (mut tops, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, item) in items.iter().enumerate() {
        let pile = tops.partition_point(|&top| items[top].1 < item.1);
        previous.push(tops[..pile].last().copied());
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    std::iter::successors(tops.last().copied(), move |&index| previous[index])
        .map(|index| items[index].0)
}

/// Walks both graphs together. `None` unless what can be reached of them is the same graph.
fn same_shape(before: &Function, after: &Function) -> Option<Partners<BlockId>> {
    let (olds, news) = (before.cfg().successors, after.cfg().successors);
    let (mut blocks, mut pending) = (Partners::none(), vec![(BlockId::ENTRY, BlockId::ENTRY)]);
    while let Some((old, new)) = pending.pop() {
        let is_new = blocks.new[old].is_none();
        if !blocks.join(old, new) || olds[old].len() != news[new].len() {
            return None;
        }
        if is_new {
            pending.extend(olds[old].iter().copied().zip(news[new].iter().copied()));
        }
    }
    Some(blocks)
}
