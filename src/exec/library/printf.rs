//! `printf`. The digits of a float come from Rust's formatting, which rounds exactly, as glibc does.

use super::Caller;
use super::conversion::{Conversion, MAX_AMOUNT, take, take_number, take_while};
use crate::exec::fault::Cause;
use crate::runtime::CType;

/// A `double` has no digit but 0 beyond so many places.
const MAX_PLACES: usize = 1100;

/// Takes the format and what it asks for from the arguments.
pub(super) fn format<C: Caller>(caller: &mut C) -> Result<Vec<u8>, C::Error> {
    let (text, mut out) = (caller.string_argument()?, Vec::new());
    let mut rest = &text[..];
    loop {
        out.extend(take_while(&mut rest, |&byte| byte != b'%'));
        if !take(&mut rest, b'%') {
            return Ok(out);
        }
        let mut flags = take_while(&mut rest, |byte| b"-+ #0'".contains(byte)).to_vec();
        let width = amount(&mut rest, caller)?;
        flags.extend(width.is_some_and(i64::is_negative).then_some(b'-'));
        let precision =
            if take(&mut rest, b'.') { amount(&mut rest, caller)?.or(Some(0)) } else { None };
        let (width, precision) = (
            width.map(|it| it.unsigned_abs() as usize),
            precision.and_then(|it| it.try_into().ok()),
        );
        let conversion = Conversion { flags: &flags, width, precision, ..Conversion::default() }
            .finish(&mut rest);
        out.extend(convert(&conversion, out.len(), caller)?);
    }
}

/// `sprintf`, or with a limit `snprintf`.
pub(super) fn to_memory<C: Caller>(has_limit: bool, caller: &mut C) -> Result<u64, C::Error> {
    let buffer = caller.argument(CType::Pointer)?;
    let limit = if has_limit { caller.argument(CType::Long)? } else { u64::MAX };
    let text = format(caller)?;
    if let Some(room) = limit.checked_sub(1) {
        caller
            .store_bytes(buffer, &[&text[..room.min(text.len() as u64) as usize], &[0]].concat())?;
    }
    Ok(text.len() as u64)
}

/// A number, or a `*` that stands for the next argument.
fn amount<C: Caller>(format: &mut &[u8], caller: &mut C) -> Result<Option<i64>, C::Error> {
    let amount = match take(format, b'*') {
        true => Some(i64::from(caller.argument(CType::Int)? as i32)),
        false => take_number(format).map(|number| number.min(MAX_AMOUNT + 1) as i64),
    };
    if amount.is_some_and(|amount| amount.unsigned_abs() > MAX_AMOUNT as u64) {
        return Err(
            Cause::Program(format!("a width or precision may be at most {MAX_AMOUNT}")).into()
        );
    }
    Ok(amount)
}

fn convert<C: Caller>(
    it: &Conversion<'_>,
    written: usize,
    caller: &mut C,
) -> Result<Vec<u8>, C::Error> {
    Ok(match it.letter {
        b'%' => vec![b'%'],
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
            integer(it, caller.argument(if it.size == Some(8) { CType::Long } else { CType::Int })?)
        }
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
            float(it, f64::from_bits(caller.argument(CType::Double)?))
        }
        b'c' => padded(it, "", &[caller.argument(CType::Int)? as u8], false),
        b's' => match caller.argument(CType::Pointer)? {
            0 => padded(it, "", if it.precision.unwrap_or(6) < 6 { b"" } else { b"(null)" }, false),
            address => {
                padded(it, "", &caller.string(address, it.precision.unwrap_or(usize::MAX))?, false)
            }
        },
        b'p' => match caller.argument(CType::Pointer)? {
            0 => padded(it, "", b"(nil)", false),
            address => padded(it, "0x", format!("{address:x}").as_bytes(), true),
        },
        b'n' => {
            let place = caller.argument(CType::Pointer)?;
            caller.store(place, 0, it.size.unwrap_or(4), written as u64).map(|()| Vec::new())?
        }
        _ => return Err(it.unknown().into()),
    })
}

/// Zeros go between the prefix and the rest.
fn padded(it: &Conversion<'_>, prefix: &str, rest: &[u8], takes_zeros: bool) -> Vec<u8> {
    let missing = it.width.unwrap_or(0).saturating_sub(prefix.len() + rest.len());
    let (prefix, fill) = (prefix.as_bytes(), |byte| vec![byte; missing]);
    match () {
        () if it.has(b'-') => [prefix, rest, &fill(b' ')].concat(),
        () if it.has(b'0') && takes_zeros => [prefix, &fill(b'0'), rest].concat(),
        () => [&fill(b' '), prefix, rest].concat(),
    }
}

fn sign(it: &Conversion<'_>, is_negative: bool) -> &'static str {
    let signs = [(is_negative, "-"), (it.has(b'+'), "+"), (it.has(b' '), " ")];
    signs.into_iter().find(|sign| sign.0).map_or("", |sign| sign.1)
}

fn integer(it: &Conversion<'_>, bits: u64) -> Vec<u8> {
    let unused = 64 - 8 * it.size.unwrap_or(4);
    let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
    let marked = |mark| if it.has(b'#') && unsigned != 0 { mark } else { "" };
    let (prefix, digits) = match it.letter {
        b'u' => ("", unsigned.to_string()),
        b'o' => ("", format!("{}{unsigned:o}", marked("0"))),
        b'x' => (marked("0x"), format!("{unsigned:x}")),
        b'X' => (marked("0X"), format!("{unsigned:X}")),
        _ => (sign(it, signed < 0), signed.unsigned_abs().to_string()),
    };
    let is_blank = unsigned == 0 && it.precision == Some(0) && !(it.letter == b'o' && it.has(b'#'));
    let zeros = "0".repeat(it.precision.unwrap_or(0).saturating_sub(digits.len()));
    padded(
        it,
        prefix,
        (zeros + if is_blank { "" } else { &digits }).as_bytes(),
        it.precision.is_none(),
    )
}

pub(super) fn float(it: &Conversion<'_>, value: f64) -> Vec<u8> {
    let (size, places, letter) =
        (value.abs(), it.precision.unwrap_or(6), it.letter.to_ascii_lowercase());
    let (mut digits, exponent) = match letter {
        _ if !value.is_finite() => (size.to_string().to_lowercase(), String::new()),
        b'f' => fixed(size, places),
        b'e' => scientific(size, places),
        b'g' => shortest(size, places.max(1), it.has(b'#')),
        _ => hexadecimal(size, it.precision),
    };
    if it.has(b'#') && value.is_finite() && !digits.contains('.') {
        digits.push('.');
    }
    let base = if letter == b'a' && value.is_finite() { "0x" } else { "" };
    let prefix = format!("{}{base}", sign(it, value.is_sign_negative()));
    let text = padded(it, &prefix, (digits + &exponent).as_bytes(), value.is_finite());
    if letter == it.letter { text } else { text.to_ascii_uppercase() }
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
