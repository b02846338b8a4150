//! The builder's methods for vectors. An operation is on vectors if any operand is one, and the
//! scalars among them are then broadcast.

use crate::ir::{Builder, InstKind, LANES, Type, Value};

impl Builder<'_> {
    pub fn vector_of(&mut self, scalar: Type) -> Type {
        self.module.types.vector_of(LANES, scalar)
    }

    pub fn is_vector(&self, value: Value) -> bool {
        self.module.types.lane(self.type_of(value)).is_some()
    }

    /// The type of a scalar, or of each lane of a vector.
    pub fn lane_type_of(&self, value: Value) -> Type {
        self.module.types.lanes(self.type_of(value)).1
    }

    /// A vector stays as it is.
    pub fn splat(&mut self, element: Value) -> Value {
        let scalar = self.type_of(element);
        if self.is_vector(element) {
            return element;
        }
        let ty = self.vector_of(scalar);
        match element {
            Value::Undef(_) => Value::Undef(ty),
            Value::Bool(false) => self.module.vector_constant(scalar, [element; LANES as usize]),
            _ => {
                let first = InstKind::InsertElement {
                    vector: Value::Undef(ty),
                    element,
                    index: Value::Int(0),
                };
                let first = self.emit(first, ty);
                self.emit(InstKind::Broadcast(first), ty)
            }
        }
    }

    /// `scalar` is the type of a lane of the result.
    pub fn compute(&mut self, mut kind: InstKind, scalar: Type) -> Value {
        let mut varies = false;
        kind.for_each_operand(|value| varies |= self.is_vector(value));
        match &mut kind {
            _ if !varies => return self.emit(kind, scalar),
            // These mix scalars and vectors themselves.
            InstKind::Gep { .. } => {}
            InstKind::Select { if_true, if_false, .. } => {
                (*if_true, *if_false) = (self.splat(*if_true), self.splat(*if_false))
            }
            other => other.for_each_operand_mut(|value| *value = self.splat(*value)),
        }
        let ty = self.vector_of(scalar);
        self.emit(kind, ty)
    }

    /// A scalar stays as it is.
    pub fn lane_of(&mut self, vector: Value, index: Value) -> Value {
        let scalar = self.module.types.lane(self.type_of(vector));
        scalar.map_or(vector, |ty| self.emit(InstKind::ExtractElement { vector, index }, ty))
    }

    pub fn with_lane(&mut self, vector: Value, index: Value, element: Value) -> Value {
        let vector = self.splat(vector);
        self.emit(InstKind::InsertElement { vector, element, index }, self.type_of(vector))
    }

    /// The lanes outside `mask` load nothing, and their results are undefined.
    pub fn gather(&mut self, addresses: Value, mask: Value, scalar: Type) -> Value {
        let (addresses, ty) = (self.splat(addresses), self.vector_of(scalar));
        self.emit(InstKind::Gather { addresses, mask, otherwise: Value::Undef(ty) }, ty)
    }

    pub fn scatter(&mut self, values: Value, addresses: Value, mask: Value) -> Value {
        let (values, addresses) = (self.splat(values), self.splat(addresses));
        self.emit(InstKind::Scatter { values, addresses, mask }, Type::VOID)
    }
}
