//! Works out which part of a variable each value of its initialiser is for.
//!
//! A brace stands for one part, and its values fill the parts of that in order. Inner braces may be
//! left out, and a designator says where to go on. Whatever gets no value is zero. The dialects
//! differ only where C would see a mistake or a lone scalar:
//!
//! ```text
//! int a[5][2] = {1, {2, 3}, {4}, {5, 6, 7}};
//! SysY:  an error: the brace {2, 3} is in mid-row, so it may hold one value only
//! SysYF: 1 0  2 3  4 0  5 6  7 0: a brace moves on to the next row, and may run over
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Checker;
use super::conversions::Purpose;
use super::declarators::MAX_OBJECT_BYTES;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::ast::*;
use crate::frontend::facts::{Initial, Role};
use crate::frontend::types::Bits;
use crate::support::source::Span;

#[derive(Clone, Copy)]
struct Part {
    ty: Ty,
    offset: u64,
    /// For a bit-field, and for a scalar in a packed structure.
    bits: Option<Bits>,
    is_packed: bool,
}

/// A part that is being filled, and which of its `count` own parts is next.
#[derive(Clone, Copy)]
struct Level {
    whole: Part,
    next: u64,
    count: u64,
}

/// The part that the innermost brace stands for, and then those whose braces are left out.
type Cursor = SmallVec<[Level; 4]>;

/// Moves on to the next part, and out of those that are full.
fn step_over(cursor: &mut Cursor) {
    while let [outer @ .., level] = &mut cursor[..] {
        level.next += 1;
        if level.next < level.count || outer.is_empty() {
            return;
        }
        cursor.pop();
    }
}

struct Filling {
    var: DeclId,
    /// In the order of the source. A part without a value has lost its earlier ones to a brace.
    parts: SmallVec<[(Part, Option<ExprId>); 1]>,
    has_designators: bool,
    /// Which member each union has been given, by the union's offset and type. If none, the first.
    union_members: FxHashMap<(u64, usize), u64>,
    /// Under SysYF's rule: the end of the whole array.
    run_over_limit: Option<u64>,
}

impl Checker<'_, '_> {
    /// An array without a length gets one here.
    pub(super) fn initializer(&mut self, var: DeclId, init: InitId) -> Result<()> {
        let (name, ty) = (self.ast.decls[var].name, self.facts.declared[var].ty);
        let open = self.facts.types.array(ty).filter(|(_, len)| len.is_none());
        let size = match open {
            Some(_) => {
                self.reporter.extension(name.span, Feature::OpenArray);
                MAX_OBJECT_BYTES
            }
            None => self.size_of(ty, name.span, "a variable")?,
        };
        let is_sysyf = self.follows(Rule::BracesStartRows)
            && matches!(self.facts.types.innermost(ty).unqualified(), Ty::INT | Ty::FLOAT);
        let mut filling = Filling {
            var,
            parts: SmallVec::new(),
            has_designators: false,
            union_members: FxHashMap::default(),
            run_over_limit: is_sysyf.then_some(size),
        };
        let whole = Part { ty, offset: 0, bits: None, is_packed: false };
        let count = match self.ast.inits[init] {
            Init::Value(value) => {
                self.expression(value).and_then(|_| self.fill(&mut filling, whole, value))?
            }
            Init::List { span, .. } => {
                self.nested(span, |checker| checker.brace(&mut filling, whole, init))?
            }
            _ => unreachable!("a designator stands only in a list"),
        };
        if let Some((element, _)) = open {
            self.facts.declared[var].ty = self.facts.types.array_of(element, Some(count as u32));
        }
        if filling.has_designators {
            filling.parts = self.without_overridden(&filling.parts);
        }
        for &(Part { ty, offset, bits, .. }, value) in &filling.parts {
            let ty =
                if open.is_some() && ty == whole.ty { self.facts.declared[var].ty } else { ty };
            value.into_iter().for_each(|value| {
                self.facts.initial.push(var, Initial { offset: offset as u32, ty, value, bits })
            });
        }
        self.facts.declared[var].has_value = true;
        Ok(())
    }

    /// Gives all of `part` the `value`, which has been checked. Returns the length of a string.
    fn fill(&mut self, filling: &mut Filling, part: Part, value: ExprId) -> Result<u64> {
        // A literal is not constant, but its values may be.
        if let ExprKind::Compound(literal) = self.ast.exprs[self.facts.bare(self.ast, value)].kind
            && self.role(filling.var) == Role::Static
            && self.facts.type_of[value].index() == part.ty.index()
        {
            filling.parts.push((part, None));
            for &Initial { offset, ty, value, bits } in &self.facts.initial[literal] {
                let offset = part.offset + u64::from(offset);
                filling.parts.push((Part { ty, offset, bits, ..part }, Some(value)));
            }

            return Ok(1);
        }
        filling.parts.push((part, Some(value)));
        let Some((_, len)) = self.facts.types.array(part.ty) else {
            let from = self.as_value(value, self.facts.type_of[value])?;
            return self.require_convertible(value, from, part.ty, Purpose::Other).map(|()| 1);
        };
        match self.string_for(part.ty, value) {
            // The zero at the end is left out if there is no room for it.
            Some(units) if len.is_none_or(|len| units <= len.into()) => Ok(units + 1),
            Some(units) => {
                self.reporter.allow(self.no_room(filling, self.span(value))).map(|()| units)
            }
            None => Err(Code::Initializer.at(
                self.span(value),
                format!(
                    "an array of type `{}` must be initialised with a list in braces",
                    self.spell(part.ty)
                ),
            )),
        }
    }

    /// The length of `value`, if it is a string that can fill the array `ty`.
    fn string_for(&self, ty: Ty, value: ExprId) -> Option<u64> {
        let ExprKind::String(text) = self.ast.exprs[self.facts.bare(self.ast, value)].kind else {
            return None;
        };
        let (text, (element, _)) = (&self.ast.strings[text], self.facts.types.array(ty)?);
        (element.unsigned() == text.element.unsigned()).then_some(text.units.len() as u64)
    }

    /// Returns how many of the parts of `whole` it reaches.
    fn brace(&mut self, filling: &mut Filling, whole: Part, init: InitId) -> Result<u64> {
        let Init::List { items, span } = self.ast.inits[init] else {
            unreachable!("this is no brace")
        };
        if let [only] = self.ast[items]
            && let Init::Value(value) = self.ast.inits[only]
            && self.string_for(whole.ty, value).is_some()
        {
            return self.expression(value).and_then(|_| self.fill(filling, whole, value));
        } else if filling.has_designators {
            filling.parts.push((whole, None));
        }
        let mut cursor: Cursor = smallvec![self.level(whole)];
        if let (Some(limit), Some((element, _))) =
            (filling.run_over_limit, self.facts.types.array(whole.ty))
        {
            cursor[0].count =
                (limit - whole.offset).checked_div(self.bytes(element)).unwrap_or(cursor[0].count);
        }
        self.ast[items].iter().try_fold(0, |reached, &item| {
            self.nested(span, |checker| checker.item(filling, &mut cursor, item))?;
            Ok(u64::max(reached, cursor[0].next + u64::from(cursor.len() > 1)))
        })
    }

    fn item(&mut self, filling: &mut Filling, cursor: &mut Cursor, item: InitId) -> Result<()> {
        let init = self.designate(filling, cursor, item)?;
        match self.ast.inits[init] {
            Init::Value(value) => {
                let found = self.expression(value)?;
                let part = loop {
                    let Some(part) = self.next_part(cursor) else {
                        return self.excess(filling, cursor, self.span(value));
                    };
                    let fits = part.ty.unqualified() == found.unqualified()
                        && self.facts.types.record(found).is_some();
                    if fits
                        || self.facts.types.is_scalar(part.ty)
                        || self.string_for(part.ty, value).is_some()
                    {
                        break part;
                    }
                    cursor.push(self.level(part));
                };
                self.choose_union_members(filling, cursor);
                self.fill(filling, part, value)?;
                step_over(cursor);
            }
            Init::List { span, .. } => {
                let is_in_row =
                    |part: Part| part.ty.is_number() && cursor.len() > 1 && init == item;
                if filling.run_over_limit.is_some() && self.next_part(cursor).is_some_and(is_in_row)
                {
                    cursor.pop();
                    step_over(cursor);
                }
                let Some(part) = self.next_part(cursor) else {
                    return self.excess(filling, cursor, span);
                };
                self.choose_union_members(filling, cursor);
                let reached = self.brace(filling, part, init)?;
                step_over(cursor);
                if filling.run_over_limit.is_some() {
                    let room = self.level(part).count.max(1);
                    (1..reached.div_ceil(room)).for_each(|_| self.skip_run_over(cursor, part.ty));
                }
            }
            _ => unreachable!("the designators have been followed"),
        }
        Ok(())
    }

    /// A union on the way to the next part loses what it had, if that was in another member.
    fn choose_union_members(&self, filling: &mut Filling, cursor: &Cursor) {
        for &Level { whole, next, .. } in cursor.iter().filter(|_| filling.has_designators) {
            if self.facts.types.record(whole.ty).is_some_and(|record| record.is_union) {
                let earlier = filling.union_members.insert((whole.offset, whole.ty.index()), next);
                if earlier.unwrap_or(0) != next {
                    filling.parts.push((whole, None));
                }
            }
        }
    }

    /// Steps over one more part of type `ty`, into which a brace of SysYF has run.
    fn skip_run_over(&self, cursor: &mut Cursor, ty: Ty) {
        while let Some(part) =
            self.next_part(cursor).filter(|part| self.bytes(part.ty) > self.bytes(ty))
        {
            cursor.push(self.level(part));
        }
        step_over(cursor);
    }

    /// Moves the cursor to where the designators of `item` say. Returns what follows them.
    fn designate(
        &mut self,
        filling: &mut Filling,
        cursor: &mut Cursor,
        item: InitId,
    ) -> Result<InitId> {
        let mut init = item;
        while let Init::Member(_, rest) | Init::Element(_, rest) = self.ast.inits[init] {
            filling.has_designators = true;
            match self.next_part(cursor).filter(|_| init != item) {
                Some(part) => cursor.push(self.level(part)),
                None => cursor.truncate(1),
            }
            let whole = cursor[cursor.len() - 1].whole;
            let (span, path): (_, Vec<u64>) = match self.ast.inits[init] {
                Init::Member(ref name, _) => {
                    let path = self.facts.types.member_path(whole.ty, name.text);
                    (name.span, path.map(|(_, index, _)| index as u64).collect())
                }
                Init::Element(index, _) => {
                    let position = self.constant_integer(index, "a designator")? as u64;
                    let is_inside = self.facts.types.array(whole.ty).is_some()
                        && position < self.level(whole).count;
                    (self.span(index), is_inside.then_some(position).into_iter().collect())
                }
                _ => unreachable!("this is a designator"),
            };
            if path.is_empty() {
                return Err(Code::Initializer
                    .at(span, format!("`{}` has no such part", self.spell(whole.ty))));
            }
            for (depth, next) in path.into_iter().enumerate() {
                cursor.extend(
                    self.next_part(cursor).filter(|_| depth > 0).map(|part| self.level(part)),
                );
                let level = cursor.last_mut().expect("a cursor has its brace");
                (level.next, level.count) = (next, self.level(level.whole).count.max(next + 1));
                if self.facts.types.record(level.whole.ty).is_some_and(|record| record.is_union) {
                    level.count = next + 1;
                }
            }
            init = rest;
        }
        Ok(init)
    }

    /// A union takes one value, and so does a scalar, which is its own part.
    fn level(&self, whole: Part) -> Level {
        let count = match (self.facts.types.array(whole.ty), self.facts.types.record(whole.ty)) {
            (Some((_, Some(len))), _) => len.into(),
            (Some((element, None)), _) => {
                (MAX_OBJECT_BYTES - whole.offset) / self.bytes(element).max(1)
            }
            (_, Some(record)) if !record.is_union => {
                let has_size = |ty| self.facts.types.size(ty).is_some();
                record.members.len() as u64
                    - u64::from(record.members.last().is_some_and(|last| !has_size(last.ty)))
            }
            (_, Some(record)) => record.members.len().min(1) as u64,
            _ => 1,
        };
        Level { whole, next: 0, count }
    }

    fn next_part(&self, cursor: &Cursor) -> Option<Part> {
        let &Level { whole, next, .. } = cursor.last().filter(|level| level.next < level.count)?;
        let types = &self.facts.types;
        let (ty, offset, bits, is_packed) = match (types.array(whole.ty), types.record(whole.ty)) {
            (Some((element, _)), _) => (element, next * self.bytes(element), None, whole.is_packed),
            (_, Some(record)) => {
                let member = record.members[next as usize];
                (member.ty, member.offset, member.bits, whole.is_packed || record.is_packed)
            }
            _ => return Some(whole),
        };
        let bits = bits.or_else(|| (is_packed && types.is_scalar(ty)).then(|| Bits::all(ty)));
        // A member without a length has no room.
        types.size(ty).map(|_| Part { ty, offset: whole.offset + offset, bits, is_packed })
    }

    /// Sorts the parts, and drops those that lie within a later one. As with gcc, the value of a
    /// whole structure is dropped too if a later value is for one of its members.
    fn without_overridden<T: FromIterator<(Part, Option<ExprId>)>>(
        &self,
        parts: &[(Part, Option<ExprId>)],
    ) -> T {
        let mut kept: BTreeMap<_, (Part, _)> = BTreeMap::new();
        for (order, &(part, value)) in parts.iter().enumerate() {
            let Range { start, end } = self.extent(part);
            if let Some((&key, &(around, _))) = kept.range(..(start, usize::MAX)).next_back()
                && self.facts.types.record(around.ty).is_some()
                && self.extent(around).end > start
            {
                kept.remove(&key);
            }
            let is_covered =
                |_: &_, &mut (earlier, _): &mut (Part, _)| self.extent(earlier).end <= end;
            kept.extract_if((start, 0)..(end, 0), is_covered).for_each(drop);
            kept.extend(value.map(|_| ((start, order), (part, value))));
        }
        kept.into_values().collect()
    }

    /// In bits.
    fn extent(&self, Part { ty, offset, bits, .. }: Part) -> Range<u64> {
        let start = 8 * offset + bits.map_or(0, |bits| bits.shift.into());
        let size = 8 * self.facts.types.size(ty).unwrap_or(MAX_OBJECT_BYTES);
        start..start + bits.map_or(size, |bits| bits.width.into())
    }

    fn bytes(&self, ty: Ty) -> u64 {
        self.facts.types.size(ty).unwrap_or(0)
    }

    /// A value beyond the end of its brace is dropped. One for a member without a length is an error:
    /// gcc would make room for it.
    fn excess(&self, filling: &Filling, cursor: &Cursor, span: Span) -> Result<()> {
        let (types, error) = (&self.facts.types, self.no_room(filling, span));
        let last = types.record(cursor[0].whole.ty).and_then(|record| record.members.last());
        match cursor.len() > 1 || last.is_some_and(|last| types.size(last.ty).is_none()) {
            true => Err(error),
            false => self.reporter.allow(error),
        }
    }

    fn no_room(&self, filling: &Filling, span: Span) -> Diagnostic {
        let name = self.ast.decls[filling.var].name;
        let whose = if name.text.is_empty() {
            "the literal".into()
        } else {
            format!("the initialiser of `{}`", name.text)
        };
        Code::Initializer
            .at(span, format!("there is no room for this in {whose}"))
            .with_label(name.span, "declared here")
    }
}
