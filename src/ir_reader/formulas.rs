//! Intrinsics on one lane, written in the IR's own instructions.
//! (Warren, *Hacker's Delight*, chapters 2, 5 and 7.)

use crate::ir::BinaryOp::{self, *};
use crate::ir::Predicate::*;
use crate::ir::{Builder, CastOp, InstKind, Type, Value};

impl Builder<'_> {
    pub(super) fn bits_of(&mut self, value: Value) -> Value {
        self.cast(CastOp::BitCast, value, Type::int(self.type_of(value).width()))
    }

    pub(super) fn shifted(&mut self, op: BinaryOp, value: Value, distance: usize) -> Value {
        if distance == 0 { value } else { self.binary_with(op, value, distance as i64) }
    }

    pub(super) fn on_integers(
        &mut self,
        stem: &str,
        args: &[Value],
        result: Type,
    ) -> Option<Value> {
        let ty = self.type_of(args[0]);
        let (width, number) = (ty.width() as usize, |value| Value::int_of(ty, value));
        let extremes = [("smax", Sgt), ("smin", Slt), ("umax", Ugt), ("umin", Ult)];
        Some(match (stem, args) {
            (_, &[a, b]) if let Some(&(_, wins)) = extremes.iter().find(|it| it.0 == stem) => {
                let is_first = self.compare(wins, a, b);
                self.select(is_first, a, b)
            }
            ("scmp" | "ucmp", &[a, b]) => {
                let [more, less] = if stem == "scmp" { [Sgt, Slt] } else { [Ugt, Ult] }.map(|it| {
                    let holds = self.compare(it, a, b);
                    self.resized(holds, result, CastOp::ZExt)
                });
                self.binary(Sub, more, less)
            }
            ("abs", &[a, _]) => {
                let (is_negative, negated) =
                    (self.compare_with(Slt, a, 0), self.binary(Sub, number(0), a));
                self.select(is_negative, negated, a)
            }
            ("ctpop", &[a]) => self.count_ones(a),
            ("cttz", &[a, _]) if ty == Type::I32 => self.emit(InstKind::TrailingZeros(a), ty),
            ("cttz", &[a, _]) => {
                let (inverted, less) = (self.binary_with(Xor, a, -1), self.binary_with(Sub, a, 1));
                let below_lowest = self.binary(And, inverted, less);
                self.count_ones(below_lowest)
            }
            ("ctlz", &[mut a, _]) => {
                for distance in (0..6).map(|step| 1 << step).filter(|&distance| distance < width) {
                    let lower = self.shifted(LShr, a, distance);
                    a = self.binary(Or, a, lower);
                }
                let above_highest = self.binary_with(Xor, a, -1);
                self.count_ones(above_highest)
            }
            ("bswap", &[a]) => self.reversed(a, 8),
            ("bitreverse", &[a]) => self.reversed(a, 1),
            ("fshl" | "fshr", &[high, low, distance])
                if self.type_of(distance) == ty && width > 1 =>
            {
                let near = self.binary_with(URem, distance, width as i64);
                let far = self.binary(Sub, number(width as i64), near);
                let (left, right, unmoved) =
                    if stem == "fshl" { (near, far, high) } else { (far, near, low) };
                let (high, low) = (self.binary(Shl, high, left), self.binary(LShr, low, right));
                let (is_unmoved, joined) =
                    (self.compare_with(Eq, near, 0), self.binary(Or, high, low));
                self.select(is_unmoved, unmoved, joined)
            }
            ("uadd.sat" | "usub.sat" | "sadd.sat" | "ssub.sat", &[a, b]) => {
                let [wrapped, overflows] = self.with_overflow(&stem[..4], a, b)?;
                let bound = match &stem[..4] {
                    "uadd" => number(-1),
                    "usub" => number(0),
                    _ => {
                        let sign = self.shifted(AShr, a, width - 1);
                        self.binary_with(Xor, sign, i64::MAX >> (64 - width))
                    }
                };
                self.select(overflows, bound, wrapped)
            }
            _ => return None,
        })
    }

    /// Adds up neighbouring fields of 1, 2, 4... bits.
    fn count_ones(&mut self, mut sums: Value) -> Value {
        let width = self.type_of(sums).width() as usize;
        for field in (0..6).map(|step| 1 << step).filter(|&field| field < width) {
            let mask = (u64::MAX / ((1 << field) + 1)) as i64;
            let upper = self.shifted(LShr, sums, field);
            let [upper, lower] = [upper, sums].map(|it| self.binary_with(And, it, mask));
            sums = self.binary(Add, upper, lower);
        }
        sums
    }

    fn reversed(&mut self, value: Value, unit: usize) -> Value {
        let ty = self.type_of(value);
        let width = ty.width() as usize;
        (0..width / unit).fold(Value::zero(ty), |sum, index| {
            let low = self.shifted(LShr, value, index * unit);
            let alone = self.binary_with(And, low, (1 << unit) - 1);
            let placed = self.shifted(Shl, alone, width - (index + 1) * unit);
            self.binary(Or, sum, placed)
        })
    }

    /// The wrapped result, and whether that differs from the true one.
    pub(super) fn with_overflow(&mut self, op: &str, a: Value, b: Value) -> Option<[Value; 2]> {
        let ty = Some(self.type_of(a)).filter(|&ty| ty.is_int() && ty == self.type_of(b))?;
        let plain = [Add, Sub, Mul].into_iter().find(|it| Some(it.keyword()) == op.get(1..))?;
        let wrapped = self.binary(plain, a, b);
        let overflows = match op {
            "uadd" => self.compare(Ult, wrapped, a),
            "usub" => self.compare(Ult, a, b),
            "sadd" | "ssub" => {
                let fell = self.compare(Slt, wrapped, a);
                let should_fall = self.compare_with(if plain == Add { Slt } else { Sgt }, b, 0);
                self.binary(Xor, fell, should_fall)
            }
            // Dividing undoes a product that did not overflow. 0 and -1 are no safe divisors.
            "umul" | "smul" => {
                let is_zero = self.compare_with(Eq, a, 0);
                let negates =
                    if op == "smul" { self.compare_with(Eq, a, -1) } else { Value::Bool(false) };
                let is_unsafe = self.binary(Or, is_zero, negates);
                let divisor = self.select(is_unsafe, Value::int_of(ty, 1), a);
                let quotient =
                    self.binary(if op == "smul" { SDiv } else { UDiv }, wrapped, divisor);
                let (differs, is_least) = (
                    self.compare(Ne, quotient, b),
                    self.compare_with(Eq, b, 1 << (ty.width() - 1)),
                );
                let negates_least = self.binary(And, negates, is_least);
                self.select(is_unsafe, negates_least, differs)
            }
            _ => return None,
        };
        Some([wrapped, overflows])
    }

    pub(super) fn on_floats(&mut self, stem: &str, args: &[Value], ty: Type) -> Option<Value> {
        let sign = 1i64 << (self.type_of(args[0]).width() - 1);
        let bits = match (stem, args) {
            // It may be rounded twice, and here is.
            ("fmuladd", &[a, b, c]) => {
                let product = self.binary(FMul, a, b);
                return Some(self.binary(FAdd, product, c));
            }
            ("copysign", &[a, b]) => {
                let (size, sign) = (self.masked_bits(a, !sign), self.masked_bits(b, sign));
                self.binary(Or, size, sign)
            }
            ("is.fpclass", &[a, Value::Int(classes)]) => return Some(self.is_in_class(a, classes)),
            _ => return None,
        };
        Some(self.cast(CastOp::BitCast, bits, ty))
    }

    fn masked_bits(&mut self, float: Value, mask: i64) -> Value {
        let bits = self.bits_of(float);
        self.binary_with(And, bits, mask)
    }

    /// Each class is a range of bit patterns: two kinds of NaN, and then -infinity up to +infinity.
    fn is_in_class(&mut self, float: Value, classes: i32) -> Value {
        let ty = self.type_of(float);
        let (sign, infinity) = (1i64 << (ty.width() - 1), ty.rounded(f64::INFINITY) as i64);
        let normal = infinity & -infinity;
        let positive = [(0, 1), (1, normal - 1), (normal, infinity - normal), (infinity, 1)];
        let negative = positive.map(|(first, count)| (first | sign, count));
        let nans = [(infinity + 1, normal / 2 - 1), (infinity + normal / 2, normal / 2)];
        let ranges = nans.into_iter().chain(negative.into_iter().rev()).chain(positive).enumerate();
        ranges.filter(|(class, _)| classes >> class & 1 == 1).fold(
            Value::Bool(false),
            |any, (class, (first, count))| {
                let bits = self.masked_bits(float, if class < nans.len() { !sign } else { -1 });
                let distance = self.binary_with(Sub, bits, first);
                let is_inside = self.compare_with(Ult, distance, count);
                self.binary(Or, any, is_inside)
            },
        )
    }
}
