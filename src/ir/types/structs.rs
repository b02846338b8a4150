//! Structures, and the layout of their fields. Each field goes at the next multiple of its
//! alignment, and the whole is padded so that it can be an array's element.

use std::fmt::{self, Display};

use super::{Type, TypeKind, Types};
use crate::support::id::define_id;
use crate::support::text::separated;

define_id! {
    /// A [`Struct`] in a table of types.
    StructId
}

#[derive(Clone)]
pub(crate) struct Struct {
    /// Without its `%`. A *literal* structure has none, and is the same as any with its fields.
    pub name: Option<String>,
    /// `None` until it is defined.
    pub fields: Option<Vec<Field>>,
    pub is_packed: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub ty: Type,
    pub offset: u64,
}

impl Struct {
    /// `{ A, B }`, with whatever `show` makes of each field.
    pub fn write_body<D: Display>(
        &self,
        f: &mut fmt::Formatter<'_>,
        show: impl Fn(&Field) -> D + Clone,
    ) -> fmt::Result {
        let (open, close) = if self.is_packed { ("<{", "}>") } else { ("{", "}") };
        match &self.fields {
            None => f.write_str("opaque"),
            Some(fields) if fields.is_empty() => write!(f, "{open}{close}"),
            Some(fields) => {
                write!(f, "{open} {} {close}", separated(fields.iter().map(show), ", "))
            }
        }
    }
}

impl Types {
    /// A new structure, as yet without fields. If `name` is taken, it gets a number.
    pub fn declare_struct(&mut self, name: &str) -> Type {
        let mut free = name.to_owned();
        while self.struct_names.contains_key(&free) {
            let count = self.struct_names.entry(name.into()).and_modify(|count| *count += 1);
            free = format!("{name}.{}", count.or_default());
        }
        self.struct_names.insert(free.clone(), 0);
        self.new_struct(Some(free))
    }

    fn new_struct(&mut self, name: Option<String>) -> Type {
        let id = self.structs.push(Struct { name, fields: None, is_packed: false });
        self.add(TypeKind::Struct(id))
    }

    /// The types of `fields` must have their sizes by now.
    pub fn define_struct(&mut self, ty: Type, fields: &[Type], is_packed: bool) {
        let TypeKind::Struct(id) = self.kind(ty) else { unreachable!("this is no structure") };
        let round_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let (mut size, mut align) = (0, 1);
        let fields = fields.iter().map(|&ty| {
            let own_align = if is_packed { 1 } else { self.align(ty) };
            let offset = round_up(size, own_align);
            (size, align) = (offset.saturating_add(self.size(ty)), align.max(own_align));
            Field { ty, offset }
        });
        let fields = Some(fields.collect());
        (self.structs[id].fields, self.structs[id].is_packed) = (fields, is_packed);
        (self.entries[ty].size, self.entries[ty].align) = (round_up(size, align), align as u32);
    }

    pub fn literal_struct(&mut self, fields: &[Type], is_packed: bool) -> Type {
        let key = (fields.to_vec(), is_packed);
        self.literal_structs.get(&key).copied().unwrap_or_else(|| {
            let ty = self.new_struct(None);
            self.define_struct(ty, fields, is_packed);
            self.literal_structs.insert(key, ty);
            ty
        })
    }

    pub fn structure(&self, ty: Type) -> Option<&Struct> {
        match self.kind(ty) {
            TypeKind::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    /// Empty unless `ty` is a structure that has been defined.
    pub fn fields(&self, ty: Type) -> &[Field] {
        self.structure(ty).and_then(|it| it.fields.as_deref()).unwrap_or_default()
    }

    pub fn has_structs(&self) -> bool {
        !self.structs.is_empty()
    }

    /// The lines that define the named structures.
    pub fn definitions(&self) -> impl Iterator<Item = impl Display> {
        let named = self.structs.values().filter_map(|it| Some((it.name.as_ref()?, it)));
        named.map(move |(name, it)| {
            fmt::from_fn(move |f| {
                write!(f, "%{name} = type ")?;
                it.write_body(f, |field| self.display(field.ty))
            })
        })
    }

    /// `ty`, its member that has the byte at `offset`, and so on inward, each with that byte's
    /// offset in it. The list stops short at padding.
    pub fn members_at(&self, ty: Type, offset: u64) -> impl Iterator<Item = (Type, u64)> {
        let inner = |&(ty, offset): &(Type, u64)| match (self.element(ty), self.fields(ty)) {
            (Some(element), _) => Some((element, offset.checked_rem(self.size(element))?)),
            (_, fields) => {
                let field =
                    fields[..fields.partition_point(|field| field.offset <= offset)].last()?;
                Some((field.ty, offset - field.offset))
            }
        };
        std::iter::successors(Some((ty, offset)), inner)
            .take_while(|&(ty, offset)| offset < self.size(ty))
    }
}

/// An alignment that a variable asks for, beyond its type's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Align(u8);

impl Align {
    /// `None` if `ty` is as aligned as that anyway. `bytes` is a power of two.
    pub fn beyond(types: &Types, ty: Type, bytes: u64) -> Option<Align> {
        (bytes > types.align(ty)).then(|| Align(bytes.ilog2() as u8))
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

impl Types {
    /// The alignment of a variable, in bytes.
    pub fn variable_align(&self, ty: Type, align: Option<Align>) -> u64 {
        align.map_or(self.align(ty), Align::bytes)
    }
}
