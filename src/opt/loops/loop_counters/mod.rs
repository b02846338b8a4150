//! Gives a loop an `int` as its counter, so that the other passes can count its trips.
//!
//! ```text
//!                                              if (n < SMALL)
//! for (size_t i = 0; i < n; i++) ...    =>       for (int i = 0; i < (int)n; i++) ...
//!                                              else
//!                                                for (size_t i = 0; i < n; i++) ...
//! ```
//!
//! This is *loop versioning* (Byler et al., "Multiple Version Loops", 1987): a test before the loop
//! chooses between a fast copy, which may assume something, and the original. Here the assumption is
//! that the numbers from which the counters start, and at which they end, are small.
//! [`correlated_propagation`] then finds that they fit in 32 bits, and narrows them. A whole nest
//! gets one test if it can. [`pointers`] has the loops that count with pointers, and [`shift`] those
//! that test `i + 1 < n`.

mod pointers;
mod shift;

use rustc_hash::FxHashSet;

use super::licm;
use crate::ir::Predicate::{self, Ne, Sgt, Slt, Ugt, Ult};
use crate::ir::{BinaryOp, Builder, FuncId, Function, InstId, InstKind, Module, Value};
use crate::opt::control::adce;
use crate::opt::scalar::{correlated_propagation, gvn};
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::evolution::wide::WideTest;
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};

/// A sum of several such numbers still fits in an `int`.
const SMALL: i64 = 1 << 28;
/// In instructions of a nest, and of all copies.
const MAX_SIZE: usize = 400;
const BUDGET: usize = 3000;
/// The instructions that are looked at for one loop's test.
const MAX_STEPS: usize = 24;

pub(crate) fn run(module: &mut Module) {
    // SysY has no such counters.
    let has_wide_test = |function: &Function| {
        function.all_insts().any(|(_, inst)| match inst.kind {
            InstKind::Compare { predicate, lhs, .. } => {
                let ty = module.type_of(function, lhs);
                predicate.is_unsigned() || ty.width() > 32 && !ty.is_float()
            }
            InstKind::Phi(_) => module.types.is_pointer(inst.ty),
            _ => false,
        })
    };
    if !module.definitions().any(has_wide_test) {
        return;
    }
    let mut has_shifted = false;
    module.each_function(|module, _, function| {
        has_shifted |= shift::shift_counters(module, function)
    });
    if has_shifted {
        gvn::run(module);
    }
    let mut budget = BUDGET + module.definitions().map(Function::size).sum::<usize>() / 4;
    // The branches at the bottoms of the fast loops.
    let mut fast: FxHashSet<(FuncId, InstId)> = FxHashSet::default();
    with_variables(module, |module, id, function| {
        let branches = add_versions(module, function, &mut budget);
        fast.extend(branches.iter().map(|&branch| (id, branch)));
        !branches.is_empty()
    });
    let mut has_changed = !fast.is_empty();
    module.each_function(|module, id, function| {
        has_changed |= pointers::replace(module, function, |branch| fast.contains(&(id, branch)))
    });
    if has_changed {
        // A test of an `unsigned` against a `size_t` is narrowed first, and then loses its sign.
        let narrow = correlated_propagation::run;
        [narrow, narrow, gvn::run, adce::run, licm::run].iter().for_each(|pass| pass(module));
    }
}

/// What the fast copy of a nest assumes.
#[derive(Default)]
struct Assumptions<'a> {
    /// These are natural numbers, and small.
    numbers: Vec<Value>,
    ordered: Vec<Ordered>,
    loops: Vec<(&'a Loop, WideTest)>,
}

/// An `i != n` in which `i` steps by one from `start`. If that is towards `end`, the test can be
/// `i < n` or `i > n`.
struct Ordered {
    start: Value,
    end: Value,
    /// How the two must compare.
    order: Predicate,
    test: InstId,
    /// What takes the place of that instruction's predicate.
    predicate: Predicate,
}

fn add_versions(module: &mut Module, function: &mut Function, budget: &mut usize) -> Vec<InstId> {
    let Some(nest) = Nest::prepare(function) else { return Vec::new() };
    let mut chosen: Vec<(&Loop, Assumptions<'_>)> = Vec::new();
    for (index, it) in nest.loops.iter().enumerate() {
        if chosen.last().is_some_and(|(outer, _)| nest.contains(outer, it.header)) {
            continue;
        }
        let size = nest.insts(function, it).take(MAX_SIZE + 1).count();
        let inner = nest.loops[index..].iter().take_while(|inner| nest.contains(it, inner.header));
        if size <= MAX_SIZE.min(*budget)
            && !nest.insts(function, it).any(|(_, kind)| is_slow_call(module, kind))
            && let Some(assumptions) = Assumptions::of(module, function, &nest, it, inner)
        {
            *budget -= size;
            chosen.push((it, assumptions));
        }
    }
    // The conditions come first, so that they too are told if their operands move.
    let conditions: Vec<Vec<Value>> = chosen
        .iter()
        .map(|(it, assumed)| {
            assumed.test(&mut Builder::before_exit(module, function, it.preheader))
        })
        .collect();
    isolate(module, function, &Vec::from_iter(chosen.iter().map(|(it, _)| nest.blocks(it))));
    let mut branches = Vec::new();
    for ((it, assumed), conditions) in chosen.into_iter().zip(conditions) {
        let slow = Fragment::of(function, nest.blocks(it)).paste(function, &[]).block(it.header);
        let mut out = Builder::before_exit(module, function, it.preheader);
        conditions.into_iter().for_each(|condition| out.unless_go_to(condition, slow));
        out.jump(it.header);
        for ordered in &assumed.ordered {
            if let InstKind::Compare { predicate, .. } = &mut function.insts[ordered.test].kind {
                *predicate = ordered.predicate;
            }
        }
        for latch in assumed.loops.iter().filter_map(|(inner, _)| inner.latch) {
            function.remark_on_exit(
                latch,
                "If the trips are few enough, a copy that counts with an `int` runs.",
            );
            branches.push(function.terminator(latch));
        }
    }
    branches
}

/// Beside input, output or a function of the program, counting takes no time.
fn is_slow_call(module: &Module, kind: &InstKind) -> bool {
    kind.is_call() && !kind.callee().is_some_and(|callee| module.functions[callee].is_pure_math())
}

impl<'a> Assumptions<'a> {
    /// `None` if `outer` and the loops inside it have no such counter, or if one of them starts or
    /// ends at something that cannot be tested before `outer`.
    fn of(
        module: &Module,
        function: &Function,
        nest: &Nest,
        outer: &Loop,
        loops: impl Iterator<Item = &'a Loop>,
    ) -> Option<Assumptions<'a>> {
        let mut assumed = Assumptions::default();
        let is_known = |value| nest.is_invariant(outer, value);
        for it in loops {
            match WideTest::of(&module.types, function, nest, it) {
                Some(test @ WideTest::Integers { counter, value, predicate, bound }) => {
                    assumed.add_sources(function, nest, outer, [value, bound])?;
                    let (latch, _) = nest.bottom_test(it)?;
                    let [start, next] =
                        [it.preheader, latch].map(|from| function.incoming_from(counter, from));
                    let step =
                        function.operands_of(BinaryOp::Add, next).and_then(|(_, it)| it.integer());
                    let order = match (predicate, step) {
                        (Ne, Some(1)) => Some(Slt),
                        (Ne, Some(-1)) => Some(Sgt),
                        // An unsigned `i > 0` is `i != 0`.
                        (Ugt, Some(-1)) if bound.integer() == Some(0) && is_known(start) => {
                            Some(Sgt)
                        }
                        _ => None,
                    };
                    if let Some(order) = order.filter(|_| value == next)
                        && let InstKind::Branch { condition: Value::Inst(test), if_true, .. } =
                            *function.exit(latch)
                        && let InstKind::Compare { lhs, .. } = function.insts[test].kind
                    {
                        (is_known(start) && is_known(bound)).then_some(())?;
                        let predicate = if if_true == it.header { order } else { order.inverse() };
                        let predicate = if lhs == next { predicate } else { predicate.swapped() };
                        assumed.ordered.push(Ordered { start, end: bound, order, test, predicate });
                    }
                    assumed.loops.push((it, test));
                }
                Some(test @ WideTest::Pointers { behind, ahead, .. }) => (is_known(behind.start)
                    && is_known(ahead.start))
                .then(|| assumed.loops.push((it, test)))?,
                None => {}
            }
        }
        let has_pointers =
            assumed.loops.iter().any(|(_, test)| matches!(test, WideTest::Pointers { .. }));
        (has_pointers || !assumed.numbers.is_empty() || !assumed.ordered.is_empty())
            .then_some(assumed)
    }

    /// Follows `values` back through the nest's arithmetic and counters, to the numbers from before it.
    fn add_sources(
        &mut self,
        function: &Function,
        nest: &Nest,
        outer: &Loop,
        values: [Value; 2],
    ) -> Option<()> {
        let (mut pending, mut seen) = (Vec::from(values), Vec::new());
        while let Some(value) = pending.pop() {
            if value.is_constant() || seen.contains(&value) || self.numbers.contains(&value) {
                continue;
            }
            seen.push(value);
            (seen.len() <= MAX_STEPS && function.local_type(value)?.is_int()).then_some(())?;
            match function.definition(value).filter(|_| !nest.is_invariant(outer, value)) {
                None => self.numbers.push(value),
                Some(
                    kind @ (InstKind::Binary { .. } | InstKind::Cast { .. } | InstKind::Phi(_)),
                ) => kind.for_each_operand(|operand| pending.push(operand)),
                Some(&InstKind::Select { if_true, if_false, .. }) => {
                    pending.extend([if_true, if_false])
                }
                Some(_) => return None,
            }
        }
        Some(())
    }

    /// Computes the conditions.
    fn test(&self, out: &mut Builder<'_>) -> Vec<Value> {
        let mut conditions = Vec::new();
        for &number in &self.numbers {
            conditions.extend(
                (out.type_of(number).width() >= 32).then(|| out.compare_with(Ult, number, SMALL)),
            );
        }
        conditions.extend(self.ordered.iter().map(|it| out.compare(it.order, it.start, it.end)));
        for (_, test) in &self.loops {
            if let &WideTest::Pointers { behind, ahead, predicate } = test {
                conditions.extend(pointers::are_near(out, behind, ahead, predicate));
            }
        }
        conditions
    }
}
