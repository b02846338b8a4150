//! Finds the loads that give the same value in every trip, unless a store of the loop hits them.
//!
//! ```text
//! for (j = 0; j < m->columns; j++)        `m->columns`, `m->rows` and `m->rows[i]` are *steady*
//!   m->rows[i][j] = 0;
//! ```
//!
//! `licm` cannot move these, because for all it knows a row may lie on top of them. So the vectoriser
//! loads them before the loop, and plans as if they were invariant. The [checks](super::checks) that keep
//! each store apart from the other arrays then show that this was right.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, TOP};
use crate::ir::{Builder, Function, InstId, InstKind, Value};
use crate::opt::support::is_harmless;

/// They, and what is computed from them alone. Each comes after its operands.
pub(super) fn find(function: &Function, body: &Body<'_>) -> Vec<InstId> {
    // The first trip must be sure to load them.
    let it = body.shared_loop();
    if body.nest.exits(function, it).iter().any(|&(from, _)| Some(from) != it.latch) {
        return Vec::new();
    }
    let stores = body.insts(function).filter(|(.., kind)| matches!(kind, InstKind::Store { .. }));
    let written: FxHashSet<Value> =
        stores.filter_map(|(.., kind)| Some(function.root(kind.address()?))).collect();
    let (mut steady, mut members) = (Vec::new(), FxHashSet::default());
    for (node, id, kind) in body.insts(function) {
        let mut is_steady = match *kind {
            InstKind::Load { address } => {
                body.nodes[node].header == TOP
                    && body.runs_in_each_trip_of(TOP, node)
                    && !written.contains(&function.root(address))
            }
            _ => is_harmless(kind),
        };
        kind.for_each_operand(|value| {
            is_steady &=
                body.home(value).is_none() || value.inst().is_some_and(|id| members.contains(&id))
        });
        if is_steady {
            members.insert(*steady.push_mut(id));
        }
    }
    steady
}

/// The copies that have been made before the loop.
pub(super) struct Copies(pub FxHashMap<InstId, Value>);

impl Copies {
    pub fn new(out: &mut Builder<'_>, steady: &[InstId]) -> Copies {
        let (mut copies, span) = (Copies(FxHashMap::default()), out.span);
        for &id in steady {
            let mut inst = out.function.insts[id].clone();
            inst.kind.for_each_operand_mut(|value| *value = copies.of(*value));
            out.span = inst.span;
            copies.0.insert(id, out.emit(inst.kind, inst.ty));
        }
        out.span = span;
        copies
    }

    /// `value` is steady or invariant.
    pub fn of(&self, value: Value) -> Value {
        value.inst().and_then(|id| self.0.get(&id).copied()).unwrap_or(value)
    }
}
