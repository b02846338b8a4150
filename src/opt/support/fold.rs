//! Works out instructions whose operands are constants.

use crate::ir::{BinaryOp, CastOp, InstKind, Predicate, Type, Value};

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
        InstKind::Cast { op, value } => cast(op, known(value), ty),
        InstKind::Math { op, value } => number(ty, op.apply(ty, known(value).all_bits()?)),
        InstKind::FNeg(value) => number(ty, known(value).all_bits()? ^ 1 << (ty.width() - 1)),
        _ => None,
    }
}

pub(in crate::opt) fn binary(op: BinaryOp, lhs: Value, rhs: Value) -> Option<Value> {
    let (ty, a, b) = (lhs.number_type()?, lhs.all_bits()?, rhs.all_bits()?);
    let is_defined = match op {
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => b < ty.width().into(),
        BinaryOp::SDiv | BinaryOp::SRem => a != 1 << (ty.width() - 1) || ty.signed(b) != -1,
        _ => true,
    };
    number(ty, op.apply(ty, a, b).filter(|_| is_defined)?)
}

pub(in crate::opt) fn compare(predicate: Predicate, lhs: Value, rhs: Value) -> Option<bool> {
    match (lhs, rhs) {
        (Value::Global(_) | Value::Function(_), Value::Null(_)) => {
            Some(predicate.holds(Type::I64, 1, 0))
        }
        (Value::Function(_), Value::Function(_))
            if matches!(predicate, Predicate::Eq | Predicate::Ne) =>
        {
            Some((lhs == rhs) == (predicate == Predicate::Eq))
        }
        _ => Some(predicate.holds(
            lhs.number_type().unwrap_or(Type::I64),
            lhs.all_bits()?,
            rhs.all_bits()?,
        )),
    }
}

fn cast(op: CastOp, value: Value, to: Type) -> Option<Value> {
    let (from, bits) = (value.number_type().unwrap_or(Type::I64), value.all_bits()?);
    let half = || (1u64 << (to.width() - 1)) as f64;
    let is_defined = match op {
        CastOp::FPToSI => (-half()..half()).contains(&from.real(bits).trunc()),
        CastOp::FPToUI => (0.0..2.0 * half()).contains(&from.real(bits).trunc()),
        _ => true,
    };
    number(to, op.apply(from, to, bits)).filter(|_| is_defined)
}

fn number(ty: Type, bits: u64) -> Option<Value> {
    Value::from_bits(ty, bits).filter(|value| !value.real().is_some_and(f64::is_nan))
}
