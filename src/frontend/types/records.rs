//! Structures and unions, which are *records* here, and where their members lie.

use rustc_hash::FxHashMap;

use super::{Kind, Ty, Types};

pub(in crate::frontend) struct Record<'s> {
    pub is_union: bool,
    /// Empty if it has none.
    pub tag: &'s str,
    pub members: Vec<Member<'s>>,
    /// The member that has each name, or that is a record without a name and has it inside.
    by_name: FxHashMap<&'s str, usize>,
    pub has_const_member: bool,
}

#[derive(Clone, Copy)]
pub(in crate::frontend) struct Member<'s> {
    pub name: &'s str,
    pub ty: Ty,
    pub offset: u64,
}

impl<'s> Record<'s> {
    pub fn keyword(&self) -> &'static str {
        if self.is_union { "union" } else { "struct" }
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> + use<'_, 's> {
        self.by_name.keys().copied()
    }
}

impl<'s> Types<'s> {
    /// A type of its own, as yet without members.
    pub fn new_record(&mut self, is_union: bool, tag: &'s str) -> Ty {
        let (members, by_name) = Default::default();
        self.records.push(Record { is_union, tag, members, by_name, has_const_member: false });
        self.intern(Kind::Record(self.records.len() - 1))
    }

    pub fn record(&self, ty: Ty) -> Option<&Record<'s>> {
        match *self.kind(ty) {
            Kind::Record(index) => Some(&self.records[index]),
            _ => None,
        }
    }

    /// Each member goes at the next multiple of its alignment, or in a union at 0. Returns the
    /// indices of the members that repeat a name.
    pub fn complete(&mut self, ty: Ty, members: &[(&'s str, Ty)]) -> Vec<usize> {
        let Kind::Record(index) = *self.kind(ty) else { unreachable!("this is no record") };
        let (mut size, mut align, mut repeated) = (0_u64, 1, Vec::new());
        for (position, &(name, ty)) in members.iter().enumerate() {
            let mut names = vec![name];
            if let (Some(inner), "") = (self.record(ty), name) {
                names = inner.names().collect();
            }
            let is_const = self.is_read_only(ty);
            let (own_size, own_align) = (self.size(ty).unwrap_or(0), self.align(ty));
            let record = &mut self.records[index];
            let offset = if record.is_union { 0 } else { size.next_multiple_of(own_align) };
            (size, align) = (size.max(offset + own_size), align.max(own_align));
            record.members.push(Member { name, ty, offset });
            record.has_const_member |= is_const;
            if names.into_iter().any(|name| record.by_name.insert(name, position).is_some()) {
                repeated.push(position);
            }
        }
        let entry = &mut self.entries[ty.index()];
        (entry.size, entry.align) = (Some(size.next_multiple_of(align)), align);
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
