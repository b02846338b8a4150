//! The values of numbers and character literals.

use std::num::IntErrorKind;

use super::Lexeme;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dialect::{Dialect, Feature, Rule};
use crate::frontend::escapes::{unescape, wide_element};
use crate::frontend::reporter::Reporter;
use crate::frontend::types::Ty;
use crate::support::hex_float;
use crate::support::source::Span;

/// The value of a [`Token::Number`](super::Token::Number).
#[derive(Clone, Copy)]
pub(in crate::frontend) enum Literal {
    Integer(IntegerLiteral),
    Floating(FloatingLiteral),
    Character(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::frontend) struct IntegerLiteral {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// The suffix has `l` or `ll`.
    pub is_long: bool,
    pub is_long_long: bool,
}

impl IntegerLiteral {
    pub const fn decimal(value: u64) -> Self {
        let (is_unsigned, is_long, is_long_long) = (false, false, false);
        IntegerLiteral { value, is_decimal: true, is_unsigned, is_long, is_long_long }
    }
}

/// Each precision is rounded from the text, since rounding twice can give another result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::frontend) struct FloatingLiteral {
    pub double: f64,
    pub single: f32,
    pub suffix: FloatSuffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::frontend) enum FloatSuffix {
    None,
    F,
    L,
}

pub(in crate::frontend) fn literal(
    Lexeme { text, span, .. }: Lexeme<'_>,
    dialect: Dialect,
    reporter: &Reporter,
) -> Result<Literal> {
    match text.ends_with('\'') {
        true => character(text, span, dialect, reporter).map(Literal::Character),
        false => number(text, span, dialect, reporter),
    }
}

fn number(text: &str, span: Span, dialect: Dialect, reporter: &Reporter) -> Result<Literal> {
    match text.parse() {
        Ok(value) if value == 0 || !text.starts_with('0') || dialect.follows(Rule::NoOctal) => {
            Ok(Literal::Integer(IntegerLiteral::decimal(value)))
        }
        _ => unusual_number(text, span, reporter),
    }
}

/// A number with a point, an exponent, a suffix or another base, or a mistake.
fn unusual_number(text: &str, span: Span, reporter: &Reporter) -> Result<Literal> {
    let (digits, radix) = match text.get(..2) {
        Some("0x" | "0X") => (&text[2..], 16),
        Some("0b" | "0B") => (&text[2..], 2),
        _ if text.starts_with('0') => (text, 8),
        _ => (text, 10),
    };
    match radix {
        16 if digits.contains(['p', 'P']) => floating(digits, true, span, reporter),
        8 | 10 if digits.contains(['.', 'e', 'E']) => floating(digits, false, span, reporter),
        _ => integer(digits, radix, span, reporter),
    }
}

fn integer(text: &str, radix: u32, span: Span, reporter: &Reporter) -> Result<Literal> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &text[digits.len()..];
    let length = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U']));
    let (is_unsigned, length) = (length.is_some(), length.unwrap_or(suffix));
    if !matches!(length, "" | "l" | "L" | "ll" | "LL") {
        return Err(malformed(span).with_help("the suffixes are `u`, `l`, `ul`, `ll` and `ull`"));
    }
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => Code::IntegerTooLarge
            .at(span, "this integer does not fit in 64 bits")
            .with_help("for a `float`, add `.0`"),
        _ if radix == 8 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Code::MalformedNumber
                .at(span, "this is not an octal number")
                .with_help("a leading 0 means octal, which has the digits 0 to 7")
        }
        _ => malformed(span),
    })?;
    if radix == 2 {
        reporter.extension(span, Feature::BinaryNumber);
    }
    if !suffix.is_empty() {
        reporter.spelled_extension(span, Feature::Suffix, suffix);
    }
    let (is_decimal, is_long, is_long_long) = (radix == 10, !length.is_empty(), length.len() == 2);
    Ok(Literal::Integer(IntegerLiteral { value, is_decimal, is_unsigned, is_long, is_long_long }))
}

fn floating(text: &str, is_hex: bool, span: Span, reporter: &Reporter) -> Result<Literal> {
    let (digits, suffix) = match (text.strip_suffix(['f', 'F']), text.strip_suffix(['l', 'L'])) {
        (Some(digits), _) => (digits, FloatSuffix::F),
        (_, Some(digits)) => (digits, FloatSuffix::L),
        _ => (text, FloatSuffix::None),
    };
    let values = match is_hex {
        true => hex_float::parse_double(digits).zip(hex_float::parse(digits)),
        false => digits.parse().ok().zip(digits.parse().ok()),
    };
    let (double, single) = values.ok_or_else(|| malformed(span))?;
    match suffix {
        FloatSuffix::F => reporter.spelled_extension(span, Feature::Suffix, "f"),
        FloatSuffix::L => reporter.spelled_extension(span, Feature::Suffix, "l"),
        FloatSuffix::None => {}
    }
    Ok(Literal::Floating(FloatingLiteral { double, single, suffix }))
}

fn malformed(span: Span) -> Diagnostic {
    Code::MalformedNumber.at(span, "this is not a number")
}

/// `text` has its prefix and its quotes. As on x86, a byte is signed.
fn character(text: &str, span: Span, dialect: Dialect, reporter: &Reporter) -> Result<i32> {
    reporter.extension(span, Feature::CharacterLiteral);
    let wide = wide_element(text);
    match unescape(text, wide.unwrap_or(Ty::CHAR), span)?[..] {
        [unit] if wide.is_some() => Ok(unit as i32),
        [byte] => Ok((byte as i8).into()),
        ref bytes @ [_, ..]
            if dialect.follows(Rule::LiteralsOfC) && bytes.len() <= 4 && text.is_ascii() =>
        {
            Ok(bytes.iter().fold(0, |value, &byte| value << 8 | byte as i32))
        }
        _ => Err(Code::MalformedCharacter
            .at(span, "a character literal holds one ASCII character")
            .with_help("to print more, use `printf` with a string in double quotes")),
    }
}
