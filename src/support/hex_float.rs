//! Hexadecimal floating-point numbers, as C writes them: `0x1.8p+1` is 3.

/// Parses the text after `0x`, rounding to nearest with ties to even. The exponent is optional.
pub(crate) fn parse(text: &str) -> Option<f32> {
    parse_to(text, f32::MANTISSA_DIGITS, f32::MIN_EXP).map(|exact| exact as f32)
}

/// The same for a double.
pub(crate) fn parse_double(text: &str) -> Option<f64> {
    parse_to(text, f64::MANTISSA_DIGITS, f64::MIN_EXP)
}

/// Rounds to `precision` bits, or to fewer below the least normal number.
fn parse_to(text: &str, precision: u32, min_exponent: i32) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = parse_exponent(exponent)? - 4 * fraction.len() as i64;

    // Keep 60 bits or so. Later digits only break ties.
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa < 1 << 60 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    let length = i64::from(u64::BITS - mantissa.leading_zeros());
    let excess =
        (length.max(i64::from(min_exponent) - exponent) - i64::from(precision)).clamp(0, 65);
    let (kept, unit) = (u128::from(mantissa) >> excess, 1u128 << excess);
    let rounded = kept + u128::from(2 * (u128::from(mantissa) % unit) + kept % 2 > unit);

    // Beyond these bounds the result is zero or infinite anyway; within them the products are exact.
    let scale = (exponent + excess).clamp(-1100, 1100);
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    Some(rounded as f64 * power(scale / 2) * power(scale - scale / 2))
}

fn parse_exponent(text: &str) -> Option<i64> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let exponent = text.parse::<i32>().or_else(|error| match error.kind() {
        PosOverflow => Ok(i32::MAX),
        NegOverflow => Ok(i32::MIN),
        _ => Err(error),
    });
    exponent.ok().map(i64::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_rounds_once() {
        assert_eq!(parse("1.921fb54442d18p+1"), Some(std::f32::consts::PI));
        assert_eq!(parse("1.000001p0"), Some(1.0));
        assert_eq!(parse("1.00000100000000000000001p0"), Some(1.0 + f32::EPSILON));
        assert_eq!(parse(".Ap-3"), Some(0.078125));
        assert_eq!(parse("1p-149"), Some(f32::from_bits(1)));
        assert_eq!(parse("1p-150"), Some(0.0));
        assert_eq!(parse("1p99999999999"), Some(f32::INFINITY));
        assert_eq!([parse("."), parse("1p"), parse("g")], [None; 3]);
        assert_eq!(parse_double("1.921fb54442d18p+1"), Some(std::f64::consts::PI));
        assert_eq!(parse_double("1.00000000000008p0"), Some(1.0));
        assert_eq!(parse_double("1.0000000000000800001p0"), Some(1.0 + f64::EPSILON));
        assert_eq!(parse_double("1.8p-1074"), Some(f64::from_bits(2)));
        assert_eq!(parse_double("1p-1075"), Some(0.0));
    }
}
