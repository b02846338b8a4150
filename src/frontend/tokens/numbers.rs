//! The values of numbers and character literals.

use crate::diagnostic::{Code, Result};
use crate::frontend::ast::Constant;
use crate::frontend::escapes::unescape;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::reporter::Reporter;
use crate::support::hex_float;
use crate::support::source::Span;

pub(super) fn number(text: &str, span: Span, reporter: &Reporter) -> Result<Constant> {
    match text.parse() {
        Ok(decimal) if decimal == 0 || !text.starts_with('0') => Ok(Constant::Int(decimal)),
        _ => unusual_number(text, span, reporter),
    }
}

/// A float, an integer that is octal, hexadecimal or very large, or a mistake.
fn unusual_number(text: &str, span: Span, reporter: &Reporter) -> Result<Constant> {
    let malformed = || match text.trim_end_matches(['u', 'U', 'l', 'L']) {
        stem if stem != text && number(stem, span, reporter).is_ok() => not_in_language(
            span,
            format_args!("the suffix `{}`", &text[stem.len()..]),
            "leave it out: all numbers have 32 bits",
        ),
        _ => Code::MalformedNumber.at(span, "this is not a number"),
    };
    let float = |digits: &str, parse: fn(&str) -> Option<f32>| {
        let stem =
            digits.strip_suffix(['f', 'F']).inspect(|_| reporter.extension(span, "the suffix `f`"));
        parse(stem.unwrap_or(digits)).map(Constant::Float).ok_or_else(malformed)
    };
    let (digits, radix) = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(hex) if hex.contains(['p', 'P']) => return float(hex, hex_float::parse),
        Some(hex) => (hex, 16),
        None if text.contains(['.', 'e', 'E']) => return float(text, |digits| digits.parse().ok()),
        None if text.starts_with('0') => (text, 8),
        None => (text, 10),
    };
    // Values up to 2^32 - 1 wrap, which is what makes `-2147483648` and `0x80000000` work.
    u32::from_str_radix(digits, radix).map(|value| Constant::Int(value as i32)).map_err(|error| {
        match error.kind() {
            std::num::IntErrorKind::PosOverflow => Code::IntegerTooLarge
                .at(span, "this integer does not fit in 32 bits")
                .with_help("for a `float`, add `.0`"),
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => Code::MalformedNumber
                .at(span, "this is not an octal number")
                .with_help("a leading 0 means octal, which has the digits 0 to 7"),
            _ => malformed(),
        }
    })
}

/// `text` has its quotes. As on x86, a byte is signed.
pub(super) fn character(text: &str, span: Span, reporter: &Reporter) -> Result<Constant> {
    reporter.extension(span, "a character literal");
    match unescape(text, span)?[..] {
        [byte] => Ok(Constant::Int((byte as i8).into())),
        _ => Err(Code::MalformedCharacter
            .at(span, "a character literal holds one ASCII character")
            .with_help("to print more, use `printf` with a string in double quotes")),
    }
}
