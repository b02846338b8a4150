//! Arithmetic on `double`s. Division is as in [`float`](super::float), with a scale of 2^128.

use super::float::is_in_class;
use super::isa::{DoubleOp, Inst};
use super::registers::{Registers, VCC, active_lanes};

const SCALE: f64 = u128::MAX as f64;

impl Registers {
    pub fn double(&mut self, op: DoubleOp, inst: &Inst) {
        use DoubleOp::*;
        let mut mask = 0;
        for lane in active_lanes(self.exec()) {
            let word = self.get(lane, inst.src[0]);
            let [a, b, c] = [0, 1, 2].map(|index| {
                let value = match op {
                    FromF32 => f32::from_bits(word).into(),
                    FromI32 => (word as i32).into(),
                    FromU32 => word.into(),
                    Ldexp | Class if index > 0 => 0.0,
                    _ => f64::from_bits(self.pair(lane, inst.src[index])),
                };
                let value = if inst.abs >> index & 1 == 1 { value.abs() } else { value };
                // A subtraction adds the negated operand. As on x86, a NaN keeps its sign through it.
                if inst.neg >> index & 1 == 1 && !value.is_nan() { -value } else { value }
            });
            let result = match op {
                Compare => {
                    mask |= u32::from(inst.holds_for(a, b)) << lane;
                    continue;
                }
                Class => {
                    let (is_quiet, classes) =
                        (a.to_bits() >> 51 & 1 == 1, self.get(lane, inst.src[1]));
                    let holds = is_in_class(a.classify(), a.is_sign_negative(), is_quiet, classes);
                    mask |= u32::from(holds) << lane;
                    continue;
                }
                ToF32 | ToI32 | ToU32 => {
                    let bits = [(ToF32, (a as f32).to_bits()), (ToI32, a as i32 as u32)]
                        .into_iter()
                        .find(|it| it.0 == op);
                    self.set(lane, inst.dst, bits.map_or(a as u32, |it| it.1));
                    continue;
                }
                FromF32 | FromI32 | FromU32 => a,
                Add => a + b,
                Mul => a * b,
                Fma => a.mul_add(b, c),
                Rcp => 1.0 / a,
                Rsq => 1.0 / a.sqrt(),
                Ldexp => libm::ldexp(a, self.get(lane, inst.src[1]) as i32),
                Trunc => a.trunc(),
                Floor => a.floor(),
                Ceil => a.ceil(),
                RoundEven => a.round_ties_even(),
                Min => libm::fminimum_num(a, b),
                Max => libm::fmaximum_num(a, b),
                DivScale => {
                    let (scaled, changes_quotient) = div_scale(a, b, c);
                    mask |= u32::from(changes_quotient) << lane;
                    scaled
                }
                DivFmas => div_fmas(a, b, c, self.get(0, VCC) >> lane & 1 == 1),
                DivFixup => div_fixup(a, b, c),
            };
            self.set(lane, inst.dst, result.to_bits() as u32);
            self.set(lane, inst.dst + 1, (result.to_bits() >> 32) as u32);
        }
        self.set(0, inst.mask_dst, mask);
    }
}

fn exponent(value: f64) -> i32 {
    (value.to_bits() >> 52 & 0x7ff) as i32
}

fn div_scale(value: f64, d: f64, n: f64) -> (f64, bool) {
    let is_tiny_over_d = |value: f64| {
        value.abs() / f64::MIN_POSITIVE < d.abs() || value.is_finite() && d.is_infinite()
    };
    let only = |operand: f64, factor: f64| if value == operand { value * factor } else { value };
    match (is_tiny_over_d(1.0), is_tiny_over_d(n)) {
        _ if n == 0.0 || d == 0.0 => (f64::NAN, false),
        _ if exponent(n) - exponent(d) >= 768 => (only(d, SCALE), true),
        _ if exponent(d) == 0 => (value * SCALE, false),
        (true, true) => (only(d, 1.0 / SCALE), true),
        (true, false) => (value / SCALE, false),
        (false, true) => (only(n, SCALE), true),
        _ if exponent(n) <= 53 => (value * SCALE, false),
        _ => (value, false),
    }
}

fn div_fmas(a: f64, b: f64, c: f64, must_rescale: bool) -> f64 {
    let sum = a.mul_add(b, c);
    if !must_rescale || exponent(c) > 1023 {
        return if must_rescale { sum * SCALE } else { sum };
    }
    // Scaling down rounds again. That must not see a tie which the first rounding has made.
    let is_tie = 2.0 * (sum - sum / SCALE * SCALE).abs() == f64::from_bits(1) * SCALE;
    let lost = (a * SCALE).mul_add(b, (c - sum) * SCALE);
    match () {
        () if is_tie && lost > 0.0 => sum.next_up() / SCALE,
        () if is_tie && lost < 0.0 => sum.next_down() / SCALE,
        () => sum / SCALE,
    }
}

fn div_fixup(quotient: f64, d: f64, n: f64) -> f64 {
    let magnitude = if n.is_nan() || d.is_nan() {
        return f64::from_bits(if n.is_nan() { n } else { d }.to_bits() | 1 << 51);
    } else if n == 0.0 && d == 0.0 || n.is_infinite() && d.is_infinite() {
        return f64::from_bits(0xfff8 << 48);
    } else if d == 0.0 || n.is_infinite() {
        f64::INFINITY
    } else if n == 0.0 || d.is_infinite() || exponent(n) - exponent(d) < -1075 {
        0.0
    } else if quotient.is_finite() {
        quotient.abs()
    } else {
        f64::INFINITY
    };
    if n.is_sign_negative() == d.is_sign_negative() { magnitude } else { -magnitude }
}
