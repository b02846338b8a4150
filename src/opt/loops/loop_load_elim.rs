//! Keeps in a register what one trip stores and the next one loads.
//!
//! ```text
//!                                         last = a[0];
//! do a[i] = a[i - 1] + b[i];        =>    do a[i] = last = last + b[i];
//! while (++i < n);                        while (++i < n);
//! ```
//!
//! A trip then no longer waits for memory, and the vectoriser can see what kind of variable this is.
//! Only a store that is computed from the load is followed, since no other keeps the lanes from
//! sharing the loop. (Callahan, Carr and Kennedy, "Improving Register Allocation for Subscripted
//! Variables", 1990.)

use rustc_hash::FxHashSet;

use crate::ir::{
    BinaryOp, Builder, FuncId, Function, InstId, InstKind, Module, Replacements, Value,
};
use crate::opt::support::alias::{Aliases, Location};
use crate::opt::support::nest::{Loop, Nest};

/// Of a loop, in instructions. Each load is compared with each store.
const MAX_SIZE: usize = 120;

pub(crate) fn run(module: &mut Module) {
    let aliases = Aliases::compute(module);
    module.each_function(|module, id, function| {
        let Some(nest) = Nest::prepare(function) else { return };
        let finder = Finder { module, aliases: &aliases, id, function, nest: &nest };
        let innermost = nest.loops.iter().filter(|it| it.is_innermost);
        let found = Vec::from_iter(innermost.filter_map(|it| Some((it, finder.pairs(it)?))));
        let mut replacements = Replacements::default();
        for (it, pairs) in found {
            for (load, stored) in pairs {
                let mut out = Builder::before_exit(module, function, it.preheader);
                let first = in_first_trip(&mut out, &nest, it, Value::Inst(load));
                let incoming = [(first, it.preheader)]
                    .into_iter()
                    .chain(it.latch.map(|latch| (stored, latch)));
                let phi = function.new_inst_for(
                    load,
                    InstKind::Phi(incoming.collect()),
                    function.insts[load].ty,
                );
                function.blocks[it.header].insts.insert(0, phi);
                function
                    .remark(load, "The trip before has stored this, so it is kept in a register.");
                replacements.insert(load, Value::Inst(phi));
            }
        }
        replacements.apply(function);
    });
}

#[derive(Clone, Copy)]
struct Finder<'a> {
    module: &'a Module,
    aliases: &'a Aliases,
    id: FuncId,
    function: &'a Function,
    nest: &'a Nest,
}

impl Finder<'_> {
    /// Each load that can go, with the value that the trip before stores.
    fn pairs(&self, it: &Loop) -> Option<Vec<(InstId, Value)>> {
        let (Finder { function, nest, .. }, latch) = (*self, it.latch?);
        let location = |access| self.aliases.location(self.module, self.id, function, access);
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for (index, (id, kind)) in nest.insts(function, it).enumerate() {
            match *kind {
                _ if index == MAX_SIZE => return None,
                InstKind::Call { .. } | InstKind::Scatter { .. } => return None,
                // The first trip is sure to make such a load, so it can be made before the loop.
                InstKind::Load { .. } if nest.homes[id] == it.header => loads.push(id),
                InstKind::Store { value, .. } => stores.push((id, value, location(id))),
                _ => {}
            }
        }
        let pair = |load: InstId| {
            let (place, ty) = (location(load), function.insts[load].ty);
            let stride = self.stride(it, &place).filter(|it| it.unsigned_abs() >= place.size)?;
            let next = place.clone().widened(stride, place.size);
            let mut writers =
                stores.iter().filter(|(.., at)| at.may_be(&place) || at.may_be(&next));
            let (store, value, at) = writers.next().filter(|_| writers.next().is_none())?;
            (at.sum.is_parallel_to(&next.sum)
                && at.sum.offset == next.sum.offset
                && self.module.type_of(function, *value) == ty
                && nest.dominators.dominates(nest.homes[*store], latch)
                && self.leads_to(it, load, *value))
            .then_some((load, *value))
        };
        (!stores.is_empty()).then(|| loads.into_iter().filter_map(pair).collect())
    }

    /// By how many bytes each trip moves the place.
    fn stride(&self, it: &Loop, place: &Location) -> Option<i32> {
        let Finder { function, nest, .. } = *self;
        nest.is_invariant(it, place.sum.root).then_some(())?;
        let mut moving = place.sum.terms.iter().filter(|term| !nest.is_invariant(it, term.0));
        let &(counter, factor) = moving.next().filter(|_| moving.next().is_none())?;
        let phi = counter.inst().filter(|phi| function.phis(it.header).contains(phi))?;
        let (from, step) =
            function.with_constant(BinaryOp::Add, function.incoming_from(phi, it.latch?))?;
        factor.checked_mul(step).filter(|_| from == counter)
    }

    /// Whether a trip computes `value` from `load`.
    fn leads_to(&self, it: &Loop, load: InstId, value: Value) -> bool {
        let mut reached = FxHashSet::from_iter([Value::Inst(load)]);
        for (id, kind) in self.nest.insts(self.function, it) {
            let mut is_reached = false;
            kind.for_each_operand(|operand| is_reached |= reached.contains(&operand));
            reached.extend(is_reached.then_some(Value::Inst(id)));
        }
        reached.contains(&value)
    }
}

/// Copies the computation of `value`, in which the only phi is the counter.
fn in_first_trip(out: &mut Builder<'_>, nest: &Nest, it: &Loop, value: Value) -> Value {
    let Some(id) = value.inst().filter(|_| !nest.is_invariant(it, value)) else { return value };
    let mut inst = out.function.insts[id].clone();
    if let InstKind::Phi(_) = inst.kind {
        return out.function.incoming_from(id, it.preheader);
    }
    inst.kind.for_each_operand_mut(|operand| *operand = in_first_trip(out, nest, it, *operand));
    out.span = inst.span;
    out.emit(inst.kind, inst.ty)
}
