//! Values as a file writes them. An array, a structure or a short vector has no SSA value in the
//! IR: each of its scalars has its own, and an instruction on it is repeated for each.

use smallvec::{SmallVec, smallvec};

use super::errors::{misfit, unsupported};
use super::names::Operand;
use super::parser::Parser;
use crate::diagnostic::Result;
use crate::ir::{Type, TypeKind, Types, Value};

const MAX_PARTS: usize = 1024;

/// The type of a part, and where it lies in memory.
pub(super) type Leaf = (Type, u64);

/// How many elements or fields `ty` has, unless it is a scalar.
pub(super) fn member_count(types: &Types, ty: Type) -> Option<usize> {
    match types.kind(ty) {
        TypeKind::Array { len, .. } | TypeKind::Vector { len, .. } => Some(len as usize),
        TypeKind::Struct(_) => Some(types.fields(ty).len()),
        _ => None,
    }
}

pub(super) fn member(types: &Types, ty: Type, index: usize) -> Leaf {
    match types.element(ty).or(types.lane(ty)) {
        Some(element) => (element, index as u64 * types.size(element)),
        None => (types.fields(ty)[index].ty, types.fields(ty)[index].offset),
    }
}

impl Parser<'_> {
    /// Whether `ty` is a vector that stays one.
    pub(super) fn is_wave(&self, ty: Type) -> bool {
        self.keeps_vectors && self.module.types.lane(ty).is_some()
    }

    pub(super) fn leaves(&self, ty: Type) -> Result<SmallVec<[Leaf; 1]>> {
        if self.is_wave(ty) { Ok(smallvec![(ty, 0)]) } else { self.scalars(ty) }
    }

    pub(super) fn scalars(&self, ty: Type) -> Result<SmallVec<[Leaf; 1]>> {
        let types = &self.module.types;
        let (mut found, mut pending): (_, SmallVec<[Leaf; 1]>) =
            (SmallVec::new(), smallvec![(ty, 0)]);
        while let Some((ty, start)) = pending.pop() {
            match member_count(types, ty) {
                _ if types.size(ty) == 0 => {}
                None => found.push((ty, start)),
                Some(count) if found.len() + pending.len() + count > MAX_PARTS => {
                    let what = format!("a value of more than {MAX_PARTS} scalars");
                    return Err(unsupported(self.so_far(), &what));
                }
                Some(count) => {
                    let members = (0..count).rev().map(|index| member(types, ty, index));
                    pending.extend(members.map(|(ty, offset)| (ty, start + offset)));
                }
            }
        }
        Ok(found)
    }

    /// Makes each part of a value of type `ty`.
    pub(super) fn build(
        &mut self,
        ty: Type,
        mut make: impl FnMut(&mut Self, usize, Leaf) -> Result<Value>,
    ) -> Result<Operand> {
        let leaves = self.leaves(ty)?.into_iter().enumerate();
        let parts = leaves.map(|(index, leaf)| make(self, index, leaf)).collect::<Result<_>>()?;
        Ok(Operand { ty, parts })
    }

    /// The same from the matching parts of `operands`. A scalar matches every part.
    pub(super) fn map(
        &mut self,
        ty: Type,
        operands: &[Operand],
        mut make: impl FnMut(&mut Self, &[Value], Type) -> Result<Value>,
    ) -> Result<Operand> {
        let count = self.leaves(ty)?.len();
        if operands.iter().any(|operand| ![1, count].contains(&operand.parts.len())) {
            return Err(misfit(self.so_far()));
        }
        self.build(ty, |parser, index, (ty, _)| {
            let parts = operands.iter().map(|operand| operand.parts[index % operand.parts.len()]);
            make(parser, &parts.collect::<SmallVec<[Value; 4]>>(), ty)
        })
    }

    /// `lane`, or a vector of that if any of `operands` is a vector.
    pub(super) fn shaped_like(&mut self, operands: &[Operand], lane: Type) -> Type {
        let types = &mut self.module.types;
        let len = operands.iter().find_map(|operand| types.lanes(operand.ty).0);
        len.map_or(lane, |len| types.vector_of(len, lane))
    }

    /// `TYPE VALUE, INDEX, ...`
    pub(super) fn extract_value(&mut self) -> Result<Operand> {
        let whole = self.typed_value()?;
        let (ty, range) = self.path(whole.ty)?;
        Ok(Operand { ty, parts: whole.parts[range].into() })
    }

    /// `TYPE VALUE, TYPE VALUE, INDEX, ...`
    pub(super) fn insert_value(&mut self) -> Result<Operand> {
        let (mut whole, new) = (self.typed_value()?, self.next_typed_value()?);
        let (ty, range) = self.path(whole.ty)?;
        if ty != new.ty {
            return Err(misfit(self.so_far()));
        }
        whole.parts[range].copy_from_slice(&new.parts);
        Ok(whole)
    }

    /// The member that a list of indices leads to, and which of the parts are its own.
    fn path(&mut self, mut ty: Type) -> Result<(Type, std::ops::Range<usize>)> {
        let (leaves, mut start) = (self.leaves(ty)?, 0);
        while self.cursor.has_operand() && self.cursor.eat(",") {
            let (index, types) = (self.cursor.integer()? as usize, &self.module.types);
            if !types.is_aggregate(ty) || member_count(types, ty) <= Some(index) {
                return Err(misfit(self.so_far()));
            }
            let (inner, offset) = member(types, ty, index);
            (ty, start) = (inner, start + offset);
        }
        let first = leaves.partition_point(|&(_, offset)| offset < start);
        Ok((ty, first..first + self.leaves(ty)?.len()))
    }
}
