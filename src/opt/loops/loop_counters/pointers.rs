//! Replaces the pointers that walk through arrays by indices.
//!
//! ```text
//! do *p++ += *q++;                  =>    do p[k] += q[k];
//! while (q != end);                       while (++k < end - q);
//! ```
//!
//! Alias analysis can then tell which array each access is in, and unrolled trips share an address.
//! (Franke and O'Boyle, "Array Recovery and High-Level Transformations for DSP Applications", 2003.)

use smallvec::smallvec;

use super::SMALL;
use crate::ir::BinaryOp::{Add, Mul, Sub, UDiv, URem};
use crate::ir::Predicate::{self, Eq, Ne, Slt, Ule, Ult};
use crate::ir::{BlockId, Builder, CastOp, Function, InstId, InstKind, Module, Type, Value};
use crate::opt::support::evolution::counter::Counter;
use crate::opt::support::evolution::wide::{Walk, WideTest};
use crate::opt::support::nest::{Loop, Nest};

/// The conditions under which the pointers meet after a small number of trips.
pub(super) fn are_near(
    out: &mut Builder<'_>,
    behind: Walk,
    ahead: Walk,
    predicate: Predicate,
) -> Vec<Value> {
    let [from, to] = [behind, ahead].map(|walk| in_first_trip(out, walk));
    let furthest = out.gep(Type::I8, from, smallvec![Value::Int(SMALL as i32)]);
    let mut conditions = vec![out.compare(Ule, from, to), out.compare(Ult, to, furthest)];
    if predicate == Ne {
        let bytes = distance(out, from, to);
        let missed = out.binary(URem, bytes, Value::Int(behind.step - ahead.step));
        conditions.push(out.compare_with(Eq, missed, 0));
    }
    conditions
}

/// As a pointer to bytes.
fn in_first_trip(out: &mut Builder<'_>, walk: Walk) -> Value {
    let ty = out.module.types.pointer_to(Type::I8);
    let start = out.cast(CastOp::BitCast, walk.start, ty);
    out.gep(Type::I8, start, smallvec![Value::Int(walk.offset)])
}

fn distance(out: &mut Builder<'_>, from: Value, to: Value) -> Value {
    let [from, to] = [from, to].map(|pointer| out.cast(CastOp::PtrToInt, pointer, Type::I32));
    out.binary(Sub, to, from)
}

/// `are_near` says of a loop's branch that its pointers have passed that test. A loop that has a
/// counter already needs none. Returns whether anything has changed.
pub(super) fn replace(
    module: &mut Module,
    function: &mut Function,
    are_near: impl Fn(InstId) -> bool,
) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let mut has_changed = false;
    for it in &nest.loops {
        let Some((latch, exit)) = nest.bottom_test(it) else { continue };
        let test = WideTest::of(&module.types, function, &nest, it)
            .filter(|_| are_near(function.terminator(latch)));
        let phis = function
            .phis(it.header)
            .iter()
            .filter(|&&phi| module.types.is_pointer(function.insts[phi].ty));
        let walks: Vec<(InstId, Walk)> = phis
            .filter_map(|&phi| {
                Some((phi, Walk::of(&module.types, function, &nest, it, Value::Inst(phi))?))
            })
            .collect();
        if walks.is_empty() || test.is_none() && Counter::of(function, &nest, it).is_none() {
            continue;
        }
        let mut out = Builder::before_exit(module, function, latch);
        let (counter, next) = add_indices(&mut out, it, &walks);
        for &block in nest.blocks(it) {
            count_addresses(&mut out, block, counter, &walks);
        }
        out.block = latch;
        if let Some(WideTest::Pointers { behind, ahead, predicate }) = test {
            out.block = it.preheader;
            let trips = count_trips(&mut out, behind, ahead, predicate);
            out.block = latch;
            let goes_on = out.compare(Slt, next, trips);
            out.branch(goes_on, it.header, exit);
        }
        has_changed = true;
    }
    has_changed
}

/// Counts the trips, and computes each of the pointers from that. Returns the counter and its next value.
fn add_indices(out: &mut Builder<'_>, it: &Loop, walks: &[(InstId, Walk)]) -> (Value, Value) {
    let (latch, span) = (out.block, out.span);
    let counter = out.function.new_inst(InstKind::Phi(Vec::new()), Type::I32, span);
    let next = out.binary(Add, Value::Inst(counter), Value::Int(1));
    *out.function.incoming_mut(counter) = vec![(Value::Int(0), it.preheader), (next, latch)];
    let phi_count = out.function.phis(it.header).len();
    let mut old = out.rewrite(it.header);
    let rest = old.split_off(phi_count);
    old.retain(|&phi| walks.iter().all(|walk| walk.0 != phi));
    old.into_iter().chain([counter]).for_each(|phi| out.keep(phi));
    for &(phi, Walk { start, step, .. }) in walks {
        // The largest unit that fits keeps the index from overflowing.
        let unit = Type::int(8 << step.trailing_zeros().min(3));
        let (ty, factor) = (out.module.types.pointer_to(unit), step / (unit.width() / 8) as i32);
        let (base, index) = (
            out.cast(CastOp::BitCast, start, ty),
            out.binary(Mul, Value::Inst(counter), Value::Int(factor)),
        );
        let value = out.gep(unit, base, smallvec![index]);
        out.function.insts[phi].kind = match out.type_of(value) == out.type_of(start) {
            true => InstKind::Gep { pointee: unit, base, indices: smallvec![index] },
            false => InstKind::Cast { op: CastOp::BitCast, value },
        };
        out.function.remark(phi, "It walks through an array, so it is computed from an index.");
        out.keep(phi);
    }
    rest.into_iter().for_each(|id| out.keep(id));
    (Value::Inst(counter), next)
}

/// `p - begin` takes the pointer as a number. That becomes arithmetic on the counter, which lanes can do.
fn count_addresses(
    out: &mut Builder<'_>,
    block: BlockId,
    counter: Value,
    walks: &[(InstId, Walk)],
) {
    for id in out.rewrite(block) {
        if let InstKind::Cast { op: CastOp::PtrToInt, value } = out.function.insts[id].kind
            && out.function.insts[id].ty == Type::I64
            && let Some((_, walk)) = walks.iter().find(|walk| Value::Inst(walk.0) == value)
        {
            let lhs = out.cast(CastOp::PtrToInt, walk.start, Type::I64);
            let trips = out.cast(CastOp::ZExt, counter, Type::I64);
            let rhs = out.binary_with(Mul, trips, walk.step.into());
            out.function.insts[id].kind = InstKind::Binary { op: Add, lhs, rhs };
        }
        out.keep(id);
    }
}

/// The test holds after the first trip as long as there is a distance left, and so on.
fn count_trips(out: &mut Builder<'_>, behind: Walk, ahead: Walk, predicate: Predicate) -> Value {
    let ([from, to], closing) =
        ([behind, ahead].map(|walk| in_first_trip(out, walk)), behind.step - ahead.step);
    let bytes = distance(out, from, to);
    let rounded_up =
        out.binary(Add, bytes, Value::Int(2 * closing - 1 + i32::from(predicate == Ule)));
    out.binary(UDiv, rounded_up, Value::Int(closing))
}
