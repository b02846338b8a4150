//! Converts values from one type to another.

use super::{Lowering, Typed};
use crate::frontend::arithmetic::{self, cast};
use crate::frontend::ast::{BinaryOp, Ty};
use crate::ir::{CastOp, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    #[inline]
    pub(super) fn convert(&mut self, (value, from): Typed, to: Ty, span: Span) -> Value {
        if from.index() == to.index() { value } else { self.change_type(value, from, to, span) }
    }

    fn change_type(&mut self, value: Value, from: Ty, to: Ty, span: Span) -> Value {
        let lowered = self.value_type(to);
        match (from.is_number(), to.is_number()) {
            _ if to.is_void() => Value::Undef(Type::VOID),
            (true, true) if value.number_type().is_some() => arithmetic::convert(value, from, to),
            _ if to.unqualified() == Ty::BOOL => {
                let truth = self.test(BinaryOp::Ne, (value, from), span);
                self.cast(CastOp::ZExt, truth, lowered, span)
            }
            (true, true) => cast(from, to).map_or(value, |op| self.cast(op, value, lowered, span)),
            (true, false) => self.integer_to_pointer((value, from), lowered, span),
            (false, true) => self.cast(CastOp::PtrToInt, value, lowered, span),
            (false, false) => self.cast_pointer(value, lowered, span),
        }
    }

    pub(super) fn integer_to_pointer(&mut self, integer: Typed, to: Type, span: Span) -> Value {
        match self.convert(integer, Ty::LONG, span) {
            address if address.integer() == Some(0) => Value::zero(to),
            address => self.cast(CastOp::IntToPtr, address, to, span),
        }
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Value, to: Type, span: Span) -> Value {
        self.at(span).cast(op, value, to)
    }

    pub(super) fn cast_pointer(&mut self, pointer: Value, to: Type, span: Span) -> Value {
        match pointer {
            Value::Null(_) => Value::Null(to),
            _ if self.type_of(pointer) == to => pointer,
            _ => self.cast(CastOp::BitCast, pointer, to, span),
        }
    }

    pub(super) fn pointing_to(&mut self, pointer: Value, target: Ty, span: Span) -> Value {
        let to = self.pointer_to(target);
        self.cast_pointer(pointer, to, span)
    }
}
