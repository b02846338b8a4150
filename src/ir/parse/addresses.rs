//! The instructions that make and use addresses.

use smallvec::{SmallVec, smallvec};

use super::errors::unsupported;
use super::parser::Parser;
use super::written::Written;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{CastOp, InstKind, Type, Value};

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Result<(Value, Written)> {
        let (start, mut contents) = (self.cursor.span(), self.memory_type()?);
        if self.module.types.lane(contents).is_some() {
            return Err(unsupported(self.cursor.since(start), "a variable of this type"));
        }
        if self.cursor.has_operand() && self.cursor.eat(",") {
            let start = self.cursor.span();
            match self.typed_value()? {
                (Value::Int(1), _) => {}
                (Value::Int(count @ 0..), _) if self.is_numbers(&Written::Ir(contents)) => {
                    self.opaque_pointer()?;
                    contents = self.array_of(count as u32, contents)?;
                }
                _ => return Err(unsupported(self.cursor.since(start), "an array of this length")),
            }
        }
        let pointer = self.module.types.pointer_to(contents);
        Ok(self.result(InstKind::Alloca(contents, None), Written::Ir(pointer)))
    }

    /// What a variable can hold.
    fn memory_type(&mut self) -> Result<Type> {
        let start = self.cursor.span();
        match self.written_type()? {
            Written::Byte | Written::Long | Written::Ir(Type::VOID | Type::DOUBLE) => {
                Err(unsupported(self.cursor.since(start), "a variable of this type"))
            }
            ty => Ok(ty.ir()),
        }
    }

    pub(super) fn load(&mut self) -> Result<(Value, Written)> {
        let (start, ty) = (self.cursor.span(), self.memory_type()?);
        if self.module.types.element(ty).is_some() {
            return Err(unsupported(self.cursor.since(start), "loading a whole array"));
        }
        let address = self.pointer()?;
        let kind = match self.module.types.lane(ty) {
            Some(_) => InstKind::Gather {
                addresses: self.lane_addresses(ty, address)?,
                mask: self.all_lanes(),
                otherwise: Value::Undef(ty),
            },
            None => InstKind::Load { address },
        };
        Ok(self.result(kind, Written::Ir(ty)))
    }

    pub(super) fn store(&mut self) -> Result<()> {
        let ty = self.memory_type()?;
        if self.module.types.element(ty).is_some() {
            return self.store_array(ty);
        }
        let (value, address) = (self.value(&Written::Ir(ty))?, self.pointer()?);
        let kind = match self.module.types.lane(ty) {
            Some(_) => InstKind::Scatter {
                values: value,
                addresses: self.lane_addresses(ty, address)?,
                mask: self.all_lanes(),
            },
            None => InstKind::Store { value, address },
        };
        self.emit(kind, Type::VOID);
        Ok(())
    }

    fn store_array(&mut self, ty: Type) -> Result<()> {
        let (nonzero, array) = (self.contents(&Written::Ir(ty))?, self.pointer()?);
        let (scalar, count) = (self.module.types.innermost(ty), self.module.types.words(ty));
        self.fill(array, 0, count as i32)?;
        for (index, bits) in nonzero {
            let value =
                if scalar == Type::FLOAT { Value::Float(bits) } else { Value::Int(bits as i32) };
            let (address, _) = self.scalar_at(array, index as i32)?;
            self.emit(InstKind::Store { value, address }, Type::VOID);
        }
        Ok(())
    }

    /// `, TYPE VALUE`
    fn pointer(&mut self) -> Result<Value> {
        self.cursor.expect(",")?;
        self.exact_value()
    }

    /// `getelementptr (...)` or a cast in parentheses, where a value is expected.
    pub(super) fn constant_address(&mut self) -> Result<(Value, Written)> {
        let opcode = self.cursor.advance();
        self.cursor.skip_flags(opcode)?;
        self.cursor.expect("(")?;
        let result =
            if opcode == "getelementptr" { self.gep()? } else { self.cast(CastOp::BitCast)? };
        self.cursor.expect(")")?;
        Ok(result)
    }

    pub(super) fn gep(&mut self) -> Result<(Value, Written)> {
        let (start, source) = (self.cursor.span(), self.written_type()?);
        let base = self.pointer()?;
        let mut indices: SmallVec<[Value; 2]> = SmallVec::new();
        while self.cursor.has_operand() && self.cursor.eat(",") {
            indices.push(self.typed_value()?.0);
        }
        let span = self.cursor.since(start);
        match (&source, &indices[..]) {
            (&Written::Ir(pointee), _) if self.is_numbers(&source) => {
                let types = &mut self.module.types;
                let reached = indices.iter().skip(1).try_fold(pointee, |ty, _| types.element(ty));
                let reached =
                    reached.ok_or_else(|| Diagnostic::at(span, "there are too many indices"))?;
                let pointer = types.pointer_to(reached);
                let ty = self.shaped_like(&[&[base], &indices[..]].concat(), pointer);
                Ok(self.result(InstKind::Gep { pointee, base, indices }, ty))
            }
            (Written::Byte, &[Value::Int(bytes)]) if bytes % 4 == 0 => {
                self.scalar_at(base, bytes / 4)
            }
            (Written::Pieces(_), _) if let Some(index) = self.flat_index(&source, &indices) => {
                self.scalar_at(base, index)
            }
            _ => Err(unsupported(span, "this address")),
        }
    }

    /// How many scalars into a structure constant `indices` lead.
    fn flat_index(&self, source: &Written, indices: &[Value]) -> Option<i32> {
        let size = |ty: &Written| self.module.types.words(ty.ir()) as i32;
        let (mut ty, mut total) = (source.clone(), 0i32);
        for (depth, &index) in indices.iter().enumerate() {
            let Value::Int(index @ 0..) = index else { return None };
            let part = if depth == 0 { ty.clone() } else { self.part(&ty, index as usize)? };
            total = total.checked_add(match &ty {
                Written::Pieces(pieces) if depth > 0 && pieces.len.is_none() => {
                    pieces.fields[..index as usize].iter().map(size).sum()
                }
                _ => index.checked_mul(size(&part))?,
            })?;
            ty = part;
        }
        Some(total)
    }

    fn scalar_at(&mut self, base: Value, index: i32) -> Result<(Value, Written)> {
        let ty = self.shaped_like(&[base], self.opaque_pointer()?);
        let indices = smallvec![Value::Int(index)];
        Ok(self.result(InstKind::Gep { pointee: Type::I32, base, indices }, ty))
    }
}
