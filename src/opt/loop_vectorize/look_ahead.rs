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

use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Access;
use super::body::{Body, Position, TOP, test_span};
use super::decision::Obstacle;
use crate::ir::{
    BinaryOp, Builder, Function, Global, Inst, InstId, InstKind, Module, Predicate, Type, Value,
};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::evolution::polynomial::{Atom, Poly};
use crate::opt::support::is_harmless;
use crate::support::source::Span;

const TABLE_NAME: &str = "toyc.lanes";
/// Indices that are equal modulo this look like a conflict.
const TABLE_LEN: u32 = 1 << 16;

pub(super) struct LookAhead {
    /// The blocks that may leave the loop before its counter says so.
    pub exits: Vec<Position>,
    /// The index of a conflict, and the block from which it is known.
    key: Option<(Poly, Position)>,
    last: Position,
    /// The instructions that all this depends on.
    pub slice: FxHashSet<InstId>,
    /// The loads among them, with the number of scalars in the array if a lane may run too far.
    loads: FxHashMap<InstId, (Linear, Option<i32>)>,
}

impl LookAhead {
    /// `length` gives that of a load's array, if known. `is_overtaken` says whether a store before
    /// it in the trip may change what it reads.
    pub fn new(
        function: &Function,
        body: &Body<'_>,
        exits: Vec<Position>,
        conflict: Option<&Access>,
        accesses: &[Access],
        length: impl Fn(&Access) -> Option<i32>,
        is_overtaken: impl Fn(usize) -> bool,
    ) -> Result<Option<LookAhead>, Obstacle> {
        let mut pending: Vec<Value> =
            conflict.iter().flat_map(|it| it.index.atoms()).filter_map(Atom::value).collect();
        let key = conflict.map(|store| {
            (
                store.index.clone(),
                pending.iter().filter_map(|&value| body.home(value)).max().unwrap_or(TOP),
            )
        });
        let Some(last) = exits.iter().chain(key.as_ref().map(|key| &key.1)).copied().max() else {
            return Ok(None);
        };
        if let Some(store) = conflict
            && store.index.atoms().any(|atom| body.counted_by(atom).is_some_and(|it| it != TOP))
        {
            return Err(Obstacle::SamePlace(store.touch.span));
        }
        for (position, block) in body.blocks().take_while(|&(position, _)| position <= last) {
            if position != TOP
                && let Some(inner) = body.nodes[position].heads
            {
                return Err(match conflict.filter(|_| exits.is_empty()) {
                    Some(store) => Obstacle::SamePlace(store.touch.span),
                    None => Obstacle::CannotLookAhead(test_span(function, body.nest, inner)),
                });
            }
            if position < last || exits.contains(&position) {
                function.exit(block).for_each_operand(|condition| pending.push(condition));
            }
        }
        let mut slice = FxHashSet::default();
        while let Some(value) = pending.pop() {
            let Some((id, home)) = value.inst().zip(body.home(value)) else { continue };
            let kind = &function.insts[id].kind;
            if slice.insert(id) && !(home == TOP && matches!(kind, InstKind::Phi(_))) {
                kind.for_each_operand(|operand| pending.push(operand));
            }
        }
        let mut loads = FxHashMap::default();
        for (index, load) in accesses.iter().enumerate().filter(|(_, it)| slice.contains(&it.inst))
        {
            let length = length(load).filter(|_| !exits.is_empty());
            if is_overtaken(index) || length.is_none() && !exits.is_empty() {
                return Err(Obstacle::CannotLookAhead(load.touch.span));
            }
            loads.insert(load.inst, (load.sum.clone(), length));
        }
        Ok(Some(LookAhead { exits, key, last, slice, loads }))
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
        let mut scout = Scout {
            plan: self,
            body,
            values: values.clone(),
            edges: Vec::new(),
            stops: Vec::new(),
        };
        let mut losers = None;
        for (position, block) in body.blocks().take_while(|&(position, _)| position <= self.last) {
            let arriving =
                scout.edges.iter().filter(|edge| edge.to == position).map(|edge| edge.lanes);
            let mask = union(out, arriving).unwrap_or(mask);
            for id in out.function.blocks[block].insts.clone() {
                if self.slice.contains(&id) && !scout.values.contains_key(&id) {
                    let value = scout.compute(out, id, position, mask);
                    scout.values.insert(id, value);
                }
            }
            if let Some((index, _)) = self.key.as_ref().filter(|key| key.1 == position) {
                let index = out
                    .polynomial(index, |atom| atom.value().map_or(trips, |it| scout.operand(it)));
                losers = Some(compete(out, index, mask));
            }
            if position < self.last || self.exits.contains(&position) {
                scout.leave(out, position, out.function.exit(block).clone(), mask);
            }
        }
        values.extend(self.loads.keys().map(|id| (*id, scout.values[id])));
        [union(out, scout.stops.into_iter()), losers]
    }
}

/// Runs all paths of the slice, without a branch.
struct Scout<'a> {
    plan: &'a LookAhead,
    body: &'a Body<'a>,
    values: FxHashMap<InstId, Value>,
    edges: Vec<Edge>,
    stops: Vec<Value>,
}

struct Edge {
    from: Position,
    to: Position,
    lanes: Value,
}

impl Scout<'_> {
    fn operand(&self, value: Value) -> Value {
        value.inst().and_then(|id| self.values.get(&id).copied()).unwrap_or(value)
    }

    fn compute(
        &mut self,
        out: &mut Builder<'_>,
        id: InstId,
        position: Position,
        mut mask: Value,
    ) -> Value {
        let mut inst: Inst = out.function.insts[id].clone();
        out.span = inst.span;
        inst.kind.for_each_operand_mut(|value| *value = self.operand(*value));
        let is_safe = is_harmless(&inst.kind);
        match &mut inst.kind {
            InstKind::Phi(incoming) => {
                let (first, others) = incoming.split_first().expect("a block has a predecessor");
                return others.iter().fold(first.0, |blend, &(value, from)| {
                    let from = self.body.position(from);
                    let edge =
                        self.edges.iter().find(|edge| (edge.from, edge.to) == (from, position));
                    out.blend(edge.expect("predecessors come first").lanes, value, blend)
                });
            }
            InstKind::Load { address } => match &self.plan.loads[&id] {
                (sum, Some(length)) => {
                    let index = out.index(sum, |value| self.operand(value));
                    let index = frozen(out, index);
                    let is_inside = out.test(Predicate::Ult, index, Value::Int(*length));
                    mask = self.stop_unless(out, mask, is_inside);
                    *address = out.element(sum.root, index, inst.ty);
                }
                _ => *address = out.splat(*address),
            },
            InstKind::Binary { rhs: divisor, .. } if !is_safe => {
                *divisor = frozen(out, *divisor);
                if !self.plan.exits.is_empty() {
                    let shifted = out.apply(BinaryOp::Add, *divisor, Value::Int(1));
                    let is_neither_0_nor_minus_1 = out.test(Predicate::Ugt, shifted, Value::Int(1));
                    mask = self.stop_unless(out, mask, is_neither_0_nor_minus_1);
                }
            }
            _ => {}
        }
        out.widen(inst, mask)
    }

    fn stop_unless(&mut self, out: &mut Builder<'_>, mask: Value, condition: Value) -> Value {
        let [going_on, stopping] = out.partition(mask, condition);
        self.stops.push(stopping);
        going_on
    }

    fn leave(&mut self, out: &mut Builder<'_>, from: Position, exit: InstKind, mask: Value) {
        let masks = match exit {
            InstKind::Branch { condition, .. } => {
                let condition = frozen(out, self.operand(condition));
                out.partition(mask, condition)
            }
            _ => [mask; 2],
        };
        for (target, lanes) in exit.successors().into_iter().zip(masks) {
            match self.body.target(from, target) {
                Some(to) => self.edges.push(Edge { from, to, lanes }),
                None => self.stops.push(lanes),
            }
        }
    }
}

/// As a vector. What a lane computes for a trip that never happens may be undefined.
fn frozen(out: &mut Builder<'_>, value: Value) -> Value {
    let vector = out.splat(value);
    out.emit(InstKind::Freeze(vector), out.type_of(vector))
}

fn union(out: &mut Builder<'_>, masks: impl Iterator<Item = Value>) -> Option<Value> {
    masks.reduce(|all, mask| out.apply(BinaryOp::Or, all, mask))
}

/// The lanes of `mask` that lose their place in the table to another.
fn compete(out: &mut Builder<'_>, index: Value, mask: Value) -> Value {
    let (index, lanes, table) = (frozen(out, index), out.lane_numbers(), table(out.module));
    let place = out.apply(BinaryOp::And, index, Value::Int(TABLE_LEN as i32 - 1));
    let addresses = out.element(table, place, Type::I32);
    out.emit(InstKind::Scatter { values: lanes, addresses, mask }, Type::VOID);
    let ty = out.type_of(lanes);
    let winners = out.emit(InstKind::Gather { addresses, mask, otherwise: Value::Undef(ty) }, ty);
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
