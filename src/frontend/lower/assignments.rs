//! Lowers the expressions that change a variable.

use super::{Lowering, Typed};
use crate::frontend::ast::{BinaryOp, ExprId, Ty};
use crate::ir::{Callee, InstKind, MemoryOp, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    /// As in C++17, the value comes before the target's subscripts, which are evaluated once.
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Value {
        let value = self.typed(value);
        let place = (self.address(target), self.facts.type_of[target]);
        match op {
            Some(op) => self.update(place, op, value, span).1,
            None => self.assign(value, place, span),
        }
    }

    /// `++` or `--`.
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        is_prefix: bool,
        target: ExprId,
        span: Span,
    ) -> Value {
        let place = (self.address(target), self.facts.type_of[target]);
        let (old, new) = self.update(place, op, (Value::Int(1), Ty::INT), span);
        if is_prefix { new } else { old }
    }

    /// Returns the old value and the new.
    fn update(&mut self, place: Typed, op: BinaryOp, operand: Typed, span: Span) -> (Value, Value) {
        let old = self.load(place.0, span);
        let new = self.binary(op, [(old, place.1), operand], span);
        (old, self.assign(new, place, span))
    }

    /// Stores `value`, converted to the type of the place, and returns that.
    pub(super) fn assign(&mut self, value: Typed, (address, ty): Typed, span: Span) -> Value {
        if self.is_record(ty) {
            self.memory_op(MemoryOp::Move, address, value.0, self.size_of(ty), span);
            return address;
        }
        let value = self.convert(value, ty, span);
        self.builder.store(value, address, span);
        value
    }

    /// `source` is an address, or the byte to set.
    pub(super) fn memory_op(
        &mut self,
        op: MemoryOp,
        target: Value,
        source: Value,
        bytes: u64,
        span: Span,
    ) {
        let target = self.pointing_to(target, Ty::CHAR, span);
        let source =
            if op == MemoryOp::Move { self.pointing_to(source, Ty::CHAR, span) } else { source };
        let args = vec![target, source, Value::int_of(Type::I64, bytes as i64), Value::Bool(false)];
        let callee = Callee::Direct(self.module.memory_intrinsic(op));
        self.builder.emit(InstKind::Call { callee, args }, Type::VOID, span);
    }
}
