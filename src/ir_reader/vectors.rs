//! The instructions that only vectors have: as they are for the wave's, and lane by lane for others.

use smallvec::smallvec;

use super::errors::misfit;
use super::names::Operand;
use super::parser::Parser;
use crate::diagnostic::Result;
use crate::ir::{BinaryOp, CastOp, InstKind, LANES, Predicate, Type, Value};

impl Parser<'_> {
    /// The type of the vector's lanes.
    fn lane_of(&self, vector: &Operand) -> Result<Type> {
        self.module.types.lane(vector.ty).ok_or_else(|| misfit(self.so_far()))
    }

    /// `, TYPE VALUE`
    fn lane_index(&mut self) -> Result<Value> {
        let index = self.next_scalar()?;
        if !self.type_of(index).is_int() {
            return Err(misfit(self.so_far()));
        }
        Ok(self.out().resized(index, Type::I32, CastOp::ZExt))
    }

    /// `chosen` if `index` is `lane`.
    fn pick(&mut self, index: Value, lane: usize, chosen: Value, otherwise: Value) -> Value {
        let lane = Value::Int(lane as i32);
        if index.is_constant() {
            return if index == lane { chosen } else { otherwise };
        }
        let is_chosen = self.out().compare(Predicate::Eq, index, lane);
        self.out().select(is_chosen, chosen, otherwise)
    }

    pub(super) fn insert_element(&mut self) -> Result<Operand> {
        let (vector, element, index) =
            (self.typed_value()?, self.next_scalar()?, self.lane_index()?);
        if self.lane_of(&vector)? != self.type_of(element) {
            return Err(misfit(self.so_far()));
        }
        self.build(vector.ty, |parser, lane, (ty, _)| {
            let vector = vector.parts[lane];
            Ok(match parser.keeps_vectors {
                true => parser.out().emit(InstKind::InsertElement { vector, element, index }, ty),
                false => parser.pick(index, lane, element, vector),
            })
        })
    }

    pub(super) fn extract_element(&mut self) -> Result<Operand> {
        let (vector, index) = (self.typed_value()?, self.lane_index()?);
        let (ty, first) = (self.lane_of(&vector)?, vector.parts[0]);
        if self.keeps_vectors {
            return Ok(Operand::whole(
                ty,
                self.out().emit(InstKind::ExtractElement { vector: first, index }, ty),
            ));
        }
        let others = vector.parts.iter().enumerate().skip(1);
        Ok(Operand::whole(
            ty,
            others.fold(first, |found, (lane, &it)| self.pick(index, lane, it, found)),
        ))
    }

    pub(super) fn shuffle(&mut self) -> Result<Operand> {
        let [first, second, order] =
            [self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?];
        if first.ty != second.ty || self.lane_of(&order)? != Type::I32 {
            return Err(misfit(self.so_far()));
        }
        let lane = self.lane_of(&first)?;
        let (ty, lanes) = (
            self.shaped_like(std::slice::from_ref(&order), lane),
            [first.parts, second.parts].concat(),
        );
        self.map(ty, &[order], |parser, index, ty| match index[0] {
            Value::Vector(order) if parser.module.vectors[order].splat() == Some(Value::Int(0)) => {
                Ok(parser.out().emit(InstKind::Broadcast(lanes[0]), ty))
            }
            Value::Vector(order)
                if lane.is_number()
                    && lane != Type::I1
                    && parser.module.vectors[order]
                        .lanes
                        .iter()
                        .all(|it| it.bits().is_some_and(|it| it < LANES)) =>
            {
                Ok(parser.out().emit(InstKind::Shuffle { vector: lanes[0], order: index[0] }, ty))
            }
            _ if parser.keeps_vectors => Err(parser.reread()),
            Value::Undef(_) => Ok(Value::Undef(ty)),
            Value::Int(index) if let Some(&lane) = lanes.get(index as usize) => Ok(lane),
            _ => Err(misfit(parser.so_far())),
        })
    }

    /// A `bitcast` that changes the number of lanes. Lane 0 has the lowest bits.
    pub(super) fn reshape(&mut self, from: Operand, to: Type) -> Result<Operand> {
        let types = &self.module.types;
        let [source, target] = [from.ty, to].map(|ty| types.lanes(ty).1);
        if self.keeps_vectors {
            if ![source, target].contains(&Type::I1) {
                return Err(self.reread());
            }
            return self.map(to, &[from], |parser, it, ty| {
                Ok(parser.out().cast(CastOp::BitCast, it[0], ty))
            });
        }
        let (own, width) = (source.width() as usize, target.width() as usize);
        if own * from.parts.len() != width * self.leaves(to)?.len()
            || [source, target].iter().any(|&ty| types.is_pointer(ty))
        {
            return Err(misfit(self.so_far()));
        }
        let lanes: Vec<Value> = from.parts.iter().map(|&part| self.out().bits_of(part)).collect();
        self.build(to, |parser, index, _| {
            let (first, mut sum) = (index * width, None);
            let overlapping = first / own..(first + width).div_ceil(own);
            for (lane, &bits) in overlapping.clone().zip(&lanes[overlapping]) {
                let low =
                    parser.out().shifted(BinaryOp::LShr, bits, first.saturating_sub(lane * own));
                let sized = parser.out().resized(low, Type::int(width as u32), CastOp::ZExt);
                let placed =
                    parser.out().shifted(BinaryOp::Shl, sized, (lane * own).saturating_sub(first));
                sum =
                    Some(sum.map_or(placed, |sum| parser.out().binary(BinaryOp::Or, sum, placed)));
            }
            Ok(parser.out().cast(CastOp::BitCast, sum.expect("a lane has bits"), target))
        })
    }

    /// The address of each lane of a vector of type `ty` that lies in memory at `base`.
    pub(super) fn lane_addresses(&mut self, ty: Type, base: Value) -> Result<Operand> {
        let (pointer, (len, pointee)) = (self.opaque_pointer()?, self.module.types.lanes(ty));
        let pointers =
            self.module.types.vector_of(len.ok_or_else(|| misfit(self.so_far()))?, pointer);
        self.build(pointers, |parser, lane, (ty, _)| {
            let index = match parser.keeps_vectors {
                true => parser.module.vector_constant(Type::I32, (0..LANES as i32).map(Value::Int)),
                false => Value::Int(lane as i32),
            };
            Ok(parser.out().emit(InstKind::Gep { pointee, base, indices: smallvec![index] }, ty))
        })
    }

    pub(super) fn all_lanes(&mut self) -> Operand {
        let mask = self.module.vector_constant(Type::I1, [Value::Bool(true); LANES as usize]);
        Operand::whole(self.type_of(mask), mask)
    }

    /// Where the lanes that are off go, if each lane has an access of its own.
    fn spare_place(&mut self, data: &Operand) -> Result<Option<Value>> {
        match self.lane_of(data)? {
            Type::I1 if self.keeps_vectors => Err(self.reread()),
            _ if self.keeps_vectors => Ok(None),
            lane => self.temporary(lane).map(Some),
        }
    }

    pub(super) fn gather(
        &mut self,
        addresses: &Operand,
        mask: &Operand,
        otherwise: &Operand,
    ) -> Result<Operand> {
        let spare = self.spare_place(otherwise)?;
        self.map(otherwise.ty, &[addresses, mask, otherwise].map(Clone::clone), |parser, it, ty| {
            let Some(spare) = spare else {
                return Ok(parser.out().emit(
                    InstKind::Gather { addresses: it[0], mask: it[1], otherwise: it[2] },
                    ty,
                ));
            };
            let address = parser.out().select(it[1], it[0], spare);
            let loaded = parser.out().load(address, ty);
            Ok(parser.out().select(it[1], loaded, it[2]))
        })
    }

    pub(super) fn scatter(
        &mut self,
        values: &Operand,
        addresses: &Operand,
        mask: &Operand,
    ) -> Result<()> {
        // The wave keeps only the low word of a pointer.
        if self.module.types.is_pointer(self.lane_of(values)?) {
            self.not_on_wave(values.ty)?;
        }
        let spare = self.spare_place(values)?;
        let stores =
            self.map(values.ty, &[values, addresses, mask].map(Clone::clone), |parser, it, _| {
                let kind = match spare {
                    None => InstKind::Scatter { values: it[0], addresses: it[1], mask: it[2] },
                    Some(spare) => InstKind::Store {
                        value: it[0],
                        address: parser.out().select(it[2], it[1], spare),
                    },
                };
                Ok(parser.out().emit(kind, Type::VOID))
            });
        stores.map(drop)
    }
}
