//! What the operations compute. Where LLVM gives poison, these give what toyc's own code does.

use super::cell::Cell;
use super::code::Domain;
use crate::ir::{BinaryOp, CastOp, Outcomes, Predicate, Type};

/// How to read the operands, and the set of outcomes for which `predicate` holds.
pub(super) fn comparison(predicate: Predicate, ty: Type) -> (Domain, Outcomes) {
    let domain = match ty {
        Type::FLOAT => Domain::Float,
        Type::DOUBLE => Domain::Double,
        _ if predicate.is_signed() => Domain::Signed,
        _ => Domain::Unsigned,
    };
    (domain, predicate.outcomes())
}

#[inline(always)]
pub(super) fn compare(domain: Domain, outcomes: Outcomes, mut a: Cell, mut b: Cell) -> Cell {
    let outcome = match domain {
        Domain::Signed => Outcomes::of(a.bits as i32, b.bits as i32),
        Domain::Unsigned => Outcomes::of(a.bits, b.bits),
        Domain::Float => Outcomes::of(a.float(), b.float()),
        Domain::Double => {
            let (x, y);
            ((x, a), (y, b)) = (a.as_double(), b.as_double());
            Outcomes::of(x, y)
        }
    };
    a.with(b, outcomes.intersects(outcome).into())
}

/// `None` for a division by zero.
#[inline(always)]
pub(super) fn binary(op: BinaryOp, a: Cell, b: Cell) -> Option<u32> {
    let (x, y) = (a.bits, b.bits);
    Some(match op {
        BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::UDiv | BinaryOp::URem if y == 0 => return None,
        BinaryOp::Add => x.wrapping_add(y),
        BinaryOp::Sub => x.wrapping_sub(y),
        BinaryOp::Mul => x.wrapping_mul(y),
        BinaryOp::SDiv => (x as i32).wrapping_div(y as i32) as u32,
        BinaryOp::SRem => (x as i32).wrapping_rem(y as i32) as u32,
        BinaryOp::UDiv => x / y,
        BinaryOp::URem => x % y,
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        BinaryOp::Shl => x.wrapping_shl(y),
        BinaryOp::LShr => x.wrapping_shr(y),
        BinaryOp::AShr => (x as i32).wrapping_shr(y) as u32,
        BinaryOp::FAdd => (a.float() + b.float()).to_bits(),
        BinaryOp::FSub => (a.float() - b.float()).to_bits(),
        BinaryOp::FMul => (a.float() * b.float()).to_bits(),
        BinaryOp::FDiv => (a.float() / b.float()).to_bits(),
    })
}

#[inline(always)]
pub(super) fn cast(op: CastOp, value: Cell) -> Cell {
    let bits = match op {
        CastOp::SExt => value.bits.wrapping_neg(),
        CastOp::Trunc => value.bits & 1,
        CastOp::SIToFP => (value.bits as i32 as f32).to_bits(),
        CastOp::UIToFP => (value.bits as f32).to_bits(),
        CastOp::FPToSI => value.float() as i32 as u32,
        _ => value.bits,
    };
    Cell { bits, ..value }
}

pub(super) fn double_binary(op: BinaryOp, a: Cell, b: Cell) -> Cell {
    let ((x, a), (y, b)) = (a.as_double(), b.as_double());
    let result = match op {
        BinaryOp::FAdd => x + y,
        BinaryOp::FSub => x - y,
        BinaryOp::FMul => x * y,
        _ => x / y,
    };
    Cell::double(result, a.with(b, 0))
}

pub(super) fn double_cast(op: CastOp, value: Cell) -> Cell {
    let (double, source) = value.as_double();
    match op {
        CastOp::FPTrunc => Cell { bits: (double as f32).to_bits(), ..source },
        CastOp::FPToSI => Cell { bits: double as i32 as u32, ..source },
        CastOp::SIToFP => Cell::double((value.bits as i32).into(), value),
        CastOp::UIToFP => Cell::double(value.bits.into(), value),
        _ => Cell::double(value.float().into(), value),
    }
}
