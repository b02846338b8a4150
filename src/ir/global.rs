//! Global variables, and what they hold at the start.

use super::{Align, Function, GlobalId, Module, Type, Types, Value};
use crate::support::source::Span;

#[derive(Clone)]
pub(crate) struct Global {
    pub name: String,
    /// The type of the contents. As a value, a global is a pointer to it.
    pub ty: Type,
    pub pointer_ty: Type,
    pub align: Option<Align>,
    pub linkage: Linkage,
    pub is_constant: bool,
    /// The scalars that do not start as zero, in the order of their offsets. A huge array of zeros
    /// thus costs nothing. They need not be the type's own scalars, as in a union.
    pub initial: Vec<Piece>,
    pub span: Span,
}

impl Global {
    /// A variable that starts as zeros, and that other files can see.
    pub fn new(types: &mut Types, name: String, ty: Type, span: Span) -> Global {
        let (pointer_ty, linkage, initial) = (types.pointer_to(ty), Linkage::External, Vec::new());
        Global { name, ty, pointer_ty, align: None, linkage, is_constant: false, initial, span }
    }
}

impl Module {
    /// What a load of `ty` from within a global gives at the start, if a constant can say that.
    pub fn initial_value(&self, id: GlobalId, offset: u32, ty: Type) -> Option<Value> {
        let global = Some(&self.globals[id]).filter(|it| it.linkage != Linkage::Imported)?;
        let (start, end) = (u64::from(offset), u64::from(offset) + self.types.access_size(ty));
        let after = &global.initial
            [global.initial.partition_point(|piece| piece.end(&self.types) <= start)..];
        let mut bits = 0;
        for piece in after.iter().take_while(|piece| u64::from(piece.offset) < end) {
            let Some(own) = piece.value.all_bits() else {
                let is_exact =
                    (piece.offset, piece.addend, self.type_of(&Function::default(), piece.value))
                        == (offset, 0, ty);
                return is_exact.then_some(piece.value);
            };
            bits |= own >> (8 * offset.saturating_sub(piece.offset))
                << (8 * piece.offset.saturating_sub(offset));
        }
        Value::from_bits(ty, bits)
            .or((bits == 0 && self.types.is_pointer(ty)).then_some(Value::Null(ty)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linkage {
    External,
    /// Other files cannot see it: C's `static`.
    Internal,
    /// Another file defines it.
    Imported,
}

/// A number, or the address of a global or function plus `addend` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// In bytes.
    pub offset: u32,
    pub value: Value,
    pub addend: i32,
}

impl Piece {
    pub fn number(offset: u32, value: Value) -> Piece {
        Piece { offset, value, addend: 0 }
    }

    pub fn size(&self, types: &Types) -> u64 {
        types.access_size(self.value.number_type().unwrap_or(Type::PTR))
    }

    pub fn end(&self, types: &Types) -> u64 {
        u64::from(self.offset) + self.size(types)
    }
}
