//! Hexadecimal floating-point numbers, as C writes them: `0x1.8p+1` is 3.

/// Parses the text after `0x`, rounding to nearest with ties to even. The exponent is optional.
pub(crate) fn parse(text: &str) -> Option<f32> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = parse_exponent(exponent)? - 4 * fraction.len() as i64;

    // Keep 48 bits or so, which a double holds exactly. Later digits only break ties.
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa < 1 << 48 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // Beyond these bounds a float is zero or infinite anyway; within them the product is exact.
    let scale = f64::from_bits(((exponent.clamp(-300, 300) + 1023) as u64) << 52);
    Some((mantissa as f64 * scale) as f32)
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

/// Formats a finite value as `printf("%a")` does, which sees it widened to a double.
pub(crate) fn format(value: f32) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value == 0.0 {
        return format!("{sign}0x0p+0");
    }
    let bits = f64::from(value).to_bits();
    let exponent = (bits >> 52 & 0x7ff) as i32 - 1023;
    let fraction = format!(".{:013x}", bits & ((1 << 52) - 1));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}0x1{fraction}p{exponent:+}")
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
    }

    #[test]
    fn formatting_matches_printf() {
        assert_eq!(format(3.0), "0x1.8p+1");
        assert_eq!(format(-1.0), "-0x1p+0");
        assert_eq!(format(-0.0), "-0x0p+0");
        assert_eq!(format(f32::from_bits(3)), "0x1.8p-148");
    }
}
