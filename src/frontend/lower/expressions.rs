//! Lowers expressions to values, from left to right.

use super::{Lowering, constant_value, scalar_type, zero};
use crate::frontend::ast::{BinaryOp, Constant, Expr, ExprId, ExprKind, Link, Scalar, UnaryOp};
use crate::ir::{self, CastOp, InstKind, Predicate, Type, Value};
use crate::support::source::Span;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, id: ExprId) -> Value {
        if let Some(constant) = self.facts.constants[id] {
            return constant_value(constant);
        }
        let Expr { ref kind, span } = self.ast.exprs[id];
        match *kind {
            ExprKind::Number(_) | ExprKind::String(_) => {
                unreachable!("a literal is constant or a format")
            }
            ExprKind::Paren(inner) => self.expression(inner),
            ExprKind::Variable { .. } => {
                let address = self.address(id);
                match self.module.types.element(self.pointee_of(address)) {
                    Some(_) => self.first_element(address, span),
                    None => self.load(address, span),
                }
            }
            ExprKind::Call { args, .. } => self.call(id, &self.ast[args]),
            ExprKind::Unary { op, operand } => {
                let value = self.expression(operand);
                self.unary(op, value, span)
            }
            ExprKind::Cast { to, operand } => {
                let value = self.expression(operand);
                self.convert(value, scalar_type(to), span)
            }
            ExprKind::Assign { op, target, value } => self.assignment(op, target, value, span),
            ExprKind::Step { op, target, .. } if self.facts.sign_pairs.contains(&id) => {
                self.two_signs(op, target, span)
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
                links.iter().fold(self.expression(first), |lhs, link| {
                    let rhs = self.expression(link.rhs);
                    self.binary(link.op, lhs, rhs, self.ast.exprs[link.id].span)
                })
            }
        }
    }

    fn two_signs(&mut self, op: BinaryOp, operand: ExprId, span: Span) -> Value {
        let sign = if op == BinaryOp::Add { UnaryOp::Plus } else { UnaryOp::Minus };
        [sign; 2]
            .into_iter()
            .fold(self.expression(operand), |value, sign| self.unary(sign, value, span))
    }

    fn unary(&mut self, op: UnaryOp, value: Value, span: Span) -> Value {
        let ty = self.type_of(value);
        match op {
            UnaryOp::Plus => value,
            // 0.0 - x would turn 0.0 into 0.0, not -0.0.
            UnaryOp::Minus if ty == Type::FLOAT => {
                self.builder.emit(InstKind::FNeg(value), ty, span)
            }
            UnaryOp::Minus => self.binary(BinaryOp::Sub, zero(ty), value, span),
            UnaryOp::BitNot => self.binary(BinaryOp::BitXor, value, Value::Int(-1), span),
            UnaryOp::Not => self.binary(BinaryOp::Eq, value, zero(ty), span),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value, span: Span) -> Value {
        let (for_int, for_float) = match op {
            BinaryOp::Add => (ir::BinaryOp::Add, ir::BinaryOp::FAdd),
            BinaryOp::Sub => (ir::BinaryOp::Sub, ir::BinaryOp::FSub),
            BinaryOp::Mul => (ir::BinaryOp::Mul, ir::BinaryOp::FMul),
            BinaryOp::Div => (ir::BinaryOp::SDiv, ir::BinaryOp::FDiv),
            BinaryOp::Rem => (ir::BinaryOp::SRem, ir::BinaryOp::SRem),
            BinaryOp::BitAnd => (ir::BinaryOp::And, ir::BinaryOp::And),
            BinaryOp::BitOr => (ir::BinaryOp::Or, ir::BinaryOp::Or),
            BinaryOp::BitXor => (ir::BinaryOp::Xor, ir::BinaryOp::Xor),
            BinaryOp::Shl => (ir::BinaryOp::Shl, ir::BinaryOp::Shl),
            BinaryOp::Shr => (ir::BinaryOp::AShr, ir::BinaryOp::AShr),
            BinaryOp::Comma => return rhs,
            _ => {
                let value = self.compare(op, lhs, rhs, span);
                return self.builder.emit(
                    InstKind::Cast { op: CastOp::ZExt, value },
                    Type::I32,
                    span,
                );
            }
        };
        let (ty, [lhs, rhs]) = self.convert_to_common_type([lhs, rhs], span);
        let op = if ty == Type::FLOAT { for_float } else { for_int };
        self.builder.emit(InstKind::Binary { op, lhs, rhs }, ty, span)
    }

    /// Gives an `i1`. As in C, only `!=` holds for a NaN.
    pub(super) fn compare(&mut self, op: BinaryOp, lhs: Value, rhs: Value, span: Span) -> Value {
        let (for_int, for_float) = match op {
            BinaryOp::Eq => (Predicate::Eq, Predicate::Oeq),
            BinaryOp::Ne => (Predicate::Ne, Predicate::Une),
            BinaryOp::Lt => (Predicate::Slt, Predicate::Olt),
            BinaryOp::Le => (Predicate::Sle, Predicate::Ole),
            BinaryOp::Gt => (Predicate::Sgt, Predicate::Ogt),
            BinaryOp::Ge => (Predicate::Sge, Predicate::Oge),
            _ => unreachable!("`{}` is not a comparison", op.symbol()),
        };
        let (ty, [lhs, rhs]) = self.convert_to_common_type([lhs, rhs], span);
        let predicate = if ty == Type::FLOAT { for_float } else { for_int };
        self.builder.emit(InstKind::Compare { predicate, lhs, rhs }, Type::I1, span)
    }

    fn convert_to_common_type(&mut self, values: [Value; 2], span: Span) -> (Type, [Value; 2]) {
        let has_float = values.iter().any(|&value| self.type_of(value) == Type::FLOAT);
        let ty = if has_float { Type::FLOAT } else { Type::I32 };
        (ty, values.map(|value| self.convert(value, ty, span)))
    }

    /// Converts implicitly: between `int` and `float`, or from a matrix to its first row.
    pub(super) fn convert(&mut self, value: Value, to: Type, span: Span) -> Value {
        match (value, to) {
            _ if self.type_of(value) == to => value,
            (Value::Int(value), _) => constant_value(Constant::Int(value).convert(Scalar::Float)),
            (Value::Float(bits), _) => {
                constant_value(Constant::Float(f32::from_bits(bits)).convert(Scalar::Int))
            }
            (_, Type::FLOAT) => {
                self.builder.emit(InstKind::Cast { op: CastOp::SIToFP, value }, to, span)
            }
            (_, Type::I32) => {
                self.builder.emit(InstKind::Cast { op: CastOp::FPToSI, value }, to, span)
            }
            _ => self.first_scalar(value, span),
        }
    }
}
