//! Runs a part of the trip at the start of a round, before anything is stored.
//!
//! A *slice* is all that some values depend on, with the branches before them (Weiser, "Program Slicing",
//! 1981). It runs without a branch of its own: each block gets a mask. [`look_ahead`](super::look_ahead)
//! needs one to see which trips may run, and [`relayed`](super::relayed) to see what they hand on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Position, TOP};
use crate::ir::{BinaryOp, BlockId, Builder, Function, Inst, InstId, InstKind, Predicate, Value};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::is_harmless;

pub(super) struct Slice {
    pub insts: FxHashSet<InstId>,
    /// The last block that it runs.
    pub last: Position,
    /// The blocks at which it may leave the loop. Lanes then compute for trips that never happen.
    pub exits: Vec<Position>,
    /// For each load that such a lane may do: its index, and the length of its array.
    pub bounds: FxHashMap<InstId, (Linear, i32)>,
}

impl Slice {
    /// Fails with the header of an inner loop that is in the way.
    pub fn new(
        function: &Function,
        body: &Body<'_>,
        mut wanted: Vec<Value>,
        exits: Vec<Position>,
    ) -> Result<Slice, Position> {
        let homes = wanted.iter().filter_map(|&value| body.home(value));
        let last = homes.chain(exits.iter().copied()).max().unwrap_or(TOP);
        for (position, block) in body.blocks().take_while(|&(position, _)| position <= last) {
            if position != TOP && body.nodes[position].heads.is_some() {
                return Err(position);
            } else if position < last || exits.contains(&position) {
                function.exit(block).for_each_operand(|condition| wanted.push(condition));
            }
        }
        let mut insts = FxHashSet::default();
        while let Some(value) = wanted.pop() {
            let Some((id, home)) = value.inst().zip(body.home(value)) else { continue };
            let kind = &function.insts[id].kind;
            if insts.insert(id) && !(home == TOP && matches!(kind, InstKind::Phi(_))) {
                kind.for_each_operand(|operand| wanted.push(operand));
            }
        }
        Ok(Slice { insts, last, exits, bounds: FxHashMap::default() })
    }

    /// `values` are the phis at the top that it needs, and gain its loads. `visit` is called at the
    /// end of each block, with the lanes that are in it.
    pub fn run<'a>(
        &'a self,
        out: &mut Builder<'_>,
        body: &'a Body<'a>,
        values: &mut FxHashMap<InstId, Value>,
        mask: Value,
        mut visit: impl FnMut(&mut Builder<'_>, &Scout<'_>, Position, Value),
    ) -> Scout<'a> {
        let mut scout = Scout {
            slice: self,
            body,
            values: values.clone(),
            edges: Vec::new(),
            stops: Vec::new(),
        };
        for (position, block) in body.blocks().take_while(|&(position, _)| position <= self.last) {
            let arriving =
                scout.edges.iter().filter(|edge| edge.to == position).map(|edge| edge.lanes);
            let mask = out.union(arriving).unwrap_or(mask);
            for id in out.function.blocks[block].insts.clone() {
                if self.insts.contains(&id) && !scout.values.contains_key(&id) {
                    let value = scout.compute(out, id, position, mask);
                    scout.values.insert(id, value);
                    values.extend(out.function.insts[id].kind.address().map(|_| (id, value)));
                }
            }
            visit(out, &scout, position, mask);
            if position < self.last || self.exits.contains(&position) {
                scout.leave(out, position, block, mask);
            }
        }
        scout
    }
}

/// One run of a slice.
pub(super) struct Scout<'a> {
    slice: &'a Slice,
    body: &'a Body<'a>,
    values: FxHashMap<InstId, Value>,
    edges: Vec<Edge>,
    /// The lanes that would leave the loop, or fault.
    pub stops: Vec<Value>,
}

struct Edge {
    from: Position,
    to: Position,
    lanes: Value,
}

impl Scout<'_> {
    pub fn operand(&self, value: Value) -> Value {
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
            InstKind::Load { address } => match self.slice.bounds.get(&id) {
                Some((sum, length)) => {
                    let index = out.index(sum, |value| self.operand(value));
                    let index = frozen(out, index);
                    let is_inside = out.test(Predicate::Ult, index, Value::Int(*length));
                    mask = self.stop_unless(out, mask, is_inside);
                    *address = out.element(sum.root, index, inst.ty);
                }
                None => *address = out.splat(*address),
            },
            InstKind::Binary { rhs: divisor, .. } if !is_safe => {
                *divisor = frozen(out, *divisor);
                if !self.slice.exits.is_empty() {
                    let one = Value::int_of(inst.ty, 1);
                    let shifted = out.apply(BinaryOp::Add, *divisor, one);
                    let is_neither_0_nor_minus_1 = out.test(Predicate::Ugt, shifted, one);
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

    fn leave(&mut self, out: &mut Builder<'_>, from: Position, block: BlockId, mask: Value) {
        let exit = out.function.exit(block).clone();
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
pub(super) fn frozen(out: &mut Builder<'_>, value: Value) -> Value {
    let vector = out.splat(value);
    out.emit(InstKind::Freeze(vector), out.type_of(vector))
}
