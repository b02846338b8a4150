//! Structures and unions, which are *records* here, and where their members lie.

use rustc_hash::FxHashMap;

use super::layout::{Declarator, Layout};
use super::{Kind, Ty, Types};

#[derive(Default)]
pub(in crate::frontend) struct Record<'s> {
    pub is_union: bool,
    /// Empty if it has none.
    pub tag: &'s str,
    pub members: Vec<Member<'s>>,
    /// The member that has each name, or that is a record without a name and has it inside.
    by_name: FxHashMap<&'s str, usize>,
    pub has_const_member: bool,
    /// A member may lie at an address that does not suit its type.
    pub is_packed: bool,
    /// It has bit-fields or attributes, or a member that has. No type of the IR has such a layout.
    pub is_irregular: bool,
}

#[derive(Clone, Copy)]
pub(in crate::frontend) struct Member<'s> {
    pub name: &'s str,
    pub ty: Ty,
    pub offset: u64,
    /// For a bit-field.
    pub bits: Option<Bits>,
}

/// `width` bits, of which the lowest is bit number `shift` of the first byte.
#[derive(Clone, Copy)]
pub(in crate::frontend) struct Bits {
    pub shift: u8,
    pub width: u8,
}

impl Bits {
    /// Those of a whole scalar.
    pub fn all(ty: Ty) -> Bits {
        Bits { shift: 0, width: ty.as_number().width() as u8 }
    }

    /// For each byte that they touch, in order, the mask of those that are in it.
    pub fn masks(self) -> impl Iterator<Item = u8> {
        let ones = ((1_u128 << self.width) - 1) << self.shift;
        ones.to_le_bytes().into_iter().take_while(|&mask| mask != 0)
    }
}

impl<'s> Record<'s> {
    pub fn keyword(&self) -> &'static str {
        if self.is_union { "union" } else { "struct" }
    }

    /// Whether each member is a field of the IR's type. Otherwise it is found by its offset.
    pub fn has_fields_in_ir(&self) -> bool {
        !self.is_union && !self.is_irregular
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> + use<'_, 's> {
        self.by_name.keys().copied()
    }
}

impl<'s> Types<'s> {
    /// A type of its own, as yet without members.
    pub fn new_record(&mut self, is_union: bool, tag: &'s str) -> Ty {
        self.records.push(Record { is_union, tag, ..Record::default() });
        self.intern(Kind::Record(self.records.len() - 1))
    }

    pub fn record(&self, ty: Ty) -> Option<&Record<'s>> {
        match *self.kind(ty) {
            Kind::Record(index) => Some(&self.records[index]),
            _ => None,
        }
    }

    /// Gives a record its members, and an alignment of `at_least` bytes. Returns the indices of the
    /// members that repeat a name.
    pub fn complete(
        &mut self,
        ty: Ty,
        members: &[Declarator<'s>],
        at_least: Option<u64>,
    ) -> Vec<usize> {
        let Kind::Record(index) = *self.kind(ty) else { unreachable!("this is no record") };
        let mut record = std::mem::take(&mut self.records[index]);
        let mut layout =
            Layout { is_union: record.is_union, bits: 0, align: at_least.unwrap_or(1) };
        let mut repeated = Vec::new();
        record.is_irregular = at_least.is_some();
        for (position, member @ &Declarator { name, ty, width, packing }) in
            members.iter().enumerate()
        {
            let start = layout.place(self, member);
            let has_irregular_type =
                self.record(self.innermost(ty)).is_some_and(|inner| inner.is_irregular);
            record.is_packed |= packing.is_packed && self.align(ty) > 1
                || packing.at_most.is_some_and(|most| most < self.align(ty));
            record.is_irregular |= record.is_packed
                || width.is_some()
                || packing.at_least.is_some()
                || has_irregular_type;
            record.has_const_member |= self.is_read_only(ty);
            if member.is_padding() {
                continue;
            }
            let mut names = vec![name];
            if let (Some(inner), "") = (self.record(ty), name) {
                names = inner.names().collect();
            }
            if names
                .into_iter()
                .any(|name| record.by_name.insert(name, record.members.len()).is_some())
            {
                repeated.push(position);
            }
            let bits = width.map(|width| Bits { shift: (start % 8) as u8, width });
            record.members.push(Member { name, ty, offset: start / 8, bits });
        }
        self.records[index] = record;
        let entry = &mut self.entries[ty.index()];
        (entry.size, entry.align) =
            (Some(layout.bits.div_ceil(8).next_multiple_of(layout.align)), layout.align);
        self.completed.push(ty);
        repeated
    }

    pub fn is_read_only(&self, ty: Ty) -> bool {
        ty.is_const() || self.record(self.innermost(ty)).is_some_and(|it| it.has_const_member)
    }

    /// The way to the member `name`: each record, with the index and the member to take there.
    pub fn member_path(&self, ty: Ty, name: &str) -> impl Iterator<Item = (Ty, usize, Member<'s>)> {
        let step = move |ty: Ty| {
            let record = self.record(ty)?;
            let index = *record.by_name.get(name)?;
            let member = record.members[index];
            Some((ty, index, Member { ty: member.ty.qualified_as(ty), ..member }))
        };
        let go_on = move |&(_, _, member): &(_, _, Member<'s>)| {
            step(member.ty).filter(|_| member.name.is_empty())
        };
        std::iter::successors(step(ty), go_on)
    }

    /// With its offset in `ty` itself.
    pub fn member(&self, ty: Ty, name: &str) -> Option<Member<'s>> {
        let members = self.member_path(ty, name).map(|(_, _, member)| member);
        members.reduce(|outer, inner| Member { offset: outer.offset + inner.offset, ..inner })
    }
}
