//! Reads types.

use std::rc::Rc;

use super::errors::unsupported;
use super::parser::Parser;
use super::tokens::Kind;
use super::written::{Pieces, Written};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Type, TypeKind};

/// As for SysY source.
const MAX_SCALARS: u64 = 1 << 29;

impl Parser<'_> {
    pub(super) fn written_type(&mut self) -> Result<Written> {
        let start = self.cursor.span();
        let mut ty = self.nested(Self::type_without_stars)?;
        let mut stars = 0;
        while self.cursor.eat("*") {
            stars += 1;
            ty = Written::Ir(match ty {
                _ if stars > 2 => return Err(unsupported(self.cursor.since(start), "this type")),
                Written::Ir(Type::VOID) => {
                    return Err(Diagnostic::at(self.cursor.since(start), "LLVM has no `void*`"));
                }
                Written::Ir(pointee) if self.module.types.lane(pointee).is_none() => {
                    self.module.types.pointer_to(pointee)
                }
                _ => self.opaque_pointer()?,
            });
        }
        Ok(ty)
    }

    /// The type of an SSA value: no array, and not `void`.
    pub(super) fn value_type(&mut self) -> Result<Written> {
        let start = self.cursor.span();
        let ty = self.written_type()?;
        if ty.ir() == Type::VOID || self.module.types.element(ty.ir()).is_some() {
            return Err(unsupported(self.cursor.since(start), "a value of this type"));
        }
        Ok(ty)
    }

    /// The same, and no vector: what a function takes and returns, and what a lane holds.
    pub(super) fn scalar_type(&mut self) -> Result<Written> {
        let (start, ty) = (self.cursor.span(), self.value_type()?);
        if self.module.types.lane(ty.ir()).is_some() {
            return Err(unsupported(self.cursor.since(start), "a vector in this place"));
        }
        Ok(ty)
    }

    /// A type that must be the same in the IR, because it is stored, compared or passed on.
    pub(super) fn exact(&mut self, parse: fn(&mut Self) -> Result<Written>) -> Result<Type> {
        let start = self.cursor.span();
        match parse(self)? {
            Written::Ir(ty) => Ok(ty),
            _ => Err(unsupported(self.cursor.since(start), "this use of this type")),
        }
    }

    /// Fails on the first reading, which is for files whose pointers all have exact types.
    pub(super) fn opaque_pointer(&self) -> Result<Type> {
        let is_opaque = self.module.types.has_opaque_pointers;
        is_opaque.then_some(Type::PTR).ok_or_else(|| unsupported(self.cursor.span(), "`ptr`"))
    }

    fn type_without_stars(&mut self) -> Result<Written> {
        let (span, kind) = (self.cursor.span(), self.cursor.kind());
        Ok(match self.cursor.advance() {
            "void" => Written::Ir(Type::VOID),
            "i1" => Written::Ir(Type::I1),
            "i8" => Written::Byte,
            "i32" => Written::Ir(Type::I32),
            "i64" => Written::Long,
            "float" => Written::Ir(Type::FLOAT),
            "double" => Written::Ir(Type::DOUBLE),
            "ptr" => {
                if self.cursor.eat("addrspace") {
                    self.cursor.skip_group()?;
                }
                Written::Ir(self.opaque_pointer()?)
            }
            "[" => self.array_type()?,
            "{" => self.structure_type()?,
            "<" if self.cursor.eat("{") => {
                let ty = self.structure_type()?;
                self.cursor.expect(">")?;
                ty
            }
            "<" => self.vector_type()?,
            name if kind == Kind::Local && self.named_types.contains(name)
                || name.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
                || ["half", "bfloat", "fp128", "x86_fp80", "metadata"].contains(&name) =>
            {
                return Err(unsupported(span, &format!("the type `{name}`")));
            }
            found => return Err(Diagnostic::expected(span, "a type", found)),
        })
    }

    fn array_type(&mut self) -> Result<Written> {
        let start = self.cursor.span();
        let len = u32::try_from(self.cursor.integer()?)
            .map_err(|_| Diagnostic::at(start, "an array cannot have this length"))?;
        self.cursor.expect("x")?;
        let ty = match self.element_type()? {
            Written::Ir(element) => Written::Ir(self.array_of(len, element)?),
            element => self.pieces(vec![element], Some(len))?,
        };
        self.cursor.expect("]")?;
        Ok(ty)
    }

    fn structure_type(&mut self) -> Result<Written> {
        let mut fields = vec![self.element_type()?];
        while self.cursor.eat(",") {
            fields.push(self.element_type()?);
        }
        let ty = self.pieces(fields, None)?;
        self.cursor.expect("}")?;
        Ok(ty)
    }

    /// Every scalar in memory that has neighbours is four bytes long, for LLVM as for toyc.
    fn element_type(&mut self) -> Result<Written> {
        let start = self.cursor.span();
        let ty = self.written_type()?;
        if self.is_numbers(&ty) {
            return Ok(ty);
        }
        Err(unsupported(self.cursor.since(start), "an array or structure of this type"))
    }

    /// Whether `ty` is `i32` or `float`, or consists of them.
    pub(super) fn is_numbers(&self, ty: &Written) -> bool {
        !matches!(ty, Written::Byte | Written::Long)
            && matches!(self.module.types.innermost(ty.ir()), Type::I32 | Type::FLOAT)
    }

    fn pieces(&mut self, fields: Vec<Written>, len: Option<u32>) -> Result<Written> {
        let types = &self.module.types;
        let scalar = types.innermost(fields[0].ir());
        let count: u64 = fields.iter().map(|field| types.words(field.ir())).sum();
        if fields.iter().any(|field| types.innermost(field.ir()) != scalar) {
            return Err(unsupported(self.cursor.span(), "a structure of different types"));
        }
        let count = count.saturating_mul(len.unwrap_or(1).into());
        let flat = self.array_of(count.try_into().unwrap_or(u32::MAX), scalar)?;
        Ok(Written::Pieces(Rc::new(Pieces { fields, len, flat })))
    }

    pub(super) fn array_of(&mut self, len: u32, element: Type) -> Result<Type> {
        let ty = self.module.types.array_of(len, element);
        if self.module.types.words(ty) > MAX_SCALARS {
            let message = format!("an array may have at most {MAX_SCALARS} elements");
            return Err(Diagnostic::at(self.cursor.span(), message));
        }
        Ok(ty)
    }

    /// How many parts an array or structure has.
    pub(super) fn part_count(&self, ty: &Written) -> Option<usize> {
        match (ty, self.module.types.kind(ty.ir())) {
            (Written::Pieces(pieces), _) => {
                Some(pieces.len.map_or(pieces.fields.len(), |len| len as usize))
            }
            (_, TypeKind::Array { len, .. }) => Some(len as usize),
            _ => None,
        }
    }

    /// The type of part `index` of an array or structure.
    pub(super) fn part(&self, ty: &Written, index: usize) -> Option<Written> {
        match ty {
            Written::Pieces(pieces) => {
                pieces.fields.get(if pieces.len.is_some() { 0 } else { index }).cloned()
            }
            _ => self.module.types.element(ty.ir()).map(Written::Ir),
        }
    }

    pub(super) fn describe(&self, ty: &Written) -> String {
        match ty {
            Written::Ir(ty) => format!("`{}`", self.module.types.display(*ty)),
            Written::Byte => "`i8`".into(),
            Written::Long => "`i64`".into(),
            Written::Pieces(_) => "a structure".into(),
        }
    }
}
