//! Checks what changes where things lie: attributes, `_Alignas`, `#pragma pack` and bit-fields.

use crate::diagnostic::{Code, Result};
use crate::frontend::ast::*;
use crate::frontend::check::Checker;
use crate::frontend::facts::Role;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::types::Packing;

/// The size of a page, to which the engines and a linker align the program's memory.
const MAX_ALIGNMENT: i64 = 4096;

impl Checker<'_, '_> {
    /// What the attributes of `id` ask for.
    pub fn packing(&mut self, id: DeclId) -> Packing {
        let mut packing = Packing::default();
        for &attribute in &self.ast[self.ast.decls[id].specifiers.attributes] {
            match self.ast.attributes[attribute] {
                Attribute::Packed => packing.is_packed = true,
                Attribute::Pack(bytes) => packing.at_most = Some(bytes.into()),
                Attribute::Aligned(bytes) | Attribute::AlignAs(bytes) => {
                    let asked = self.reporter.note(self.alignment(bytes)).flatten();
                    packing.at_least = packing.at_least.max(asked);
                }
            }
        }
        packing
    }

    /// `_Alignas(0)` asks for nothing.
    fn alignment(&mut self, id: ExprId) -> Result<Option<u64>> {
        match self.constant_integer(id, "an alignment")? {
            0 => Ok(None),
            bytes @ 1..=MAX_ALIGNMENT if bytes.count_ones() == 1 => Ok(Some(bytes as u64)),
            _ => {
                let message = format!("an alignment must be a power of two, up to {MAX_ALIGNMENT}");
                Err(Code::InvalidType.at(self.span(id), message))
            }
        }
    }

    /// Notes the alignment that a variable asks for. As with gcc, `packed` does nothing here.
    pub fn attributes(&mut self, id: DeclId) {
        let Some(bytes) = self.packing(id).at_least else { return };
        if self.role(id) == Role::Typedef {
            let (span, instead) =
                (self.ast.decls[id].name.span, "put it after `struct`, or on the variable");
            return self.reporter.error(not_in_language(span, "`aligned` on a `typedef`", instead));
        }
        let known = self.facts.alignments.entry(self.facts.declared[id].first).or_default();
        *known = bytes.max(*known);
    }

    /// The width of `member`, which has the type `ty`, if it is a bit-field.
    pub fn width(&mut self, member: DeclId, ty: Ty) -> Result<Option<u8>> {
        let Some(&written) = self.ast.widths.get(&member) else { return Ok(None) };
        let width = self.constant_integer(written, "the width of a bit-field")?;
        let least = i64::from(!self.ast.decls[member].name.text.is_empty());
        let most = if ty.unqualified() == Ty::BOOL { 1 } else { i64::from(ty.as_number().width()) };
        let message = if !ty.is_integer() {
            format!("a bit-field must be an integer, not a `{}`", self.spell(ty))
        } else if !(least..=most).contains(&width) {
            format!("this bit-field can have from {least} to {most} bits, not {width}")
        } else {
            return Ok(Some(width as u8));
        };
        Err(Code::InvalidType.at(self.span(written), message))
    }

    /// Notes how to read the member `id`, and returns the type of its value. A bit-field is an `int`
    /// or a `long` if that can hold all its values.
    pub fn field(&mut self, id: ExprId, base: ExprId, name: &str) -> Ty {
        let (whole, types) = (self.facts.type_of[base], &self.facts.types);
        let member = types.member(whole, name).expect("the member has been found");
        let is_packed = |(record, _, _)| types.record(record).is_some_and(|it| it.is_packed);
        // What is no place, such as the value of `?:`, may stand for a part of a packed structure.
        let may_be_packed =
            !self.facts.fields.is_empty() && (self.is_field(base) || !self.is_place(base));
        if member.bits.is_some() || may_be_packed || types.member_path(whole, name).any(is_packed) {
            self.facts.fields.insert(id, (member.ty, member.bits));
        }
        let promoted = match member.bits.map(|bits| bits.width) {
            Some(..32) => Ty::INT,
            Some(32) if member.ty.is_signed() => Ty::INT,
            Some(32) => Ty::UINT,
            Some(33..64) => Ty::LONG,
            _ => member.ty,
        };
        promoted.qualified_as(member.ty)
    }

    /// gcc takes an unsigned bit-field of 33 to 63 bits for a type of just that many. So the operation
    /// `id` wraps there, unless another of its `operands` is wider.
    pub fn note_precision(&mut self, id: ExprId, operands: &[ExprId]) {
        if !self.facts.fields.is_empty()
            && let Some(bits @ 33..64) =
                operands.iter().map(|&operand| self.precision(operand)).max()
        {
            self.facts.precisions.insert(id, bits);
        }
    }

    fn precision(&self, id: ExprId) -> u8 {
        let (id, ty) = (self.facts.bare(self.ast, id), self.facts.type_of[id]);
        match (self.ast.exprs[id].kind, self.facts.fields.get(&id)) {
            _ if !ty.is_integer() => 64,
            _ if ty.as_number().width() < 64 => 32,
            (_, Some(&(declared, Some(bits)))) if !declared.is_signed() => bits.width,
            (ExprKind::Assign { target, .. } | ExprKind::Step { target, .. }, _) => {
                self.precision(target)
            }
            _ => self.facts.precisions.get(&id).copied().unwrap_or(64),
        }
    }

    /// An element of an array in a packed structure may not be aligned either.
    pub fn inherit_packing(&mut self, element: ExprId, base: ExprId) {
        if self.is_field(base) && !self.facts.types.is_pointer(self.facts.type_of[base]) {
            self.facts.fields.insert(element, (self.facts.type_of[element], None));
        }
    }

    fn is_field(&self, id: ExprId) -> bool {
        self.facts.fields.contains_key(&self.facts.bare(self.ast, id))
    }

    /// A bit-field has no `what`, which is an address or a size.
    pub fn refuse_bit_field(&self, id: ExprId, what: &str) -> Result<()> {
        match self.facts.fields.get(&self.facts.bare(self.ast, id)) {
            Some((_, Some(_))) => {
                Err(Code::InvalidType.at(self.span(id), format!("a bit-field has no {what}")))
            }
            _ => Ok(()),
        }
    }
}
