//! The algebra. Each rule looks at one instruction and the definitions of its operands.
//!
//! Besides making code smaller, the rules bring it into one form, so that there are fewer cases
//! for the other passes: a constant goes on the right, `x - 1` is `x + -1`, `x << 2` is `x * 4`.

use crate::ir::BinaryOp::{self, *};
use crate::ir::{CastOp, Function, InstId, InstKind, Outcomes, Predicate, Type, Value};
use crate::opt::support::fold;
use Value::{Bool, Int};

pub(super) enum Rewrite {
    /// The result is this value.
    To(Value),
    /// This instruction does the same.
    As(InstKind),
    /// So does a comparison of this new integer instruction with a constant.
    AsTestOf(InstKind, Predicate, i32),
    /// So does a choice between these two by this new comparison.
    AsChoice(InstKind, Value, Value),
}

use Rewrite::{As, AsChoice, AsTestOf, To};

pub(super) fn rewrite(function: &Function, id: InstId) -> Option<Rewrite> {
    let inst = &function.insts[id];
    if let Some(value) = fold::fold(&inst.kind, inst.ty, |value| value) {
        return Some(To(value));
    }
    match inst.kind {
        InstKind::Binary { op, lhs, rhs } if op.is_float() => float(op, lhs, rhs),
        InstKind::Binary { op, lhs, rhs } if op.is_associative() && goes_right(lhs, rhs) => {
            Some(binary(op, rhs, lhs))
        }
        InstKind::Binary { op, lhs, rhs: Int(constant) } => {
            with_constant(function, op, lhs, constant)
        }
        InstKind::Binary { op, lhs, rhs: rhs @ Value::OtherInt(_) } => {
            with_other_constant(function, op, lhs, rhs, inst.ty)
        }
        InstKind::Cast { op, value } => cast_of_cast(function, op, value, inst.ty),
        InstKind::Binary { op: Xor, lhs, rhs: Bool(true) } => inverse(function, lhs).map(As),
        InstKind::Binary { op, lhs, rhs } if inst.ty == Type::I32 => {
            of_variables(function, op, lhs, rhs)
        }
        InstKind::Compare { predicate, lhs, rhs } if goes_right(lhs, rhs) => {
            Some(compare(predicate.swapped(), rhs, lhs))
        }
        InstKind::Compare { predicate, lhs, rhs }
            if lhs == rhs && !predicate.is_float() && inst.ty == Type::I1 =>
        {
            Some(To(Bool(predicate.outcomes().contains(Outcomes::EQUAL))))
        }
        InstKind::Compare { predicate, lhs, rhs: Int(constant) } => {
            test(function, predicate, lhs, constant)
        }
        InstKind::Compare { predicate, lhs, rhs }
            if function.local_type(lhs) == Some(Type::I64) =>
        {
            Some(compare(predicate, unextended(function, lhs)?, unextended(function, rhs)?))
        }
        // Two `char`s are equal or not, whatever their signs.
        InstKind::Compare { predicate: predicate @ (Predicate::Eq | Predicate::Ne), lhs, rhs } => {
            let [a, b] = [lhs, rhs].map(|it| match function.definition(it) {
                Some(&InstKind::Cast { op: CastOp::SExt, value }) => {
                    function.local_type(value).map(|ty| (value, ty))
                }
                _ => None,
            });
            a.zip(b).filter(|(a, b)| a.1 == b.1).map(|(a, b)| compare(predicate, a.0, b.0))
        }
        InstKind::Select { condition, if_true, if_false } => match (condition, if_true, if_false) {
            (Bool(holds), ..) => Some(To(if holds { if_true } else { if_false })),
            (_, Int(1), Int(0)) => Some(As(InstKind::Cast { op: CastOp::ZExt, value: condition })),
            (_, Bool(true), Bool(false)) => Some(To(condition)),
            _ if if_true == if_false => Some(To(if_true)),
            _ => clamp(function, Value::Inst(id), if_false),
        },
        InstKind::Gep { base, ref indices, .. } => (indices[..] == [Int(0)]).then_some(To(base)),
        InstKind::Phi(ref incoming) => {
            let mut others =
                incoming.iter().map(|&(value, _)| value).filter(|&value| value != Value::Inst(id));
            others.next().filter(|&first| others.all(|other| other == first)).map(To)
        }
        _ => None,
    }
}

fn goes_right(lhs: Value, rhs: Value) -> bool {
    lhs.is_constant() && !rhs.is_constant()
}

fn binary(op: BinaryOp, lhs: Value, rhs: Value) -> Rewrite {
    As(InstKind::Binary { op, lhs, rhs })
}

fn compare(predicate: Predicate, lhs: Value, rhs: Value) -> Rewrite {
    As(InstKind::Compare { predicate, lhs, rhs })
}

/// C converts to and fro a great deal.
fn cast_of_cast(function: &Function, outer: CastOp, between: Value, to: Type) -> Option<Rewrite> {
    use CastOp::{BitCast, FPExt, FPTrunc, SExt, Trunc, ZExt};
    let InstKind::Cast { op: inner, value } = *function.definition(between)? else { return None };
    let from = function.local_type(value)?;
    let op = match (inner, outer) {
        (ZExt | SExt, Trunc) | (FPExt, FPTrunc) | (BitCast, BitCast) if from == to => {
            return Some(To(value));
        }
        _ if !from.is_int() || !to.is_int() => return None,
        (ZExt | SExt | Trunc, Trunc) if from.width() > to.width() => Trunc,
        (ZExt | SExt, Trunc) | (ZExt, ZExt | SExt) | (SExt, SExt) => inner,
        _ => return None,
    };
    Some(As(InstKind::Cast { op, value }))
}

/// The `i32` of which `value` is the `sext`. That keeps the order, signed or not.
fn unextended(function: &Function, value: Value) -> Option<Value> {
    match function.definition(value) {
        Some(&InstKind::Cast { op: CastOp::SExt, value }) => {
            Some(value).filter(|&it| function.local_type(it) == Some(Type::I32))
        }
        _ => value.integer()?.try_into().ok().map(Int),
    }
}

fn with_constant(function: &Function, op: BinaryOp, x: Value, constant: i32) -> Option<Rewrite> {
    Some(match (op, constant) {
        (Add | Or | Xor | LShr | AShr, 0) | (Mul | SDiv | UDiv, 1) | (And, -1) => To(x),
        (Mul | And, 0) | (SRem | URem, 1) | (SRem, -1) => To(Int(0)),
        (Mul | SDiv, -1) => binary(Sub, Int(0), x),
        (Sub, _) => binary(Add, x, Int(constant.wrapping_neg())),
        (Shl, 0..32) => binary(Mul, x, Int(1 << constant)),
        (UDiv, _) if constant.count_ones() == 1 => {
            binary(LShr, x, Int(constant.trailing_zeros() as i32))
        }
        (URem, _) if constant.count_ones() == 1 => binary(And, x, Int(constant.wrapping_sub(1))),
        _ => {
            let (y, inner) = function.with_constant(op, x)?;
            let both = match op {
                _ if op.is_associative() => fold::binary(op, Int(inner), Int(constant))?,
                SDiv if inner > 0 && constant > 0 => Int(inner.checked_mul(constant)?),
                LShr | AShr if inner >= 0 && (0..32 - inner).contains(&constant) => {
                    Int(inner + constant)
                }
                SRem if constant > 0 && inner % constant == 0 => Int(constant),
                _ => return None,
            };
            binary(op, y, both)
        }
    })
}

/// For an integer that has neither 1 nor 32 bits.
fn with_other_constant(
    function: &Function,
    op: BinaryOp,
    x: Value,
    constant: Value,
    ty: Type,
) -> Option<Rewrite> {
    Some(match (op, constant.integer()?) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | SDiv | UDiv, 1) | (And, -1) => To(x),
        (Sub, number) => binary(Add, x, Value::int_of(ty, number.wrapping_neg())),
        _ => {
            let (y, inner) = function.operands_of(op, x).filter(|_| op.is_associative())?;
            binary(op, y, fold::binary(op, inner, constant)?)
        }
    })
}

fn of_variables(function: &Function, op: BinaryOp, x: Value, y: Value) -> Option<Rewrite> {
    match op {
        Sub | Xor if x == y => Some(To(Int(0))),
        And | Or if x == y => Some(To(x)),
        Add if x == y => Some(binary(Mul, x, Int(2))),
        Add => function.operands_of(Sub, x).filter(|&(_, b)| b == y).map(|(a, _)| To(a)),
        Sub => match function.operands_of(Add, x)? {
            (a, b) | (b, a) if b == y => Some(To(a)),
            _ => None,
        },
        _ => None,
    }
}

/// Only what is exact for every operand.
fn float(op: BinaryOp, x: Value, y: Value) -> Option<Rewrite> {
    let (ty, bits, constant) = (y.number_type()?, y.all_bits()?, y.real()?);
    let is_power_of_two = constant.is_normal() && constant.to_bits() << 12 == 0;
    let reciprocal = ty.rounded(constant.recip());
    match op {
        FMul if constant == 1.0 => Some(To(x)),
        FSub if bits == 0 => Some(To(x)),
        FDiv if is_power_of_two && (constant.recip() as f32).is_normal() => {
            Some(binary(FMul, x, Value::from_bits(ty, reciprocal)?))
        }
        _ => None,
    }
}

/// `x < 0 ? 0 : min(x, 9)` is `max(min(x, 9), 0)`, and the machine has instructions for those.
fn clamp(function: &Function, outer: Value, inner: Value) -> Option<Rewrite> {
    // For `x predicate limit ? limit : other`: all four.
    let cut_off = |select| {
        let InstKind::Select { condition, if_true: Int(limit), if_false } =
            *function.definition(select)?
        else {
            return None;
        };
        let InstKind::Compare { predicate, lhs, rhs } = *function.definition(condition)? else {
            return None;
        };
        (predicate.is_signed() && rhs == Int(limit)).then_some((lhs, predicate, limit, if_false))
    };
    let ((x, predicate, limit, _), (tested, other_predicate, other_limit, rest)) =
        (cut_off(outer)?, cut_off(inner)?);
    let order = Outcomes::of(limit, other_limit);
    let cuts_both_ends = order != Outcomes::EQUAL
        && predicate.outcomes().contains(order)
        && other_predicate.outcomes().contains(order.swapped());
    let test = InstKind::Compare { predicate, lhs: inner, rhs: Int(limit) };
    (cuts_both_ends && [tested, rest] == [x; 2]).then_some(AsChoice(test, Int(limit), inner))
}

fn inverse(function: &Function, condition: Value) -> Option<InstKind> {
    match *function.definition(condition)? {
        InstKind::Compare { predicate, lhs, rhs } => {
            Some(InstKind::Compare { predicate: predicate.inverse(), lhs, rhs })
        }
        _ => None,
    }
}

fn test(function: &Function, predicate: Predicate, x: Value, constant: i32) -> Option<Rewrite> {
    let choice = |condition, if_true, if_false| match [if_true, if_false]
        .map(|value| fold::compare(predicate, value, Int(constant)))
    {
        [Some(true), Some(false)] => Some(To(condition)),
        [Some(false), Some(true)] => inverse(function, condition).map(As),
        [holds, _] => holds.filter(|_| if_false.is_constant()).map(|holds| To(Bool(holds))),
    };
    match *function.definition(x)? {
        InstKind::Cast { op: CastOp::ZExt, value }
            if function.local_type(value) == Some(Type::I1) =>
        {
            choice(value, Int(1), Int(0))
        }
        InstKind::Select { condition, if_true: if_true @ Int(_), if_false: if_false @ Int(_) } => {
            choice(condition, if_true, if_false)
        }
        _ if !matches!(predicate, Predicate::Eq | Predicate::Ne) => None,
        InstKind::Binary { op: Sub | Xor, lhs, rhs } if constant == 0 => {
            Some(compare(predicate, lhs, rhs))
        }
        // A remainder other than 0 has the sign of the dividend, so that is tested along with it.
        InstKind::Binary { op: SRem, lhs, rhs: Int(divisor @ 2..) }
            if divisor.count_ones() == 1 && (0..divisor).contains(&constant) =>
        {
            let mask = if constant == 0 { divisor - 1 } else { (divisor - 1) | i32::MIN };
            Some(AsTestOf(InstKind::Binary { op: And, lhs, rhs: Int(mask) }, predicate, constant))
        }
        // Only a positive quotient passes, and its bits are the dividend's. SysY reads a bit so.
        InstKind::Binary { op: And, lhs, rhs: Int(mask @ ..0) } if constant > 0 => {
            let (lhs, divisor) = function
                .with_constant(SDiv, lhs)
                .filter(|it| it.1 > 0 && it.1.count_ones() == 1)?;
            let rhs = Int((mask & i32::MAX).checked_mul(divisor)? | i32::MIN);
            Some(AsTestOf(
                InstKind::Binary { op: And, lhs, rhs },
                predicate,
                constant.checked_mul(divisor)?,
            ))
        }
        _ => None,
    }
}
