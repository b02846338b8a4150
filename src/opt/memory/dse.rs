//! Dead store elimination: deletes a store if its block overwrites the place before anything can
//! read it.
//!
//! ```text
//! store 0, %a[1]
//! store %x, %a[2]                   =>    store %x, %a[2]
//! store 5, %a[1]                          store 5, %a[1]
//! ```
//!
//! This is liveness for places in memory, within one block (Aho et al., "Compilers", 8.5).

use crate::ir::{InstId, InstKind, Module};
use crate::opt::support::alias::{Aliases, Location};
use crate::support::id::SecondaryMap;

const MAX_PLACES: usize = 64;

pub(crate) fn run(module: &mut Module) {
    let aliases = Aliases::compute(module);
    module.each_function(|module, id, function| {
        let mut is_dead: SecondaryMap<InstId, bool> = SecondaryMap::new();
        let location = |access| aliases.location(module, id, function, access);
        let mut overwritten: Vec<Location> = Vec::new();
        for block in function.blocks.keys() {
            overwritten.clear();
            for (inst, data) in function.insts_of(block).rev() {
                match data.kind {
                    InstKind::Store { .. } => {
                        let place = location(inst);
                        is_dead[inst] = overwritten
                            .iter()
                            .any(|later| later.sum.offset == place.sum.offset && *later == place);
                        if overwritten.len() == MAX_PLACES {
                            overwritten.drain(..MAX_PLACES / 4);
                        }
                        overwritten.extend((!is_dead[inst]).then_some(place));
                    }
                    _ if overwritten.is_empty() => {}
                    InstKind::Load { .. } => {
                        let read = location(inst);
                        overwritten.retain(|place| !place.may_be(&read));
                    }
                    InstKind::Call { .. } | InstKind::Gather { .. } => {
                        let reads = aliases.effects(id, function, &data.kind).reads;
                        overwritten.retain(|place| !place.regions.overlaps(reads));
                    }
                    _ => {}
                }
            }
        }
        for (store, _) in is_dead.iter().filter(|&(_, &is_dead)| is_dead) {
            function.remark(store, "A later store overwrites the place before anything reads it.");
        }
        function.remove_insts(|inst| is_dead[inst]);
    });
}
