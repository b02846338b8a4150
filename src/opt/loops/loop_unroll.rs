//! Unrolls a small counting loop, so that four trips share one test, and their loads can overlap.
//!
//! ```text
//!                                         while (i < n - 3) {
//! do s += a[i];                     =>      s += a[i] + a[i + 1] + a[i + 2] + a[i + 3];  i += 4;
//! while (++i < n);                        }
//!                                         while (i < n) s += a[i++];
//! ```
//!
//! The original loop stays, for the trips that are left over (Muchnick, "Advanced Compiler Design
//! and Implementation", 17.4.3).

use crate::ir::Predicate::{self, Sge, Sgt, Sle, Slt};
use crate::ir::{BinaryOp, BlockId, Function, InstKind, Module, Type, Value};
use crate::opt::support::cost;
use crate::opt::support::demote::{isolate, with_variables};
use crate::opt::support::fragment::Fragment;
use crate::opt::support::nest::{Counter, Loop, Nest};

const FACTOR: i32 = 4;
/// Of a trip. In a longer one the test hardly counts.
const MAX_COST: usize = 28;
const MAX_STEP: i32 = 1 << 16;
/// In instructions that are copied.
const BUDGET: usize = 4000;

pub(crate) fn run(module: &mut Module) {
    let mut budget = BUDGET + module.definitions().map(Function::size).sum::<usize>() / 4;
    with_variables(module, |module, _, function| {
        let Some(nest) = Nest::prepare(function) else { return false };
        let mut chosen = Vec::new();
        for it in nest.loops.iter().filter(|it| it.is_innermost) {
            let kinds = || nest.insts(function, it).map(|(_, kind)| kind);
            let size = FACTOR as usize * kinds().count();
            if kinds().all(|kind| kind.callee().is_none())
                && kinds().map(cost).sum::<usize>() <= MAX_COST
                && size <= budget
                && let Some(counter) = nest.counter(function, it)
                && let Some(test) = Test::new(function, it, &counter)
            {
                budget -= size;
                chosen.push((it, counter, test));
            }
        }
        isolate(
            module,
            function,
            &chosen.iter().map(|(it, ..)| nest.blocks(it)).collect::<Vec<_>>(),
        );
        chosen
            .iter()
            .for_each(|(it, counter, test)| unroll(function, nest.blocks(it), it, counter, test));
        !chosen.is_empty()
    });
}

/// Whether a whole round of trips is left, as asked before the loop and at its end.
struct Test {
    at_start: Value,
    at_end: Value,
}

impl Test {
    /// Adds the two comparisons, which nothing uses yet.
    fn new(function: &mut Function, it: &Loop, counter: &Counter) -> Option<Test> {
        let Counter { step, bound, .. } = *counter;
        let (predicate, extreme): (Predicate, i32) = match (counter.predicate, step) {
            (Slt | Sle, 1..MAX_STEP) => (Slt, i32::MIN),
            (Sgt | Sge, ..0) if step > -MAX_STEP => (Sgt, i32::MAX),
            _ => return None,
        };
        let margin =
            (FACTOR - 1) * step - if predicate == counter.predicate { 0 } else { step.signum() };
        // The limit is `bound - margin`, but stops at the end of the integers instead of wrapping.
        let (block, nearest) = (it.preheader, Value::Int(extreme + margin));
        let condition = function.append(
            block,
            InstKind::Compare { predicate, lhs: bound, rhs: nearest },
            Type::I1,
        );
        let clamped = function.append(
            block,
            InstKind::Select { condition, if_true: nearest, if_false: bound },
            Type::I32,
        );
        let limit = function.append_binary(block, BinaryOp::Add, clamped, Value::Int(-margin));
        let [at_start, at_end] =
            [(block, counter.start), (counter.latch, counter.next)].map(|(block, lhs)| {
                function.append(block, InstKind::Compare { predicate, lhs, rhs: limit }, Type::I1)
            });
        Some(Test { at_start, at_end })
    }
}

fn unroll(function: &mut Function, blocks: &[BlockId], it: &Loop, counter: &Counter, test: &Test) {
    let copies = chain_copies(function, blocks, counter.latch, FACTOR as usize, test.at_end);
    *function.exit_mut(it.preheader) =
        InstKind::Branch { condition: test.at_start, if_true: copies.first, if_false: it.header };

    // The last copy's own test now decides whether any trips are left over.
    let mut old_test = function.exit(copies.last).clone();
    old_test.for_each_block_mut(|target| {
        *target = if *target == counter.exit { counter.exit } else { it.header }
    });
    let rest = function.new_block(old_test, function.insts[function.terminator(copies.last)].span);
    *function.exit_mut(copies.last) =
        InstKind::Branch { condition: copies.last_value, if_true: copies.first, if_false: rest };
}

pub(super) struct Copies {
    pub first: BlockId,
    /// The last copy's latch, whose branch is for the caller to mend.
    pub last: BlockId,
    last_value: Value,
}

/// Pastes an isolated loop `count` times, each copy running into the next. Also follows `value`
/// into the last.
pub(super) fn chain_copies(
    function: &mut Function,
    blocks: &[BlockId],
    latch: BlockId,
    count: usize,
    value: Value,
) -> Copies {
    let fragment = Fragment::of(function, blocks);
    let copies: Vec<_> = (0..count).map(|_| fragment.paste(function, &[])).collect();
    for pair in copies.windows(2) {
        *function.exit_mut(pair[0].block(latch)) = InstKind::Jump(pair[1].block(blocks[0]));
    }
    let last = copies[count - 1];
    Copies {
        first: copies[0].block(blocks[0]),
        last: last.block(latch),
        last_value: last.value(value),
    }
}
