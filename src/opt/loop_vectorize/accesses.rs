//! The loads and stores of a loop, with each index as a polynomial.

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
    /// The array, and the index, in scalars, as the program computes it.
    pub sum: Linear,
    /// In scalars.
    pub index: Poly,
    pub affine: Option<Affine>,
}

/// `offset + stride * trip`, plus a step for each trip of some inner loops. All are invariant.
#[derive(Clone)]
pub(super) struct Affine {
    pub offset: Poly,
    pub stride: Poly,
    pub inner: Vec<(Position, Poly)>,
}

impl Affine {
    fn of(body: &Body<'_>, index: &Poly) -> Option<Affine> {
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
    let function = evolution.function;
    let type_of = |value| module.type_of(function, value);
    let mut accesses = Vec::new();
    for (node, inst, kind) in body.insts(function) {
        let (address, data) = match *kind {
            InstKind::Load { address } => (address, Value::Inst(inst)),
            InstKind::Store { address, value } => (address, value),
            _ => continue,
        };
        let is_store = kind.has_effect();
        // A store's own span is the whole assignment.
        let place = address.inst().filter(|_| is_store).unwrap_or(inst);
        let touch = Touch { span: function.insts[place].span, is_store };
        let stays_whole = |value| body.stays_whole(value);
        let sum = Linear::splitting(&module.types, function, address, |_, _| false, stays_whole);
        let (ty, regions) = (type_of(data), regions_of(sum.root));
        let is_plain = body.home(sum.root).is_none() && [Type::I32, Type::FLOAT].contains(&ty);
        let sum = in_words(sum, type_of).filter(|_| is_plain);
        let sum = sum.ok_or(Obstacle::Unsupported(touch.span))?;
        let terms = sum.terms.iter().map(|&(value, factor)| evolution.of(value) * factor);
        let index = terms.fold(Poly::from(sum.offset), |all, term| all + term);
        let affine = Affine::of(body, &index);
        accesses.push(Access { inst, node, touch, ty, regions, sum, index, affine });
    }
    Ok(accesses)
}

/// `None` unless all its steps are whole words, and its indices are `i32`s.
fn in_words(mut sum: Linear, type_of: impl Fn(Value) -> Type) -> Option<Linear> {
    let is_word_sized = sum.terms.iter().all(|&(index, _)| type_of(index) == Type::I32);
    for bytes in sum.terms.iter_mut().map(|term| &mut term.1).chain([&mut sum.offset]) {
        *bytes = (*bytes % 4 == 0).then_some(*bytes / 4)?;
    }
    is_word_sized.then_some(sum)
}
