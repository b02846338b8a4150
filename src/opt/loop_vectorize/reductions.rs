//! Gives each lane its own copy of a reduction's variable, and combines the copies after the loop.
//! For `s += a[i]`, each of the 32 copies starts at 0, and at the end their sum is added to `s`.

use super::body::Body;
use super::carried::Reduction;
use super::decision::Fold;
use super::lanewise::Variable;
use super::track::{Key, Track};
use crate::ir::{BinaryOp, Builder, InstId, InstKind, Predicate, ReduceOp, Type, Value};

/// The stamp of a lane that has not assigned yet.
const NEVER: Value = Value::Int(-1);

pub(super) struct Accumulators(pub Vec<(Key, Variable)>);

impl Accumulators {
    pub fn new(out: &mut Builder<'_>, body: &Body<'_>, reductions: &[Reduction]) -> Accumulators {
        let mut variables = Vec::new();
        for &Reduction { phi, fold, .. } in reductions {
            let first = match fold {
                Fold::By(ReduceOp::Add | ReduceOp::Or | ReduceOp::Xor) => Value::Int(0),
                Fold::By(ReduceOp::Mul) => Value::Int(1),
                Fold::By(ReduceOp::And) => Value::Int(-1),
                _ => body.start_and_next(out.function, phi).0,
            };
            let stamp = (!matches!(fold, Fold::By(_))).then_some((Track::Stamp, NEVER));
            for (track, first) in [(Track::Value, first)].into_iter().chain(stamp) {
                let first = out.splat(first);
                let variable = out.variable_for((phi, track), out.type_of(first), false);
                out.set(variable, first);
                variables.push(((phi, track), variable));
            }
        }
        Accumulators(variables)
    }

    fn get(&self, out: &mut Builder<'_>, phi: InstId, track: Track) -> Value {
        out.get(
            self.0.iter().find(|it| it.0 == (phi, track)).expect("each reduction has its own").1,
        )
    }

    /// What the variable holds after the trips that were shared.
    pub fn fold(
        &self,
        out: &mut Builder<'_>,
        body: &Body<'_>,
        all: &[Reduction],
        it: &Reduction,
    ) -> Value {
        let lanes = self.get(out, it.phi, Track::Value);
        if let Fold::By(op) = it.fold {
            let (folded, (start, _)) =
                (reduce(out, op, lanes), body.start_and_next(out.function, it.phi));
            return match op {
                ReduceOp::Add => out.apply(BinaryOp::Add, start, folded),
                ReduceOp::Mul => out.apply(BinaryOp::Mul, start, folded),
                ReduceOp::And => out.apply(BinaryOp::And, start, folded),
                ReduceOp::Or => out.apply(BinaryOp::Or, start, folded),
                ReduceOp::Xor => out.apply(BinaryOp::Xor, start, folded),
                ReduceOp::SMin | ReduceOp::SMax => folded,
            };
        }

        let (mut stamps, mut pick) = (self.get(out, it.phi, Track::Stamp), ReduceOp::SMax);
        if let Some(leader) = it.leader {
            let found =
                all.iter().find(|it| it.phi == leader.phi).expect("a leader is a reduction");
            let (best, own) =
                (self.fold(out, body, all, found), self.get(out, leader.phi, Track::Value));
            let has_the_best = out.test(Predicate::Eq, own, best);
            let out_of_the_race = if leader.first_wins { i32::MAX } else { i32::MIN };
            stamps = out.blend(has_the_best, stamps, Value::Int(out_of_the_race));
            pick = if leader.first_wins { ReduceOp::SMin } else { ReduceOp::SMax };
        }
        let stamp = reduce(out, pick, stamps);
        let winners = out.test(Predicate::Eq, stamps, stamp);
        let index = out.first_lane(winners);
        out.lane_of(lanes, index)
    }
}

fn reduce(out: &mut Builder<'_>, op: ReduceOp, vector: Value) -> Value {
    out.emit(InstKind::Reduce { op, vector }, Type::I32)
}
