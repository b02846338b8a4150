//! Strength reduction: a value that grows by the same amount in each trip gets a variable of its
//! own, so that an addition does the work of a multiplication.
//!
//! ```text
//!                                         at = j;
//! do s += a[k * n + j];             =>    do { s += a[at];  at += n; }
//! while (++k < n);                        while (++k < n);
//! ```
//!
//! Only the largest such expression is replaced, and its parts then die. The start and the step come
//! from [`recurrence`](crate::opt::support::evolution::recurrence). (Allen, Cocke and Kennedy,
//! "Reduction of Operator Strength", 1981.)

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::ir::BinaryOp::{Add, Mul, Sub};
use crate::ir::{Builder, Function, InstId, InstKind, Module, Replacements, Value};
use crate::opt::support::evolution::counter::Counter;
use crate::opt::support::evolution::recurrence::Solver;
use crate::opt::support::nest::{Loop, Nest};

/// Each takes a register for the whole loop, and perhaps another for its step.
const MAX_VARIABLES: usize = 4;

pub(crate) fn run(module: &mut Module) {
    module.each_function(|module, _, function| {
        let multiplies = function.all_insts().any(|(_, inst)| is_dear_product(&inst.kind));
        let Some(nest) = multiplies.then(|| Nest::prepare(function)).flatten() else { return };
        let mut replacements = Replacements::default();
        for it in nest.loops.iter().filter(|it| it.is_innermost) {
            for value in candidates(function, &nest, it).into_iter().flatten().take(MAX_VARIABLES) {
                if let Some(variable) = add_variable(module, function, &nest, it, value) {
                    function.remark(
                        value,
                        "It grows by the same amount in each trip, so that is added.",
                    );
                    replacements.insert(value, variable);
                }
            }
        }
        replacements.apply(function);
    });
}

/// The machine shifts and adds in one instruction, so a power of two costs nothing.
fn is_dear_product(kind: &InstKind) -> bool {
    matches!(*kind, InstKind::Binary { op: Mul, rhs, .. }
        if rhs.integer().is_none_or(|factor| !factor.unsigned_abs().is_power_of_two()))
}

/// By what a linear function of the counter multiplies it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    Cheap,
    Constant,
    Variable,
}

/// The linear functions of the counter that multiply, that each trip computes, and that are more
/// than a part of another.
fn candidates(
    function: &Function,
    nest: &Nest,
    it: &Loop,
) -> Option<IndexSet<InstId, FxBuildHasher>> {
    let counter = Counter::of(function, nest, it)?;
    let mut linear = FxHashMap::from_iter([(Value::Inst(counter.phi), Factor::Cheap)]);
    let (mut found, mut factors) = (IndexSet::default(), FxHashSet::default());
    for (id, kind) in nest.insts(function, it) {
        let least = match *kind {
            // Beside a call this gains little, and the register may have to be spilled.
            InstKind::Call { .. } => return None,
            InstKind::Binary { op: op @ (Add | Sub | Mul), lhs, rhs }
                if nest.dominators.dominates(nest.homes[id], counter.latch)
                    && let Some((inner, other)) = [(lhs, rhs), (rhs, lhs)]
                        .into_iter()
                        .find_map(|(a, b)| Some((*linear.get(&a)?, b)))
                    && (nest.is_invariant(it, other)
                        || op != Mul && linear.contains_key(&other)) =>
            {
                let own = match is_dear_product(kind) {
                    // Unrolled trips can share `i * n` and `(i + 1) * n`, but not two variables.
                    true if !factors.insert(other) => return None,
                    true if other.is_constant() => Factor::Constant,
                    true => Factor::Variable,
                    false => linear.get(&other).copied().unwrap_or(Factor::Cheap),
                };
                linear.insert(Value::Inst(id), own.max(inner));
                continue;
            }
            // A known range makes a division shorter, and the new variable would have none.
            InstKind::Binary { op, .. }
                if op.is_division() && counter.constant_trips().is_some() =>
            {
                continue;
            }
            // Selection turns the multiples of a constant stride into offsets.
            InstKind::Gep { .. } => Factor::Variable,
            _ => Factor::Constant,
        };
        kind.for_each_operand(|value| {
            // So it does with a constant that is added, and `x` and `x + 1` then share a variable.
            let value = function
                .with_constant(Add, value)
                .filter(|_| least == Factor::Variable)
                .map_or(value, |it| it.0);
            found.extend(value.inst().filter(|_| linear.get(&value) >= Some(&least)))
        });
    }
    Some(found)
}

fn add_variable(
    module: &mut Module,
    function: &mut Function,
    nest: &Nest,
    it: &Loop,
    value: InstId,
) -> Option<Value> {
    let (latch, out) = (it.latch?, Builder::before_exit(module, function, it.preheader));
    let (start, step) = Solver::new(out, nest, it).start_and_step(value)?;
    let phi = function.new_inst_for(value, InstKind::Phi(Vec::new()), function.insts[value].ty);
    function.blocks[it.header].insts.insert(0, phi);
    let next = Builder::before_exit(module, function, latch).binary(Add, Value::Inst(phi), step);
    *function.incoming_mut(phi) = vec![(start, it.preheader), (next, latch)];
    Some(Value::Inst(phi))
}
