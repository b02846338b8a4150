//! The types of the source language. Each is stored once, so that a type is a small number.

mod basic;
mod layout;
mod records;
mod spelling;
mod variable_arrays;

use rustc_hash::FxHashMap;

pub(super) use self::layout::{Declarator, Packing};
pub(super) use self::records::{Bits, Record};

/// An index into [`Types`], and in the two lowest bits whether it is `const` and `volatile`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Ty(u32);

impl Ty {
    const fn at(index: usize) -> Ty {
        Ty((index as u32) << 2)
    }

    pub fn index(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn is_const(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn const_if(self, is_const: bool) -> Ty {
        Ty(self.0 | u32::from(is_const))
    }

    /// A program has no signals and one thread, so only `_Generic` can tell.
    pub fn volatile_if(self, is_volatile: bool) -> Ty {
        Ty(self.0 | u32::from(is_volatile) << 1)
    }

    /// With the qualifiers of `whole` too, as an element or a member has them.
    pub fn qualified_as(self, whole: Ty) -> Ty {
        Ty(self.0 | whole.0 & 3)
    }

    pub fn unqualified(self) -> Ty {
        Ty(self.0 & !3)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// `void` or a number.
    Basic,
    Pointer(Ty),
    /// `const` is a mark on the array, not on its element. The length may be unknown.
    Array(Ty, Option<u32>),
    /// An array whose size is not known until the program runs. The number is that of the
    /// expression for its length.
    VariableArray(Ty, usize),
    Function(Signature),
    /// A structure or a union, by its index in [`Types::records`].
    Record(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub result: Ty,
    pub params: Vec<Ty>,
    pub is_variadic: bool,
    /// In C, `int f();` says nothing about the parameters.
    pub has_prototype: bool,
}

struct Entry {
    kind: Kind,
    /// In bytes. `None` for `void`, a function, or a type that is not yet complete.
    size: Option<u64>,
    align: u64,
    /// How many types it takes to spell this one.
    parts: u32,
}

pub(super) struct Types<'s> {
    entries: Vec<Entry>,
    ids: FxHashMap<Kind, Ty>,
    records: Vec<Record<'s>>,
    /// The records, in the order in which they got their members.
    pub completed: Vec<Ty>,
    /// Those of toyc's headers are here instead. They reach the IR only if the program uses them.
    pub of_library: Vec<Ty>,
}

impl Default for Types<'_> {
    fn default() -> Self {
        let basic = |&(_, bytes): &(_, u64)| {
            let size = Some(bytes).filter(|&bytes| bytes > 0);
            Entry { kind: Kind::Basic, size, align: bytes.max(1), parts: 1 }
        };
        let (ids, records, completed, of_library) = Default::default();
        Types {
            entries: basic::NAMES_AND_SIZES.iter().map(basic).collect(),
            ids,
            records,
            completed,
            of_library,
        }
    }
}

impl Types<'_> {
    fn intern(&mut self, kind: Kind) -> Ty {
        if let Some(&known) = self.ids.get(&kind) {
            return known;
        }
        let (size, align, parts) = match kind {
            Kind::Basic | Kind::Record(_) => (None, 1, 0),
            Kind::Pointer(target) => (Some(8), 8, self.parts(target)),
            Kind::Array(element, len) => {
                let size = self.size(element).zip(len).map(|(size, len)| size * u64::from(len));
                (size, self.align(element), self.parts(element))
            }
            Kind::VariableArray(element, _) => (None, self.align(element), self.parts(element)),
            Kind::Function(Signature { result, ref params, .. }) => {
                let parts = params.iter().map(|&param| self.parts(param));
                (None, 1, parts.fold(self.parts(result), u32::saturating_add))
            }
        };
        let (ty, parts) = (Ty::at(self.entries.len()), parts.saturating_add(1));
        self.ids.insert(kind.clone(), ty);
        self.entries.push(Entry { kind, size, align, parts });
        ty
    }

    pub fn pointer_to(&mut self, target: Ty) -> Ty {
        self.intern(Kind::Pointer(target))
    }

    pub fn array_of(&mut self, element: Ty, len: Option<u32>) -> Ty {
        self.intern(Kind::Array(element.unqualified(), len)).qualified_as(element)
    }

    pub fn function(&mut self, signature: Signature) -> Ty {
        self.intern(Kind::Function(signature))
    }

    /// In the order of their indices.
    pub fn all(&self) -> impl Iterator<Item = Ty> {
        (0..self.entries.len()).map(Ty::at)
    }

    pub fn kind(&self, ty: Ty) -> &Kind {
        &self.entries[ty.index()].kind
    }

    pub fn size(&self, ty: Ty) -> Option<u64> {
        self.entries[ty.index()].size
    }

    pub fn align(&self, ty: Ty) -> u64 {
        self.entries[ty.index()].align
    }

    pub fn parts(&self, ty: Ty) -> u32 {
        self.entries[ty.index()].parts
    }

    pub fn is_pointer(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), Kind::Pointer(_))
    }

    pub fn is_scalar(&self, ty: Ty) -> bool {
        ty.is_number() || self.is_pointer(ty)
    }

    /// The element and the length.
    pub fn array(&self, ty: Ty) -> Option<(Ty, Option<u32>)> {
        match *self.kind(ty) {
            Kind::Array(element, len) => Some((element.qualified_as(ty), len)),
            Kind::VariableArray(element, _) => Some((element.qualified_as(ty), None)),
            _ => None,
        }
    }

    pub fn signature(&self, ty: Ty) -> Option<&Signature> {
        match self.kind(ty) {
            Kind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// What remains when all array dimensions are taken off.
    pub fn innermost(&self, ty: Ty) -> Ty {
        std::iter::successors(Some(ty), |&ty| Some(self.array(ty)?.0)).last().unwrap_or(ty)
    }

    /// What a value of this type points to. As values, arrays and functions are pointers too.
    pub fn target(&self, ty: Ty) -> Option<Ty> {
        match *self.kind(ty) {
            Kind::Pointer(target) => Some(target),
            Kind::Function(_) => Some(ty),
            _ => Some(self.array(ty)?.0),
        }
    }

    /// The type of an expression where its value is needed.
    pub fn decayed(&mut self, ty: Ty) -> Ty {
        match self.target(ty) {
            Some(target) if !self.is_pointer(ty) => self.pointer_to(target),
            _ => ty.unqualified(),
        }
    }

    /// Whether the two can be one type, of which one says more than the other. SysY passes constant
    /// arrays to any function, so `const` makes no difference.
    pub fn are_compatible(&self, a: Ty, b: Ty) -> bool {
        a.index() == b.index()
            || match (self.kind(a), self.kind(b)) {
                (&Kind::Pointer(a), &Kind::Pointer(b)) => self.are_compatible(a, b),
                _ if let Some(((a, m), (b, n))) = self.array(a).zip(self.array(b)) => {
                    self.are_compatible(a, b) && m.zip(n).is_none_or(|(m, n)| m == n)
                }
                (Kind::Function(a), Kind::Function(b)) => {
                    self.are_compatible(a.result, b.result) && self.parameters_agree(a, b)
                }
                _ => false,
            }
    }

    fn parameters_agree(&self, a: &Signature, b: &Signature) -> bool {
        let mut pairs = a.params.iter().zip(&b.params);
        match a.has_prototype && b.has_prototype {
            true => {
                (a.params.len(), a.is_variadic) == (b.params.len(), b.is_variadic)
                    && pairs.all(|(&a, &b)| self.are_compatible(a, b))
            }
            false => a.params.iter().chain(&b.params).all(|&ty| ty.as_extra_argument() == ty),
        }
    }

    /// Of two compatible types, the one that says more.
    pub fn fuller(&self, a: Ty, b: Ty) -> Ty {
        match self.kind(b) {
            Kind::Array(_, None) | Kind::Function(Signature { has_prototype: false, .. }) => a,
            _ => b,
        }
    }
}
