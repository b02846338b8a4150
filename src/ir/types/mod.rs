//! IR types. Each is stored once, so that two types are equal if their ids are.

mod structs;

use std::fmt;

use rustc_hash::FxHashMap;

pub(crate) use self::structs::{Align, Field, Struct, StructId};
use crate::support::id::{EntityRef, PrimaryMap, define_id};
use crate::support::text::separated;

define_id! {
    /// A type in a [`Types`] table.
    Type
}
define_id! {
    /// A [`Signature`] in a [`Types`] table.
    SignatureId
}

/// The types that every table has. An integer type's number is its width.
impl Type {
    pub const VOID: Type = Type::at(0);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const FLOAT: Type = Type::at(65);
    pub const DOUBLE: Type = Type::at(66);
    pub const PTR: Type = Type::at(67);

    pub const fn int(bits: u32) -> Type {
        assert!(matches!(bits, 1..=64), "an integer has 1 to 64 bits");
        Type::at(bits)
    }

    pub fn int_bits(self) -> Option<u32> {
        Some(self.index() as u32).filter(|bits| (1..=64).contains(bits))
    }

    pub fn is_int(self) -> bool {
        self.int_bits().is_some()
    }

    pub fn is_number(self) -> bool {
        self.is_int() || self.is_float()
    }

    /// Whether it is a number of more than 32 bits.
    pub fn has_two_words(self) -> bool {
        self.is_number() && self.width() > 32
    }

    pub fn is_float(self) -> bool {
        self == Type::FLOAT || self == Type::DOUBLE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    Void,
    Int(u32),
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
    Struct(StructId),
    Function(SignatureId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub result: Type,
    pub params: Vec<Type>,
    pub is_variadic: bool,
}

/// A type with its size and alignment in bytes, which are those of x86-64 Linux.
#[derive(Clone, Copy)]
struct Entry {
    kind: TypeKind,
    size: u64,
    align: u32,
    /// The pointer to it, which every `alloca` and `getelementptr` asks for.
    pointer: Option<Type>,
}

#[derive(Clone)]
pub(crate) struct Types {
    entries: PrimaryMap<Type, Entry>,
    ids: FxHashMap<TypeKind, Type>,
    structs: PrimaryMap<StructId, Struct>,
    literal_structs: FxHashMap<(Vec<Type>, bool), Type>,
    /// How many structures have asked for each name.
    struct_names: FxHashMap<String, u32>,
    signatures: PrimaryMap<SignatureId, Signature>,
    function_types: FxHashMap<Signature, Type>,
    /// Whether every pointer is `ptr`. A module has pointers of one style only.
    pub has_opaque_pointers: bool,
}

impl Default for Types {
    fn default() -> Types {
        let mut types = Types {
            entries: PrimaryMap::with_capacity(128),
            ids: FxHashMap::default(),
            structs: PrimaryMap::new(),
            literal_structs: FxHashMap::default(),
            struct_names: FxHashMap::default(),
            signatures: PrimaryMap::new(),
            function_types: FxHashMap::default(),
            has_opaque_pointers: false,
        };
        use TypeKind::{Double, Float, Int, OpaquePointer, Void};
        let kinds = [Void].into_iter().chain((1..=64).map(Int));
        for kind in kinds.chain([Float, Double, OpaquePointer]) {
            types.add(kind);
        }
        types
    }
}

impl Types {
    fn add(&mut self, kind: TypeKind) -> Type {
        let size = match kind {
            TypeKind::Void | TypeKind::Struct(_) | TypeKind::Function(_) => 0,
            TypeKind::Int(bits) => bits.div_ceil(8).next_power_of_two().into(),
            TypeKind::Float => 4,
            TypeKind::Double | TypeKind::OpaquePointer | TypeKind::Pointer(_) => 8,
            TypeKind::Array { len, element } => self.size(element).saturating_mul(len.into()),
            TypeKind::Vector { len, element } => {
                let bits = element.int_bits().map_or(8 * self.size(element), u64::from);
                (bits * u64::from(len)).div_ceil(8).next_power_of_two()
            }
        };
        let align = match kind {
            TypeKind::Array { element, .. } => self.entries[element].align,
            _ => size.clamp(1, 1 << 29) as u32,
        };
        self.entries.push(Entry { kind, size, align, pointer: None })
    }

    fn intern(&mut self, kind: TypeKind) -> Type {
        self.ids.get(&kind).copied().unwrap_or_else(|| {
            let ty = self.add(kind);
            self.ids.insert(kind, ty);
            ty
        })
    }

    pub fn pointer_to(&mut self, pointee: Type) -> Type {
        if self.has_opaque_pointers {
            return Type::PTR;
        }
        self.entries[pointee].pointer.unwrap_or_else(|| {
            let pointer = self.add(TypeKind::Pointer(pointee));
            *self.entries[pointee].pointer.insert(pointer)
        })
    }

    /// A structure must be defined before it can be an element.
    pub fn array_of(&mut self, len: u32, element: Type) -> Type {
        self.intern(TypeKind::Array { len, element })
    }

    pub fn vector_of(&mut self, len: u32, element: Type) -> Type {
        self.intern(TypeKind::Vector { len, element })
    }

    pub fn function_type(&mut self, signature: Signature) -> Type {
        self.function_types.get(&signature).copied().unwrap_or_else(|| {
            let id = self.signatures.push(signature.clone());
            let ty = self.add(TypeKind::Function(id));
            self.function_types.insert(signature, ty);
            ty
        })
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entries[ty].kind
    }

    /// The bytes from one array element to the next.
    pub fn size(&self, ty: Type) -> u64 {
        self.entries[ty].size
    }

    /// The bytes that a load or store touches: 3 for an `i24`, whose size is 4.
    pub fn access_size(&self, ty: Type) -> u64 {
        ty.int_bits().map_or(self.size(ty), |bits| bits.div_ceil(8).into())
    }

    pub fn align(&self, ty: Type) -> u64 {
        self.entries[ty].align.into()
    }

    pub fn has_vectors(&self) -> bool {
        self.ids.keys().any(|kind| matches!(kind, TypeKind::Vector { .. }))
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

    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        match self.kind(ty) {
            TypeKind::Function(id) => Some(&self.signatures[id]),
            _ => None,
        }
    }

    /// An array or a structure. These live in memory, and no SSA value is one.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { .. } | TypeKind::Struct(_))
    }

    /// What remains of `ty` when all its array dimensions are taken off.
    pub fn innermost(&self, ty: Type) -> Type {
        std::iter::successors(Some(ty), |&ty| self.element(ty)).last().unwrap_or(ty)
    }

    pub fn display(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, ty: Type) -> fmt::Result {
        match self.kind(ty) {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Int(32) => f.write_str("i32"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float => f.write_str("float"),
            TypeKind::Double => f.write_str("double"),
            TypeKind::OpaquePointer => f.write_str("ptr"),
            TypeKind::Pointer(pointee) => self.write(f, pointee).and_then(|()| f.write_str("*")),
            TypeKind::Array { len, element } => write!(f, "[{len} x {}]", self.display(element)),
            TypeKind::Vector { len, element } => write!(f, "<{len} x {}>", self.display(element)),
            TypeKind::Struct(id) => match &self.structs[id] {
                Struct { name: Some(name), .. } => write!(f, "%{name}"),
                literal => literal.write_body(f, |field| self.display(field.ty)),
            },
            TypeKind::Function(id) => {
                let Signature { result, params, is_variadic } = &self.signatures[id];
                let listed = separated(params.iter().map(|&param| self.display(param)), ", ");
                let rest = ellipsis(*is_variadic, params.len());
                write!(f, "{} ({listed}{rest})", self.display(*result))
            }
        }
    }
}

/// What follows a list of parameters.
pub(super) fn ellipsis(is_variadic: bool, params: usize) -> &'static str {
    match (is_variadic, params) {
        (false, _) => "",
        (true, 0) => "...",
        (true, _) => ", ...",
    }
}
