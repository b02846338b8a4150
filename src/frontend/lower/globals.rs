//! What lives as long as the program: global and `static` variables, functions and strings. Each
//! gets its place in the module when it is first mentioned.

use super::Lowering;
use super::link_names::link_name;
use crate::dialect::Rule;
use crate::frontend::arithmetic::{bits, convert, number};
use crate::frontend::ast::{DeclId, Expr, ExprId, ExprKind, Ty};
use crate::frontend::facts::{self, Address, Declared, Initial};
use crate::frontend::types::Bits;
use crate::ir::{Align, FuncId, Function, Global, Linkage, Piece, Signature, Value};
use crate::support::source::Span;

/// Adds the bytes of a bit-field. It may share the first with the bit-field before it.
fn add_bits(pieces: &mut Vec<Piece>, start: u32, field: Bits, value: Value) {
    let bytes = (u128::from(bits(value)) << field.shift).to_le_bytes();
    for (offset, (mask, byte)) in (start..).zip(field.masks().zip(bytes)) {
        let earlier =
            pieces.pop_if(|last| last.offset == offset).map_or(0, |last| bits(last.value));
        pieces.push(Piece::number(offset, number(Ty::CHAR, earlier | u64::from(byte & mask))));
    }
}

impl<'a> Lowering<'a> {
    /// `id` is the first declaration.
    #[inline]
    pub(super) fn address_of(&mut self, id: DeclId) -> Value {
        self.addresses[id].unwrap_or_else(|| {
            let address = self.declare(id);
            *self.addresses[id].insert(address)
        })
    }

    fn declare(&mut self, id: DeclId) -> Value {
        let (name, Declared { ty, linkage, is_defined, is_inline, .. }) =
            (self.ast.decls[id].name, self.facts.declared[id]);
        if !is_defined {
            return self.import(name.text, ty, name.span);
        }
        let is_internal = linkage != facts::Linkage::External || is_inline && name.text != "main";
        let link_name = match linkage {
            facts::Linkage::None => {
                self.private_name(if name.text.is_empty() { "literal" } else { name.text })
            }
            _ => link_name(name.text, self.facts.imports.contains(name.text)),
        };
        if let Some(signature) = self.facts.types.signature(ty) {
            let lowered = self.signature(signature);
            let function = self.new_function(link_name, &lowered, name.span);
            self.describe_passing(Value::Function(function), signature);
            self.module.functions[function].is_internal = is_internal;
            return Value::Function(function);
        }
        let linkage = if is_internal { Linkage::Internal } else { Linkage::External };
        let global = self.new_global(link_name, ty, linkage, name.span);
        if let Value::Global(global) = global {
            self.module.globals[global].align = self.variable_align(ty, Some(id));
        }
        global
    }

    /// With two dots, it can be no other name.
    fn private_name(&self, name: &str) -> String {
        let owner = Some(&*self.layout.function.name).filter(|owner| !owner.is_empty());
        format!("{}.{name}.{}", owner.unwrap_or("toyc"), self.module.globals.len())
    }

    pub(super) fn import(&mut self, name: &'a str, ty: Ty, span: Span) -> Value {
        if let Some(signature) = self.facts.types.signature(ty) {
            let lowered = self.signature(signature);
            let function = self.import_function(name, &lowered, span);
            self.describe_passing(function, signature);
            return function;
        }
        self.imports.get(name).copied().unwrap_or_else(|| {
            let global = self.new_global(
                name.into(),
                if ty.is_void() { Ty::CHAR } else { ty },
                Linkage::Imported,
                span,
            );
            self.imports.insert(name, global);
            global
        })
    }

    fn new_global(&mut self, name: String, ty: Ty, linkage: Linkage, span: Span) -> Value {
        let lowered = self.ty(ty);
        let global = Global {
            align: self.variable_align(ty, None),
            ..Global::new(&mut self.module.types, name, lowered, span)
        };
        Value::Global(self.module.globals.push(Global {
            linkage,
            is_constant: ty.is_const(),
            ..global
        }))
    }

    /// Equal strings share their memory.
    pub(super) fn string(&mut self, id: ExprId, text: usize) -> Value {
        let (ty, units) = (self.facts.type_of[id], &self.ast.strings[text].units[..]);
        self.strings.get(&(ty, units)).copied().unwrap_or_else(|| {
            let name = format!("toyc.string.{}", self.module.globals.len());
            let global = self.new_global(
                name,
                ty.const_if(true),
                Linkage::Internal,
                self.ast.exprs[id].span,
            );
            self.set_initial(global, &[Initial { ty, value: id, ..Initial::default() }]);
            self.strings.insert((ty, units), global);
            global
        })
    }

    pub(super) fn set_initial(&mut self, global: Value, initial: &[Initial]) {
        let mut pieces = Vec::with_capacity(initial.len());
        for &Initial { offset, ty, value, bits } in initial {
            match self.characters(ty, value) {
                Some(characters) => {
                    pieces.extend(characters.map(|(at, value)| Piece::number(offset + at, value)))
                }
                None if let Some(bits) =
                    bits.filter(|_| ty.is_integer() && self.facts.constants[value].is_some()) =>
                {
                    add_bits(&mut pieces, offset, bits, self.piece(ty, value).value)
                }
                None => pieces.push(Piece { offset, ..self.piece(ty, value) }),
            }
        }
        // A designator may replace a character of a string.
        if !pieces.is_sorted_by(|a, b| a.offset < b.offset) {
            pieces.reverse();
            pieces.sort_by_key(|piece| piece.offset);
            pieces.dedup_by_key(|piece| piece.offset);
        }
        pieces.retain(|piece| piece.value.number_type().is_none() || bits(piece.value) != 0);
        let Value::Global(global) = global else { unreachable!("this is a variable") };
        self.module.globals[global].initial = pieces;
    }

    /// With their offsets, if `value` is a string that fills the array `ty`.
    pub(super) fn characters(
        &self,
        ty: Ty,
        value: ExprId,
    ) -> Option<impl Iterator<Item = (u32, Value)> + use<'a>> {
        let (element, _) = self.facts.types.array(ty)?;
        let ExprKind::String(text) = self.ast.exprs[self.facts.bare(self.ast, value)].kind else {
            return None;
        };
        let offsets = (0..self.size_of(ty) as u32).step_by(self.size_of(element) as usize);
        Some(offsets.zip(
            self.ast.strings[text].units.iter().map(move |&unit| number(element, unit.into())),
        ))
    }

    fn piece(&mut self, ty: Ty, value: ExprId) -> Piece {
        if let Some(constant) = self.facts.constants[value] {
            return Piece::number(0, convert(constant, self.facts.type_of[value], ty));
        }
        match self.facts.constant_address(self.ast, value).expect("the checker requires a constant")
        {
            Address { root: None, offset } => Piece::number(0, number(ty, offset as u64)),
            Address { root: Some(root), offset } => {
                Piece { offset: 0, value: self.root(root), addend: offset as i32 }
            }
        }
    }

    /// The address of a name, a string or a compound literal, with the type that it has in the module.
    pub(super) fn root(&mut self, id: ExprId) -> Value {
        let Expr { kind, span } = self.ast.exprs[id];
        match (kind, self.facts.bindings[id]) {
            (_, Some(decl)) => self.address_of(decl),
            (ExprKind::Name("putf"), _) => self.import("printf", self.facts.type_of[id], span),
            (ExprKind::Name(name), _) => self.import(name, self.facts.type_of[id], span),
            (ExprKind::String(text), _) => self.string(id, text),
            (ExprKind::Compound(decl), _) => self.compound_literal(decl),
            _ => unreachable!("this has no address of its own"),
        }
    }

    pub(super) fn import_function(
        &mut self,
        name: &'a str,
        signature: &Signature,
        span: Span,
    ) -> Value {
        self.imports.get(name).copied().unwrap_or_else(|| {
            let function = Value::Function(self.new_function(name.into(), signature, span));
            self.imports.insert(name, function);
            function
        })
    }

    pub(super) fn new_function(
        &mut self,
        name: String,
        signature: &Signature,
        span: Span,
    ) -> FuncId {
        self.module.add_function(Function { name, span, ..Function::declared("", signature) })
    }

    /// `None` if the IR's type is aligned enough. On x86-64, an array variable of 16 bytes or more
    /// is aligned to 16. SysY cannot tell.
    pub(super) fn variable_align(&mut self, ty: Ty, var: Option<DeclId>) -> Option<Align> {
        let (lowered, types) = (self.ty(ty), &self.facts.types);
        let is_large_array = self.dialect.follows(Rule::DeclarationsOfC)
            && types.array(ty).is_some()
            && types.size(ty) >= Some(16);
        let asked = var.and_then(|var| self.facts.alignments.get(&var).copied());
        let bytes =
            asked.unwrap_or(1).max(types.align(ty)).max(if is_large_array { 16 } else { 1 });
        Align::beyond(&self.module.types, lowered, bytes)
    }

    pub(super) fn global_variable(&mut self, id: DeclId) {
        let first = self.facts.declared[id].first;
        let Declared { is_defined, is_only_a_value, .. } = self.facts.declared[first];
        if is_defined && !is_only_a_value {
            let address = self.address_of(first);
            if self.ast.decls[id].init.is_some() {
                self.set_initial(address, &self.facts.initial[first]);
            }
        }
    }

    /// A later declaration may have said more about the type than the expression `id` knows.
    pub(super) fn global_address(&mut self, id: ExprId) -> Value {
        let address = self.root(id);
        self.pointing_to(address, self.facts.type_of[id], self.ast.exprs[id].span)
    }
}
