//! Vectors: one value for each lane of the wave.
//!
//! Arithmetic, comparisons, casts, `select` and `getelementptr` work on them lane by lane. A vector
//! of `i1` is a *mask*: it says which lanes are *on*. Branches stay scalar.

pub(super) mod intrinsics;

pub(crate) use self::intrinsics::IntrinsicCall;
use super::{Function, InstKind, Module, Type, Value};

/// The lanes of a wave.
pub(crate) const LANES: u32 = 32;

/// A vector whose lanes are all constants.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct VectorConstant {
    pub ty: Type,
    pub lanes: Vec<Value>,
}

impl VectorConstant {
    /// The value of every lane, if they agree.
    pub fn splat(&self) -> Option<Value> {
        self.lanes.first().copied().filter(|first| self.lanes.iter().all(|lane| lane == first))
    }
}

impl Module {
    /// Equal constants are the same value. `element` is the type of each of `lanes`.
    pub fn vector_constant(
        &mut self,
        element: Type,
        lanes: impl IntoIterator<Item = Value>,
    ) -> Value {
        let lanes: Vec<Value> = lanes.into_iter().collect();
        let ty = self.types.vector_of(lanes.len() as u32, element);
        let vector = VectorConstant { ty, lanes };
        let id =
            *self.vector_ids.entry(vector.clone()).or_insert_with(|| self.vectors.push(vector));
        Value::Vector(id)
    }

    /// The scalar in every lane of `value`, if that is known. Else `value` itself.
    pub fn uniform(&self, function: &Function, value: Value) -> Value {
        match value {
            Value::Vector(id) => self.vectors[id].splat().unwrap_or(value),
            _ => function.unsplat(value),
        }
    }
}

impl Function {
    /// The scalar that `value` has in every lane, if it is a broadcast of one. Else `value` itself.
    pub fn unsplat(&self, value: Value) -> Value {
        if let Some(&InstKind::Broadcast(first)) = self.definition(value)
            && let Some(&InstKind::InsertElement { element, index: Value::Int(0), .. }) =
                self.definition(first)
        {
            return element;
        }
        value
    }
}
