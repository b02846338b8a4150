//! Division, for which the machine has no instruction. Every sequence here is exact. Much of
//! each deals with signs, and is left out where an operand is known not to be negative.

use super::builder::Builder;
use crate::ir_analysis::ranges::Interval;
use crate::mir::Opcode::*;
use crate::mir::Operand::{self, Imm};
use crate::mir::Reg;

/// Just under 2^32 as a float, so that the reciprocal's estimate is never too large.
const ALMOST_TWO_TO_32: i32 = 0x4f7f_fffe;

/// The factors of `v_mad_i32_i24` must be smaller.
const MAX_FACTOR: i64 = 1 << 23;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Quotient,
    Remainder,
}

impl Builder {
    /// Rounds toward zero.
    pub fn quotient(&mut self, n: Operand, d: Operand, ranges: [Interval; 2]) -> Operand {
        let n = self.at_hand(n);
        if let Imm(d) = d
            && d != 0
        {
            let quotient = self.quotient_by_constant(n, ranges[0], d.unsigned_abs());
            return if d < 0 { self.sub(Imm(0), quotient) } else { quotient };
        }
        let magnitude = self.divide_magnitudes(n, d, ranges, Part::Quotient);
        let signs = match ranges.map(Interval::is_natural) {
            [true, true] => return magnitude,
            [true, false] => d,
            [false, true] => n,
            [false, false] => self.xor(n, d),
        };
        self.with_sign_of(magnitude, signs)
    }

    /// Has the sign of `n`.
    pub fn remainder(&mut self, n: Operand, d: Operand, ranges: [Interval; 2]) -> Operand {
        let n = self.at_hand(n);
        if let Imm(d) = d
            && d != 0
        {
            return self.remainder_by_constant(n, ranges[0], d.unsigned_abs());
        }
        let magnitude = self.divide_magnitudes(n, d, ranges, Part::Remainder);
        if ranges[0].is_natural() { magnitude } else { self.with_sign_of(magnitude, n) }
    }

    fn remainder_by_constant(&mut self, n: Operand, range: Interval, d: u32) -> Operand {
        let (negated, wide) = (Imm(d.wrapping_neg() as i32), i64::from(d));
        let multiple = match d.is_power_of_two() {
            true if range.is_natural() || d == 1 => {
                return self.short(V_AND_B32_e32, Imm((d - 1) as i32), n);
            }
            true => {
                let biased = self.bias_toward_zero(n, d.ilog2());
                self.short(V_AND_B32_e32, negated, biased)
            }
            false if range.is_natural() && range.high < 2 * wide => {
                return self.reduce_once(n, Imm(d as i32));
            }
            false => {
                let quotient = self.quotient_by_constant(n, range, d);
                if wide < MAX_FACTOR && range.magnitude() / wide < MAX_FACTOR {
                    return self.multiply_add(quotient, negated, n);
                }
                self.multiply(quotient, Imm(d as i32))
            }
        };
        self.sub(n, multiple)
    }

    /// `n - d` unless that is below zero, where it wraps and so is the greater.
    fn reduce_once(&mut self, n: Operand, d: Operand) -> Operand {
        let less = self.sub(n, d);
        self.short(V_MIN_U32_e32, n, less)
    }

    /// Granlund and Montgomery, "Division by Invariant Integers using Multiplication", 1994.
    fn quotient_by_constant(&mut self, n: Operand, range: Interval, d: u32) -> Operand {
        if d == 1 {
            return n;
        }
        if d.is_power_of_two() {
            let biased = if range.is_natural() { n } else { self.bias_toward_zero(n, d.ilog2()) };
            return self.shift(V_ASHRREV_I32_e32, biased, d.ilog2());
        }
        let (multiplier, shift) = magic_multiplier(d);
        if range.is_natural() {
            let high = self.long(V_MUL_HI_U32_e64, [n, Imm(multiplier as i32)]);
            return self.shift(V_LSHRREV_B32_e32, high, shift);
        }
        let mut high = self.long(V_MUL_HI_I32_e64, [n, Imm(multiplier as i32)]);
        if multiplier >= 1 << 31 {
            // The signed multiplication saw `multiplier - 2^32`.
            high = self.add(high, n);
        }
        let rounded_down = self.shift(V_ASHRREV_I32_e32, high, shift);
        let is_negative = self.shift(V_LSHRREV_B32_e32, n, 31);
        self.add(rounded_down, is_negative)
    }

    /// Adds 2^`log` - 1 to a negative `n`, so that dropping `log` bits rounds toward zero.
    fn bias_toward_zero(&mut self, n: Operand, log: u32) -> Operand {
        if (2..=MAX_FACTOR.ilog2()).contains(&log) {
            let is_negative = self.shift(V_LSHRREV_B32_e32, n, 31);
            return self.multiply_add(is_negative, Imm((1 << log) - 1), n);
        }
        let sign = if log == 1 { n } else { self.shift(V_ASHRREV_I32_e32, n, 31) };
        let bias = self.shift(V_LSHRREV_B32_e32, sign, 32 - log);
        self.add(n, bias)
    }

    fn divide_magnitudes(
        &mut self,
        n: Operand,
        d: Operand,
        ranges: [Interval; 2],
        part: Part,
    ) -> Operand {
        let [n, d] = [(n, ranges[0]), (d, ranges[1])].map(|(value, range)| {
            if range.is_natural() {
                return value;
            }
            let negated = self.sub(Imm(0), value);
            self.short(V_MAX_I32_e32, value, negated)
        });
        self.divide_unsigned(n, d, part)
    }

    pub fn unsigned_part(
        &mut self,
        n: Operand,
        d: Operand,
        range: Interval,
        part: Part,
    ) -> Operand {
        let Imm(d @ 1..) = d else { return self.divide_unsigned(n, d, part) };
        let (n, d) = (self.at_hand(n), d as u32);
        let quotient = match (range.is_natural(), part) {
            (true, Part::Quotient) => return self.quotient_by_constant(n, range, d),
            (true, Part::Remainder) => return self.remainder_by_constant(n, range, d),
            (false, _) => self.unsigned_quotient_by_constant(n, d),
        };
        if part == Part::Quotient {
            return quotient;
        }
        let multiple = self.multiply(quotient, Imm(d as i32));
        self.sub(n, multiple)
    }

    /// The multiplier may need 33 bits. Its top bit then adds `n`, in a way that cannot overflow.
    fn unsigned_quotient_by_constant(&mut self, n: Operand, d: u32) -> Operand {
        let log = d.ilog2();
        if d.is_power_of_two() {
            return self.shift(V_LSHRREV_B32_e32, n, log);
        }
        let power = 1u64 << (32 + log);
        let short = power.div_ceil(d.into());
        if short * u64::from(d) - power <= power >> 32 {
            let high = self.long(V_MUL_HI_U32_e64, [n, Imm(short as i32)]);
            return self.shift(V_LSHRREV_B32_e32, high, log);
        }
        let high = self.long(V_MUL_HI_U32_e64, [n, Imm((2 * power).div_ceil(d.into()) as i32)]);
        let gap = self.sub(n, high);
        let half_gap = self.shift(V_LSHRREV_B32_e32, gap, 1);
        let mean = self.add(high, half_gap);
        self.shift(V_LSHRREV_B32_e32, mean, log)
    }

    /// After Rodeheffer, "Software Integer Division", 2008. It does not depend on the last bit of
    /// the hardware's reciprocal.
    fn divide_unsigned(&mut self, n: Operand, d: Operand, part: Part) -> Operand {
        // Estimate 2^32 / d in floating point, and improve that by one Newton step.
        let float = self.compute(V_CVT_F32_U32_e32, &[d]);
        let reciprocal = self.compute(V_RCP_IFLAG_F32_e32, &[float]);
        let scaled = self.short(V_MUL_F32_e32, Imm(ALMOST_TWO_TO_32), reciprocal);
        let estimate = self.compute(V_CVT_U32_F32_e32, &[scaled]);
        let minus_d = self.sub(Imm(0), d);
        let error = self.multiply(minus_d, estimate);
        let correction = self.long(V_MUL_HI_U32_e64, [estimate, error]);
        let inverse = self.add(estimate, correction);

        // This quotient is at most 2 too small.
        let mut quotient = self.long(V_MUL_HI_U32_e64, [n, inverse]);
        let product = self.multiply(quotient, d);
        let mut remainder = self.sub(n, product);
        for is_last in [false, true] {
            if part == Part::Quotient {
                let is_too_small = self.compare(V_CMP_GE_U32_e32, remainder, d);
                quotient = self.add_condition(quotient, is_too_small);
            }
            if part == Part::Remainder || !is_last {
                remainder = self.reduce_once(remainder, d);
            }
        }
        if part == Part::Quotient { quotient } else { remainder }
    }

    fn with_sign_of(&mut self, magnitude: Operand, source: Operand) -> Operand {
        let all_ones_if_negative = self.shift(V_ASHRREV_I32_e32, source, 31);
        let complement = self.xor(magnitude, all_ones_if_negative);
        self.sub(complement, all_ones_if_negative)
    }

    /// The sequence that the `v_div_*` instructions are made for: scale the operands away from
    /// overflow and denormals, refine a reciprocal and the quotient by Newton's method, undo the
    /// scaling in the last rounding, and patch in the results for zero, infinity and NaN.
    pub fn float_quotient(&mut self, n: Operand, d: Operand) -> Operand {
        let (n, d) = (self.vgpr(n), self.vgpr(d));
        let scaled_d = self.compute(V_DIV_SCALE_F32_e64, &[Reg::Null.into(), d, d, n]);
        let scaled_n = self.compute(V_DIV_SCALE_F32_e64, &[Reg::Vcc.into(), n, d, n]);

        let rough = self.compute(V_RCP_F32_e32, &[scaled_d]);
        let error = self.residual(Imm(1f32.to_bits() as i32), scaled_d, rough);
        let reciprocal = self.long(V_FMA_F32_e64, [error, rough, rough]);

        let rough = self.short(V_MUL_F32_e32, scaled_n, reciprocal);
        let error = self.residual(scaled_n, scaled_d, rough);
        let close = self.long(V_FMA_F32_e64, [error, reciprocal, rough]);
        let error = self.residual(scaled_n, scaled_d, close);
        let rounded = self.long(V_DIV_FMAS_F32_e64, [error, reciprocal, close]);
        self.long(V_DIV_FIXUP_F32_e64, [rounded, d, n])
    }

    /// `n - d * q`, rounded once.
    fn residual(&mut self, n: Operand, d: Operand, q: Operand) -> Operand {
        let result = self.long(V_FMA_F32_e64, [d, q, n]);
        let negate_first_source = Imm(1);
        self.last_inst().operands[1] = negate_first_source;
        result
    }
}

/// The `m` and smallest `s` for which `n * m >> (32 + s)` is `n / d` rounded down, for every
/// 32-bit signed `n`. `d` is not a power of two.
fn magic_multiplier(d: u32) -> (u32, u32) {
    let candidate = |shift: u32| {
        let power = 1u64 << (32 + shift);
        let multiplier = power.div_ceil(d.into());
        // Rounding `m` up adds `n * excess / (d * power)`, which must not exceed `1 / d`.
        let excess = multiplier * u64::from(d) - power;
        (excess <= power >> 31).then_some((multiplier as u32, shift))
    };
    (0..=d.ilog2()).find_map(candidate).expect("the excess is below d, so the last shift works")
}
