//! `scanf`

use super::conversion::{Conversion, take, take_number, take_while};
use super::scanner::{Scanner, is_space};
use super::{Caller, EOF};
use crate::runtime::CType;

enum Item {
    Number(u8, u64),
    Bytes(Vec<u8>),
}

/// Takes the format and the places from the arguments. Gives the number of places filled.
pub(super) fn scan<C: Caller>(scanner: &mut Scanner<'_>, caller: &mut C) -> Result<u64, C::Error> {
    let (text, start, mut filled) = (caller.string_argument()?, scanner.taken, 0);
    let mut rest = &text[..];
    while let Some(&byte) = rest.split_off_first() {
        let is_percent = byte == b'%' && take(&mut rest, b'%');
        let conversion = (byte == b'%' && !is_percent).then(|| {
            let (flags, width) =
                (take_while(&mut rest, |&byte| byte == b'*'), take_number(&mut rest));
            Conversion { flags, width, ..Conversion::default() }.finish(&mut rest)
        });
        if is_space(&byte)
            || is_percent
            || conversion.is_some_and(|it| !b"c[n".contains(&it.letter))
        {
            scanner.skip_space()?;
        }
        if is_space(&byte) {
            continue;
        } else if conversion.is_none_or(|it| it.letter != b'n') && scanner.peek()?.is_none() {
            return Ok(if filled == 0 { EOF } else { filled });
        }
        let Some(it) = conversion else {
            if scanner.next_if(|&next| next == byte)?.is_none() {
                break;
            }
            continue;
        };
        let Some(item) = read(&it, &mut rest, scanner, start)? else { break };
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

fn read(
    it: &Conversion<'_>,
    format: &mut &[u8],
    scanner: &mut Scanner<'_>,
    start: u64,
) -> Result<Option<Item>, crate::exec::fault::Cause> {
    let (width, size) = (it.width.unwrap_or(usize::MAX), it.size.unwrap_or(4));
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
        b'c' => Some(Item::Bytes(scanner.bytes(it.width.unwrap_or(1), |_| true)?)),
        b's' => string(scanner.bytes(width, |byte| !is_space(byte))?),
        b'[' => {
            let set = byte_set(format);
            string(scanner.bytes(width, |&byte| set[usize::from(byte)])?)
        }
        _ => return Err(it.unknown()),
    })
}

/// What follows `%[`, as in `^a-z]`.
fn byte_set(format: &mut &[u8]) -> [bool; 256] {
    let is_negated = take(format, b'^');
    let mut listed = Vec::from_iter(take(format, b']').then_some(b']'));
    listed.extend(take_while(format, |&byte| byte != b']'));
    take(format, b']');
    let (mut set, mut rest) = ([is_negated; 256], &listed[..]);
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
