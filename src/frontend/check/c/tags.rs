//! Checks `struct`, `union` and `enum`.

use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;
use crate::frontend::check::Checker;
use crate::frontend::check::declarators::MAX_OBJECT_BYTES;
use crate::frontend::check::mistakes::redefinition;
use crate::frontend::facts::{Declared, Role};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::types::{Declarator, Packing};

impl Checker<'_, '_> {
    /// `struct s;` makes a new type, whatever the outer scopes have.
    pub fn tag_alone(&mut self, id: DeclId) -> Result<()> {
        match self.ast.decls[id].specifiers.base {
            Base::Tagged(kind, tag) if !self.ast.listed.contains_key(&tag) => {
                self.find_tag(kind, tag, true).map(drop)
            }
            _ => self.declared_type(id).map(drop),
        }
    }

    /// All names in one declaration share their `tag`, and the first works out its type.
    pub fn tagged(&mut self, kind: TagKind, tag: DeclId) -> Result<Ty> {
        if self.role(tag) != Role::Tag(kind) {
            let listed = self.ast.listed.get(&tag).copied();
            let first = self.find_tag(kind, tag, listed.is_some());
            let ty = first.and_then(|first| match listed {
                Some(listed) => self.nested(self.ast.decls[tag].name.span, |checker| {
                    checker.define_tag(first, tag, listed)
                }),
                None => Ok(self.sound(first)?.ty),
            });
            let declared = &mut self.facts.declared[tag];
            (declared.role, declared.is_broken) = (Role::Tag(kind), ty.is_err());
            declared.ty = ty?;
        }
        Ok(self.sound(tag)?.ty)
    }

    /// The first declaration of the tag, which is `tag` itself if it is new. With `is_own`, one of
    /// an outer scope does not count.
    pub fn find_tag(&mut self, kind: TagKind, tag: DeclId, is_own: bool) -> Result<DeclId> {
        let name = self.ast.decls[tag].name;
        let known =
            self.tags.lookup(name.text).filter(|&known| !is_own || self.tags.is_innermost(known));
        match known.map(|known| (known, self.role(known))) {
            Some((known, role)) if role == Role::Tag(kind) => Ok(known),
            Some((known, _)) => Err(Code::Redefinition
                .at(name.span, format!("`{}` is not the tag of a `{}`", name.text, kind.keyword()))
                .with_label(self.ast.decls[known].name.span, "declared here")),
            None => {
                let ty = match kind {
                    TagKind::Enum => Ty::UINT,
                    _ => self.facts.types.new_record(kind == TagKind::Union, name.text),
                };
                self.facts.declared[tag] =
                    Declared { ty, role: Role::Tag(kind), ..Declared::default() };
                if !name.text.is_empty() {
                    _ = self.tags.declare(tag);
                }
                Ok(tag)
            }
        }
    }

    fn define_tag(&mut self, first: DeclId, tag: DeclId, listed: Ids<DeclId>) -> Result<Ty> {
        if std::mem::replace(&mut self.facts.declared[first].has_value, true) {
            return Err(redefinition(self.ast.decls[tag].name, self.ast.decls[first].name));
        }
        if self.role(first) == Role::Tag(TagKind::Enum) {
            self.facts.declared[first].ty = self.enumerators(tag, &self.ast[listed]);
        } else {
            self.facts.declared[first].is_broken =
                self.members(first, tag, &self.ast[listed]).is_none();
        }
        Ok(self.sound(first)?.ty)
    }

    /// The tags and enumerators that a parameter's type defines are in scope in the function's body.
    pub fn enter_tag_again(&mut self, param: DeclId) {
        let Base::Tagged(kind, tag) = self.ast.decls[param].specifiers.base else { return };
        let Some(&listed) = self.ast.listed.get(&tag) else { return };
        if !self.ast.decls[tag].name.text.is_empty() {
            _ = self.tags.declare(tag);
        }
        for &inner in &self.ast[listed] {
            match kind {
                TagKind::Enum => _ = self.scopes.declare(inner),
                _ => self.enter_tag_again(inner),
            }
        }
    }

    /// As with gcc, the type is unsigned unless a value is negative, and `packed` makes it as small as
    /// it can be.
    fn enumerators(&mut self, tag: DeclId, enumerators: &[DeclId]) -> Ty {
        let (mut next, mut least, mut most) = (0, 0, 0);
        for &id in enumerators {
            if let Some(&Init::Value(given)) =
                self.ast.decls[id].init.map(|init| &self.ast.inits[init])
            {
                next = self
                    .reporter
                    .note(self.constant_integer(given, "the value of an enumerator"))
                    .unwrap_or(0);
            }
            if i32::try_from(next).is_err() && u32::try_from(next).is_err() {
                let span = self.ast.decls[id].name.span;
                self.reporter
                    .error(Code::IntegerTooLarge.at(span, "an enumerator must fit in 32 bits"));
            }
            let own = if next > i32::MAX.into() { Ty::UINT } else { Ty::INT };
            self.facts.enumerators.insert(id, next as i32);
            self.facts.declared[id] =
                Declared { ty: own, role: Role::Enumerator, first: id, ..Declared::default() };
            self.enter_name(id);
            (least, most) = (next.min(least), next.max(most));
            next = next.wrapping_add(1);
        }
        let packing = self.packing(tag);
        if packing.at_least.is_some() {
            let span = self.ast.decls[tag].name.span;
            self.reporter.error(not_in_language(
                span,
                "`aligned` on an `enum`",
                "put it on the variable",
            ));
        }
        let fits = |ty: &Ty| {
            let limit = 1 << (ty.as_number().width() - u32::from(least < 0));
            packing.is_packed && -limit <= least && most < limit
        };
        let ty = [Ty::SIGNED_CHAR, Ty::SHORT].into_iter().find(fits).unwrap_or(Ty::INT);
        if least < 0 { ty } else { ty.unsigned() }
    }

    /// `tag` is where the members are listed, and `first` where the record is first declared.
    fn members(&mut self, first: DeclId, tag: DeclId, members: &[DeclId]) -> Option<()> {
        let (ty, whole, mut found) = (self.facts.declared[first].ty, self.packing(tag), Vec::new());
        for (index, &member) in members.iter().enumerate() {
            let may_be_open = index > 0 && index + 1 == members.len();
            let Some(ty) = self.reporter.note(self.member_type(member, may_be_open)) else {
                continue;
            };
            let Some(width) = self.reporter.note(self.width(member, ty)) else { continue };
            let own = self.packing(member);
            let packing = Packing {
                is_packed: own.is_packed || whole.is_packed,
                at_least: own.at_least,
                ..whole
            };
            found.push(Declarator { name: self.ast.decls[member].name.text, ty, width, packing });
        }
        (found.len() == members.len()).then_some(())?;
        for repeated in self.facts.types.complete(ty, &found, whole.at_least) {
            let span = self.ast.decls[members[repeated]].name.span;
            self.reporter.error(Code::Redefinition.at(span, "an earlier member has the same name"));
        }
        if self.facts.types.size(ty) > Some(MAX_OBJECT_BYTES) {
            let message = format!("`{}` is larger than 2 GiB", self.spell(ty));
            self.reporter.error(Code::DataTooLarge.at(self.ast.decls[tag].name.span, message));
            return None;
        }
        Some(())
    }

    /// The last member may be an array without a length.
    fn member_type(&mut self, member: DeclId, may_be_open: bool) -> Result<Ty> {
        let (Decl { name, specifiers, .. }, ty) =
            (self.ast.decls[member], self.declared_type(member)?);
        self.require_fixed(ty, name.span, "a member")?;
        let is_anonymous = matches!(specifiers.base,
            Base::Tagged(TagKind::Struct | TagKind::Union, tag) if self.ast.decls[tag].name.text.is_empty());
        match self.facts.types.array(ty) {
            _ if name.text.is_empty()
                && !is_anonymous
                && !self.ast.widths.contains_key(&member) =>
            {
                Err(Code::Unexpected.at(name.span, "expected a name for this member"))
            }
            Some((_, None)) if may_be_open => Ok(ty),
            _ => self.size_of(ty, name.span, "a member").map(|_| ty),
        }
    }
}
