//! What the operations compute, for all who need to know: the front end's constant expressions, the
//! optimiser and the interpreter. A number is its bits, extended with zeros. Where LLVM gives
//! poison, these give what toyc's own code does.

use super::{BinaryOp, CastOp, Outcomes, Predicate, Type};

impl Type {
    /// The bits of a number or a pointer.
    #[inline(always)]
    pub fn width(self) -> u32 {
        self.int_bits().unwrap_or(if self == Type::FLOAT { 32 } else { 64 })
    }

    #[inline(always)]
    pub fn wrap(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - self.width())
    }

    #[inline(always)]
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.width();
        (bits << unused) as i64 >> unused
    }

    #[inline(always)]
    pub fn real(self, bits: u64) -> f64 {
        if self == Type::FLOAT { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    /// Which NaN an operation gives depends on the host, and toyc's output must not. This is x86's:
    /// the first operand that is a NaN, made quiet, or else a negative one.
    #[inline(always)]
    pub(super) fn result(self, value: f64, operands: [u64; 2]) -> u64 {
        if !value.is_nan() {
            return self.rounded(value);
        }
        let (quiet, new) =
            if self == Type::FLOAT { (1 << 22, 0xffc0_0000) } else { (1 << 51, 0xfff8 << 48) };
        operands.into_iter().find(|&bits| self.real(bits).is_nan()).map_or(new, |nan| nan | quiet)
    }

    #[inline(always)]
    pub fn rounded(self, value: f64) -> u64 {
        if self == Type::FLOAT { (value as f32).to_bits().into() } else { value.to_bits() }
    }
}

impl BinaryOp {
    /// `None` for an integer division by zero. A `double` is so much more precise than a `float`
    /// that rounding twice changes nothing here. (Figueroa, "When is double rounding innocuous?")
    #[inline(always)]
    pub fn apply(self, ty: Type, a: u64, b: u64) -> Option<u64> {
        let distance = || b & if ty.width() > 32 { 63 } else { 31 };
        Some(ty.wrap(match self {
            BinaryOp::SDiv | BinaryOp::SRem if b == 0 => return None,
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Sub => a.wrapping_sub(b),
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::SDiv => ty.signed(a).wrapping_div(ty.signed(b)) as u64,
            BinaryOp::SRem => ty.signed(a).wrapping_rem(ty.signed(b)) as u64,
            BinaryOp::UDiv => a.checked_div(b)?,
            BinaryOp::URem => a.checked_rem(b)?,
            BinaryOp::And => a & b,
            BinaryOp::Or => a | b,
            BinaryOp::Xor => a ^ b,
            BinaryOp::Shl => a << distance(),
            BinaryOp::LShr => a >> distance(),
            BinaryOp::AShr => (ty.signed(a) >> distance()) as u64,
            BinaryOp::FAdd => ty.result(ty.real(a) + ty.real(b), [a, b]),
            BinaryOp::FSub => ty.result(ty.real(a) - ty.real(b), [a, b]),
            BinaryOp::FMul => ty.result(ty.real(a) * ty.real(b), [a, b]),
            BinaryOp::FDiv => ty.result(ty.real(a) / ty.real(b), [a, b]),
        }))
    }
}

impl Predicate {
    #[inline(always)]
    pub fn holds(self, ty: Type, a: u64, b: u64) -> bool {
        self.outcomes().intersects(match () {
            () if ty.is_float() => Outcomes::of(ty.real(a), ty.real(b)),
            () if self.is_signed() => Outcomes::of(ty.signed(a), ty.signed(b)),
            () => Outcomes::of(a, b),
        })
    }
}

impl CastOp {
    #[inline(always)]
    pub fn apply(self, from: Type, to: Type, bits: u64) -> u64 {
        let is_wide = to.width() > 32;
        to.wrap(match self {
            CastOp::SExt => from.signed(bits) as u64,
            CastOp::SIToFP if is_wide => (from.signed(bits) as f64).to_bits(),
            CastOp::SIToFP => (from.signed(bits) as f32).to_bits().into(),
            CastOp::UIToFP if is_wide => (bits as f64).to_bits(),
            CastOp::UIToFP => (bits as f32).to_bits().into(),
            CastOp::FPToSI if is_wide => from.real(bits) as i64 as u64,
            CastOp::FPToSI => from.real(bits) as i32 as u64,
            CastOp::FPToUI if is_wide => from.real(bits) as u64,
            CastOp::FPToUI => (from.real(bits) as u32).into(),
            CastOp::FPExt | CastOp::FPTrunc => to.rounded(from.real(bits)),
            CastOp::ZExt | CastOp::Trunc | CastOp::BitCast => bits,
            CastOp::PtrToInt | CastOp::IntToPtr => bits,
        })
    }
}
