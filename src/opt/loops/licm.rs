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
//! What could fault moves only if the loop is sure to reach it. See Aho et al., "Compilers", 9.1.7,
//! and for the second part Cooper and Lu, "Register Promotion in C Programs", 1997.

use crate::ir::{BlockId, FuncId, Function, InstId, InstKind, Module, Type, Value};
use crate::opt::support::alias::{Aliases, Effects, Location, Regions, is_in_bounds};
use crate::opt::support::demote::{Variables, with_variables};
use crate::opt::support::is_harmless;
use crate::opt::support::nest::{Loop, Nest};

/// Bounds on the work for each loop, and on its new registers.
const MAX_STORES_COMPARED: usize = 32;
const MAX_PROMOTED: usize = 16;
const MAX_EXITS: usize = 16;

pub(crate) fn run(module: &mut Module) {
    let aliases = Aliases::compute(module);
    with_variables(module, |module, id, function| {
        let Some(mut nest) = Nest::prepare(function) else { return false };
        let loops = std::mem::take(&mut nest.loops);
        let mut mover = Mover { module, aliases: &aliases, id, function, nest };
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
}

/// What a loop does to memory.
#[derive(Default)]
struct Traffic {
    loads: Vec<(InstId, Location)>,
    stores: Vec<(InstId, Location)>,
    calls: Effects,
    writes: Regions,
}

impl Traffic {
    fn may_write(&self, place: &Location) -> bool {
        let by_a_store = || {
            self.stores.len() > MAX_STORES_COMPARED
                || self.stores.iter().any(|(_, store)| store.may_be(place))
        };
        self.writes.overlaps(place.regions)
            && (self.calls.writes.overlaps(place.regions) || by_a_store())
    }
}

impl Mover<'_> {
    fn location(&self, address: Value) -> Location {
        self.aliases.location(self.module, self.id, self.function, address)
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
                InstKind::Load { address } => traffic.loads.push((id, self.location(address))),
                InstKind::Store { address, .. } => {
                    traffic.stores.push((id, self.location(address)))
                }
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

    /// The last block that each trip passes, however it ends. The blocks that dominate it are sure to run.
    fn last_sure_block(&self, it: &Loop) -> BlockId {
        let mut ends = self
            .nest
            .exits(self.function, it)
            .into_iter()
            .map(|(from, _)| from)
            .collect::<Vec<_>>();
        ends.extend(
            self.nest.cfg.predecessors[it.header]
                .iter()
                .filter(|&&block| self.nest.contains(it, block)),
        );
        ends.into_iter().reduce(|a, b| self.nest.dominators.common(a, b)).unwrap_or(it.header)
    }

    fn hoist(&mut self, it: &Loop) {
        let (traffic, last_sure) = (self.traffic(it, |_| false), self.last_sure_block(it));
        let mut hoisted = Vec::new();
        for block in self.nest.blocks(it).to_vec() {
            let is_sure = self.nest.dominators.dominates(block, last_sure);
            let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
            hoisted.extend(insts.extract_if(.., |&mut id| {
                let moves = self.can_move(it, &self.function.insts[id].kind, &traffic, is_sure);
                self.nest.homes[id] = if moves { it.preheader } else { block };
                moves
            }));
            self.function.blocks[block].insts = insts;
        }
        let insts = &mut self.function.blocks[it.preheader].insts;
        insts.splice(insts.len() - 1..insts.len() - 1, hoisted);
    }

    fn can_move(&self, it: &Loop, kind: &InstKind, traffic: &Traffic, is_sure: bool) -> bool {
        let mut is_invariant = true;
        kind.for_each_operand(|value| is_invariant &= self.nest.is_invariant(it, value));
        is_invariant
            && match *kind {
                InstKind::Load { address } => {
                    let place = self.location(address);
                    !traffic.may_write(&place)
                        && (is_sure || is_in_bounds(self.module, self.function, &place.sum))
                }
                InstKind::Call { .. } => {
                    let effects = self.aliases.effects(self.id, self.function, kind);
                    is_sure && effects.is_silent() && !effects.reads.overlaps(traffic.writes)
                }
                InstKind::Binary { .. } if is_sure => true,
                _ => is_harmless(kind),
            }
    }

    /// The instructions from `first_variable` on have been made by this step.
    fn promote(&mut self, it: &Loop, first_variable: InstId, variables: &mut Variables) {
        let traffic = self.traffic(it, |address| address.inst() >= Some(first_variable));
        let (mut exits, last_sure) = (self.nest.exits(self.function, it), self.last_sure_block(it));
        let mut places: Vec<(Value, Type, &Location)> = Vec::new();
        for (store, place) in traffic.stores.iter().filter(|_| exits.len() <= MAX_EXITS) {
            if let InstKind::Store { value, address } = self.function.insts[*store].kind
                && self.nest.is_invariant(it, address)
                && places.len() < MAX_PROMOTED
                && places.iter().all(|known| known.2 != place)
            {
                places.push((address, self.module.type_of(self.function, value), place));
            }
        }

        let mut landings = Vec::new();
        for (address, ty, place) in places {
            let touching = traffic
                .loads
                .iter()
                .chain(&traffic.stores)
                .filter(|(_, other)| other.may_be(place));
            let is_sure = |&(id, _): &(InstId, _)| {
                self.nest.dominators.dominates(self.nest.homes[id], last_sure)
            };
            let is_safe = is_in_bounds(self.module, self.function, &place.sum)
                || touching.clone().any(is_sure);
            let is_alone =
                touching.clone().all(|(id, other)| other == place && self.accessed_type(*id) == ty);
            if !is_safe
                || !is_alone
                || place.regions.overlaps(traffic.calls.reads | traffic.calls.writes)
            {
                continue;
            }
            let variable = variables.add(self.module, self.function, ty);
            touching.for_each(|&(id, _)| self.function.set_address(id, variable));
            landings.extend(exits.drain(..).map(|(from, to)| self.function.split_edge(from, to)));
            for (block, from, to) in landings
                .iter()
                .map(|&block| (block, variable, address))
                .chain([(it.preheader, address, variable)])
            {
                let value = self.function.append(block, InstKind::Load { address: from }, ty);
                self.function.append(block, InstKind::Store { value, address: to }, Type::VOID);
            }
        }
    }

    fn accessed_type(&self, access: InstId) -> Type {
        match self.function.insts[access].kind {
            InstKind::Store { value, .. } => self.module.type_of(self.function, value),
            _ => self.function.insts[access].ty,
        }
    }
}
