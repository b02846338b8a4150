//! Integers of 65 to 128 bits. LLVM makes them of ordinary C: the sum `0 + 1 + ... + (n - 1)` of
//! `long`s becomes `n * (n - 1) / 2`, whose product needs 65 bits.
//!
//! Such a type is read as a structure of two *halves*: the low 64 bits, and the rest. It then moves
//! like any structure, and only its arithmetic is here. (Warren, *Hacker's Delight*, 2-16 and 8-2.)

use smallvec::smallvec;

use super::errors::{misfit, unsupported};
use super::names::Operand;
use super::parser::Parser;
use crate::diagnostic::Result;
use crate::ir::BinaryOp::{self, *};
use crate::ir::Predicate::{self, *};
use crate::ir::{Builder, CastOp, Type, Value};

type Halves = [Value; 2];

impl Parser<'_> {
    pub(super) fn wide_type(&mut self, bits: u32) -> Type {
        *self.wide_types.entry(bits).or_insert_with(|| {
            let ty = self.module.types.declare_struct(&format!("i{bits}"));
            self.module.types.define_struct(ty, &[Type::I64, Type::int(bits - 64)], false);
            ty
        })
    }

    /// The type of the high half, if `ty` is a wide integer.
    pub(super) fn high_half(&self, ty: Type) -> Option<Type> {
        self.wide_types.values().any(|&wide| wide == ty).then(|| self.module.types.fields(ty)[1].ty)
    }

    /// An integer of any width, extended to 128 bits.
    fn halves(&mut self, integer: &Operand, extension: CastOp) -> Halves {
        let first = self.out().resized(integer.parts[0], Type::I64, extension);
        match integer.parts[..] {
            [_, high] => [first, self.out().resized(high, Type::I64, extension)],
            _ if extension == CastOp::SExt => [first, self.out().binary_with(AShr, first, 63)],
            _ => [first, Value::zero(Type::I64)],
        }
    }

    /// The integer of type `ty` that has the low bits of the halves.
    fn truncated(&mut self, [low, high]: Halves, ty: Type) -> Operand {
        match self.high_half(ty) {
            Some(half) => {
                Operand { ty, parts: smallvec![low, self.out().resized(high, half, CastOp::ZExt)] }
            }
            None => Operand::whole(ty, self.out().resized(low, ty, CastOp::ZExt)),
        }
    }

    pub(super) fn wide_cast(&mut self, op: CastOp, from: &Operand, to: Type) -> Result<Operand> {
        if !matches!(op, CastOp::ZExt | CastOp::SExt | CastOp::Trunc) {
            return self.refuse_wide(op.keyword());
        }
        if ![from.ty, to].iter().all(|&ty| ty.is_int() || self.high_half(ty).is_some()) {
            return Err(misfit(self.so_far()));
        }
        let halves = self.halves(from, if op == CastOp::SExt { op } else { CastOp::ZExt });
        Ok(self.truncated(halves, to))
    }

    pub(super) fn refuse_wide(&self, operation: &str) -> Result<Operand> {
        Err(unsupported(self.so_far(), &format!("`{operation}` on more than 64 bits")))
    }

    /// The high halves decide, unless they are equal.
    pub(super) fn wide_compare(&mut self, predicate: Predicate, [a, b]: &[Operand; 2]) -> Operand {
        let without_sign = match predicate {
            Slt => Ult,
            Sle => Ule,
            Sgt => Ugt,
            Sge => Uge,
            other => other,
        };
        let by_low = self.out().compare(without_sign, a.parts[0], b.parts[0]);
        let by_high = self.out().compare(predicate, a.parts[1], b.parts[1]);
        let is_tie = self.out().compare(Eq, a.parts[1], b.parts[1]);
        Operand::whole(Type::I1, self.out().select(is_tie, by_low, by_high))
    }

    pub(super) fn wide_binary(&mut self, op: BinaryOp, pair: &[Operand; 2]) -> Result<Operand> {
        let a = self.halves(&pair[0], if op == AShr { CastOp::SExt } else { CastOp::ZExt });
        let b = self.halves(&pair[1], CastOp::ZExt);
        let Some(result) = self.out().on_halves(op, a, b) else {
            return self.refuse_wide(op.keyword());
        };
        Ok(self.truncated(result, pair[0].ty))
    }
}

impl Builder<'_> {
    fn on_halves(&mut self, op: BinaryOp, a: Halves, b: Halves) -> Option<Halves> {
        Some(match op {
            And | Or | Xor => [0, 1].map(|half| self.binary(op, a[half], b[half])),
            Add | Sub => {
                let [low, high] = [0, 1].map(|half| self.binary(op, a[half], b[half]));
                let carry = self.compare(if op == Add { Ult } else { Ugt }, low, a[0]);
                let carry = self.resized(carry, Type::I64, CastOp::ZExt);
                [low, self.binary(op, high, carry)]
            }
            Mul => {
                let crossed = [0, 1].map(|half| self.binary(Mul, a[half], b[1 - half]));
                let crossed = self.binary(Add, crossed[0], crossed[1]);
                let carried = self.high_product(a[0], b[0]);
                [self.binary(Mul, a[0], b[0]), self.binary(Add, carried, crossed)]
            }
            Shl | LShr | AShr => self.wide_shift(op, a, b[0]),
            _ => return None,
        })
    }

    /// Bits 64 to 127 of a product, by long multiplication with digits of 32 bits.
    fn high_product(&mut self, a: Value, b: Value) -> Value {
        let digits = |out: &mut Self, it| {
            [out.binary_with(And, it, 0xffff_ffff), out.binary_with(LShr, it, 32)]
        };
        let multiply_add = |out: &mut Self, x, y, addend| {
            let product = out.binary(Mul, x, y);
            out.binary(Add, product, addend)
        };
        let ([a0, a1], [b0, b1]) = (digits(self, a), digits(self, b));
        let lowest = self.binary(Mul, a0, b0);
        let carry = self.binary_with(LShr, lowest, 32);
        let first_row = multiply_add(self, a1, b0, carry);
        let [middle, upper] = digits(self, first_row);
        let second_row = multiply_add(self, a0, b1, middle);
        let carry = self.binary_with(LShr, second_row, 32);
        let top = multiply_add(self, a1, b1, upper);
        self.binary(Add, top, carry)
    }

    /// Bits move out of the `source` half into the `target` half.
    fn wide_shift(&mut self, op: BinaryOp, [low, high]: Halves, distance: Value) -> Halves {
        let (source, target, forward, back) =
            if op == Shl { (low, high, Shl, LShr) } else { (high, low, LShr, Shl) };
        let near = self.binary_with(And, distance, 63);
        // A shift by `64 - near` takes two steps, since one by 64 is not defined.
        let (stepped, rest) = (self.binary_with(back, source, 1), self.binary_with(Xor, near, 63));
        let (crossing, staying) =
            (self.binary(back, stepped, rest), self.binary(forward, target, near));
        let (shifted, joined) = (self.binary(op, source, near), self.binary(Or, staying, crossing));
        let fill =
            if op == AShr { self.binary_with(AShr, high, 63) } else { Value::zero(Type::I64) };
        let is_far = self.compare(Ne, near, distance);
        let (source, target) =
            (self.select(is_far, fill, shifted), self.select(is_far, shifted, joined));
        if op == Shl { [source, target] } else { [target, source] }
    }
}
