//! From a file's bytes to text, and back.
//!
//! A string in a GBK file must keep its bytes, as it does with gcc, but Rust's text is UTF-8. So
//! each other byte is carried as a character that Unicode leaves to private use.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use encoding_rs::{Encoding, UTF_8};

/// These stand for the bytes from 0x80 to 0xFF.
const STAND_INS: RangeInclusive<char> = '\u{f780}'..='\u{f7ff}';

/// After a byte order mark, the bytes of the same text in UTF-8.
pub(crate) fn without_mark(file: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(file) {
        Some((encoding, length)) if encoding == UTF_8 => file[length..].into(),
        Some((encoding, _)) => encoding.decode(file).0.into_owned().into_bytes().into(),
        None => file.into(),
    }
}

pub(crate) fn decode(file: &[u8]) -> String {
    let stand_in = |byte: u8| { STAND_INS }.nth(usize::from(byte - 0x80));
    let file = without_mark(file);
    if file.is_ascii() {
        return String::from_utf8(file.into_owned()).expect("ASCII is UTF-8");
    }
    let mut text = String::with_capacity(file.len());
    for chunk in file.utf8_chunks() {
        for c in chunk.valid().chars() {
            match is_byte(c) {
                // The file has a stand-in of its own, which must come back as it was.
                true => text.extend(c.to_string().bytes().filter_map(stand_in)),
                false => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    text
}

/// The bytes that `text` was decoded from.
pub(crate) fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match is_byte(c) {
            true => bytes.push(c as u8),
            false => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

pub(crate) fn is_byte(c: char) -> bool {
    STAND_INS.contains(&c)
}

/// What to show for `c`, in as many bytes.
pub(crate) fn visible(c: char) -> char {
    if is_byte(c) { char::REPLACEMENT_CHARACTER } else { c }
}
