//! Which instruction an operator or a conversion is, given the types of the source. Lowering emits
//! it, and the checker applies it to constants, so both get the same bits.

use super::ast::{BinaryOp, UnaryOp};
use super::types::Ty;
use crate::ir::{self, CastOp, Predicate, Value};

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Binary(ir::BinaryOp),
    Compare(Predicate),
}

/// The type to which `op` converts two numbers.
pub(super) fn operand_type(op: BinaryOp, lhs: Ty, rhs: Ty) -> Ty {
    if matches!(op, BinaryOp::Shl | BinaryOp::Shr) { lhs.promoted() } else { lhs.common(rhs) }
}

/// As in C, only `!=` holds for a NaN. Pointers compare as unsigned numbers.
pub(super) fn instruction(op: BinaryOp, ty: Ty) -> Instruction {
    use Predicate::*;
    use ir::BinaryOp::*;
    let kind = if ty.is_floating() { 2 } else { usize::from(!ty.is_signed()) };
    let binary = |choices: [_; 3]| Instruction::Binary(choices[kind]);
    let compare = |choices: [_; 3]| Instruction::Compare(choices[kind]);
    match op {
        BinaryOp::Add => binary([Add, Add, FAdd]),
        BinaryOp::Sub => binary([Sub, Sub, FSub]),
        BinaryOp::Mul => binary([Mul, Mul, FMul]),
        BinaryOp::Div => binary([SDiv, UDiv, FDiv]),
        BinaryOp::Rem => binary([SRem, URem, URem]),
        BinaryOp::BitAnd => binary([And; 3]),
        BinaryOp::BitOr => binary([Or; 3]),
        BinaryOp::BitXor => binary([Xor; 3]),
        BinaryOp::Shl => binary([Shl; 3]),
        BinaryOp::Shr => binary([AShr, LShr, LShr]),
        BinaryOp::Eq => compare([Eq, Eq, Oeq]),
        BinaryOp::Ne => compare([Ne, Ne, Une]),
        BinaryOp::Lt => compare([Slt, Ult, Olt]),
        BinaryOp::Le => compare([Sle, Ule, Ole]),
        BinaryOp::Gt => compare([Sgt, Ugt, Ogt]),
        BinaryOp::Ge => compare([Sge, Uge, Oge]),
        BinaryOp::And | BinaryOp::Or | BinaryOp::Comma => unreachable!("this is control flow"),
    }
}

/// `None` if the bits stay as they are. A conversion to `_Bool` is a comparison instead.
pub(super) fn cast(from: Ty, to: Ty) -> Option<CastOp> {
    let (source, target) = (from.as_number(), to.as_number());
    let by_sign = |ty: Ty, signed, unsigned| if ty.is_signed() { signed } else { unsigned };
    Some(match (from.is_floating(), to.is_floating(), source.width() < target.width()) {
        _ if source == target => return None,
        (false, false, true) => by_sign(from, CastOp::SExt, CastOp::ZExt),
        (false, false, false) => CastOp::Trunc,
        (false, true, _) => by_sign(from, CastOp::SIToFP, CastOp::UIToFP),
        (true, false, _) => by_sign(to, CastOp::FPToSI, CastOp::FPToUI),
        (true, true, true) => CastOp::FPExt,
        (true, true, false) => CastOp::FPTrunc,
    })
}

pub(super) fn number(ty: Ty, bits: u64) -> Value {
    Value::from_bits(ty.as_number(), bits).expect("this is a number's type")
}

pub(super) fn bits(constant: Value) -> u64 {
    constant.all_bits().expect("a constant is a number")
}

pub(super) fn is_true(constant: Value) -> bool {
    constant.real().map_or(bits(constant) != 0, |real| real != 0.0)
}

pub(super) fn convert(constant: Value, from: Ty, to: Ty) -> Value {
    match cast(from, to) {
        _ if to.unqualified() == Ty::BOOL => number(to, is_true(constant).into()),
        Some(op) => number(to, op.apply(from.as_number(), to.as_number(), bits(constant))),
        None => constant,
    }
}

/// `constant` has the type `ty`, which is promoted.
pub(super) fn fold_unary(op: UnaryOp, ty: Ty, constant: Value) -> Value {
    let sign = 1 << (ty.as_number().width() - 1);
    match op {
        UnaryOp::Plus => constant,
        UnaryOp::Minus if ty.is_floating() => number(ty, bits(constant) ^ sign),
        UnaryOp::Minus => number(ty, bits(constant).wrapping_neg()),
        UnaryOp::BitNot => number(ty, !bits(constant)),
        UnaryOp::Not => Value::Int((!is_true(constant)).into()),
    }
}

/// `rhs` is `None` if it is not constant, which need not matter to `&&` and `||`. An integer
/// division by zero has no value.
pub(super) fn fold_binary(
    op: BinaryOp,
    types: [Ty; 2],
    lhs: Value,
    rhs: Option<Value>,
) -> Option<Value> {
    let holds = match op {
        BinaryOp::And => is_true(lhs) && is_true(rhs?),
        BinaryOp::Or => is_true(lhs) || is_true(rhs?),
        _ => {
            let ty = operand_type(op, types[0], types[1]);
            let (a, b) = (bits(convert(lhs, types[0], ty)), bits(convert(rhs?, types[1], ty)));
            match instruction(op, ty) {
                Instruction::Binary(op) => {
                    return Some(number(ty, op.apply(ty.as_number(), a, b)?));
                }
                Instruction::Compare(predicate) => predicate.holds(ty.as_number(), a, b),
            }
        }
    };
    Some(Value::Int(holds.into()))
}
