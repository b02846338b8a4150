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
//! That is right as long as nothing else in the loop reads the variable. Any other loop-carried
//! variable must be updated [in order](super::in_order).

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::decision::{Fold, Obstacle};
use super::in_order::InOrder;
use crate::ir::{BinaryOp, Function, InstId, InstKind, Outcomes, ReduceOp, Value};
use crate::opt::support::evolution::Induction;
use crate::opt::support::evolution::symbolic::Evolution;

#[derive(Default)]
pub(super) struct Carried {
    pub inductions: Vec<Induction>,
    pub reductions: Vec<Reduction>,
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
    /// Whether a value that only equals it leaves the variable as it is.
    pub first_wins: bool,
}

type Users = FxHashMap<InstId, Vec<InstId>>;

pub(super) fn classify(evolution: &Evolution<'_>, body: &Body<'_>) -> Result<Carried, Obstacle> {
    let function = evolution.function;
    let phis = function.phis(body.shared_loop().header).iter().copied();
    let inductions = phis.clone().filter_map(|phi| evolution.induction(phi)).collect();
    let others: Vec<InstId> = phis.filter(|&phi| evolution.induction(phi).is_none()).collect();
    let mut carried = Carried { inductions, ..Carried::default() };
    if let Err(reason) = find_reductions(function, body, &others, &mut carried) {
        carried.reductions.clear();
        carried.in_order = Some(InOrder::new(function, body, others, reason)?);
    }
    Ok(carried)
}

fn find_reductions(
    function: &Function,
    body: &Body<'_>,
    phis: &[InstId],
    carried: &mut Carried,
) -> Result<(), Obstacle> {
    let mut users = Users::default();
    for (_, user, kind) in body.insts(function) {
        kind.for_each_operand(|value| {
            value.inst().into_iter().for_each(|id| users.entry(id).or_default().push(user))
        });
    }
    // The selects that an extremum's test controls, besides its own.
    let mut followers = Vec::new();
    for &phi in phis {
        let (_, next) = body.start_and_next(function, phi);
        let mut walk =
            Walk { function, users: &users, chain: FxHashSet::default(), tests: Vec::new() };
        let fold = walk.follow(phi, next, body)?;
        followers.extend(walk.followers(phi)?);
        carried.reductions.push(Reduction { phi, fold, chain: walk.chain, leader: None });
    }
    followers.into_iter().try_for_each(|follower| carried.attach(function, &users, follower))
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

impl Walk<'_> {
    fn follow(&mut self, phi: InstId, next: Value, body: &Body<'_>) -> Result<Fold, Obstacle> {
        let span = self.function.insts[phi].span;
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
                    InstKind::Binary { op: BinaryOp::FAdd | BinaryOp::FSub, .. } => {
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
                Some((op, ..)) => Some(Some(Fold::By(op))),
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

    /// For `x < m ? x : m` and the like: which it is, whether `m` is the true arm, and whether a
    /// tie keeps `m`.
    fn extremum(&self, select: &InstKind) -> Option<(ReduceOp, bool, bool)> {
        let InstKind::Select { condition, if_true, if_false } = *select else { return None };
        let InstKind::Compare { predicate, lhs, rhs } = *self.function.definition(condition)?
        else {
            return None;
        };
        let is_extremum = predicate.is_signed()
            && self.holds(lhs) != self.holds(rhs)
            && [(lhs, rhs), (rhs, lhs)].contains(&(if_true, if_false));
        let takes_lesser = predicate.outcomes().contains(Outcomes::LESS) == (if_true == lhs);
        let (keeps_if, tie) = (self.holds(if_true), predicate.outcomes().contains(Outcomes::EQUAL));
        is_extremum.then_some((
            if takes_lesser { ReduceOp::SMin } else { ReduceOp::SMax },
            keeps_if,
            keeps_if == tie,
        ))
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
            let (_, keeps_if, first_wins) =
                found.ok_or(Obstacle::Carried(self.function.insts[phi].span))?;
            let leader = Leader { phi, first_wins };
            followers.extend(others.into_iter().map(|select| Follower {
                select,
                leader,
                keeps_if,
            }));
        }
        Ok(followers)
    }
}
