//! Gives each lane its own copy of a reduction's variable, and combines the copies after the loop.
//! For `s += a[i]`, each of the 32 copies starts at 0, and at the end their sum is added to `s`.

use super::body::Body;
use super::carried::{Leader, Reduction};
use super::decision::Fold;
use super::lanewise::Variable;
use super::track::{Key, Track};
use crate::ir::{BinaryOp, Builder, InstId, InstKind, LANES, Predicate, ReduceOp, Type, Value};

/// The stamp of a lane that has not assigned yet.
const NEVER: Value = Value::Int(-1);

pub(super) struct Accumulators(pub Vec<(Key, Variable)>);

impl Accumulators {
    pub fn new(out: &mut Builder<'_>, body: &Body<'_>, reductions: &[Reduction]) -> Accumulators {
        let mut variables = Vec::new();
        for &Reduction { phi, fold, .. } in reductions {
            let ty = out.function.insts[phi].ty;
            let first = match fold {
                Fold::By(ReduceOp::Mul) => Value::int_of(ty, 1),
                Fold::By(ReduceOp::And) => Value::int_of(ty, -1),
                Fold::By(_) => Value::zero(ty),
                _ => body.start_and_next(out.function, phi).0,
            };
            let stamp = fold.needs_stamps().then_some((Track::Stamp, NEVER));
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
    pub fn fold(&self, out: &mut Builder<'_>, body: &Body<'_>, it: &Reduction) -> Value {
        let lanes = self.get(out, it.phi, Track::Value);
        let leader = match it.fold {
            Fold::By(op) => {
                let (folded, (start, _)) =
                    (reduce(out, op, lanes), body.start_and_next(out.function, it.phi));
                return out.apply(operator(op), start, folded);
            }
            Fold::Extremum(wins) if !it.fold.needs_stamps() => return best(out, wins, lanes),
            Fold::Extremum(wins) => Some(Leader { phi: it.phi, wins }),
            Fold::Latest | Fold::AtExtremum => it.leader,
        };
        let (mut stamps, mut pick) = (self.get(out, it.phi, Track::Stamp), ReduceOp::SMax);
        if let Some(Leader { phi, wins }) = leader {
            let own = self.get(out, phi, Track::Value);
            // A NaN can only be the first value, which all lanes then still have.
            let (best, equal) = (
                best(out, wins, own),
                if wins.is_float() { Predicate::Ueq } else { Predicate::Eq },
            );
            let (has_the_best, first_wins) = (out.test(equal, own, best), wins == wins.strict());
            let out_of_the_race = if first_wins { i32::MAX } else { i32::MIN };
            stamps = out.blend(has_the_best, stamps, Value::Int(out_of_the_race));
            pick = if first_wins { ReduceOp::SMin } else { ReduceOp::SMax };
        }
        let stamp = reduce(out, pick, stamps);
        let winners = out.test(Predicate::Eq, stamps, stamp);
        let index = out.first_lane(winners);
        out.lane_of(lanes, index)
    }
}

fn operator(op: ReduceOp) -> BinaryOp {
    let same_name = BinaryOp::ALL.iter().find(|it| it.keyword() == op.keyword());
    *same_name.expect("a minimum or a maximum is a `Fold::Extremum`")
}

fn reduce(out: &mut Builder<'_>, op: ReduceOp, vector: Value) -> Value {
    match out.lane_type_of(vector) {
        Type::I32 => out.emit(InstKind::Reduce { op, vector }, Type::I32),
        _ => butterfly(out, vector, |out, a, b| out.apply(operator(op), a, b)),
    }
}

fn best(out: &mut Builder<'_>, wins: Predicate, vector: Value) -> Value {
    match (wins.strict(), out.lane_type_of(vector)) {
        (Predicate::Slt, Type::I32) => reduce(out, ReduceOp::SMin, vector),
        (Predicate::Sgt, Type::I32) => reduce(out, ReduceOp::SMax, vector),
        _ => butterfly(out, vector, |out, a, b| out.extremum(wins, a, b)),
    }
}

/// For what the IR has no reduction of its own. In each step, every lane combines its value with that
/// of the lane whose number differs in one bit.
fn butterfly(
    out: &mut Builder<'_>,
    mut vector: Value,
    combine: impl Fn(&mut Builder<'_>, Value, Value) -> Value,
) -> Value {
    for bit in 0..LANES.ilog2() {
        let other = out.shuffle(vector, |lane| lane ^ 1 << bit);
        vector = combine(out, vector, other);
    }
    out.lane_of(vector, Value::Int(0))
}
