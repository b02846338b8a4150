//! Starts a trip's loads at its top, so that it waits for memory once. The back end's scheduler
//! cannot: it sees a few instructions of one block, and knows less about aliases.
//!
//! ```text
//! x = a[i];                               x = a[i];  y = a[i + 1];
//! if (x) b[i] = 1;                  =>    if (x) b[i] = 1;
//! y = a[i + 1];                           if (y) b[i + 1] = 1;
//! if (y) b[i + 1] = 1;
//! ```
//!
//! A load moves only if the trip is sure to reach it, and nothing before it may write there. Loads
//! whose addresses come from other loads form a second wave. This is the *useful* motion of
//! Bernstein and Rodeh, "Global Instruction Scheduling for Superscalar Machines", 1991.

use crate::ir::{BlockId, FuncId, Function, Inst, InstId, InstKind, Module};
use crate::opt::support::alias::{Aliases, Location, Regions};
use crate::opt::support::is_harmless;
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;

/// Of a loop, in instructions.
const MAX_SIZE: usize = 600;
const MAX_WAVES: u8 = 3;
const MAX_LOADS: usize = 48;
/// Each load holds a register until it is used, and may take this share of them.
const REGISTERS_PER_LOAD: usize = 4;

pub(crate) fn run(module: &mut Module, registers: usize) {
    let aliases = Aliases::compute(module);
    let max_loads = MAX_LOADS.min(registers / REGISTERS_PER_LOAD);
    module.each_function(|module, id, function| {
        let Some(nest) = Nest::prepare(function) else { return };
        let (waves, is_moved) = Default::default();
        let mut hoister = Hoister { module, aliases: &aliases, id, nest: &nest, waves, is_moved };
        for it in nest.loops.iter().filter(|it| it.is_innermost) {
            let loads = hoister.movable_loads(function, it);
            if loads.len() > 1 {
                hoister.hoist(function, it, &loads[..loads.len().min(max_loads)]);
            }
        }
    });
}

struct Hoister<'a> {
    module: &'a Module,
    aliases: &'a Aliases,
    id: FuncId,
    nest: &'a Nest,
    /// For what could be at the top of its loop, the number of waves of loads that it waits for.
    waves: SecondaryMap<InstId, Option<u8>>,
    is_moved: SecondaryMap<InstId, bool>,
}

impl Hoister<'_> {
    fn movable_loads(&mut self, function: &Function, it: &Loop) -> Vec<InstId> {
        let nest = self.nest;
        let location = |access| self.aliases.location(self.module, self.id, function, access);
        let (mut loads, mut stores, mut scattered) =
            (Vec::new(), Vec::<Location>::new(), Regions::NONE);
        let Some(latch) = it.latch else { return loads };
        // In a cycle inside the trip, a store that comes after a load also comes before it.
        let runs_once = |&&block: &&BlockId| {
            block == it.header
                || nest.cfg.predecessors[block].iter().all(|&from| nest.precedes(it, from, block))
        };
        let blocks = nest.blocks(it).iter().take_while(runs_once);
        for (id, Inst { kind, .. }) in blocks.flat_map(|&it| function.insts_of(it)).take(MAX_SIZE) {
            let (block, mut wave) = (nest.homes[id], Some(0));
            kind.for_each_operand(|value| {
                if let Some(operand) = value.inst().filter(|_| !nest.is_invariant(it, value)) {
                    wave = wave.zip(self.waves[operand]).map(|(a, b)| a.max(b));
                }
            });
            let effects = || self.aliases.effects(self.id, function, kind);
            let is_unwritten = match *kind {
                InstKind::Load { .. } => {
                    let place = location(id);
                    !scattered.overlaps(place.regions) && stores.iter().all(|it| !it.may_be(&place))
                }
                InstKind::Gather { .. } => !stores
                    .iter()
                    .fold(scattered, |all, it| all | it.regions)
                    .overlaps(effects().reads),
                _ => false,
            };
            match *kind {
                InstKind::Phi(_) if block == it.header => {
                    (self.waves[id], self.is_moved[id]) = (Some(0), true)
                }
                InstKind::Store { .. } => stores.push(location(id)),
                InstKind::Scatter { .. } => scattered |= effects().writes,
                InstKind::Call { .. } => break,
                _ if kind.successors().iter().any(|&to| !nest.precedes(it, block, to)) => break,
                _ if is_unwritten && nest.dominators.dominates(block, latch) => {
                    self.waves[id] = wave.filter(|&wave| wave < MAX_WAVES).map(|wave| wave + 1);
                    loads.extend(self.waves[id].map(|_| id));
                }
                _ if is_harmless(kind) => self.waves[id] = wave,
                _ => {}
            }
        }
        loads
    }

    fn hoist(&mut self, function: &mut Function, it: &Loop, loads: &[InstId]) {
        let (mut loads, mut moved) = (loads.to_vec(), Vec::new());
        loads.sort_by_key(|&load| self.waves[load]);
        loads.into_iter().for_each(|load| self.take(function, it, load, &mut moved));
        for &id in &moved {
            let reason = "Each trip gets here, and nothing before it writes what it loads, so it \
                starts at the top with the other loads.";
            let is_load =
                matches!(function.insts[id].kind, InstKind::Load { .. } | InstKind::Gather { .. });
            function.remark(
                id,
                if is_load { reason } else { "A load at the top of the trip needs it." },
            );
        }
        let phis = function.phis(it.header).to_vec();
        for &block in self.nest.blocks(it) {
            function.blocks[block].insts.retain(|&id| !self.is_moved[id]);
        }
        function.blocks[it.header].insts.splice(0..0, phis.into_iter().chain(moved));
    }

    /// Lists `id` after what it needs.
    fn take(&mut self, function: &Function, it: &Loop, id: InstId, moved: &mut Vec<InstId>) {
        if self.nest.contains(it, self.nest.homes[id])
            && !std::mem::replace(&mut self.is_moved[id], true)
        {
            function.insts[id].kind.for_each_operand(|value| {
                value.inst().into_iter().for_each(|operand| self.take(function, it, operand, moved))
            });
            moved.push(id);
        }
    }
}
