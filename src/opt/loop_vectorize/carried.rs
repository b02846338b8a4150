//! The *loop-carried* variables, which one trip hands to the next. All lanes run at once, so a trip
//! cannot wait for the one before. That is no obstacle for an induction variable, whose value in any
//! trip is known. Nor is it for a *reduction*, which combines values in an order that does not matter:
//!
//! ```text
//! s = s + a[i];                           each lane sums its own trips; the sums are added at the end
//! if (a[i] < m) { m = a[i]; at = i; }     each lane finds its own minimum, and remembers when
//! if (a[i] == x) last = i;                the lane that assigned latest has the result
//! ```
//!
//! That is right as long as nothing else in the loop reads the variable. Otherwise it may be
//! [relayed](super::relayed) from lane to lane, or else must be updated [in order](super::in_order).

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::decision::{Fold, Obstacle};
use super::in_order::InOrder;
use super::relayed::Relayed;
use crate::ir::{BinaryOp, Function, InstId, InstKind, Outcomes, Predicate, ReduceOp, Value};
use crate::opt::support::evolution::Induction;
use crate::opt::support::evolution::symbolic::Evolution;

#[derive(Default)]
pub(super) struct Carried {
    pub inductions: Vec<Induction>,
    pub reductions: Vec<Reduction>,
    /// Each comes after those that it needs.
    pub relayed: Vec<Relayed>,
    /// In place of the reductions, if some variable is none.
    pub in_order: Option<InOrder>,
}

pub(super) struct Reduction {
    pub phi: InstId,
    pub fold: Fold,
    /// The phi, and all that is computed from it on the way to the next trip.
    pub chain: FxHashSet<InstId>,
    /// For [`Fold::AtExtremum`].
    pub leader: Option<Leader>,
}

/// The minimum or maximum along with which a variable is assigned.
#[derive(Clone, Copy)]
pub(super) struct Leader {
    pub phi: InstId,
    /// How a new value must stand to it.
    pub wins: Predicate,
}

type Users = FxHashMap<InstId, Vec<InstId>>;

/// `can_relay` is asked about each variable that could be relayed.
pub(super) fn classify(
    evolution: &Evolution<'_>,
    body: &Body<'_>,
    can_relay: impl Fn(&Relayed) -> bool,
) -> Result<Carried, Obstacle> {
    let function = evolution.function;
    let phis = function.phis(body.shared_loop().header).iter().copied();
    let inductions = phis.clone().filter_map(|phi| evolution.induction(phi)).collect();
    let mut others: Vec<InstId> = phis.filter(|&phi| evolution.induction(phi).is_none()).collect();
    let mut carried = Carried { inductions, ..Carried::default() };
    let mut users = Users::default();
    for (_, user, kind) in body.insts(function).filter(|_| !others.is_empty()) {
        kind.for_each_operand(|value| {
            value.inst().into_iter().for_each(|id| users.entry(id).or_default().push(user))
        });
    }
    while let Err(reason) = find_reductions(function, body, &users, &others, &mut carried) {
        carried.reductions.clear();
        let is_no_reduction = |&phi: &InstId| {
            let mut walk = Walk::new(function, &users);
            walk.follow(phi, body).and_then(|_| walk.followers(phi)).is_err()
        };
        let relay =
            |phi| Relayed::new(function, body, phi, |it| !others.contains(&it)).filter(&can_relay);
        let Some(relayed) = others.iter().copied().filter(is_no_reduction).find_map(relay) else {
            carried.in_order = Some(InOrder::new(function, body, others, reason)?);
            break;
        };
        others.retain(|&phi| phi != relayed.phi);
        carried.relayed.push(relayed);
    }
    Ok(carried)
}

fn find_reductions(
    function: &Function,
    body: &Body<'_>,
    users: &Users,
    phis: &[InstId],
    carried: &mut Carried,
) -> Result<(), Obstacle> {
    // The selects that an extremum's test controls, besides its own.
    let mut followers = Vec::new();
    for &phi in phis {
        let mut walk = Walk::new(function, users);
        let fold = walk.follow(phi, body)?;
        followers.extend(walk.followers(phi)?);
        carried.reductions.push(Reduction { phi, fold, chain: walk.chain, leader: None });
    }
    followers.into_iter().try_for_each(|follower| carried.attach(function, users, follower))
}

struct Follower {
    select: InstId,
    leader: Leader,
    /// Whether the extremum keeps its old value if the condition is true.
    keeps_if: bool,
}

impl Carried {
    /// A variable follows an extremum if that select is its one assignment, and both changes stand.
    fn attach(
        &mut self,
        function: &Function,
        users: &Users,
        follower: Follower,
    ) -> Result<(), Obstacle> {
        let Follower { select, leader, keeps_if } = follower;
        let refusal = Obstacle::Carried(function.insts[leader.phi].span);
        let InstKind::Select { if_true, if_false, .. } = function.insts[select].kind else {
            return Err(refusal);
        };
        let kept = if keeps_if { if_true } else { if_false };
        let has_two_links = |reduction: &Reduction| reduction.chain.len() == 2;
        let leader_is_plain =
            self.reductions.iter().any(|it| it.phi == leader.phi && has_two_links(it));
        let reduction = self.reductions.iter_mut().find(|it| Value::Inst(it.phi) == kept);
        match reduction.filter(|it| it.fold == Fold::Latest && has_two_links(it)) {
            Some(it) if leader_is_plain && users[&select] == [it.phi] => {
                (it.fold, it.leader) = (Fold::AtExtremum, Some(leader));
                Ok(())
            }
            _ => Err(refusal),
        }
    }
}

struct Walk<'a> {
    function: &'a Function,
    users: &'a Users,
    chain: FxHashSet<InstId>,
    /// The comparisons that read the chain.
    tests: Vec<InstId>,
}

impl<'a> Walk<'a> {
    fn new(function: &'a Function, users: &'a Users) -> Self {
        Walk { function, users, chain: FxHashSet::default(), tests: Vec::new() }
    }

    fn follow(&mut self, phi: InstId, body: &Body<'_>) -> Result<Fold, Obstacle> {
        let (span, (_, next)) =
            (self.function.insts[phi].span, body.start_and_next(self.function, phi));
        let mut pending = vec![phi];
        while let Some(id) = pending.pop() {
            match self.function.insts[id].kind {
                InstKind::Compare { .. } => self.tests.push(id),
                _ if self.chain.insert(id) => {
                    pending.extend(self.users.get(&id).into_iter().flatten())
                }
                _ => {}
            }
        }
        let others = self.function.phis(body.shared_loop().header).iter();
        if others.filter(|id| self.chain.contains(id)).count() > 1 {
            return Err(Obstacle::Carried(span));
        }
        // A variable that is assigned afresh in each trip may have no chain at all.
        let mut folds = vec![Fold::Latest; usize::from(!self.holds(next))];
        for (_, id, kind) in body.insts(self.function) {
            if id != phi && self.chain.contains(&id) {
                folds.extend(self.link(kind).ok_or(match kind {
                    InstKind::Binary { op: BinaryOp::FAdd | BinaryOp::FSub, .. }
                        if self.holds(next) =>
                    {
                        Obstacle::FloatSum(span)
                    }
                    _ => Obstacle::Carried(span),
                })?);
            }
        }
        folds.dedup();
        match folds[..] {
            [] => Ok(Fold::Latest),
            [fold] => Ok(fold),
            _ => Err(Obstacle::Carried(span)),
        }
    }

    fn holds(&self, value: Value) -> bool {
        value.inst().is_some_and(|id| self.chain.contains(&id))
    }

    /// What a member of the chain does to the variable: `Some(None)` if it only passes it on.
    fn link(&self, kind: &InstKind) -> Option<Option<Fold>> {
        let assignment_unless = |all_hold: bool| Some((!all_hold).then_some(Fold::Latest));
        match *kind {
            InstKind::Phi(ref incoming) => {
                assignment_unless(incoming.iter().all(|&(value, _)| self.holds(value)))
            }
            InstKind::Select { condition, .. } if self.holds(condition) => None,
            InstKind::Select { if_true, if_false, .. } => match self.extremum(kind) {
                // Between integers, a tie changes nothing.
                Some((wins, _)) if !wins.is_float() => Some(Some(Fold::Extremum(wins.strict()))),
                Some((wins, _)) => Some(Some(Fold::Extremum(wins))),
                None => assignment_unless(self.holds(if_true) && self.holds(if_false)),
            },
            InstKind::Binary { op, lhs, rhs } if self.holds(lhs) != self.holds(rhs) => {
                Some(Some(Fold::By(match op {
                    BinaryOp::Add => ReduceOp::Add,
                    BinaryOp::Sub if self.holds(lhs) => ReduceOp::Add,
                    BinaryOp::Mul => ReduceOp::Mul,
                    BinaryOp::And => ReduceOp::And,
                    BinaryOp::Or => ReduceOp::Or,
                    BinaryOp::Xor => ReduceOp::Xor,
                    _ => return None,
                })))
            }
            _ => None,
        }
    }

    /// For `x < m ? x : m` and the like: how `x` must stand to `m` to replace it, and whether `m` is
    /// the true arm. A NaN must never replace it, or the order of the trips would matter.
    fn extremum(&self, select: &InstKind) -> Option<(Predicate, bool)> {
        let InstKind::Select { condition, if_true, if_false } = *select else { return None };
        let InstKind::Compare { predicate, lhs, rhs } = *self.function.definition(condition)?
        else {
            return None;
        };
        let (holds, keeps_if) =
            (if self.holds(lhs) { predicate.swapped() } else { predicate }, self.holds(if_true));
        let wins = if keeps_if { holds.inverse() } else { holds };
        let is_extremum = [Outcomes::LESS, Outcomes::GREATER]
            .contains(&(wins.outcomes() - Outcomes::EQUAL))
            && self.holds(lhs) != self.holds(rhs)
            && [(lhs, rhs), (rhs, lhs)].contains(&(if_true, if_false));
        is_extremum.then_some((wins, keeps_if))
    }

    /// A comparison may read the chain only to find an extremum. Returns its other users.
    fn followers(&self, phi: InstId) -> Result<Vec<Follower>, Obstacle> {
        let mut followers = Vec::new();
        for test in &self.tests {
            let users = self.users.get(test).map_or(&[][..], |users| users);
            let (own, others): (Vec<InstId>, Vec<_>) =
                users.iter().partition(|id| self.chain.contains(id));
            let found = match own[..] {
                [select] => self.extremum(&self.function.insts[select].kind),
                _ => None,
            };
            let (wins, keeps_if) = found.ok_or(Obstacle::Carried(self.function.insts[phi].span))?;
            let leader = Leader { phi, wins };
            followers.extend(others.into_iter().map(|select| Follower {
                select,
                leader,
                keeps_if,
            }));
        }
        Ok(followers)
    }
}
