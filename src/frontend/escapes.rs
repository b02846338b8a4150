//! The bytes that the inside of a string or a character literal stands for.

use crate::diagnostic::{Code, Result};
use crate::support::source::Span;

/// `literal` has its quotes, and stands at `span`.
pub(super) fn unescape(literal: &str, span: Span) -> Result<Vec<u8>> {
    let mut rest = &literal[1..literal.len() - 1];
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (byte, length) = escaped_byte(escape).ok_or_else(|| {
            let written = escape.chars().next().unwrap_or_default();
            Code::MalformedCharacter
                .at(span, format!("`\\{written}` does not stand for a byte here"))
                .with_help("the escapes are those of C, such as `\\n`, `\\\\`, `\\0` and `\\x41`")
        })?;
        bytes.extend(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// The escape at the start of `text`, and its length. A backslash before a newline joins the lines.
fn escaped_byte(text: &str) -> Option<(Option<u8>, usize)> {
    let number = |start: usize, radix: u32, max_digits: usize| {
        let end = start
            + text[start..].chars().take(max_digits).take_while(|c| c.is_digit(radix)).count();
        Some((Some(u8::from_str_radix(&text[start..end], radix).ok()?), end))
    };
    match text.bytes().next()? {
        b'0'..=b'7' => number(0, 8, 3),
        b'x' => number(1, 16, usize::MAX),
        b'\n' => Some((None, 1)),
        letter => {
            let index = b"abefnrtv\\'\"?".iter().position(|&known| known == letter)?;
            Some((Some(b"\x07\x08\x1b\x0c\n\r\t\x0b\\'\"?"[index]), 1))
        }
    }
}
