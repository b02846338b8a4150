//! Vectors: their types, their constants, and the instructions that only they have.

use smallvec::smallvec;

use super::errors::unsupported;
use super::parser::Parser;
use super::written::Written;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{InstKind, LANES, Type, Value};

impl Parser<'_> {
    /// `32 x TYPE>`
    pub(super) fn vector_type(&mut self) -> Result<Written> {
        let start = self.cursor.span();
        if self.cursor.eat("vscale") || self.cursor.integer()? != i64::from(LANES) {
            return Err(unsupported(start, &format!("a vector that has not {LANES} lanes")));
        }
        self.cursor.expect("x")?;
        let (start, lane) = (self.cursor.span(), self.exact(Self::scalar_type)?);
        if lane == Type::DOUBLE {
            return Err(unsupported(start, "a vector of this type"));
        }
        self.cursor.expect(">")?;
        Ok(Written::Ir(self.module.types.vector_of(LANES, lane)))
    }

    /// `zeroinitializer`, `splat (TYPE VALUE)` or `<TYPE VALUE, ...>`
    pub(super) fn vector_constant(&mut self, lane: Type) -> Result<Value> {
        let mut lanes = Vec::new();
        if self.cursor.peek() == "zeroinitializer" {
            lanes.push(self.scalar_constant(&Written::Ir(lane))?);
        } else if self.cursor.eat("splat") {
            self.cursor.expect("(")?;
            lanes.push(self.lane_constant(lane)?);
            self.cursor.expect(")")?;
        } else {
            for index in 0..LANES {
                self.cursor.expect(if index == 0 { "<" } else { "," })?;
                lanes.push(self.lane_constant(lane)?);
            }
            self.cursor.expect(">")?;
        }
        Ok(self.module.vector_constant(lane, lanes.into_iter().cycle().take(LANES as usize)))
    }

    fn lane_constant(&mut self, lane: Type) -> Result<Value> {
        let (start, ty) = (self.cursor.span(), self.written_type()?);
        if ty != Written::Ir(lane) {
            let message = format!("the lanes have type {}", self.describe(&Written::Ir(lane)));
            return Err(Diagnostic::at(self.cursor.since(start), message));
        }
        self.scalar_constant(&ty)
    }

    pub(super) fn insert_element(&mut self) -> Result<(Value, Written)> {
        let (vector, ty) = self.typed_value()?;
        let (element, index) = (self.next_typed_value()?, self.next_typed_value()?);
        Ok(self.result(InstKind::InsertElement { vector, element, index }, ty))
    }

    pub(super) fn extract_element(&mut self) -> Result<(Value, Written)> {
        let ((vector, ty), index) = (self.typed_value()?, self.next_typed_value()?);
        let lane = Written::Ir(self.module.types.lanes(ty.ir()).1);
        Ok(self.result(InstKind::ExtractElement { vector, index }, lane))
    }

    pub(super) fn shuffle(&mut self) -> Result<(Value, Written)> {
        let (vector, ty) = self.typed_value()?;
        self.cursor.expect(",")?;
        self.cursor.expect("<")?;
        let second = self.vector_type()?;
        self.value(&second)?;
        match self.next_typed_value()? {
            Value::Vector(order)
                if second == ty && self.module.vectors[order].splat() == Some(Value::Int(0)) =>
            {
                Ok(self.result(InstKind::Broadcast(vector), ty))
            }
            _ => Err(unsupported(self.cursor.since(self.body.start), "this shuffle")),
        }
    }

    /// The address of each lane of a vector of type `ty` that lies in memory at `base`.
    pub(super) fn lane_addresses(&mut self, ty: Type, base: Value) -> Result<Value> {
        let (pointer, (_, pointee)) = (self.opaque_pointer()?, self.module.types.lanes(ty));
        if !self.is_numbers(&Written::Ir(pointee)) {
            return Err(unsupported(self.cursor.since(self.body.start), "this vector in memory"));
        }
        let numbers = self.module.vector_constant(Type::I32, (0..LANES as i32).map(Value::Int));
        let pointers = self.module.types.vector_of(LANES, pointer);
        Ok(self.emit(InstKind::Gep { pointee, base, indices: smallvec![numbers] }, pointers))
    }

    pub(super) fn all_lanes(&mut self) -> Value {
        self.module.vector_constant(Type::I1, [Value::Bool(true); LANES as usize])
    }
}
