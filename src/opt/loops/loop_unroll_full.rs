//! Replaces a loop with a few trips, known in advance, by that many copies of its body. The
//! counter is then a constant in each.
//!
//! ```text
//! for (p = 1; p < 8; p *= 2)        =>    s += x / 1;  s += x / 2;  s += x / 4;
//!   s += x / p;
//! ```
//!
//! The trips are counted by running the test on constants, so the counter may step in any way.
//! (Dongarra and Hinds, "Unrolling Loops in FORTRAN", 1979.)

use super::loop_unroll::chain_copies;
use crate::ir::{Function, InstId, InstKind, Module, Value};
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::fold::fold;
use crate::opt::support::nest::{Loop, Nest};

const MAX_TRIPS: usize = 32;
/// In instructions of the result. A loop directly in `main` runs once, and deserves less.
const MAX_SIZE: usize = 640;
const MAX_SIZE_IN_MAIN: usize = 48;
const BUDGET: usize = 3000;
/// Of the expressions that are evaluated.
const MAX_DEPTH: usize = 4;
const MAX_COUNTERS: usize = 8;

pub(crate) fn run(module: &mut Module) {
    let mut budget = BUDGET + module.definitions().map(Function::size).sum::<usize>();
    let main = module.main();
    with_variables(module, |module, id, function| {
        let Some(nest) = Nest::prepare(function) else { return false };
        let mut chosen = Vec::new();
        for it in nest.loops.iter().filter(|it| it.is_innermost) {
            let limit =
                if Some(id) == main && it.is_outermost { MAX_SIZE_IN_MAIN } else { MAX_SIZE };
            let Some((latch, condition, goes_on, exit)) = nest.bottom_test(function, it) else {
                continue;
            };
            let size = nest.insts(function, it).count();
            if let Some(trips) = count_trips(
                function,
                it,
                condition,
                goes_on,
                MAX_TRIPS.min(limit.min(budget) / size),
            ) {
                budget -= trips * size;
                chosen.push((it, latch, exit, trips));
            }
        }
        isolate(
            module,
            function,
            &chosen.iter().map(|&(it, ..)| nest.blocks(it)).collect::<Vec<_>>(),
        );
        for &(it, latch, exit, trips) in &chosen {
            let copies = chain_copies(function, nest.blocks(it), latch, trips, Value::Bool(false));
            function.retarget(it.preheader, it.header, copies.first);
            *function.exit_mut(copies.last) = InstKind::Jump(exit);
        }
        !chosen.is_empty()
    });
}

fn count_trips(
    function: &Function,
    it: &Loop,
    condition: Value,
    goes_on: bool,
    most: usize,
) -> Option<usize> {
    let starts = function
        .phis(it.header)
        .iter()
        .map(|&phi| (phi, function.incoming_from(phi, it.preheader)));
    let mut known: Vec<(InstId, Value)> =
        starts.filter(|(_, start)| start.is_constant()).take(MAX_COUNTERS).collect();
    for trips in 1..=most {
        let Value::Bool(holds) = evaluate(function, condition, &known, MAX_DEPTH) else {
            return None;
        };
        if holds != goes_on {
            return Some(trips);
        }
        let latch = it.latch?;
        let next = known.iter().map(|&(phi, _)| {
            (phi, evaluate(function, function.incoming_from(phi, latch), &known, MAX_DEPTH))
        });
        known = next.filter(|(_, value)| value.is_constant()).collect();
    }
    None
}

/// A constant, or else `value` itself.
fn evaluate(function: &Function, value: Value, known: &[(InstId, Value)], depth: usize) -> Value {
    let Value::Inst(id) = value else { return value };
    let inst = &function.insts[id];
    let computed =
        || fold(&inst.kind, inst.ty, |operand| evaluate(function, operand, known, depth - 1));
    let given = known.iter().find(|&&(phi, _)| phi == id).map(|&(_, constant)| constant);
    given.or_else(|| (depth > 0).then(computed)?).unwrap_or(value)
}
