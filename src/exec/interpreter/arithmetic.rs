//! What the operations compute. Where LLVM gives poison, these give what toyc's own code does.

use std::cmp::Ordering;

use super::cell::Cell;
use super::code::Domain;
use crate::ir::{BinaryOp, CastOp, Predicate, Type};

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

/// How to read the operands, and the set of outcomes for which `predicate` holds.
pub(super) fn comparison(predicate: Predicate, ty: Type) -> (Domain, u8) {
    use Predicate::*;
    let domain = match ty {
        Type::FLOAT => Domain::Float,
        Type::DOUBLE => Domain::Double,
        _ if predicate.is_signed() => Domain::Signed,
        _ => Domain::Unsigned,
    };
    let ordered = match predicate {
        Eq | Oeq | Ueq => EQUAL,
        Ne | One | Une => LESS | GREATER,
        Slt | Ult | Olt | FUlt => LESS,
        Sle | Ule | Ole | FUle => LESS | EQUAL,
        Sgt | Ugt | Ogt | FUgt => GREATER,
        Sge | Uge | Oge | FUge => GREATER | EQUAL,
        Ord => LESS | EQUAL | GREATER,
        Uno => 0,
    };
    (domain, ordered | if predicate.keyword().starts_with("fcmp u") { UNORDERED } else { 0 })
}

#[inline(always)]
pub(super) fn compare(domain: Domain, outcomes: u8, mut a: Cell, mut b: Cell) -> Cell {
    let order = match domain {
        Domain::Signed => Some((a.bits as i32).cmp(&(b.bits as i32))),
        Domain::Unsigned => Some(a.bits.cmp(&b.bits)),
        Domain::Float => a.float().partial_cmp(&b.float()),
        Domain::Double => {
            let (x, y);
            ((x, a), (y, b)) = (a.as_double(), b.as_double());
            x.partial_cmp(&y)
        }
    };
    let outcome = match order {
        Some(Ordering::Less) => LESS,
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        None => UNORDERED,
    };
    a.with(b, (outcomes & outcome != 0).into())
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
        CastOp::ZExt | CastOp::BitCast | CastOp::FPExt | CastOp::FPTrunc => value.bits,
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
