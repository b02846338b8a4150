//! `scanf`

use super::scanner::{Scanner, is_space};
use super::{Caller, EOF, unknown_conversion};
use crate::runtime::CType;
use crate::runtime::format::{Amount, Conversion, Part, parts};

enum Item {
    Number(u8, u64),
    Bytes(Vec<u8>),
}

/// Takes the format and the places from the arguments. Gives the number of places filled.
pub(super) fn scan<C: Caller>(scanner: &mut Scanner<'_>, caller: &mut C) -> Result<u64, C::Error> {
    let (text, start, mut filled) = (caller.string_argument()?, scanner.taken, 0);
    for part in parts(&text, true) {
        let it = match part {
            Part::Text(bytes) if matches(bytes, scanner)? => continue,
            Part::Conversion(it) if it.letter == b'%' && matches(b" %", scanner)? => continue,
            Part::Conversion(it) if it.letter != b'%' => it,
            _ => return Ok(if filled == 0 && scanner.peek()?.is_none() { EOF } else { filled }),
        };
        if !b"c[n".contains(&it.letter) {
            scanner.skip_space()?;
        }
        if it.letter != b'n' && scanner.peek()?.is_none() {
            return Ok(if filled == 0 { EOF } else { filled });
        }
        let Some(item) = read(&it, scanner, start)? else { break };
        if !it.has(b'*') {
            let place = caller.argument(CType::Pointer)?;
            match item {
                Item::Number(size, bits) => caller.store(place, 0, size, bits)?,
                Item::Bytes(bytes) => caller.store_bytes(place, &bytes)?,
            }
            filled += u64::from(it.letter != b'n');
        }
    }
    Ok(filled)
}

/// White space in the format stands for any amount of it, and any other byte for itself.
fn matches(text: &[u8], scanner: &mut Scanner<'_>) -> Result<bool, crate::exec::fault::Cause> {
    for byte in text {
        if is_space(byte) {
            scanner.skip_space()?;
        } else if scanner.next_if(|next| next == byte)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn read(
    it: &Conversion<'_>,
    scanner: &mut Scanner<'_>,
    start: u64,
) -> Result<Option<Item>, crate::exec::fault::Cause> {
    let size = it.size.unwrap_or(4);
    let width = match it.width {
        Some(Amount::Given(width @ 1..)) => width,
        _ if it.letter == b'c' => 1,
        _ => usize::MAX,
    };
    let number = |bits: Option<u64>| bits.map(|bits| Item::Number(size, bits));
    let string =
        |bytes: Vec<u8>| (!bytes.is_empty()).then(|| Item::Bytes([bytes, vec![0]].concat()));
    Ok(match it.letter.to_ascii_lowercase() {
        b'd' => number(scanner.integer(10, true, width)?),
        b'i' => number(scanner.integer(0, true, width)?),
        b'u' => number(scanner.integer(10, false, width)?),
        b'o' => number(scanner.integer(8, false, width)?),
        b'x' => number(scanner.integer(16, false, width)?),
        b'f' | b'e' | b'g' | b'a' => number(scanner.float(size, width)?),
        b'n' => number(Some(scanner.taken - start)),
        b'c' => Some(Item::Bytes(scanner.bytes(width, |_| true)?)),
        b's' => string(scanner.bytes(width, |byte| !is_space(byte))?),
        b'[' => {
            let set = byte_set(it.set);
            string(scanner.bytes(width, |&byte| set[usize::from(byte)])?)
        }
        _ => return Err(unknown_conversion(it.letter)),
    })
}

/// Which bytes are in a set such as `^a-z`.
fn byte_set(listed: &[u8]) -> [bool; 256] {
    let is_negated = listed.starts_with(b"^");
    let (mut set, mut rest) = ([is_negated; 256], &listed[is_negated.into()..]);
    while let Some(&first) = rest.first() {
        let (last, len) = match *rest {
            [_, b'-', last, ..] if first <= last => (last, 3),
            _ => (first, 1),
        };
        set[first.into()..=last.into()].fill(!is_negated);
        rest = &rest[len..];
    }
    set
}
