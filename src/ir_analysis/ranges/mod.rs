//! What is known of each integer where it is used: an interval, and how it has compared before.
//!
//! ```text
//! loop:  %i = phi [0, %entry], [%next, %body]       0 <= i
//!        br (%i < %n), %body, %done
//! body:  %next = add %i, 1                          i < n, so this does not wrap, and 1 <= next
//! ```
//!
//! A walk down the dominator tree learns from each branch, and forgets it on the way back. A loop's
//! phis start with their first values only. If a back edge brings more, they are *widened*, and the
//! walk is repeated (Cousot and Cousot, "Abstract Interpretation", 1977).

mod interval;

use rustc_hash::FxHashMap;

pub(crate) use self::interval::Interval;
use crate::analysis::cfg::{BlockList, Cfg};
use crate::analysis::dominators::Dominators;
use crate::ir::{BlockId, CastOp, Function, InstId, InstKind, Outcomes, Predicate, Type, Value};
use crate::support::id::{EntityRef, SecondaryMap, table_for};

/// After this many, every phi that a back edge feeds can be anything.
const MAX_WALKS: usize = 6;

#[derive(Default)]
pub(crate) struct Ranges {
    /// Of the arithmetic, comparisons and extensions of integers.
    pub operands: SecondaryMap<InstId, [Interval; 2]>,
    pub results: SecondaryMap<InstId, Interval>,
    /// The comparisons and branches that always go the same way.
    pub decided: SecondaryMap<InstId, Option<bool>>,
}

pub(crate) fn ranges(function: &Function, cfg: &Cfg, dominators: &Dominators) -> Ranges {
    let mut walker = Walker::new(function, cfg, dominators);
    for _ in 0..MAX_WALKS {
        if walker.walk() {
            return walker.result;
        }
    }
    walker.gives_up = true;
    while !walker.walk() {}
    walker.result
}

/// Whether values of this type have intervals.
fn is_counted(ty: Type) -> bool {
    ty.int_bits() > Some(1)
}

/// What a branch has shown. Each entry holds what it replaced.
enum Undo {
    Interval(usize, Interval),
    Relation((Value, Value), Outcomes),
}

struct Walker<'a> {
    function: &'a Function,
    /// The one predecessor of each block that is not in its loop.
    ways_in: SecondaryMap<BlockId, Option<BlockId>>,
    children: SecondaryMap<BlockId, BlockList>,
    /// For each block, what it gives to phis: the phi's block, the phi and the value.
    phi_inputs: SecondaryMap<BlockId, Vec<(BlockId, InstId, Value)>>,
    /// Parameters first, then results.
    intervals: Vec<Interval>,
    relations: FxHashMap<(Value, Value), Outcomes>,
    undo: Vec<Undo>,
    /// What has reached each phi in this walk, and what its back edges are assumed to bring.
    arrived: SecondaryMap<InstId, Option<Interval>>,
    assumed: SecondaryMap<InstId, Option<Interval>>,
    is_visited: SecondaryMap<BlockId, bool>,
    is_stable: bool,
    gives_up: bool,
    result: Ranges,
}

impl<'a> Walker<'a> {
    fn new(function: &'a Function, cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut children: SecondaryMap<BlockId, BlockList> = table_for(&function.blocks);
        let mut phi_inputs: SecondaryMap<BlockId, Vec<_>> = table_for(&function.blocks);
        let mut ways_in = table_for(&function.blocks);
        for block in cfg.reverse_postorder() {
            let mut outside =
                cfg.predecessors[block].iter().filter(|&&from| !dominators.dominates(block, from));
            ways_in[block] = outside.next().copied().filter(|_| outside.next().is_none());
            dominators.immediate(block).into_iter().for_each(|parent| children[parent].push(block));
            for &phi in
                function.phis(block).iter().filter(|&&phi| is_counted(function.insts[phi].ty))
            {
                function
                    .incoming(phi)
                    .iter()
                    .for_each(|&(value, from)| phi_inputs[from].push((block, phi, value)));
            }
        }
        Walker {
            function,
            ways_in,
            children,
            phi_inputs,
            intervals: (function.params.iter().map(|param| param.ty))
                .chain(function.insts.values().map(|inst| inst.ty))
                .map(Interval::all)
                .collect(),
            relations: FxHashMap::default(),
            undo: Vec::new(),
            arrived: SecondaryMap::new(),
            assumed: SecondaryMap::new(),
            is_visited: table_for(&function.blocks),
            is_stable: true,
            gives_up: false,
            result: Ranges {
                operands: table_for(&function.insts),
                results: table_for(&function.insts),
                decided: table_for(&function.insts),
            },
        }
    }

    /// Returns whether the assumptions have held.
    fn walk(&mut self) -> bool {
        self.arrived.clear();
        self.is_visited.values_mut().for_each(|is_visited| *is_visited = false);
        self.is_stable = true;
        let mut pending = vec![(BlockId::ENTRY, 0)];
        while let Some((block, known)) = pending.pop() {
            self.forget_down_to(known);
            if let Some(only) = self.ways_in[block] {
                self.learn_from_edge(only, block);
            }
            self.visit(block);
            pending
                .extend(self.children[block].iter().rev().map(|&child| (child, self.undo.len())));
        }
        self.is_stable
    }

    fn visit(&mut self, block: BlockId) {
        self.is_visited[block] = true;
        for (id, inst) in self.function.insts_of(block) {
            let all = Interval::all(inst.ty);
            let interval = match inst.kind {
                InstKind::Compare { lhs, rhs, .. } if inst.ty == Type::I1 => {
                    self.result.decided[id] = self.decide(Value::Inst(id));
                    self.result.operands[id] = [lhs, rhs].map(|value| self.interval(value));
                    continue;
                }
                InstKind::Branch { condition, .. } => {
                    self.result.decided[id] = self.decide(condition);
                    continue;
                }
                _ if !is_counted(inst.ty) => continue,
                InstKind::Phi(_) => self.arrived[id]
                    .into_iter()
                    .chain(self.assumed[id])
                    .reduce(Interval::union)
                    .unwrap_or(all),
                InstKind::Binary { op, lhs, rhs } => {
                    let [a, b] = [lhs, rhs].map(|value| self.interval(value));
                    self.result.operands[id] = [a, b];
                    Interval::binary(op, inst.ty, a, b)
                }
                InstKind::Cast {
                    op: op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc),
                    value,
                } => {
                    let Some(from) = self.function.local_type(value) else { continue };
                    let source =
                        if from == Type::I1 { Interval::all(from) } else { self.interval(value) };
                    self.result.operands[id] = [source; 2];
                    match op {
                        CastOp::ZExt if !source.is_natural() => Interval::unsigned(from),
                        _ if source.is_within(all) => source,
                        _ => all,
                    }
                }
                InstKind::Select { condition, if_true, if_false } => {
                    let [a, b] = [(true, if_true), (false, if_false)].map(|(holds, value)| {
                        self.supposing(
                            |walker| walker.learn(condition, holds),
                            |walker| walker.interval(value),
                        )
                    });
                    a.union(b)
                }
                _ => continue,
            };
            self.result.results[id] = interval;
            self.intervals[self.function.params.len() + id.index()] = interval;
        }
        for index in 0..self.phi_inputs[block].len() {
            self.pass_to_phi(block, self.phi_inputs[block][index]);
        }
    }

    fn pass_to_phi(&mut self, from: BlockId, (to, phi, value): (BlockId, InstId, Value)) {
        let on_edge = |walker: &mut Self| {
            walker.supposing(
                |walker| walker.learn_from_edge(from, to),
                |walker| walker.interval(value),
            )
        };
        let interval = on_edge(self);
        let old = self.arrived[phi].into_iter().chain(self.assumed[phi]).reduce(Interval::union);
        if !self.is_visited[to] {
            return self.arrived[phi] = Some(self.arrived[phi].unwrap_or(interval).union(interval));
        }
        let ty = self.function.insts[phi].ty;
        let (old, all) = (old.unwrap_or(Interval::all(ty)), Interval::all(ty));
        if self.gives_up {
            self.is_stable &= self.assumed[phi].replace(all) == Some(all);
        } else if old.union(interval) != old {
            // Go at once to all that the last operation and the branch let through, but try to stay
            // above zero. A remainder, for one, stays below its divisor.
            let possible = match self.function.definition(value) {
                Some(&InstKind::Binary { op, rhs, .. }) => {
                    Interval::binary(op, ty, all, self.interval(rhs))
                }
                Some(&InstKind::Cast { op: CastOp::ZExt, value }) => {
                    self.function.local_type(value).map_or(all, Interval::unsigned)
                }
                _ => all,
            };
            let widest =
                self.supposing(|walker| walker.narrow(value, possible), on_edge).union(interval);
            let low = if interval.low >= old.low {
                old.low
            } else if interval.is_natural() {
                widest.low.max(0)
            } else {
                widest.low
            };
            let high = if interval.high <= old.high { old.high } else { widest.high };
            (self.assumed[phi], self.is_stable) = (Some(Interval { low, high }), false);
        }
    }

    fn supposing<T>(
        &mut self,
        learn: impl FnOnce(&mut Self),
        ask: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let known = self.undo.len();
        learn(self);
        let answer = ask(self);
        self.forget_down_to(known);
        answer
    }

    fn learn_from_edge(&mut self, from: BlockId, to: BlockId) {
        if let InstKind::Branch { condition, if_true, if_false } = *self.function.exit(from)
            && if_true != if_false
        {
            self.learn(condition, to == if_true);
        }
    }

    fn learn(&mut self, condition: Value, holds: bool) {
        let Some((lhs, predicate, rhs)) = self.function.integer_test(condition) else { return };
        let outcomes = if holds { predicate.outcomes() } else { predicate.inverse().outcomes() };
        if predicate.is_unsigned() {
            // What is no greater than a natural number is natural too, and then signs do not matter.
            let [lesser, greater] =
                if outcomes.contains(Outcomes::LESS) { [lhs, rhs] } else { [rhs, lhs] };
            if !self.interval(greater).is_natural() {
                return;
            }
            self.narrow(lesser, self.interval(lesser).given(!Outcomes::LESS, Interval::only(0)));
        }
        let outcomes = self.possible(lhs, rhs) & outcomes;
        for (a, outcomes, b) in [(lhs, outcomes, rhs), (rhs, outcomes.swapped(), lhs)] {
            self.narrow(a, self.interval(a).given(outcomes, self.interval(b)));
            let old = self.relations.insert((a, b), outcomes);
            self.undo.push(Undo::Relation((a, b), old.unwrap_or(Outcomes::ORDERED)));
        }
    }

    fn decide(&self, condition: Value) -> Option<bool> {
        let (lhs, predicate, rhs) = self.function.integer_test(condition)?;
        let (outcomes, possible) = (predicate.outcomes(), self.possible(lhs, rhs));
        (!predicate.is_unsigned() || self.interval(lhs).union(self.interval(rhs)).is_natural())
            .then_some(())?;
        (outcomes.contains(possible) || !outcomes.intersects(possible))
            .then_some(outcomes.contains(possible))
    }

    fn possible(&self, a: Value, b: Value) -> Outcomes {
        let related = self.relations.get(&(a, b)).copied().unwrap_or(Outcomes::ORDERED);
        related & self.interval(a).outcomes(self.interval(b))
    }

    fn narrow(&mut self, value: Value, interval: Interval) {
        if let Some(index) = self.index(value) {
            self.undo.push(Undo::Interval(
                index,
                std::mem::replace(&mut self.intervals[index], interval),
            ));
        }
    }

    fn forget_down_to(&mut self, known: usize) {
        for entry in self.undo.drain(known..).rev() {
            match entry {
                Undo::Interval(index, old) => self.intervals[index] = old,
                Undo::Relation(pair, old) => _ = self.relations.insert(pair, old),
            }
        }
    }

    fn interval(&self, value: Value) -> Interval {
        match value {
            _ if let Some(number) = value.integer() => Interval::only(number),
            Value::Undef(ty) => Interval::all(ty),
            _ => self.index(value).map_or(Interval::all(Type::I64), |index| self.intervals[index]),
        }
    }

    fn index(&self, value: Value) -> Option<usize> {
        match value {
            Value::Param(index) => Some(index as usize),
            _ => Some(self.function.params.len() + value.inst()?.index()),
        }
    }
}

impl Function {
    /// A condition as a comparison of integers. Sees through the front end's `icmp ne (zext c), 0`.
    fn integer_test(&self, condition: Value) -> Option<(Value, Predicate, Value)> {
        let (condition, is_inverted) = self.retested(condition).unwrap_or((condition, false));
        let InstKind::Compare { predicate, lhs, rhs } = *self.definition(condition)? else {
            return None;
        };
        let predicate = if is_inverted { predicate.inverse() } else { predicate };
        self.local_type(lhs).is_some_and(is_counted).then_some((lhs, predicate, rhs))
    }
}
