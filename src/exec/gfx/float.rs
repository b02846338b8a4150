//! The float instructions that take more than an operator, as the RDNA4 ISA describes them.
//!
//! The ISA's pseudo-code has `v_div_fmas_f32` always scale by 2^32, which cannot undo the 2^64 of
//! `v_div_scale_f32`. Here it scales by 2^64 or 2^-64, as the quotient's size demands.

use std::hint::select_unpredictable;
use std::num::FpCategory;

const TWO_TO_64: f32 = (1u128 << 64) as f32;

#[inline(always)]
fn exponent(value: f32) -> i32 {
    (value.to_bits() >> 23 & 0xff) as i32
}

#[inline(always)]
pub(super) fn flush_denormal(value: f32) -> f32 {
    if value.abs() < f32::MIN_POSITIVE { 0f32.copysign(value) } else { value }
}

/// `v_cvt_u32_f32`, which saturates and turns NaN into 0. So does `as`, but not on whole vectors.
#[inline(always)]
pub(super) fn to_unsigned(value: f32) -> u32 {
    let significand = value.to_bits() << 8 | 1 << 31;
    let whole = significand.wrapping_shr((127 + 31 - exponent(value)) as u32);
    let in_range = if value >= 1.0 { whole } else { 0 };
    if value >= (1u64 << 32) as f32 { u32::MAX } else { in_range }
}

/// `v_cvt_i32_f32`, likewise.
#[inline(always)]
pub(super) fn to_signed(value: f32) -> i32 {
    let is_negative = value.is_sign_negative();
    let magnitude = to_unsigned(value.abs()).min(i32::MAX as u32 + u32::from(is_negative)) as i32;
    if is_negative { magnitude.wrapping_neg() } else { magnitude }
}

/// `v_min_num_f32`: a number wins over a NaN, and -0 is less than +0.
#[inline(always)]
pub(super) fn minimum(a: f32, b: f32) -> f32 {
    if b.is_nan() || a < b || a == b && a.is_sign_negative() { a } else { b }
}

#[inline(always)]
pub(super) fn maximum(a: f32, b: f32) -> f32 {
    -minimum(-a, -b)
}

/// `v_cmp_class`: `classes` has a bit for each kind of NaN, and then from -infinity up to +infinity.
pub(super) fn is_in_class(
    kind: FpCategory,
    is_negative: bool,
    is_quiet: bool,
    classes: u32,
) -> bool {
    let size = match kind {
        FpCategory::Nan => return classes >> u32::from(is_quiet) & 1 == 1,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    classes >> if is_negative { 5 - size } else { 6 + size } & 1 == 1
}

/// `v_rcp_f32`. The hardware's may differ in the last bit.
#[inline(always)]
pub(super) fn reciprocal(value: f32) -> f32 {
    flush_denormal(1.0 / flush_denormal(value))
}

/// `v_div_scale_f32`: scales `value`, which is `d` or `n`, so that no step of computing `n / d`
/// overflows or is denormal. Also says whether that changes the quotient.
#[inline(always)]
pub(super) fn div_scale(value: f32, d: f32, n: f32) -> (f32, bool) {
    // Scaling up by a power of two is exact, or overflows where the quotient is far from tiny.
    let is_tiny_over_d = |value: f32| {
        (value.abs() * (1.0 / f32::MIN_POSITIVE) < d.abs()) | (value.is_finite() & d.is_infinite())
    };
    let (reciprocal_is_tiny, quotient_is_tiny) = (is_tiny_over_d(1.0), is_tiny_over_d(n));
    let only = |operand: f32, factor: f32| select_unpredictable(value == operand, factor, 1.0);
    // The ISA's cases, from its last to its first, so that no branch is needed.
    let cases = [
        (exponent(n) <= 23, TWO_TO_64, false),
        (quotient_is_tiny, only(n, TWO_TO_64), true),
        (reciprocal_is_tiny, 1.0 / TWO_TO_64, false),
        (reciprocal_is_tiny & quotient_is_tiny, only(d, 1.0 / TWO_TO_64), true),
        (exponent(d) == 0, TWO_TO_64, false),
        (exponent(n) - exponent(d) >= 96, only(d, TWO_TO_64), true),
        ((n == 0.0) | (d == 0.0), f32::NAN, false),
    ];
    let (mut factor, mut changes_quotient) = (1.0, false);
    for &(applies, own_factor, changes) in &cases {
        factor = select_unpredictable(applies, own_factor, factor);
        changes_quotient = select_unpredictable(applies, changes, changes_quotient);
    }
    (value * factor, changes_quotient)
}

/// `v_div_fmas_f32`: `a * b + c`, with the scaling undone before the one rounding.
pub(super) fn div_fmas(a: f32, b: f32, c: f32, must_rescale: bool) -> f32 {
    if !must_rescale {
        return a.mul_add(b, c);
    }
    // The product is exact in a double. If the sum is not, making its last bit odd keeps the
    // rounding to a float from seeing a tie that is not there.
    let (product, addend) = (f64::from(a) * f64::from(b), f64::from(c));
    let mut sum = product + addend;
    let from_addend = sum - product;
    let lost = (product - (sum - from_addend)) + (addend - from_addend);
    if lost != 0.0 && sum.is_finite() && sum.to_bits() & 1 == 0 {
        sum = if lost > 0.0 { sum.next_up() } else { sum.next_down() };
    }
    let factor = if exponent(c) > 127 { TWO_TO_64 } else { 1.0 / TWO_TO_64 };
    (sum * f64::from(factor)) as f32
}

/// `v_div_fixup_f32`: gives `quotient` its sign, or replaces it where `n / d` is a special case.
#[inline(always)]
pub(super) fn div_fixup(quotient: f32, d: f32, n: f32) -> f32 {
    let quiet = |nan: f32| f32::from_bits(nan.to_bits() | 0x0040_0000);
    let magnitude = if n.is_nan() || d.is_nan() {
        return quiet(if n.is_nan() { n } else { d });
    } else if n == 0.0 && d == 0.0 || n.is_infinite() && d.is_infinite() {
        return f32::from_bits(0xffc0_0000);
    } else if d == 0.0 || n.is_infinite() {
        f32::INFINITY
    } else if n == 0.0 || d.is_infinite() || exponent(n) - exponent(d) < -150 {
        0.0
    } else if quotient.is_finite() {
        quotient.abs()
    } else {
        f32::INFINITY
    };
    if n.is_sign_negative() == d.is_sign_negative() { magnitude } else { -magnitude }
}
