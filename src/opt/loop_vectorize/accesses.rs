//! The loads and stores of a loop, with each index as a polynomial.

use rustc_hash::FxHashMap;

use super::body::{Body, Position, TOP};
use super::decision::{Obstacle, Touch};
use crate::ir::{InstId, InstKind, Module, Type, Value};
use crate::ir_analysis::linear::Linear;
use crate::opt::support::alias::Regions;
use crate::opt::support::evolution::polynomial::Poly;
use crate::opt::support::evolution::symbolic::Evolution;

#[derive(Clone)]
pub(super) struct Access {
    pub inst: InstId,
    pub node: Position,
    pub touch: Touch,
    pub ty: Type,
    pub regions: Regions,
    /// The array, and the index, in values of `ty`, as the program computes it.
    pub sum: Linear,
    /// The widest type that the loop loads from the array or stores in it. The dependence tests take
    /// the array to consist of *cells* of this size.
    pub cell: Type,
    /// In cells.
    pub index: Poly,
    /// `None` also if the array itself may differ from trip to trip, as `rows[i]` does.
    pub affine: Option<Affine>,
    /// For `out[n++] = x` under a condition: the variable `n`. The access then moves by its stride in
    /// the trips that make it, and stays in the others.
    pub packed_by: Option<InstId>,
}

/// `offset + stride * trip`, plus a step for each trip of some inner loops. All are invariant.
#[derive(Clone)]
pub(super) struct Affine {
    pub offset: Poly,
    pub stride: Poly,
    pub inner: Vec<(Position, Poly)>,
}

impl Affine {
    pub fn of(body: &Body<'_>, index: &Poly) -> Option<Affine> {
        let (mut offset, mut stride, mut inner) = (index.clone(), Poly::default(), Vec::new());
        while let Some(trip) = { offset.atoms().find(|atom| !atom.is_invariant()) } {
            let (step, rest) = offset.divide(trip);
            match body.counted_by(trip)? {
                TOP => stride = step,
                header => inner.push((header, step)),
            }
            offset = rest;
        }
        let is_affine = inner.iter().map(|(_, step)| step).chain([&stride]).all(Poly::is_invariant);
        is_affine.then_some(Affine { offset, stride, inner })
    }
}

/// In the order in which they will run.
pub(super) fn accesses(
    evolution: &mut Evolution<'_>,
    body: &Body<'_>,
    module: &Module,
    regions_of: impl Fn(Value) -> Regions,
) -> Result<Vec<Access>, Obstacle> {
    let (function, size) = (evolution.function, |ty| module.types.size(ty) as i32);
    let (mut found, mut cells) = (Vec::new(), FxHashMap::<Value, Type>::default());
    for (node, inst, kind) in body.insts(function) {
        let Some(address) = kind.address() else { continue };
        let is_store = matches!(kind, InstKind::Store { .. });
        // A store's own span is the whole assignment. Its address may have been computed elsewhere.
        let whole = function.insts[inst].span;
        let place = address.inst().map(|id| function.insts[id].span);
        let target = place.filter(|it| is_store && it.start == whole.start);
        let touch = Touch { span: target.unwrap_or(whole), is_store };
        let stays_whole = |value| body.stays_whole(value);
        let sum = Linear::splitting(&module.types, function, address, |_, _| false, stays_whole);
        let ty = module.accessed_type(function, inst);
        let cell = cells.entry(sum.root).or_insert(ty);
        *cell = if size(ty) > size(*cell) { ty } else { *cell };
        found.push((inst, node, touch, ty, sum));
    }
    let access = |(inst, node, touch, ty, bytes): (_, _, Touch, _, Linear)| {
        let (root, cell) = (bytes.root, cells[&bytes.root]);
        let is_aligned =
            bytes.terms.iter().all(|term| term.1 % size(cell) == 0) && bytes.offset % size(ty) == 0;
        let is_fixed = root
            .inst()
            .is_none_or(|id| body.home(root).is_none() || evolution.steady.contains(&id));
        if !is_aligned || ty == Type::I1 {
            return Err(Obstacle::Unaligned(touch.span));
        } else if !is_fixed && touch.is_store {
            return Err(Obstacle::SamePlace(touch.span));
        }
        let terms =
            bytes.terms.iter().map(|&(value, factor)| evolution.of(value) * (factor / size(cell)));
        let index =
            terms.fold(Poly::from(bytes.offset.div_euclid(size(cell))), |all, term| all + term);
        let affine = Affine::of(body, &index).filter(|_| is_fixed);
        let terms = bytes.terms.iter().map(|&(value, factor)| (value, factor / size(ty))).collect();
        let sum = Linear { root, terms, offset: bytes.offset / size(ty), period: 1 };
        Ok(Access {
            inst,
            node,
            touch,
            ty,
            regions: regions_of(root),
            sum,
            cell,
            index,
            affine,
            packed_by: None,
        })
    };
    found.into_iter().map(access).collect()
}
