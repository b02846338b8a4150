//! Lowers expressions to values, from left to right.

use smallvec::smallvec;

use super::{Lowering, Typed};
use crate::frontend::arithmetic::{Instruction, instruction, number, operand_type};
use crate::frontend::ast::{BinaryOp, Expr, ExprId, ExprKind, Link, Ty, UnaryOp};
use crate::ir::{CastOp, InstKind, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn typed(&mut self, id: ExprId) -> Typed {
        (self.expression(id), self.facts.type_of[id])
    }

    pub(super) fn expression(&mut self, id: ExprId) -> Value {
        let id = self.facts.bare(self.ast, id);
        let (&Expr { kind, span }, ty) = (&self.ast.exprs[id], self.facts.type_of[id]);
        if let Some(constant) = self.facts.constants[id] {
            return if ty.is_number() {
                constant
            } else {
                self.convert((constant, Ty::LONG), ty, span)
            };
        }
        match kind {
            ExprKind::Call { callee, args } => self.call(id, callee, &self.ast[args]),
            ExprKind::AddressOf(place) => self.address(place),
            ExprKind::Unary { op, operand } => {
                let value = self.typed(operand);
                self.unary(op, value, span)
            }
            ExprKind::Cast { operand, .. } => {
                let value = self.typed(operand);
                self.convert(value, ty, span)
            }
            ExprKind::Assign { op, target, value } => self.assignment(op, target, value, span),
            ExprKind::Step { op, target, .. } if self.facts.sign_pairs.contains(&id) => {
                let sign = if op == BinaryOp::Add { UnaryOp::Plus } else { UnaryOp::Minus };
                (0..2).fold(self.expression(target), |value, _| self.unary(sign, (value, ty), span))
            }
            ExprKind::Step { op, is_prefix, target } => self.step(op, is_prefix, target, span),
            ExprKind::Conditional { condition, if_true, if_false } => {
                self.choice(id, condition, [if_true, if_false])
            }
            ExprKind::Binary { op, .. } if op.is_logical() => self.condition_as_value(id),
            ExprKind::Binary { .. } => {
                let is_computed =
                    |link: Link| !link.op.is_logical() && self.facts.constants[link.id].is_none();
                let (first, links) = self.ast.chain(id, is_computed);
                let join = |lowering: &mut Self, lhs, Link { id, op, rhs }| {
                    let rhs = lowering.typed(rhs);
                    (
                        lowering.binary(op, [lhs, rhs], lowering.ast.exprs[id].span).0,
                        lowering.facts.type_of[id],
                    )
                };
                links.into_iter().fold(self.typed(first), |lhs, link| join(self, lhs, link)).0
            }
            _ => {
                let address = self.address(id);
                match self.facts.types.array(ty) {
                    Some(_) => self.gep(address, smallvec![Value::Int(0); 2], span),
                    None if self.facts.types.is_scalar(ty) => self.load(address, span),
                    None => address,
                }
            }
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: Typed, span: Span) -> Value {
        if op == UnaryOp::Not {
            let is_zero = self.test(BinaryOp::Eq, operand, span);
            return self.cast(CastOp::ZExt, is_zero, Type::I32, span);
        }
        let ty = operand.1.promoted();
        let value = self.convert(operand, ty, span);
        match op {
            // 0.0 - x would turn 0.0 into 0.0, not -0.0.
            UnaryOp::Minus if ty.is_floating() => {
                self.builder.emit(InstKind::FNeg(value), ty.as_number(), span)
            }
            UnaryOp::Minus => self.arithmetic(BinaryOp::Sub, ty, [number(ty, 0), value], span),
            UnaryOp::BitNot => {
                self.arithmetic(BinaryOp::BitXor, ty, [value, number(ty, u64::MAX)], span)
            }
            _ => value,
        }
    }

    /// Compares a scalar with zero.
    pub(super) fn test(&mut self, op: BinaryOp, (value, ty): Typed, span: Span) -> Value {
        self.arithmetic(op, ty, [value, Value::zero(self.type_of(value))], span)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, operands: [Typed; 2], span: Span) -> Typed {
        let [(lhs, a), (rhs, b)] = operands;
        let (ty, values) = match (a.is_number(), b.is_number()) {
            _ if op == BinaryOp::Comma => return operands[1],
            (true, true) => {
                let ty = operand_type(op, a, b);
                (ty, operands.map(|operand| self.convert(operand, ty, span)))
            }
            (false, false) if op == BinaryOp::Sub => {
                return (self.pointer_difference(operands, span), Ty::LONG);
            }
            (is_swapped, _) if !op.is_comparison() => {
                return (self.pointer_sum(op, operands, span), if is_swapped { b } else { a });
            }
            // A number that is compared with a pointer is 0.
            (true, false) => (b, [Value::zero(self.type_of(rhs)), rhs]),
            (false, true) => (a, [lhs, Value::zero(self.type_of(lhs))]),
            (false, false) => (a, [lhs, self.cast_pointer(rhs, self.type_of(lhs), span)]),
        };
        let result = self.arithmetic(op, ty, values, span);
        if op.is_comparison() {
            (self.cast(CastOp::ZExt, result, Type::I32, span), Ty::INT)
        } else {
            (result, ty)
        }
    }

    /// One instruction on two values of type `ty`. A comparison gives an `i1`.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        [lhs, rhs]: [Value; 2],
        span: Span,
    ) -> Value {
        match instruction(op, ty) {
            Instruction::Binary(op) => {
                self.builder.emit(InstKind::Binary { op, lhs, rhs }, ty.as_number(), span)
            }
            Instruction::Compare(predicate) => {
                self.builder.emit(InstKind::Compare { predicate, lhs, rhs }, Type::I1, span)
            }
        }
    }
}
