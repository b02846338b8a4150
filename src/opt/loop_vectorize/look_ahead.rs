//! Finds out, before a round changes anything, how many of its trips may run.
//!
//! ```text
//! do {                                    stop = a[i + lane] == 0;
//!   if (a[i] == 0) break;           =>    width = the first lane that stops;
//!   b[i] = a[i];                          the lanes below width do b[i + lane] = a[i + lane];
//! } while (++i < n);                      the original loop does the trip that leaves
//! ```
//!
//! Lanes beyond an exit compute for trips that never happen. So a lane also stops at an index that
//! is outside its array, and at a division that could fault.
//!
//! In `h[a[i]] += 1`, two lanes with the same index would lose an update: a *conflict*. To find one,
//! each lane writes its own number into a table at its index, and reads it back. A lane that reads
//! another number shares its index. The round ends before the first such lane, so the lanes that
//! run all have different indices.

use rustc_hash::FxHashMap;

use super::accesses::Access;
use super::body::{Body, Position, TOP, test_span};
use super::decision::Obstacle;
use super::slice::{Slice, frozen};
use crate::ir::{BinaryOp, Builder, Function, Global, InstId, Module, Predicate, Type, Value};
use crate::opt::support::evolution::polynomial::{Atom, Poly};
use crate::support::source::Span;

const TABLE_NAME: &str = "toyc.lanes";
/// Indices that are equal modulo this look like a conflict.
const TABLE_LEN: u32 = 1 << 16;

pub(super) struct LookAhead {
    /// Its exits are the blocks that may leave the loop before its counter says so.
    pub slice: Slice,
    /// The index of a conflict, and the block from which it is known.
    key: Option<(Poly, Position)>,
}

impl LookAhead {
    /// `length` gives that of a load's array, if known. `must_wait` says of an access that it cannot
    /// run ahead of its place.
    pub fn new(
        function: &Function,
        body: &Body<'_>,
        exits: Vec<Position>,
        conflict: Option<&Access>,
        accesses: &[Access],
        length: impl Fn(&Access) -> Option<i32>,
        must_wait: impl Fn(usize) -> bool,
    ) -> Result<Option<LookAhead>, Obstacle> {
        let has_exits = !exits.is_empty();
        if !has_exits && conflict.is_none() {
            return Ok(None);
        } else if let Some(store) = conflict
            && store.index.atoms().any(|atom| body.counted_by(atom).is_some_and(|it| it != TOP))
        {
            return Err(Obstacle::SamePlace(store.touch.span));
        }
        let wanted: Vec<Value> =
            conflict.iter().flat_map(|it| it.index.atoms()).filter_map(Atom::value).collect();
        let known_from = wanted.iter().filter_map(|&value| body.home(value)).max().unwrap_or(TOP);
        let mut slice =
            Slice::new(function, body, wanted, exits).map_err(|inner| {
                match conflict.filter(|_| !has_exits) {
                    Some(store) => Obstacle::SamePlace(store.touch.span),
                    None => Obstacle::CannotLookAhead(test_span(
                        function,
                        body.nest,
                        body.loop_at(inner),
                    )),
                }
            })?;
        for (index, load) in
            accesses.iter().enumerate().filter(|(_, it)| slice.insts.contains(&it.inst))
        {
            let length = length(load).filter(|_| has_exits);
            if must_wait(index) || length.is_none() && has_exits {
                return Err(Obstacle::CannotLookAhead(load.touch.span));
            }
            slice.bounds.extend(length.map(|length| (load.inst, (load.sum.clone(), length))));
        }
        Ok(Some(LookAhead { slice, key: conflict.map(|store| (store.index.clone(), known_from)) }))
    }

    /// Gives the lanes of `mask` that stop, and those that lose their place in the table.
    /// `values` are the inductions, and gain the loads. `trips` is the number of each lane's trip.
    pub fn emit(
        &self,
        out: &mut Builder<'_>,
        body: &Body<'_>,
        values: &mut FxHashMap<InstId, Value>,
        mask: Value,
        trips: Value,
    ) -> [Option<Value>; 2] {
        let mut losers = None;
        let scout = self.slice.run(out, body, values, mask, |out, scout, position, mask| {
            if let Some((index, _)) = self.key.as_ref().filter(|key| key.1 == position) {
                let index = out
                    .polynomial(index, |atom| atom.value().map_or(trips, |it| scout.operand(it)));
                losers = Some(compete(out, index, mask));
            }
        });
        [out.union(scout.stops.into_iter()), losers]
    }
}

/// The lanes of `mask` that lose their place in the table to another.
fn compete(out: &mut Builder<'_>, index: Value, mask: Value) -> Value {
    let (index, lanes, table) = (frozen(out, index), out.lane_numbers(), table(out.module));
    let place = out.apply(BinaryOp::And, index, Value::Int(TABLE_LEN as i32 - 1));
    let addresses = out.element(table, place, Type::I32);
    out.scatter(lanes, addresses, mask);
    let winners = out.gather(addresses, mask, Type::I32);
    let has_lost = out.test(Predicate::Ne, winners, lanes);
    out.narrow(mask, has_lost)
}

fn table(module: &mut Module) -> Value {
    let ty = module.types.array_of(TABLE_LEN, Type::I32);
    let known = module
        .globals
        .iter()
        .rfind(|(_, it)| it.name == TABLE_NAME && it.ty == ty)
        .map(|(id, _)| id);
    Value::Global(known.unwrap_or_else(|| {
        let table = Global::new(&mut module.types, TABLE_NAME.into(), ty, Span::default());
        module.globals.push(table)
    }))
}
