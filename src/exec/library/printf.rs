//! `printf`. The digits of a float come from Rust's formatting, which rounds exactly, as glibc does.

use super::{Caller, unknown_conversion};
use crate::exec::fault::Cause;
use crate::runtime::CType;
use crate::runtime::format::{Amount, Conversion, Part, parts};

/// A width or precision may be no larger.
const MAX_AMOUNT: u64 = 1 << 24;
/// A `double` has no digit but 0 beyond so many places.
const MAX_PLACES: usize = 1100;

/// A conversion, with the width and precision that it has in this call.
#[derive(Default)]
pub(super) struct Field<'a> {
    pub conversion: Conversion<'a>,
    /// A negative one pads on the right.
    pub width: i64,
    pub precision: Option<usize>,
}

/// Takes what the format asks for from the arguments. Also gives whether it could print all of it.
pub(super) fn format<C: Caller>(text: &[u8], caller: &mut C) -> Result<(Vec<u8>, bool), C::Error> {
    let mut out = Vec::new();
    for part in parts(text, false) {
        match part {
            Part::Text(bytes) => out.extend(bytes),
            Part::Conversion(conversion) => {
                let width = amount(conversion.width, caller)?.unwrap_or(0);
                let width = if conversion.has(b'-') { -width.abs() } else { width };
                let precision =
                    amount(conversion.precision, caller)?.and_then(|it| it.try_into().ok());
                match convert(&Field { conversion, width, precision }, out.len(), caller)? {
                    Some(bytes) => out.extend(bytes),
                    None => return Ok((out, false)),
                }
            }
        }
    }
    Ok((out, true))
}

pub(super) fn prints_address(text: &[u8]) -> bool {
    let is_address = |part| matches!(part, Part::Conversion(Conversion { letter: b'p', .. }));
    text.contains(&b'p') && parts(text, false).any(is_address)
}

fn amount<C: Caller>(amount: Option<Amount>, caller: &mut C) -> Result<Option<i64>, C::Error> {
    let amount = match amount {
        None => return Ok(None),
        Some(Amount::Given(number)) => number.try_into().unwrap_or(i64::MAX),
        Some(Amount::Argument) => i64::from(caller.argument(CType::Int)? as i32),
    };
    if amount.unsigned_abs() > MAX_AMOUNT {
        return Err(
            Cause::Program(format!("a width or precision may be at most {MAX_AMOUNT}")).into()
        );
    }
    Ok(Some(amount))
}

/// `None` for a wide character that is not ASCII, since the C locale has no bytes for it.
fn convert<C: Caller>(
    it: &Field<'_>,
    written: usize,
    caller: &mut C,
) -> Result<Option<Vec<u8>>, C::Error> {
    Ok(Some(match it.conversion.letter {
        b'%' => vec![b'%'],
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => integer(
            it,
            caller.argument(if it.conversion.size == Some(8) {
                CType::Long
            } else {
                CType::Int
            })?,
        ),
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            float(it, f64::from_bits(caller.argument(CType::Double)?))
        }
        b'c' => match caller.argument(CType::Int)? {
            0x80.. if it.conversion.is_wide() => return Ok(None),
            code => padded(it, "", &[code as u8], false),
        },
        b's' => match caller.argument(CType::Pointer)? {
            0 => padded(it, "", if it.precision.unwrap_or(6) < 6 { b"" } else { b"(null)" }, false),
            start => {
                let unit = if it.conversion.is_wide() { 4 } else { 1 };
                let text = caller.string(start, unit, it.precision.unwrap_or(usize::MAX))?;
                if it.conversion.is_wide() && !text.is_ascii() {
                    return Ok(None);
                }
                padded(it, "", &text, false)
            }
        },
        b'p' => match caller.argument(CType::Long)? {
            0 => padded(it, "", b"(nil)", false),
            address => padded(it, "0x", format!("{address:x}").as_bytes(), true),
        },
        b'n' => {
            let place = caller.argument(CType::Pointer)?;
            caller
                .store(place, 0, it.conversion.size.unwrap_or(4), written as u64)
                .map(|()| Vec::new())?
        }
        _ => return Err(unknown_conversion(it.conversion.letter).into()),
    }))
}

/// Zeros go between the prefix and the rest.
fn padded(it: &Field<'_>, prefix: &str, rest: &[u8], takes_zeros: bool) -> Vec<u8> {
    let missing = (it.width.unsigned_abs() as usize).saturating_sub(prefix.len() + rest.len());
    let (prefix, fill) = (prefix.as_bytes(), |byte| vec![byte; missing]);
    match () {
        () if it.width < 0 => [prefix, rest, &fill(b' ')].concat(),
        () if it.conversion.has(b'0') && takes_zeros => [prefix, &fill(b'0'), rest].concat(),
        () => [&fill(b' '), prefix, rest].concat(),
    }
}

fn sign(it: &Field<'_>, is_negative: bool) -> &'static str {
    let signs =
        [(is_negative, "-"), (it.conversion.has(b'+'), "+"), (it.conversion.has(b' '), " ")];
    signs.into_iter().find(|sign| sign.0).map_or("", |sign| sign.1)
}

fn integer(it: &Field<'_>, bits: u64) -> Vec<u8> {
    let unused = 64 - 8 * it.conversion.size.unwrap_or(4);
    let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
    let marked = |mark| if it.conversion.has(b'#') && unsigned != 0 { mark } else { "" };
    let (prefix, digits) = match it.conversion.letter {
        b'u' => ("", unsigned.to_string()),
        b'o' => ("", format!("{}{unsigned:o}", marked("0"))),
        b'x' => (marked("0x"), format!("{unsigned:x}")),
        b'X' => (marked("0X"), format!("{unsigned:X}")),
        _ => (sign(it, signed < 0), signed.unsigned_abs().to_string()),
    };
    let is_blank = unsigned == 0
        && it.precision == Some(0)
        && !(it.conversion.letter == b'o' && it.conversion.has(b'#'));
    let zeros = "0".repeat(it.precision.unwrap_or(0).saturating_sub(digits.len()));
    padded(
        it,
        prefix,
        (zeros + if is_blank { "" } else { &digits }).as_bytes(),
        it.precision.is_none(),
    )
}

pub(super) fn float(it: &Field<'_>, value: f64) -> Vec<u8> {
    let (size, places, letter) =
        (value.abs(), it.precision.unwrap_or(6), it.conversion.letter.to_ascii_lowercase());
    let (mut digits, exponent) = match letter {
        _ if !value.is_finite() => (size.to_string().to_lowercase(), String::new()),
        b'f' => fixed(size, places),
        b'e' => scientific(size, places),
        b'g' => shortest(size, places.max(1), it.conversion.has(b'#')),
        _ => hexadecimal(size, it.precision),
    };
    if it.conversion.has(b'#') && value.is_finite() && !digits.contains('.') {
        digits.push('.');
    }
    let base = if letter == b'a' && value.is_finite() { "0x" } else { "" };
    let prefix = format!("{}{base}", sign(it, value.is_sign_negative()));
    let text = padded(it, &prefix, (digits + &exponent).as_bytes(), value.is_finite());
    if letter == it.conversion.letter { text } else { text.to_ascii_uppercase() }
}

/// Each of these gives the digits, and the exponent that follows them.
fn fixed(size: f64, places: usize) -> (String, String) {
    (
        format!("{size:.*}", places.min(MAX_PLACES))
            + &"0".repeat(places.saturating_sub(MAX_PLACES)),
        String::new(),
    )
}

fn scientific(size: f64, places: usize) -> (String, String) {
    let (digits, exponent) = rounded(size, places);
    (digits + &"0".repeat(places.saturating_sub(MAX_PLACES)), format!("e{exponent:+03}"))
}

fn rounded(size: f64, places: usize) -> (String, i64) {
    let text = format!("{size:.*e}", places.min(MAX_PLACES));
    let (digits, exponent) = text.split_once('e').expect("Rust writes an exponent");
    (digits.into(), exponent.parse().expect("an exponent is a number"))
}

fn shortest(size: f64, significant: usize, keeps_zeros: bool) -> (String, String) {
    let (digits, exponent) = match rounded(size, significant - 1).1 {
        exponent @ -4.. if exponent < significant as i64 => {
            fixed(size, (significant as i64 - 1 - exponent) as usize)
        }
        _ => scientific(size, significant - 1),
    };
    (if keeps_zeros || !digits.contains('.') { digits } else { without_zeros(&digits) }, exponent)
}

fn without_zeros(digits: &str) -> String {
    digits.trim_end_matches('0').trim_end_matches('.').into()
}

fn hexadecimal(size: f64, places: Option<usize>) -> (String, String) {
    let (field, fraction) = (size.to_bits() >> 52, size.to_bits() & ((1 << 52) - 1));
    let mut significand = u64::from(field != 0) << 52 | fraction;
    if let Some(dropped @ 1..) = places.and_then(|places| 13usize.checked_sub(places)) {
        let unit = 1 << (4 * dropped);
        significand = (significand + unit / 2 - 1 + significand / unit % 2) / unit * unit;
    }
    let all = format!("{:x}.{:013x}", significand >> 52, significand & ((1 << 52) - 1));
    let digits = match places {
        None => without_zeros(&all),
        Some(0) => all[..1].into(),
        Some(places) => all.chars().chain(std::iter::repeat('0')).take(2 + places).collect(),
    };
    (digits, format!("p{:+}", if size == 0.0 { 0 } else { field.max(1) as i64 - 1023 }))
}
