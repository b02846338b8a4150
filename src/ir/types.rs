//! IR types. Each is stored once, so that two types are equal if their ids are.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::support::id::{PrimaryMap, define_id};

define_id! {
    /// A type in a [`Types`] table.
    Type
}

impl Type {
    pub const VOID: Type = Type::at(0);
    pub const I1: Type = Type::at(1);
    pub const I32: Type = Type::at(2);
    pub const FLOAT: Type = Type::at(3);
    /// SysY has no such type, but clang computes with it around a literal such as `0.5`.
    pub const DOUBLE: Type = Type::at(4);
    pub const PTR: Type = Type::at(5);

    pub fn is_float(self) -> bool {
        self == Type::FLOAT || self == Type::DOUBLE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    Void,
    I1,
    I32,
    Float,
    Double,
    /// `ptr`, which does not say what it points to.
    OpaquePointer,
    Pointer(Type),
    Array {
        len: u32,
        element: Type,
    },
    Vector {
        len: u32,
        element: Type,
    },
}

#[derive(Clone)]
pub(crate) struct Types {
    /// Each type with the number of scalars in it.
    entries: PrimaryMap<Type, (TypeKind, u64)>,
    ids: FxHashMap<TypeKind, Type>,
    /// Whether every pointer is `ptr`. A module has pointers of one style only.
    pub has_opaque_pointers: bool,
}

impl Default for Types {
    fn default() -> Types {
        let mut types = Types {
            entries: PrimaryMap::new(),
            ids: FxHashMap::default(),
            has_opaque_pointers: false,
        };
        use TypeKind::{Double, Float, I1, I32, OpaquePointer, Void};
        for kind in [Void, I1, I32, Float, Double, OpaquePointer] {
            types.intern(kind);
        }
        types
    }
}

impl Types {
    fn intern(&mut self, kind: TypeKind) -> Type {
        let scalars = match kind {
            TypeKind::Array { len, element } | TypeKind::Vector { len, element } => {
                self.scalar_count(element).saturating_mul(len.into())
            }
            _ => 1,
        };
        *self.ids.entry(kind).or_insert_with(|| self.entries.push((kind, scalars)))
    }

    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        if self.has_opaque_pointers { Type::PTR } else { self.intern(TypeKind::Pointer(pointee)) }
    }

    pub fn array_of(&mut self, len: u32, element: Type) -> Type {
        self.intern(TypeKind::Array { len, element })
    }

    pub fn vector_of(&mut self, len: u32, element: Type) -> Type {
        self.intern(TypeKind::Vector { len, element })
    }

    pub fn has_vectors(&self) -> bool {
        self.entries.values().any(|(kind, _)| matches!(kind, TypeKind::Vector { .. }))
    }

    /// The type of each lane, if `ty` is a vector.
    pub fn lane(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Vector { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The number of lanes, if `ty` is a vector, and the type of each. A scalar is its own lane.
    pub fn lanes(&self, ty: Type) -> (Option<u32>, Type) {
        match self.kind(ty) {
            TypeKind::Vector { len, element } => (Some(len), element),
            _ => (None, ty),
        }
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entries[ty].0
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        ty == Type::PTR || self.pointee(ty).is_some()
    }

    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Array { element, .. } => Some(element),
            _ => None,
        }
    }

    /// What remains of `ty` when all its array dimensions are taken off.
    pub fn scalar(&self, ty: Type) -> Type {
        std::iter::successors(Some(ty), |&ty| self.element(ty)).last().unwrap_or(ty)
    }

    pub fn scalar_count(&self, ty: Type) -> u64 {
        self.entries[ty].1
    }

    pub fn display(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, ty: Type) -> fmt::Result {
        match self.kind(ty) {
            TypeKind::Void => f.write_str("void"),
            TypeKind::I1 => f.write_str("i1"),
            TypeKind::I32 => f.write_str("i32"),
            TypeKind::Float => f.write_str("float"),
            TypeKind::Double => f.write_str("double"),
            TypeKind::OpaquePointer => f.write_str("ptr"),
            TypeKind::Pointer(pointee) => write!(f, "{}*", self.display(pointee)),
            TypeKind::Array { len, element } => write!(f, "[{len} x {}]", self.display(element)),
            TypeKind::Vector { len, element } => write!(f, "<{len} x {}>", self.display(element)),
        }
    }
}
