//! Works out what a counting loop leaves in its *induction variables*: those that each trip
//! changes by the same amount. If the loop does nothing else, it is then dead.
//!
//! ```text
//! do { s += k; } while (++i < n);   =>    trips = i + 1 < n ? n - i : 1;
//!                                         s += k * trips;
//! ```
//!
//! A loop that may never end is cut down to one that goes round only if it would do so for ever.
//!
//! These are the linear cases of Bachmann, Wang and Zima, "Chains of Recurrences", 1994.

use rustc_hash::FxHashMap;

use crate::ir::BinaryOp::{Add, And, Mul, Or, Sub};
use crate::ir::{BlockId, Function, InstId, InstKind, Module, Predicate, Type, Value};
use crate::opt::support::each_function;
use crate::opt::support::nest::{Counter, Loop, Nest};
use crate::opt::support::termination::{doubtful_latches, spacing};
use crate::support::id::SecondaryMap;

pub(crate) fn run(module: &mut Module) {
    each_function(module, |_, _, function| {
        let Some(nest) = Nest::prepare(function) else { return };
        let mut loop_of: SecondaryMap<BlockId, Option<&Loop>> = SecondaryMap::new();
        let mut is_doubtful: SecondaryMap<BlockId, bool> = SecondaryMap::new();
        for latch in doubtful_latches(function, &nest.cfg, &nest.dominators) {
            is_doubtful[latch] = true;
        }
        let is_quiet = |it: &&Loop| {
            nest.insts(function, it).all(|(_, kind)| kind.is_terminator() || !kind.has_effect())
                && nest
                    .blocks(it)
                    .iter()
                    .all(|&block| !is_doubtful[block] || Some(block) == it.latch)
        };
        let loops: Vec<&Loop> =
            nest.loops.iter().filter(|it| it.is_innermost).filter(is_quiet).collect();
        for &it in &loops {
            nest.blocks(it).iter().for_each(|&block| loop_of[block] = Some(it));
        }
        let leaves_its_loop = |id: InstId, user: BlockId| {
            loop_of[nest.homes[id]].filter(|it| !nest.contains(it, user))
        };
        let mut results: SecondaryMap<BlockId, Vec<InstId>> = SecondaryMap::new();
        for_each_use(function, |value, user| {
            value.inst().into_iter().for_each(|id| {
                leaves_its_loop(id, user).into_iter().for_each(|it| results[it.header].push(id))
            });
        });

        let mut finals = FxHashMap::default();
        for it in loops {
            if let Some(counter) = nest.counter(function, it)
                && nest.exits(function, it).len() == 1
                && let Some(values) =
                    final_values(function, &nest, it, &counter, &results[it.header])
            {
                finals.extend(values);
                if is_doubtful[counter.latch] {
                    keep_only_if_endless(function, it, &counter);
                }
            }
        }
        for_each_use(function, |value, user| {
            *value = value
                .inst()
                .filter(|&id| leaves_its_loop(id, user).is_some())
                .and_then(|id| finals.get(&id).copied())
                .unwrap_or(*value);
        });
    });
}

fn for_each_use(function: &mut Function, mut visit: impl FnMut(&mut Value, BlockId)) {
    for (block, data) in &function.blocks {
        data.insts.iter().for_each(|&id| {
            function.insts[id].kind.for_each_operand_mut(|value| visit(value, block))
        });
    }
}

/// All of `results` or none, computed in the preheader.
fn final_values(
    function: &mut Function,
    nest: &Nest,
    it: &Loop,
    counter: &Counter,
    results: &[InstId],
) -> Option<Vec<(InstId, Value)>> {
    if results.is_empty() {
        return Some(Vec::new());
    }
    let recurrence = |&next: &InstId| {
        let InstKind::Binary { op: op @ (Add | Sub), lhs, rhs } = function.insts[next].kind else {
            return None;
        };
        let (phi, step) =
            if op == Add && nest.is_invariant(it, lhs) { (rhs, lhs) } else { (lhs, rhs) };
        let phi = phi.inst().filter(|&phi| {
            nest.homes[phi] == it.header && matches!(function.insts[phi].kind, InstKind::Phi(_))
        })?;
        let is_induction = function.incoming_from(phi, counter.latch) == Value::Inst(next)
            && nest.is_invariant(it, step)
            && function.insts[next].ty == Type::I32;
        is_induction.then(|| (next, function.incoming_from(phi, it.preheader), op, step))
    };
    let recurrences: Vec<_> = results.iter().map(recurrence).collect::<Option<_>>()?;
    let trips = trips(function, it.preheader, counter)?;
    let finals = recurrences.into_iter().map(|(next, start, op, step)| {
        let change = function.append_binary(it.preheader, Mul, trips, step);
        (next, function.append_binary(it.preheader, op, start, change))
    });
    Some(finals.collect())
}

/// The loop is endless if even the last integer that its counter can come to passes the test.
fn keep_only_if_endless(function: &mut Function, it: &Loop, counter: &Counter) {
    let Counter { start, step, predicate, bound, .. } = *counter;
    if step == 0 || !predicate.is_signed() {
        return;
    }
    let kept = spacing(step).wrapping_sub(1) as i32;
    let is_rising = matches!(predicate, Predicate::Slt | Predicate::Sle);
    let end = if is_rising { i32::MAX & !kept } else { i32::MIN };
    let offset = function.append_binary(it.preheader, And, start, Value::Int(kept));
    let last = function.append_binary(it.preheader, Or, offset, Value::Int(end));
    let test = InstKind::Compare { predicate, lhs: last, rhs: bound };
    let condition = function.append(it.preheader, test, Type::I1);
    *function.exit_mut(counter.latch) =
        InstKind::Branch { condition, if_true: it.header, if_false: counter.exit };
}

fn trips(
    function: &mut Function,
    block: BlockId,
    &Counter { start, step, predicate, bound, .. }: &Counter,
) -> Option<Value> {
    let (high, low, extra) = match (step, predicate) {
        (1, Predicate::Slt | Predicate::Ne) => (bound, start, 0),
        (1, Predicate::Sle) => (bound, start, 1),
        (-1, Predicate::Sgt | Predicate::Ne) => (start, bound, 0),
        (-1, Predicate::Sge) => (start, bound, 1),
        _ => return None,
    };
    let distance = function.append_binary(block, Sub, high, low);
    let if_true = function.append_binary(block, Add, distance, Value::Int(extra));
    let second = function.append_binary(block, Add, start, Value::Int(step));
    let condition =
        function.append(block, InstKind::Compare { predicate, lhs: second, rhs: bound }, Type::I1);
    Some(function.append(
        block,
        InstKind::Select { condition, if_true, if_false: Value::Int(1) },
        Type::I32,
    ))
}
