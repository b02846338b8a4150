//! Writes one round: the loop's body for all lanes at once.
//!
//! ```text
//! if (a[i] > 0)                           then = mask & a[i] > 0;   else = mask ^ then;
//!   x = b[i];                       =>    x = gather(b + i, then);
//! else                                    if (any(else))
//!   x = 100 / k;                            x = select(else, 100 / k, x);
//! ```
//!
//! A wave has one program counter, so at a divergent branch it runs one side and then the other,
//! each with a mask of the lanes that chose it. A phi becomes an assignment on each edge, for the
//! lanes that take that edge. An inner loop whose lanes need different numbers of trips goes round
//! until the last lane has left it.
//!
//! Uniform branches stay. Each node has a set of later nodes at which lanes may be waiting, and
//! the wave always goes on to the first place where there may be work (Moll and Hack, "Partial
//! Control-Flow Linearization", 2018).

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, Position, TOP};
use super::lanewise::Variable;
use super::plan::Plan;
use super::track::{Key, Track};
use crate::ir::{
    BinaryOp, BlockId, Builder, CastOp, InstId, InstKind, LANES, Predicate, Type, Value,
};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::{cost, is_harmless};
use crate::support::source::Span;

/// A part of the body that costs this much is skipped when no lane is in it.
const WORTH_SKIPPING: usize = 12;

pub(super) struct Round<'a> {
    /// The phis at the top, and what has been loaded ahead.
    pub values: FxHashMap<Key, Value>,
    /// At least one lane is on.
    pub mask: Value,
    /// The number of each lane's trip.
    pub trips: Value,
    /// The start and the end of each section of the checks.
    pub sections: &'a [[Value; 2]],
    /// Where the wave goes if a guard fails.
    pub escape: BlockId,
}

/// Returns the values of `wanted` at the end of the trip.
pub(super) fn linearize(
    out: &mut Builder<'_>,
    body: &Body<'_>,
    plan: &Plan,
    round: Round<'_>,
    wanted: &[(Value, Track)],
) -> Vec<Value> {
    let stamped = plan.carried.reductions.iter().filter(|it| it.fold.needs_stamps());
    let nodes = (0..body.nodes.len())
        .map(|_| State { block: out.new_block(), ..State::default() })
        .collect();
    let mut writer = Writer {
        out,
        body,
        plan,
        nodes,
        values: round.values,
        trips: round.trips,
        sections: round.sections,
        escape: round.escape,
        stamped: stamped.flat_map(|it| &it.chain).copied().collect(),
        phis: FxHashMap::default(),
        last_values: FxHashMap::default(),
        private: FxHashMap::default(),
    };
    writer.prepare(wanted);
    writer.out.jump(writer.nodes[TOP].block);
    (writer.nodes[TOP].mask, writer.nodes[TOP].has_lanes) = (Some(round.mask), true);
    (TOP..body.nodes.len()).for_each(|position| writer.write(position));
    let at_end = |&(value, track): &(Value, Track)| match value
        .inst()
        .and_then(|id| writer.last_values.get(&(id, track)))
    {
        Some(&last) => writer.out.get(last),
        None => writer.operand(value, track, body.nodes[TOP].last),
    };
    wanted.iter().map(at_end).collect()
}

struct Writer<'a, 'b> {
    out: &'a mut Builder<'b>,
    body: &'a Body<'a>,
    plan: &'a Plan,
    nodes: Vec<State>,
    values: FxHashMap<Key, Value>,
    trips: Value,
    sections: &'a [[Value; 2]],
    escape: BlockId,
    stamped: FxHashSet<InstId>,
    phis: FxHashMap<Key, Variable>,
    /// For the values that are used after an uneven loop, or where their block may have been
    /// skipped: what each lane computed last.
    last_values: FxHashMap<Key, Variable>,
    /// For each access to a private array: its index, and the array with a column for each lane.
    private: FxHashMap<InstId, (&'a Linear, Value)>,
}

#[derive(Default)]
struct State {
    block: BlockId,
    /// Collects the lanes that arrive. `None` if they are those of the parent.
    arrivals: Option<Variable>,
    /// Whether an edge into the node has been written.
    is_reached: bool,
    mask: Option<Value>,
    /// Whether a lane is sure to be on.
    has_lanes: bool,
    waiting: BTreeSet<Position>,
}

impl<'a> Writer<'a, '_> {
    fn tracks(&self, id: InstId) -> impl Iterator<Item = Key> + use<> {
        let second = match () {
            _ if self.is_in_order(Value::Inst(id)) => Some(Track::Way),
            _ => self.stamped.contains(&id).then_some(Track::Stamp),
        };
        [Track::Value].into_iter().chain(second).map(move |track| (id, track))
    }

    fn is_in_order(&self, value: Value) -> bool {
        self.plan.carried.in_order.as_ref().is_some_and(|it| it.contains(value))
    }

    fn type_of(&self, (id, track): Key) -> Type {
        if track == Track::Value { self.out.function.insts[id].ty } else { Type::I32 }
    }

    fn span_of(&self, id: InstId) -> Span {
        self.out.function.insts[id].span
    }

    /// Makes the variables and the private arrays.
    fn prepare(&mut self, wanted: &[(Value, Track)]) {
        let (body, divergence) = (self.body, &self.plan.divergence);
        let (mut phis, mut outliving) = (Vec::new(), BTreeSet::new());
        for (position, id, kind) in body.insts(self.out.function) {
            phis.extend((position != TOP && matches!(kind, InstKind::Phi(_))).then_some(id));
            kind.for_each_operand(|value| {
                outliving.extend(
                    value.inst().filter(|_| divergence.outlives_its_lanes(body, value, position)),
                )
            });
        }
        let is_conditional = |&value: &Value| {
            body.home(value).is_some_and(|home| !body.runs_in_each_trip_of(TOP, home))
        };
        outliving
            .extend(wanted.iter().map(|it| it.0).filter(is_conditional).filter_map(Value::inst));
        for key in phis.into_iter().flat_map(|id| self.tracks(id)).collect::<Vec<_>>() {
            let variable = self.out.variable_for(key, self.type_of(key), divergence.varies(key.0));
            self.phis.insert(key, variable);
        }
        for key in outliving.into_iter().flat_map(|id| self.tracks(id)).collect::<Vec<_>>() {
            let variable = self.out.variable_for(key, self.type_of(key), true);
            self.out.set(variable, Value::Undef(self.type_of(key)));
            self.last_values.insert(key, variable);
        }
        for position in 1..body.nodes[TOP].last {
            let is_uneven =
                body.nodes[position].heads.is_some() && divergence.is_uneven(body, position);
            if divergence.nodes[position].loses_lanes || is_uneven {
                self.nodes[position].arrivals =
                    Some(self.out.variable(Type::I1, true, self.out.span));
            }
        }
        for &array in &self.plan.private {
            let accesses = self.plan.accesses.iter().filter(|it| it.sum.root == Value::Inst(array));
            let InstKind::Alloca(ty, _) = self.out.function.insts[array].kind else {
                unreachable!("it is local")
            };
            let types = &mut self.out.module.types;
            let len = (types.size(ty) / types.size(types.innermost(ty))) as u32 * LANES;
            let ty = types.array_of(len, types.innermost(ty));
            let copies = self.out.memory(ty, self.span_of(array));
            self.out.function.inherit(copies, array);
            self.private.extend(accesses.map(|access| (access.inst, (&access.sum, copies))));
        }
    }

    fn write(&mut self, position: Position) {
        let node = &self.body.nodes[position];
        self.out.block = self.nodes[position].block;
        if position == self.body.nodes[TOP].last {
            return;
        }
        let State { mask: inherited, has_lanes, .. } = self.nodes[node.parent];
        let mask = match self.nodes[position].arrivals {
            Some(arrivals) => self.out.get(arrivals),
            None => inherited.expect("a parent comes first"),
        };
        let state = &mut self.nodes[position];
        state.mask = Some(mask);
        // If no lanes can be waiting elsewhere, they are here.
        state.has_lanes = node.heads.is_some()
            || state.waiting.is_empty()
            || state.arrivals.is_none() && has_lanes;
        let Some(block) = node.block else { return self.end_loop(position, mask) };

        self.skip_if_empty(position, block, mask);
        self.open(position);
        for id in self.out.function.blocks[block].insts.clone() {
            self.out.span = self.out.function.insts[id].span;
            match self.out.function.insts[id].kind.is_terminator() {
                true => self.leave(position, block, mask),
                false => self.tracks(id).for_each(|key| self.compute(key, position, mask)),
            }
        }
    }

    fn skip_if_empty(&mut self, position: Position, block: BlockId, mask: Value) {
        if !self.nodes[position].has_lanes && self.needs_lanes(position, block) {
            let (any, elsewhere) = (self.out.any(mask), self.go_on(position, &[]));
            self.out.unless_go_to(any, elsewhere);
            self.nodes[position].has_lanes = true;
        }
    }

    /// Whether running the node with no lane on could go wrong, or would be a waste. Scalar
    /// instructions know nothing of masks.
    fn needs_lanes(&self, position: Position, block: BlockId) -> bool {
        let (body, function, divergence) = (self.body, &*self.out.function, &self.plan.divergence);
        let node = &body.nodes[position];
        let may_fault = function.insts_of(block).any(|(id, inst)| {
            let is_passive = inst.kind.is_terminator() || matches!(inst.kind, InstKind::Phi(_));
            !divergence.varies(id) && !is_passive && !is_harmless(&inst.kind)
        });
        let steers = node.successors.len() == 2 && !divergence.nodes[position].diverges;
        let sets_scalars = node.successors.iter().any(|&next| {
            let mut phis = body.nodes[next].block.iter().flat_map(|&next| function.phis(next));
            body.nodes[next].heads.is_some() || phis.any(|&phi| !divergence.varies(phi))
        });
        let below = body.nodes[position..=node.last].iter().filter_map(|node| node.block);
        let mut costs =
            below.flat_map(|block| function.insts_of(block)).scan(0, |sum, (_, inst)| {
                *sum += cost(&inst.kind);
                Some(*sum)
            });
        let is_long =
            self.nodes[position].arrivals.is_some() && costs.any(|sum| sum >= WORTH_SKIPPING);
        may_fault || steers || sets_scalars || is_long
    }

    /// No lane has yet arrived at the nodes that hang on this one.
    fn open(&mut self, position: Position) {
        let nodes = &self.body.nodes;
        let mut child = position + 1;
        while child <= nodes[position].last {
            if let Some(arrivals) = self.nodes[child].arrivals {
                self.out.set(arrivals, Value::Bool(false));
            }
            // Saying so keeps the phis' old values from living round the loop.
            for phi in nodes[child]
                .block
                .map_or(Vec::new(), |block| self.out.function.phis(block).to_vec())
            {
                self.tracks(phi)
                    .for_each(|key| self.out.set(self.phis[&key], Value::Undef(self.type_of(key))));
            }
            child = nodes[child].last + 1;
        }
        if nodes[position].heads.is_some() && self.plan.divergence.is_uneven(self.body, position) {
            self.nodes[position].waiting.extend(self.body.exits(position));
        }
    }

    fn operand(&mut self, value: Value, track: Track, user: Position) -> Value {
        match value.inst() {
            id if track == Track::Stamp && !id.is_some_and(|id| self.stamped.contains(&id)) => {
                self.trips
            }
            Some(id) if self.plan.divergence.outlives_its_lanes(self.body, value, user) => {
                self.out.get(self.last_values[&(id, track)])
            }
            Some(id) if self.body.home(value).is_some() => self.values[&(id, track)],
            _ => value,
        }
    }

    fn compute(&mut self, key @ (id, track): Key, position: Position, mask: Value) {
        let mut inst = self.out.function.insts[id].clone();
        inst.ty = self.type_of(key);
        let is_left_for_later = self.is_in_order(Value::Inst(id));
        let value = match inst.kind {
            InstKind::Phi(_) if position != TOP => self.out.get(self.phis[&key]),
            _ if is_left_for_later => return,
            _ if self.values.contains_key(&key) => self.values[&key],
            InstKind::Select { condition, if_true, if_false } => {
                let condition = self.operand(condition, Track::Value, position);
                let [if_true, if_false] =
                    [if_true, if_false].map(|arm| self.operand(arm, track, position));
                self.out.blend(condition, if_true, if_false)
            }
            _ => {
                inst.kind
                    .for_each_operand_mut(|value| *value = self.operand(*value, track, position));
                if let InstKind::Load { address } | InstKind::Store { address, .. } = &mut inst.kind
                    && let Some(&(sum, copies)) = self.private.get(&id)
                {
                    *address = self.private_address(sum, copies, position);
                }
                inst.kind.address().into_iter().for_each(|address| self.guard(id, address, mask));
                self.out.widen(inst, mask)
            }
        };
        if track == Track::Value {
            self.out.function.inherit(value, id);
        }
        self.values.insert(key, value);
        if let Some(&last) = self.last_values.get(&key) {
            self.out.set_where(mask, last, value);
        }
    }

    /// Leaves the rounds if a lane is about to load from a section that the loop stores to.
    fn guard(&mut self, load: InstId, address: Value, mask: Value) {
        for &(_, section) in self.plan.checks.guards.iter().filter(|guard| guard.0 == load) {
            let (ty, out) = (self.out.function.insts[load].ty, &mut *self.out);
            let [start, end] = self.sections[section]
                .map(|it| out.cast(CastOp::BitCast, it, out.lane_type_of(address)));
            let before = out.element(start, Value::Int(-1), ty);
            let sides = [(Predicate::Ugt, before), (Predicate::Ult, end)]
                .map(|(holds, it)| out.test(holds, address, it));
            let is_inside = out.apply(BinaryOp::And, sides[0], sides[1]);
            let hits = out.narrow(mask, is_inside);
            let (any, go_on) = (out.any(hits), out.new_block());
            out.branch(any, self.escape, go_on);
            out.block = go_on;
        }
    }

    /// The lanes' copies of an element are neighbours.
    fn private_address(&mut self, sum: &Linear, copies: Value, user: Position) -> Value {
        let indices: FxHashMap<Value, Value> =
            sum.terms.iter().map(|&(it, _)| (it, self.operand(it, Track::Value, user))).collect();
        let element = self.out.index(sum, |value| indices[&value]);
        let (row, lanes) = (
            self.out.apply(BinaryOp::Mul, element, Value::Int(LANES as i32)),
            self.out.lane_numbers(),
        );
        let index = self.out.apply(BinaryOp::Add, lanes, row);
        let Some(&InstKind::Alloca(ty, _)) = self.out.function.definition(copies) else {
            unreachable!("it is local")
        };
        self.out.element(copies, index, self.out.module.types.innermost(ty))
    }

    fn leave(&mut self, position: Position, block: BlockId, mask: Value) {
        let successors = &self.body.nodes[position].successors[..];
        let condition = self.body.condition(self.out.function, position);
        let Some(condition) = condition.map(|it| self.operand(it, Track::Value, position)) else {
            return self.take_edges(position, block, &[(successors[0], mask)]);
        };
        if self.plan.divergence.nodes[position].diverges {
            let [taken, others] = self.out.partition(mask, condition);
            return self.take_edges(
                position,
                block,
                &[(successors[0], taken), (successors[1], others)],
            );
        }
        let [if_true, if_false] = [(); 2].map(|()| self.out.new_block());
        self.out.end_with(InstKind::Branch { condition, if_true, if_false });
        for (edge, &to) in [if_true, if_false].into_iter().zip(successors) {
            self.out.block = edge;
            self.take_edges(position, block, &[(to, mask)]);
        }
    }

    /// Sends the lanes of each mask on to its node.
    fn take_edges(&mut self, from: Position, block: BlockId, edges: &[(Position, Value)]) {
        for &(to, lanes) in edges {
            let node = &self.body.nodes[to];
            let leaves_a_loop = !self.body.is_below(self.body.nodes[from].header, to);
            let is_first =
                !std::mem::replace(&mut self.nodes[to].is_reached, true) && !leaves_a_loop;
            if let Some(arrivals) = self.nodes[to].arrivals {
                let earlier = self.out.get(arrivals);
                let all =
                    if is_first { lanes } else { self.out.apply(BinaryOp::Or, earlier, lanes) };
                self.out.set(arrivals, all);
            }
            // An end stands for its header. The caller sees to the phis at the top.
            let receiver =
                self.body.nodes[if node.block.is_some() { to } else { node.header }].block;
            let phis = self.out.function.phis(receiver.expect("a header is a block")).to_vec();
            let has_all_lanes =
                self.nodes[from].has_lanes && !self.plan.divergence.nodes[to].is_join;
            let keeps_others = !is_first && node.block.is_some() && !has_all_lanes;
            for phi in phis.into_iter().filter(|_| to != self.body.nodes[TOP].last) {
                let mut entries = self.out.function.incoming(phi).iter().zip(0..);
                let (&(incoming, _), way) =
                    entries.find(|(it, _)| it.1 == block).expect("the edge is there");
                for key in self.tracks(phi) {
                    let value = match key.1 {
                        Track::Way => Value::Int(way),
                        _ if self.is_in_order(incoming) => continue,
                        track => self.operand(incoming, track, from),
                    };
                    match keeps_others && self.plan.divergence.varies(phi) {
                        true => self.out.set_where(lanes, self.phis[&key], value),
                        false => self.out.set(self.phis[&key], value),
                    }
                }
            }
        }
        let targets: Vec<Position> = edges.iter().map(|&(to, _)| to).collect();
        let next = self.go_on(from, &targets);
        self.out.jump(next);
    }

    /// The first node with work, when lanes have just been sent to `targets`. The others wait.
    fn go_on(&mut self, from: Position, targets: &[Position]) -> BlockId {
        let mut waiting: BTreeSet<Position> =
            self.nodes[from].waiting.iter().chain(targets).copied().collect();
        let next = waiting.pop_first().expect("the lanes are somewhere");
        self.nodes[next].waiting.append(&mut waiting);
        self.nodes[next].block
    }

    fn end_loop(&mut self, end: Position, mask: Value) {
        let header = self.body.nodes[end].header;
        if self.plan.divergence.is_uneven(self.body, header) {
            let (any, after) = (self.out.any(mask), self.go_on(end, &[]));
            self.out.unless_go_to(any, after);
            self.out
                .set(self.nodes[header].arrivals.expect("an uneven loop has its own mask"), mask);
        }
        self.out.jump(self.nodes[header].block);
    }
}
