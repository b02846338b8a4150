//! Lowers arithmetic on pointers.

use smallvec::smallvec;

use crate::frontend::ast::*;
use crate::frontend::lower::{Lowering, Typed};
use crate::ir::{self, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    /// A comparison gives an `i1`.
    pub fn pointer_operation(&mut self, op: BinaryOp, operands: [Typed; 2], span: Span) -> Typed {
        let [(lhs, a), (rhs, b)] = operands;
        let values = match (a.is_number(), b.is_number()) {
            (false, false) if op == BinaryOp::Sub => {
                return (self.pointer_difference(operands, span), Ty::LONG);
            }
            (is_swapped, _) if !op.is_comparison() => {
                return (self.pointer_sum(op, operands, span), if is_swapped { b } else { a });
            }

            (true, _) => [self.integer_to_pointer((lhs, a), self.type_of(rhs), span), rhs],
            (_, true) => [lhs, self.integer_to_pointer((rhs, b), self.type_of(lhs), span)],
            _ => [lhs, self.cast_pointer(rhs, self.type_of(lhs), span)],
        };
        (self.arithmetic(op, Ty::ULONG, values, span), Ty::INT)
    }

    /// A pointer plus or minus an integer.
    pub fn pointer_sum(&mut self, op: BinaryOp, [a, b]: [Typed; 2], span: Span) -> Value {
        let ((pointer, own), index) = if a.1.is_integer() { (b, a) } else { (a, b) };
        let (mut index, ty) = self.index(index, span);
        if op == BinaryOp::Sub {
            index = match index.integer() {
                Some(constant) => Value::int_of(ty.as_number(), constant.wrapping_neg()),
                None => self.arithmetic(op, ty, [Value::zero(ty.as_number()), index], span),
            };
        }
        match self.facts.types.target(own).filter(|&it| self.facts.types.has_variable_size(it)) {
            Some(target) => self.step_over(pointer, target, (index, ty), span),
            None => self.gep(pointer, smallvec![index], span),
        }
    }

    /// In elements.
    fn pointer_difference(&mut self, pointers: [Typed; 2], span: Span) -> Value {
        let target = self.facts.types.target(pointers[0].1).expect("this is a pointer");
        let addresses = pointers.map(|pointer| self.convert(pointer, Ty::LONG, span));
        let bytes = self.arithmetic(BinaryOp::Sub, Ty::LONG, addresses, span);
        let divisor = match self.facts.types.has_variable_size(target) {
            true => self.variable_size(target, span),
            false => Value::int_of(
                Ty::LONG.as_number(),
                self.facts.types.size(target).unwrap_or(1) as i64,
            ),
        };
        match divisor.integer() {
            Some(0 | 1) => bytes,
            // Nothing remains, so a shift rounds rightly.
            Some(size) if size.count_ones() == 1 => {
                self.at(span).binary_with(ir::BinaryOp::AShr, bytes, size.ilog2().into())
            }
            _ => self.arithmetic(BinaryOp::Div, Ty::LONG, [bytes, divisor], span),
        }
    }
}
