//! Variables that must be updated in the order of the trips, such as a float sum, which would round
//! differently in another order.
//!
//! Such a loop can still be split in two, if no branch and no address in it depends on the variable.
//! First all lanes compute side by side what does not depend on it. Then a small scalar loop takes
//! each lane's result in turn, updates the variable, and stores it if the trip does:
//!
//! ```text
//! do                                      x = f(i + lane);
//!   s = (s + f(i)) % 1000;          =>    for (l = 0; l < width; l++)
//! while (++i < n);                          s = (s + x[l]) % 1000;
//! ```
//!
//! This is loop distribution (Allen and Kennedy, "Optimizing Compilers for Modern Architectures",
//! 6.2), within a round.

use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Access;
use super::body::{Body, TOP};
use super::decision::Obstacle;
use super::dependence::may_share_an_array;
use super::lanewise::Variable;
use super::track::{Key, Track};
use crate::ir::{BinaryOp, Builder, Function, InstId, InstKind, Predicate, Type, Value};
use crate::opt::support::is_harmless;

pub(super) struct InOrder {
    pub phis: Vec<InstId>,
    /// The phis, and all that is computed from them.
    pub members: FxHashSet<InstId>,
    /// Why they are no reductions.
    pub reason: Obstacle,
}

impl InOrder {
    /// Each member will be computed for each trip, whichever way that took.
    pub fn new(
        function: &Function,
        body: &Body<'_>,
        phis: Vec<InstId>,
        reason: Obstacle,
    ) -> Result<InOrder, Obstacle> {
        let mut members: FxHashSet<InstId> = phis.iter().copied().collect();
        for (node, id, kind) in body.insts(function) {
            let mut is_member = false;
            kind.for_each_operand(|value| {
                is_member |= value.inst().is_some_and(|id| members.contains(&id))
            });
            let can_follow = match kind {
                InstKind::Phi(_) => body.nodes[node].heads.is_none() || node == TOP,
                InstKind::Binary { .. } | InstKind::Store { .. }
                    if body.runs_in_each_trip_of(TOP, node) =>
                {
                    true
                }
                _ => is_harmless(kind),
            };
            let is_number =
                function.insts[id].ty.is_number() || matches!(kind, InstKind::Store { .. });
            if is_member && !(can_follow && is_number && body.nodes[node].header == TOP) {
                return Err(reason);
            }
            members.extend(is_member.then_some(id));
        }
        Ok(InOrder { phis, members, reason })
    }

    /// Its stores wait until the end of the round, so they must not pass an access to their array.
    pub fn check_stores(&self, function: &Function, accesses: &[Access]) -> Result<(), Obstacle> {
        let waits = |access: &Access| self.members.contains(&access.inst);
        let passes = |(index, store): (usize, &Access)| {
            waits(store)
                && accesses[index..]
                    .iter()
                    .any(|it| !waits(it) && may_share_an_array(function, store, it))
        };
        if accesses.iter().enumerate().any(passes) { Err(self.reason.clone()) } else { Ok(()) }
    }

    pub fn contains(&self, value: Value) -> bool {
        value.inst().is_some_and(|id| self.members.contains(&id))
    }

    /// The members other than the phis at the top, each after its operands.
    pub fn steps(&self, function: &Function, body: &Body<'_>) -> Vec<InstId> {
        let ids = body.insts(function).map(|(_, id, _)| id);
        ids.filter(|id| self.members.contains(id) && !self.phis.contains(id)).collect()
    }

    /// What the lanes must provide. For a phi that is the way that each took, and the value that
    /// came by it unless that is a member.
    pub fn inputs(&self, function: &Function, body: &Body<'_>) -> Vec<Key> {
        let mut inputs = Vec::new();
        let mut need = |value: Value| {
            let id = value.inst().filter(|_| !self.contains(value) && body.home(value).is_some());
            inputs.extend(id.map(|id| (id, Track::Value)));
        };
        let steps = self.steps(function, body).into_iter();
        let (joins, others): (Vec<_>, Vec<_>) =
            steps.partition(|&id| matches!(function.insts[id].kind, InstKind::Phi(_)));
        others.iter().for_each(|&id| function.insts[id].kind.for_each_operand(&mut need));
        self.phis.iter().for_each(|&phi| need(body.start_and_next(function, phi).1));
        inputs.extend(joins.into_iter().flat_map(|phi| [(phi, Track::Value), (phi, Track::Way)]));
        inputs
    }

    /// `variables` hold the phis.
    pub fn emit(
        &self,
        out: &mut Builder<'_>,
        body: &Body<'_>,
        variables: &[Variable],
        inputs: &[(Key, Value)],
        width: Value,
    ) {
        let (counter, span) = (out.variable(Type::I32, false, out.span), out.span);
        out.set(counter, Value::Int(0));
        let top = out.new_block();
        out.jump(top);
        out.block = top;
        let lane = out.get(counter);
        let mut values: FxHashMap<Key, Value> =
            inputs.iter().map(|&(key, input)| (key, out.lane_of(input, lane))).collect();
        values.extend(
            self.phis.iter().zip(variables).map(|(&phi, &it)| ((phi, Track::Value), out.get(it))),
        );
        let operand = |values: &FxHashMap<Key, Value>, value: Value| {
            value.inst().and_then(|id| values.get(&(id, Track::Value)).copied()).unwrap_or(value)
        };

        for id in self.steps(out.function, body) {
            let mut inst = out.function.insts[id].clone();
            out.span = inst.span;
            let value = if let InstKind::Phi(incoming) = &inst.kind {
                let own = incoming.iter().zip(0..).filter(|((value, _), _)| self.contains(*value));
                own.fold(values[&(id, Track::Value)], |other, (&(value, _), way)| {
                    let took_it =
                        out.test(Predicate::Eq, values[&(id, Track::Way)], Value::Int(way));
                    out.blend(took_it, operand(&values, value), other)
                })
            } else {
                inst.kind.for_each_operand_mut(|value| *value = operand(&values, *value));
                out.emit(inst.kind, inst.ty)
            };
            values.insert((id, Track::Value), value);
        }

        out.span = span;
        for (&phi, &variable) in self.phis.iter().zip(variables) {
            out.set(variable, operand(&values, body.start_and_next(out.function, phi).1));
        }
        let next = out.apply(BinaryOp::Add, lane, Value::Int(1));
        out.set(counter, next);
        let is_done = out.test(Predicate::Sge, next, width);
        out.unless_go_to(is_done, top);
    }
}
