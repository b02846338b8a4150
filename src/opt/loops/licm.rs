//! Loop-invariant code motion: does once, before a loop, what would give the same result on each
//! trip. A place in memory that the loop keeps updating lives in a variable meanwhile.
//!
//! ```text
//!                                         row = i * n;  t = c[i];
//! do c[i] += a[i * n + k];          =>    do t += a[row + k];
//! while (++k < n);                        while (++k < n);
//!                                         c[i] = t;
//! ```
//!
//! What could fault moves only if the loop is sure to reach it. Likewise the store moves only if the
//! loop cannot end without it, since the place may be constant. Otherwise just the loads go. See Aho
//! et al., "Compilers", 9.1.7, and Cooper and Lu, "Register Promotion in C Programs", 1997.

use crate::ir::{BlockId, Builder, FuncId, Function, InstId, InstKind, Module, Type, Value};
use crate::opt::support::alias::{Aliases, Effects, Location, Regions};
use crate::opt::support::demote::{Variables, with_variables};
use crate::opt::support::evolution::counter::is_natural_counter;
use crate::opt::support::evolution::termination::doubtful_latches;
use crate::opt::support::is_harmless;
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;

/// Bounds on the work for each loop, and on its new registers.
const MAX_STORES_COMPARED: usize = 32;
const MAX_PROMOTED: usize = 16;
const MAX_EXITS: usize = 16;

pub(crate) fn run(module: &mut Module) {
    let aliases = Aliases::compute(module);
    with_variables(module, |module, id, function| {
        let Some(mut nest) = Nest::prepare(function) else { return false };
        let loops = std::mem::take(&mut nest.loops);
        let mut may_hang = SecondaryMap::new();
        for latch in doubtful_latches(function, &nest.cfg, &nest.dominators) {
            may_hang[function.terminator(latch)] = true;
        }
        for (call, inst) in function.all_insts().filter(|(_, inst)| inst.kind.is_call()) {
            may_hang[call] = aliases.effects(id, function, &inst.kind).may_not_return;
        }
        let is_sure = SecondaryMap::new();
        let mut mover = Mover { module, aliases: &aliases, id, function, nest, may_hang, is_sure };
        // Code climbs one loop at a time, but a place is promoted in the largest loop that allows it.
        loops.iter().rev().for_each(|it| mover.hoist(it));
        let mut variables = Variables::default();
        let first_variable = mover.function.insts.next_key();
        loops.iter().for_each(|it| mover.promote(it, first_variable, &mut variables));
        variables.declare(function)
    });
}

struct Mover<'a> {
    module: &'a mut Module,
    aliases: &'a Aliases,
    id: FuncId,
    function: &'a mut Function,
    nest: Nest,
    /// The calls that may not return, and the branches of the loops that may not end.
    may_hang: SecondaryMap<InstId, bool>,
    /// In the current loop, the instructions that the first trip must reach.
    is_sure: SecondaryMap<InstId, bool>,
}

/// What a loop does to memory.
#[derive(Default)]
struct Traffic {
    loads: Vec<(InstId, Location)>,
    stores: Vec<(InstId, Location)>,
    /// The loop's counter, if that is never negative.
    natural: Option<Value>,
    calls: Effects,
    writes: Regions,
}

impl Traffic {
    fn may_write(&self, place: &Location) -> bool {
        let by_a_store = || {
            self.stores.len() > MAX_STORES_COMPARED
                || self
                    .stores
                    .iter()
                    .any(|(_, store)| store.may_be(place) && !self.is_behind(store, place))
        };
        self.writes.overlaps(place.regions)
            && (self.calls.writes.overlaps(place.regions) || by_a_store())
    }

    /// As `list->items[i]` is behind `list->length`.
    fn is_behind(&self, Location { sum, .. }: &Location, place: &Location) -> bool {
        let end = i64::from(place.sum.offset) + i64::from(place.size);
        // A factor that is the period is the array's own stride, and so has not wrapped.
        matches!(sum.terms[..], [(index, factor)] if Some(index) == self.natural && factor.try_into() == Ok(sum.period))
            && sum.root == place.sum.root
            && place.sum.terms.is_empty()
            && (end..1 << 30).contains(&sum.offset.into())
    }
}

impl Mover<'_> {
    fn location(&self, access: InstId) -> Location {
        self.aliases.location(self.module, self.id, self.function, access)
    }

    /// `ignored` says which addresses to leave out.
    fn traffic(&self, it: &Loop, ignored: impl Fn(Value) -> bool) -> Traffic {
        let mut traffic = Traffic::default();
        for (id, kind) in self
            .nest
            .insts(self.function, it)
            .filter(|(_, kind)| !kind.address().is_some_and(&ignored))
        {
            match *kind {
                InstKind::Load { .. } => traffic.loads.push((id, self.location(id))),
                InstKind::Store { .. } => traffic.stores.push((id, self.location(id))),
                InstKind::Call { .. } | InstKind::Gather { .. } | InstKind::Scatter { .. } => {
                    traffic.calls.add(self.aliases.effects(self.id, self.function, kind))
                }
                _ => {}
            }
        }
        traffic.writes =
            traffic.stores.iter().fold(traffic.calls.writes, |all, (_, store)| all | store.regions);
        traffic
    }

    /// The last block that every path to any of `blocks` passes.
    fn last_common(&self, blocks: impl Iterator<Item = BlockId>) -> Option<BlockId> {
        blocks.reduce(|a, b| self.nest.dominators.common(a, b))
    }

    /// A trip ends where it leaves the loop, goes back, or gets stuck.
    fn find_sure(&mut self, it: &Loop) {
        let ends = self.nest.blocks(it).iter().copied().filter(|&block| {
            let mut targets = self.function.exit(block).successors().into_iter();
            targets.any(|to| to == it.header || !self.nest.contains(it, to))
                || self.function.blocks[block].insts.iter().any(|&id| self.may_hang[id])
        });
        let last = self.last_common(ends).unwrap_or(it.header);
        for &block in self.nest.blocks(it) {
            let mut is_sure = self.nest.dominators.dominates(block, last);
            for &id in &self.function.blocks[block].insts {
                self.is_sure[id] = is_sure;
                is_sure &= !self.may_hang[id];
            }
        }
    }

    fn hoist(&mut self, it: &Loop) {
        self.find_sure(it);
        let mut phis = self.function.phis(it.header).iter().map(|&phi| Value::Inst(phi));
        let natural = phis.find(|&phi| is_natural_counter(self.function, &self.nest, it, phi));
        let (traffic, mut hoisted) =
            (Traffic { natural, ..self.traffic(it, |_| false) }, Vec::new());
        for block in self.nest.blocks(it).to_vec() {
            let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
            hoisted.extend(insts.extract_if(.., |&mut id| {
                let moves = self.can_move(it, id, &traffic);
                self.nest.homes[id] = if moves { it.preheader } else { block };
                moves
            }));
            self.function.blocks[block].insts = insts;
        }
        for &id in &hoisted {
            self.function.remark(id, "It gives the same result on each trip of the loop.");
        }
        let insts = &mut self.function.blocks[it.preheader].insts;
        insts.splice(insts.len() - 1..insts.len() - 1, hoisted);
    }

    fn can_move(&self, it: &Loop, id: InstId, traffic: &Traffic) -> bool {
        let (kind, is_sure) = (&self.function.insts[id].kind, self.is_sure[id]);
        let mut is_invariant = true;
        kind.for_each_operand(|value| is_invariant &= self.nest.is_invariant(it, value));
        is_invariant
            && match *kind {
                InstKind::Load { .. } => {
                    let place = self.location(id);
                    !traffic.may_write(&place)
                        && (is_sure || place.is_in_bounds(self.module, self.function))
                }
                InstKind::Call { .. } => {
                    let effects = self.aliases.effects(self.id, self.function, kind);
                    let may_stop_output = effects.may_not_return && traffic.calls.is_observable;
                    is_sure
                        && effects.is_silent()
                        && !effects.reads.overlaps(traffic.writes)
                        && !may_stop_output
                }
                InstKind::Binary { .. } if is_sure => true,
                _ => is_harmless(kind),
            }
    }

    /// The instructions from `first_variable` on have been made by this step.
    fn promote(&mut self, it: &Loop, first_variable: InstId, variables: &mut Variables) {
        let traffic = self.traffic(it, |address| address.inst() >= Some(first_variable));
        let mut exits = self.nest.exits(self.function, it);
        let places = self.updated_places(it, &traffic);
        if places.is_empty() || exits.len() > MAX_EXITS {
            return;
        }
        self.find_sure(it);
        let before_exits = self.last_common(exits.iter().map(|&(from, _)| from));
        let mut landings = Vec::new();
        for (first_store, address, place) in places {
            let [loads, stores] = [&traffic.loads, &traffic.stores].map(|accesses| {
                accesses.iter().filter(|(_, other)| other.may_be(place)).collect::<Vec<_>>()
            });
            let (ty, touching) = (
                self.module.accessed_type(self.function, first_store),
                loads.iter().chain(&stores),
            );
            let is_safe = place.is_in_bounds(self.module, self.function)
                || touching.clone().any(|&&(id, _)| self.is_sure[id]);
            let is_alone = !place.regions.overlaps(traffic.calls.reads | traffic.calls.writes)
                && touching.clone().all(|(id, other)| {
                    other == place && self.module.accessed_type(self.function, *id) == ty
                });
            let always_stores = stores.iter().any(|&&(id, _)| {
                before_exits
                    .is_none_or(|end| self.nest.dominators.dominates(self.nest.homes[id], end))
            });
            if !is_safe || !is_alone || !always_stores && loads.is_empty() {
                continue;
            }

            let reason =
                "Nothing else in the loop touches this place, so a variable stands in for it.";
            self.function.remark(first_store, reason);
            let span = self.function.insts[first_store].span;
            let variable = variables.add(self.module, self.function, ty, span);
            self.append_copy(it.preheader, address, variable, ty);
            if always_stores {
                landings
                    .extend(exits.drain(..).map(|(from, to)| self.function.split_edge(from, to)));
                landings.iter().for_each(|&block| self.append_copy(block, variable, address, ty));
            } else {
                stores.iter().for_each(|&&(id, _)| self.duplicate(id));
            }
            touching.for_each(|&&(id, _)| self.function.set_address(id, variable));
        }
    }

    /// The places that the loop stores to at an invariant address, each with its first store.
    fn updated_places<'t>(
        &self,
        it: &Loop,
        traffic: &'t Traffic,
    ) -> Vec<(InstId, Value, &'t Location)> {
        let mut places: Vec<(InstId, Value, &Location)> = Vec::new();
        for (store, place) in &traffic.stores {
            if let InstKind::Store { address, .. } = self.function.insts[*store].kind
                && self.nest.is_invariant(it, address)
                && places.len() < MAX_PROMOTED
                && places.iter().all(|known| known.2 != place)
            {
                places.push((*store, address, place));
            }
        }
        places
    }

    fn append_copy(&mut self, block: BlockId, from: Value, to: Value, ty: Type) {
        let mut out = Builder::before_exit(self.module, self.function, block);
        let value = out.load(from, ty);
        out.store(value, to);
    }

    /// The copy goes to the end of the block, since nothing in the loop reads the place any more.
    fn duplicate(&mut self, store: InstId) {
        let (block, copy) = (self.nest.homes[store], self.function.insts[store].clone());
        let copy = self.function.insts.push(copy);
        let insts = &mut self.function.blocks[block].insts;
        insts.insert(insts.len() - 1, copy);
        self.nest.homes[copy] = block;
    }
}
