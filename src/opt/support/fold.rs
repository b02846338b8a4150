//! Works out instructions whose operands are constants.

use crate::ir::{BinaryOp, CastOp, InstKind, Outcomes, Predicate, Type, Value};

/// `known` gives the operands. What is undefined, and what gives a NaN, is left to run time.
pub(in crate::opt) fn fold(
    kind: &InstKind,
    ty: Type,
    known: impl Fn(Value) -> Value,
) -> Option<Value> {
    match *kind {
        InstKind::Binary { op, lhs, rhs } => binary(op, known(lhs), known(rhs)),
        InstKind::Compare { predicate, lhs, rhs } => {
            compare(predicate, known(lhs), known(rhs)).map(Value::Bool)
        }
        InstKind::Cast { op, value } if ty != Type::DOUBLE => cast(op, known(value)),
        InstKind::FNeg(value) => float(-f32::from_bits(known(value).bits()?)),
        _ => None,
    }
}

pub(in crate::opt) fn binary(op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
    if let (Value::Bool(a), Value::Bool(b)) = (lhs, rhs) {
        return Some(Value::Bool(
            binary(op, Value::Int(a.into()), Value::Int(b.into()))? != Value::Int(0),
        ));
    }
    let (x, y) = (lhs.bits()?, rhs.bits()?);
    let (a, b, f, g) = (x as i32, y as i32, f32::from_bits(x), f32::from_bits(y));
    Some(Value::Int(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::SDiv => a.checked_div(b)?,
        BinaryOp::SRem => a.checked_rem(b)?,
        BinaryOp::UDiv => x.checked_div(y)? as i32,
        BinaryOp::URem => x.checked_rem(y)? as i32,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a.checked_shl(y)?,
        BinaryOp::LShr => x.checked_shr(y)? as i32,
        BinaryOp::AShr => a.checked_shr(y)?,
        BinaryOp::FAdd => return float(f + g),
        BinaryOp::FSub => return float(f - g),
        BinaryOp::FMul => return float(f * g),
        BinaryOp::FDiv => return float(f / g),
    }))
}

pub(in crate::opt) fn compare(predicate: Predicate, lhs: Value, rhs: Value) -> Option<bool> {
    let outcome = match (lhs, rhs) {
        (Value::Bool(a), Value::Bool(b)) => Outcomes::of(a, b),
        (Value::Int(a), Value::Int(b)) if predicate.is_signed() => Outcomes::of(a, b),
        (Value::Int(a), Value::Int(b)) => Outcomes::of(a as u32, b as u32),
        (Value::Float(a), Value::Float(b)) => Outcomes::of(f32::from_bits(a), f32::from_bits(b)),
        _ => return None,
    };
    Some(predicate.outcomes().contains(outcome))
}

fn cast(op: CastOp, value: Value) -> Option<Value> {
    match (op, value) {
        (CastOp::ZExt, Value::Bool(value)) => Some(Value::Int(value.into())),
        (CastOp::SExt, Value::Bool(value)) => Some(Value::Int(-i32::from(value))),
        (CastOp::Trunc, Value::Int(value)) => Some(Value::Bool(value & 1 == 1)),
        (CastOp::SIToFP, Value::Int(value)) => float(value as f32),
        (CastOp::FPToSI, Value::Float(bits)) => {
            let value = f32::from_bits(bits);
            (value.abs() < i32::MAX as f32).then_some(Value::Int(value as i32))
        }
        _ => None,
    }
}

fn float(value: f32) -> Option<Value> {
    (!value.is_nan()).then(|| Value::Float(value.to_bits()))
}

/// The constant of this type with these bits.
pub(in crate::opt) fn constant(ty: Type, bits: u32) -> Option<Value> {
    match ty {
        Type::I1 => Some(Value::Bool(bits != 0)),
        Type::I32 => Some(Value::Int(bits as i32)),
        Type::FLOAT => Some(Value::Float(bits)),
        _ => None,
    }
}
