//! What the inside of a string or a character literal stands for.

use super::types::Ty;
use crate::diagnostic::{Code, Result};
use crate::support::encoding;
use crate::support::source::Span;

/// The type of the elements of a literal such as `L"wide"`, if it has such a prefix.
pub(super) fn wide_element(literal: &str) -> Option<Ty> {
    match literal.as_bytes() {
        [b'L', ..] => Some(Ty::INT),
        [b'U', ..] => Some(Ty::UINT),
        [b'u', b'"' | b'\'', ..] => Some(Ty::SHORT.unsigned()),
        _ => None,
    }
}

/// The elements of `literal`, which has its prefix and its quotes, and stands at `span`.
pub(super) fn unescape(literal: &str, element: Ty, span: Span) -> Result<Vec<u32>> {
    let mut rest = &literal[literal.find(['"', '\'']).unwrap_or(0) + 1..literal.len() - 1];
    if element != Ty::CHAR && rest.contains(encoding::is_byte) {
        let error =
            Code::MalformedCharacter.at(span, "a wide literal holds bytes that are not UTF-8");
        return Err(error.with_help("save the file as UTF-8"));
    }
    let mut units = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        encode(plain, element, &mut units);
        let length = read_escape(escape, element, &mut units).ok_or_else(|| {
            let written = escape.chars().next().unwrap_or_default();
            Code::MalformedCharacter
                .at(span, format!("`\\{written}` does not stand for a byte here"))
                .with_help("the escapes are those of C, such as `\\n`, `\\\\`, `\\0` and `\\x41`")
        })?;
        rest = &escape[length..];
    }
    encode(rest, element, &mut units);
    Ok(units)
}

/// As UTF-8, UTF-32 or UTF-16.
fn encode(text: &str, element: Ty, units: &mut Vec<u32>) {
    match element {
        Ty::CHAR => units.extend(encoding::encode(text).into_iter().map(u32::from)),
        Ty::INT | Ty::UINT => units.extend(text.chars().map(u32::from)),
        _ => units.extend(text.encode_utf16().map(u32::from)),
    }
}

/// Adds what the escape at the start of `text` stands for, and returns its length.
fn read_escape(text: &str, element: Ty, units: &mut Vec<u32>) -> Option<usize> {
    let number = |start: usize, radix: u32, max_digits: usize| {
        let digits = text[start..].chars().take(max_digits).take_while(|c| c.is_digit(radix));
        let end = start + digits.count();
        Some((u32::from_str_radix(&text[start..end], radix).ok()?, end))
    };
    let (unit, length) = match text.bytes().next()? {
        b'0'..=b'7' => number(0, 8, 3)?,
        b'x' => number(1, 16, usize::MAX)?,
        // A character by its number in Unicode, which may take several elements.
        letter @ (b'u' | b'U') => {
            let digits = if letter == b'u' { 4 } else { 8 };
            let (code, length) = number(1, 16, digits).filter(|&(_, length)| length > digits)?;
            let character = char::from_u32(code)?.to_string();
            match element {
                Ty::CHAR => units.extend(character.bytes().map(u32::from)),
                _ => encode(&character, element, units),
            }
            return Some(length);
        }
        // A backslash before a newline joins the lines.
        b'\n' => return Some(1),
        letter => {
            let index = b"abefnrtv\\'\"?".iter().position(|&known| known == letter)?;
            (b"\x07\x08\x1b\x0c\n\r\t\x0b\\'\"?"[index].into(), 1)
        }
    };
    units.push(unit);
    (element.as_number().wrap(unit.into()) == u64::from(unit)).then_some(length)
}
