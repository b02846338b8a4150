//! Turns the choices into what `toyc explain` shows.

use super::Choice;
use super::body::{Position, TOP, test_span};
use super::decision::{Decision, Obstacle, Role, Sharing, ValueShape};
use crate::ir::{Function, InstKind, Value};
use crate::opt::support::evolution::counter::Counter;
use crate::opt::support::nest::{Loop, Nest};

pub(super) fn decisions(
    function: &Function,
    nest: &Nest,
    choices: &[Result<Choice<'_>, Obstacle>],
) -> Vec<Decision> {
    let mut shared: Option<&Loop> = None;
    let decide = |(index, it): (usize, _)| {
        let mut inner = nest.loops[index..]
            .iter()
            .zip(&choices[index..])
            .take_while(|(inner, _)| nest.contains(it, inner.header));
        let outcome =
            match (shared.filter(|outer| nest.contains(outer, it.header)), &choices[index]) {
                (Some(outer), _) => Err(Obstacle::InsideShared(test_span(function, nest, outer))),
                (None, Ok(choice)) => {
                    shared = Some(it);
                    Ok(sharing(function, choice))
                }
                (None, Err(Obstacle::Unprofitable | Obstacle::Short(_)))
                    if inner.any(|(_, choice)| choice.is_ok()) =>
                {
                    Err(Obstacle::InnerIsBetter)
                }
                (None, Err(obstacle)) => Err(obstacle.clone()),
            };
        let counter = Counter::of(function, nest, it).map(|it| function.insts[it.phi].span);
        Decision {
            function: function.name.clone(),
            span: test_span(function, nest, it),
            counter,
            outcome,
        }
    };
    nest.loops.iter().enumerate().map(decide).collect()
}

fn sharing(function: &Function, choice @ Choice { body, plan, min_trips }: &Choice<'_>) -> Sharing {
    let span = |id| function.insts[id].span;
    let exit_span = |&exit: &Position| match *function.exit(body.nodes[exit].block?) {
        InstKind::Branch { condition, .. } => condition.inst().map(span),
        _ => None,
    };
    Sharing {
        width: plan.limits.width,
        min_trips: plan
            .count
            .as_ref()
            .filter(|count| count.last_trip().is_none())
            .map(|_| *min_trips),
        has_checks: plan.checks.len() > 0,
        crossings: plan.limits.crossings.iter().map(|crossing| crossing.load).collect(),
        early_exits: plan
            .look_ahead
            .iter()
            .flat_map(|it| &it.slice.exits)
            .filter_map(exit_span)
            .collect(),
        conflict: plan.limits.conflict.as_ref().map(|store| store.touch.span),
        leaves_last_trip: plan.leaves_last_trip,
        reductions: plan.carried.reductions.iter().map(|it| (span(it.phi), it.fold)).collect(),
        relayed: plan.carried.relayed.iter().map(|it| (span(it.phi), it.relay)).collect(),
        guarded: plan
            .accesses
            .iter()
            .filter(|it| plan.checks.is_guarded(it.inst))
            .map(|it| it.touch.span)
            .collect(),
        calls: body
            .insts(function)
            .filter(|&(_, id, kind)| kind.is_call() && plan.divergence.varies(id))
            .map(|(_, id, _)| span(id))
            .collect(),
        in_order: plan
            .carried
            .in_order
            .iter()
            .flat_map(|it| &it.phis)
            .map(|&phi| span(phi))
            .collect(),
        private_arrays: plan.private.iter().map(|&alloca| span(alloca)).collect(),
        values: shapes(function, choice),
    }
}

/// Of the things that the source has words for.
fn shapes(function: &Function, Choice { body, plan, .. }: &Choice<'_>) -> Vec<ValueShape> {
    let shape = |(position, id, kind): (Position, _, &InstKind)| {
        let node = &body.nodes[position];
        let (role, source) = match *kind {
            InstKind::Phi(_) => (Role::Variable, id),
            InstKind::Select { condition: Value::Inst(condition), .. } => {
                (Role::Condition, condition)
            }
            InstKind::Branch { condition: Value::Inst(condition), .. }
                if node.successors.len() == 2 =>
            {
                let leaves = node.header != TOP
                    && node.successors.iter().any(|&next| !body.is_below(node.header, next));
                (if leaves { Role::LoopTest } else { Role::Condition }, condition)
            }
            _ => return None,
        };
        let is_varying = plan.divergence.varies_at(body, Value::Inst(source), position);
        Some(ValueShape { span: function.insts[source].span, role, is_varying })
    };
    let accesses = plan.accesses.iter().map(|access| ValueShape {
        span: access.touch.span,
        role: Role::Access,
        is_varying: plan.divergence.varies(access.inst),
    });
    let mut shapes: Vec<ValueShape> =
        body.insts(function).filter_map(shape).chain(accesses).collect();
    shapes.sort_by_key(|shape| (shape.role, shape.span.start));
    shapes
}
