//! Replaces a loop with a few trips, known in advance, by that many copies of its body. The
//! counter is then a constant in each.
//!
//! ```text
//! for (p = 1; p < 8; p *= 2)        =>    s += x / 1;  s += x / 2;  s += x / 4;
//!   s += x / p;
//! ```
//!
//! The counter may step in any way, as long as [`few_trips`] can count the trips. A loop with others
//! inside it goes only if its counter picks from a table of constants, as one over directions does.
//! (Dongarra and Hinds, "Unrolling Loops in FORTRAN", 1979.)

use rustc_hash::FxHashSet;

use crate::ir::{BlockId, FuncId, Function, InstId, InstKind, Module, Value};
use crate::opt::memory::sroa;
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::evolution::counter::few_trips;
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};
use crate::opt::support::{cost, is_harmless};
use crate::support::id::SecondaryMap;

const MAX_TRIPS: usize = 32;
/// In instructions of the result. A loop directly in `main` runs once, and deserves less.
const MAX_SIZE: usize = 640;
const MAX_SIZE_FOR_ARRAYS: usize = 1536;
const MAX_SIZE_IN_MAIN: usize = 48;
const BUDGET: usize = 3000;
/// Of a nest that can go.
const MAX_LEVELS: usize = 3;

pub(crate) fn run(module: &mut Module) {
    let mut budget = BUDGET + module.definitions().map(Function::size).sum::<usize>();
    let main = module.main();
    let mut is_done: SecondaryMap<FuncId, bool> = SecondaryMap::new();
    for _ in 0..MAX_LEVELS {
        with_variables(module, |module, id, function| {
            let is_open = !std::mem::replace(&mut is_done[id], true);
            let Some(nest) = is_open.then(|| Nest::prepare(function)).flatten() else {
                return false;
            };
            let mut chosen: Vec<(&Loop, BlockId, BlockId, usize)> = Vec::new();
            for it in &nest.loops {
                let is_in_chosen =
                    chosen.last().is_some_and(|last| nest.contains(last.0, it.header));
                let Some((latch, exit)) = nest.bottom_test(it).filter(|_| !is_in_chosen) else {
                    continue;
                };
                if !it.is_innermost && !picks_constants(module, function, &nest, it) {
                    continue;
                }
                let (max_trips, max_size) = match largest_local_array(module, function, &nest, it) {
                    Some(scalars) => (MAX_TRIPS.max(scalars), MAX_SIZE_FOR_ARRAYS),
                    None if Some(id) == main && it.is_outermost => (MAX_TRIPS, MAX_SIZE_IN_MAIN),
                    None => (MAX_TRIPS, MAX_SIZE),
                };
                let size = nest.insts(function, it).filter(|(_, kind)| cost(kind) > 0).count();
                let most = max_trips.min(max_size.min(budget) / size);
                if let Some(trips) = few_trips(function, &nest, it, most) {
                    budget -= trips * size;
                    is_done[id] &= it.is_outermost && it.is_innermost;
                    chosen.push((it, latch, exit, trips));
                }
            }
            let regions: Vec<_> = chosen.iter().map(|&(it, ..)| nest.blocks(it)).collect();
            isolate(module, function, &regions);
            for &(it, latch, exit, trips) in &chosen {
                function.remark_on_exit(
                    latch,
                    format_args!("The number of trips is {trips}, so each gets a copy."),
                );
                let body = Fragment::of(function, nest.blocks(it));
                let (first, _) = body.paste_trips(function, latch, trips, exit);
                function.retarget(it.preheader, it.header, first);
            }
            !chosen.is_empty()
        });
    }
}

/// Whether the loop loads from a constant table, at an index that follows from its own counters.
fn picks_constants(module: &Module, function: &Function, nest: &Nest, it: &Loop) -> bool {
    let starts_constant = |&&phi: &&InstId| function.incoming_from(phi, it.preheader).is_constant();
    let mut known: FxHashSet<InstId> =
        function.phis(it.header).iter().filter(starts_constant).copied().collect();
    nest.insts(function, it).take(MAX_SIZE).any(|(id, kind)| {
        let mut follows = true;
        kind.for_each_operand(|value| follows &= value.is_constant() || value.inst().is_some_and(|it| known.contains(&it)));
        match *kind {
            InstKind::Load { address } if follows => {
                return matches!(function.root(address), Value::Global(table) if module.globals[table].is_constant);
            }
            _ => known.extend((follows && is_harmless(kind)).then_some(id)),
        }
        false
    })
}

/// The length, if the loop touches only local arrays that constant indices would turn into values.
fn largest_local_array(
    module: &Module,
    function: &Function,
    nest: &Nest,
    it: &Loop,
) -> Option<usize> {
    let length = |(_, kind): (_, &InstKind)| match *kind {
        InstKind::Call { .. } => Some(u64::MAX),
        _ => Some(match function.definition(function.root(kind.address()?)) {
            Some(&InstKind::Alloca(ty, _)) => module.types.size(ty) / 4,
            _ => u64::MAX,
        }),
    };
    let largest = nest.insts(function, it).filter_map(length).max()?;
    (largest <= sroa::MAX_SCALARS).then_some(largest as usize)
}
