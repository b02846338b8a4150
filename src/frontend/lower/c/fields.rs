//! Reads and writes bit-fields, and the members of packed structures.
//!
//! A `load` or a `store` promises that its address suits its type, and these may lie anywhere. So
//! they are taken apart into bytes, which need no alignment, with shifts and masks.

use crate::frontend::arithmetic::number;
use crate::frontend::ast::*;
use crate::frontend::lower::{Lowering, Typed};
use crate::frontend::types::Bits;
use crate::ir::{CastOp, Value};
use crate::support::source::Span;

/// A scalar of type `ty`, in some bits from the byte at `address` on.
#[derive(Clone, Copy)]
pub struct Field {
    pub address: Value,
    pub ty: Ty,
    pub bits: Bits,
}

impl Field {
    /// The type in which its bits are put together.
    fn word(self) -> Ty {
        if self.ty.as_number().width() == 64 { Ty::ULONG } else { Ty::UINT }
    }
}

impl Lowering<'_> {
    /// `None` if the place `id`, which is at `address`, is an ordinary one.
    pub fn field(&self, id: ExprId, address: Value) -> Option<Field> {
        let &(ty, bits) = self.facts.fields.get(&self.facts.bare(self.ast, id))?;
        let bits = bits.unwrap_or(Bits::all(ty));
        self.facts.types.is_scalar(ty).then_some(Field { address, ty, bits })
    }

    /// Returns its value as one of type `to`.
    pub fn read_field(&mut self, field: Field, to: Ty, span: Span) -> Value {
        let (word, mut all) = (field.word(), None);
        for index in 0..field.bits.masks().count() {
            let address = self.byte_at(field.address, index as u64, span);
            let byte = (self.load(address, span), Ty::CHAR.unsigned());
            let byte = self.convert(byte, word, span);
            let part =
                self.shifted(byte, word, 8 * index as i32 - i32::from(field.bits.shift), span);
            all = Some(
                all.map_or(part, |all| self.arithmetic(BinaryOp::BitOr, word, [all, part], span)),
            );
        }
        self.value_of_bits(all.expect("a field has a bit"), field, to, span)
    }

    /// Returns what the field then holds, as a value of type `to`.
    pub fn write_field(&mut self, value: Typed, field: Field, to: Ty, span: Span) -> Value {
        let (word, byte) = (field.word(), Ty::CHAR.unsigned());
        let value = self.convert(value, field.ty, span);
        let bits = match field.ty.is_floating() {
            true => self.cast(CastOp::BitCast, value, word.as_number(), span),
            false => self.convert((value, field.ty), word, span),
        };
        for (index, mask) in field.bits.masks().enumerate() {
            let address = self.byte_at(field.address, index as u64, span);
            let part =
                self.shifted(bits, word, i32::from(field.bits.shift) - 8 * index as i32, span);
            let mut new = self.convert((part, word), byte, span);
            if mask != u8::MAX {
                let old = self.load(address, span);
                let parts = [(old, !mask), (new, mask)].map(|(value, mask)| {
                    self.arithmetic(
                        BinaryOp::BitAnd,
                        byte,
                        [value, number(byte, mask.into())],
                        span,
                    )
                });
                new = self.arithmetic(BinaryOp::BitOr, byte, parts, span);
            }
            self.at(span).store(new, address);
        }
        self.value_of_bits(bits, field, to, span)
    }

    /// The operation `id`, which wraps at the width of a bit-field.
    pub fn bit_field_operation(
        &mut self,
        id: ExprId,
        op: BinaryOp,
        operands: [Typed; 2],
        span: Span,
    ) -> Typed {
        let operands = operands.map(|operand| self.wrapped(id, operand, span));
        let result = self.binary(op, operands, span);
        if op.is_comparison() { result } else { self.wrapped(id, result, span) }
    }

    /// Drops the bits of `value` that are beyond the precision of the operation `id`.
    pub fn wrapped(&mut self, id: ExprId, value: Typed, span: Span) -> Typed {
        let Some(&bits) = self.facts.precisions.get(&id) else { return value };
        let operands = [self.convert(value, Ty::LONG, span), number(Ty::LONG, (1 << bits) - 1)];
        (self.arithmetic(BinaryOp::BitAnd, Ty::LONG, operands, span), Ty::LONG)
    }

    /// The field's bits are the lowest of `bits`. The others are replaced by its sign, or by zeros.
    fn value_of_bits(&mut self, bits: Value, field: Field, to: Ty, span: Span) -> Value {
        if field.ty.is_floating() {
            return self.cast(CastOp::BitCast, bits, field.ty.as_number(), span);
        }
        let word = if field.ty.is_signed() { field.ty.promoted() } else { field.word() };
        let spare = word.as_number().width() as i32 - i32::from(field.bits.width);
        let highest = self.shifted(bits, word, spare, span);
        let value = self.shifted(highest, word, -spare, span);
        self.convert((value, word), to, span)
    }

    /// To the left, or to the right if `places` is negative.
    fn shifted(&mut self, value: Value, ty: Ty, places: i32, span: Span) -> Value {
        let op = if places > 0 { BinaryOp::Shl } else { BinaryOp::Shr };
        let operands = [value, number(ty, places.unsigned_abs().into())];
        if places == 0 { value } else { self.arithmetic(op, ty, operands, span) }
    }
}
