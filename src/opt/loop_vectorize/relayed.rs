//! The variables whose value in each trip can be worked out at the start of a round, by passing values
//! from lane to lane. The body then runs as if they were induction variables.
//!
//! ```text
//! d[i] = a[i] - prev;  prev = a[i];       each lane takes `a[i]` from the lane before it
//! sum += a[i];  b[i] = sum;               each lane gets the sum of what the lanes before it add
//! if (a[i] > 0) out[n++] = a[i];          the same, and each adds 1 or nothing
//! ```
//!
//! The sums take five steps for 32 lanes. That is a *scan*, in the form of Sklansky, "Conditional-Sum
//! Addition Logic", 1960.

use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::{Access, Affine};
use super::body::Body;
use super::decision::Relay;
use super::slice::Slice;
use crate::ir::BinaryOp::{Add, Sub};
use crate::ir::{Builder, Function, InstId, InstKind, LANES, Type, Value};
use crate::opt::support::evolution::polynomial::Atom;
use crate::opt::support::evolution::symbolic::Evolution;

pub(super) struct Relayed {
    pub phi: InstId,
    pub relay: Relay,
    /// What its next value depends on.
    pub slice: Slice,
    /// The instructions of the slice that are computed from the phi.
    chain: FxHashSet<InstId>,
}

impl Relayed {
    /// `is_known` says whether the lanes have their values of another phi at the top by then.
    pub fn new(
        function: &Function,
        body: &Body<'_>,
        phi: InstId,
        is_known: impl Fn(InstId) -> bool,
    ) -> Option<Relayed> {
        let (_, next) = body.start_and_next(function, phi);
        let slice = Slice::new(function, body, vec![next], Vec::new()).ok()?;
        let phis = function.phis(body.shared_loop().header);
        phis.iter()
            .all(|&it| it == phi || !slice.insts.contains(&it) || is_known(it))
            .then_some(())?;
        if !slice.insts.contains(&phi) {
            return Some(Relayed {
                phi,
                relay: Relay::Previous,
                slice,
                chain: FxHashSet::default(),
            });
        }
        let mut chain = FxHashSet::from_iter([phi]);
        for (_, id, kind) in
            body.insts(function).filter(|(_, id, _)| slice.insts.contains(id) && !phis.contains(id))
        {
            let holds = |value: Value| value.inst().is_some_and(|id| chain.contains(&id));
            let mut is_member = false;
            kind.for_each_operand(|value| is_member |= holds(value));
            let only_adds = match *kind {
                InstKind::Binary { op: Add, lhs, rhs } => holds(lhs) != holds(rhs),
                InstKind::Binary { op: Sub, rhs, .. } => !holds(rhs),
                InstKind::Select { if_true, if_false, .. } => holds(if_true) && holds(if_false),
                InstKind::Phi(ref incoming) => incoming.iter().all(|&(value, _)| holds(value)),
                _ => false,
            };
            if is_member {
                only_adds.then(|| chain.insert(id))?;
            }
        }
        chain.contains(&next.inst()?).then_some(Relayed { phi, relay: Relay::Sum, slice, chain })
    }

    /// Tells the dependence tests of the accesses whose index is this variable, if it never repeats there.
    pub fn mark_packing(
        &self,
        evolution: &mut Evolution<'_>,
        body: &Body<'_>,
        accesses: &mut [Access],
    ) -> Option<()> {
        let function = evolution.function;
        let (raise, step) = self.only_step(function, body)?;
        let start = evolution.of(body.start_and_next(function, self.phi).0);
        let node = body.home(Value::Inst(raise))?;
        for access in accesses.iter_mut().filter(|it| it.node == node && it.touch.is_store) {
            let (factor, rest) = access.index.divide(Atom::Unknown(self.phi));
            if let Some(stride) =
                factor.constant().and_then(|it| it.checked_mul(step)).filter(|&it| it != 0)
                && rest.is_invariant()
            {
                let offset = rest + factor * &start;
                access.affine = Some(Affine { offset, stride: stride.into(), inner: Vec::new() });
                access.packed_by = Some(self.phi);
            }
        }
        Some(())
    }

    /// The one instruction that adds a constant to the variable, if each trip that runs it keeps the sum.
    fn only_step(&self, function: &Function, body: &Body<'_>) -> Option<(InstId, i32)> {
        let is_phi = |id: &&InstId| matches!(function.insts[**id].kind, InstKind::Phi(_));
        let [&raise] = self.chain.iter().filter(|id| !is_phi(id)).collect::<Vec<_>>()[..] else {
            return None;
        };
        let (_, step) = function.with_constant(Add, Value::Inst(raise))?;
        // After that block, a phi may take only what has come from the sum.
        let mut has_sum = FxHashSet::from_iter([Value::Inst(raise)]);
        let mut is_after = vec![false; body.nodes.len()];
        is_after[body.home(Value::Inst(raise))?] = true;
        for (position, block) in body.blocks() {
            if is_after[position] {
                body.nodes[position].successors.iter().for_each(|&next| is_after[next] = true);
            }
            for &join in function
                .phis(block)
                .iter()
                .filter(|&&it| it != self.phi && self.chain.contains(&it))
            {
                let keeps = |&(value, from): &(Value, _)| {
                    !is_after[body.position(from)] || has_sum.contains(&value)
                };
                let follows = body.home(Value::Inst(raise)) < Some(position);
                has_sum.extend(
                    (follows && function.incoming(join).iter().all(keeps))
                        .then_some(Value::Inst(join)),
                );
            }
        }
        has_sum.contains(&body.start_and_next(function, self.phi).1).then_some((raise, step))
    }

    /// Adds the lanes' values to `values`. `first` is that of lane 0, and `mask` has the `width` lanes
    /// that have trips. Returns the value for the next round.
    pub fn emit(
        &self,
        out: &mut Builder<'_>,
        body: &Body<'_>,
        values: &mut FxHashMap<InstId, Value>,
        first: Value,
        [mask, width]: [Value; 2],
    ) -> Value {
        let (zero, span) = (Value::zero(out.type_of(first)), out.span);
        // From zero, a sum shows what each trip adds.
        values.insert(self.phi, zero);
        let scout = self.slice.run(out, body, values, mask, |_, _, _, _| {});
        let next = scout.operand(body.start_and_next(out.function, self.phi).1);
        out.span = out.function.insts[self.phi].span;
        let (own, nexts) = match self.relay {
            Relay::Previous => {
                let next = out.splat(next);
                let shifted = out.shuffle(next, |lane| lane.saturating_sub(1));
                (out.with_lane(shifted, Value::Int(0), first), next)
            }
            Relay::Sum => {
                let added = out.blend(mask, next, zero);
                let sums = running_sums(out, added);
                let nexts = out.apply(Add, sums, first);
                (out.apply(Sub, nexts, added), nexts)
            }
        };
        values.insert(self.phi, own);
        out.span = span;
        let last = out.apply(Add, width, Value::Int(-1));
        out.lane_of(nexts, last)
    }
}

/// In each step, the upper half of every group of lanes adds the total of the lower half. Then the
/// groups double.
fn running_sums(out: &mut Builder<'_>, mut sums: Value) -> Value {
    let zero = Value::zero(out.lane_type_of(sums));
    for half in (0..LANES.ilog2()).map(|step| 1 << step) {
        let is_upper = out
            .module
            .vector_constant(Type::I1, (0..LANES).map(|lane| Value::Bool(lane & half != 0)));
        let total = out.shuffle(sums, |lane| lane ^ half | (half - 1));
        let added = out.blend(is_upper, total, zero);
        sums = out.apply(Add, sums, added);
    }
    sums
}
