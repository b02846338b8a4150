//! Loop rotation: moves the test from the top of a loop to its bottom.
//!
//! ```text
//! while (i < n) { ... }             =>    if (i < n) do { ... } while (i < n);
//! ```
//!
//! Each trip then takes one branch instead of two, and code that moves out of the loop runs only
//! if the loop does. Muchnick calls it loop inversion ("Advanced Compiler Design and
//! Implementation", 18.5).

use rustc_hash::FxHashMap;

use crate::ir::{BinaryOp, Function, Inst, InstId, InstKind, Module, Name, Value};
use crate::opt::support::cost;
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Loop, Nest};

/// Of the header, which is copied.
const MAX_COST: usize = 32;

pub(crate) fn run(module: &mut Module) {
    with_variables(module, |module, _, function| {
        let Some(nest) = Nest::prepare(function) else { return false };
        let tests_at_top = |it: &&Loop| {
            nest.cfg.successors[it.header].iter().any(|&block| !nest.contains(it, block))
                && nest.bottom_test(it).is_none()
                && function.insts_of(it.header).map(|(_, inst)| cost(&inst.kind)).sum::<usize>()
                    <= MAX_COST
        };
        let loops: Vec<&Loop> = nest.loops.iter().filter(tests_at_top).collect();
        loops.iter().for_each(|it| recompute_in_body(function, &nest, it));
        isolate(
            module,
            function,
            &loops.iter().map(|it| &nest.blocks(it)[..1]).collect::<Vec<_>>(),
        );
        for it in &loops {
            function.remark_on_exit(
                it.header,
                "The test moves to the loop's bottom, and a copy guards its entry.",
            );
            let guard = Fragment::of(function, &[it.header]).paste(function, &[]).block(it.header);
            function.retarget(it.preheader, it.header, guard);
        }
        !loops.is_empty()
    });
}

/// In `while (i + 9 < n) a[i + 9] = 0;` the body uses what the test has computed. After rotation that
/// would be a phi, and nothing would show that it goes with `i`. So the body gets its own copy.
fn recompute_in_body(function: &mut Function, nest: &Nest, it: &Loop) {
    let Some(&start) = nest.cfg.successors[it.header].iter().find(|&&to| nest.contains(it, to))
    else {
        return;
    };
    if nest.cfg.predecessors[start].len() > 1 {
        return;
    }
    let (mut copies, mut order) = (FxHashMap::<InstId, InstId>::default(), Vec::new());
    let use_copies = |kind: &mut InstKind, copies: &FxHashMap<InstId, InstId>| {
        kind.for_each_operand_mut(|value| {
            *value = value
                .inst()
                .and_then(|id| copies.get(&id))
                .map_or(*value, |&copy| Value::Inst(copy))
        })
    };
    for id in function.blocks[it.header].insts.clone() {
        let mut copy = Inst { name: Name::Unnamed, ..function.insts[id].clone() };
        let mut is_cheap = match copy.kind {
            InstKind::Binary { op, .. } => matches!(op, BinaryOp::Add | BinaryOp::Sub),
            ref kind => matches!(kind, InstKind::Cast { .. } | InstKind::Gep { .. }),
        };
        copy.kind.for_each_operand(|value| {
            is_cheap &= nest.is_invariant(it, value)
                || matches!(function.definition(value), Some(InstKind::Phi(_)))
                || value.inst().is_some_and(|id| copies.contains_key(&id))
        });
        if is_cheap {
            use_copies(&mut copy.kind, &copies);
            copies.insert(id, *order.push_mut(function.insts.push(copy)));
        }
    }
    // The phis of the body's first block read their operands at the end of the header.
    let phi_count = function.phis(start).len();
    for &block in nest.blocks(it)[1..].iter().filter(|_| !copies.is_empty()) {
        for &id in &function.blocks[block].insts[if block == start { phi_count } else { 0 }..] {
            use_copies(&mut function.insts[id].kind, &copies);
        }
    }
    for phi in function.phis(it.header).to_vec() {
        use_copies(&mut function.insts[phi].kind, &copies);
    }
    function.blocks[start].insts.splice(phi_count..phi_count, order);
}
