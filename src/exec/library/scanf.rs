//! `scanf`

use super::scanner::{Scanner, is_space};
use super::{Caller, EOF, unknown_conversion};
use crate::runtime::CType;
use crate::runtime::format::{Amount, Conversion, Part, parts};

enum Item {
    Number(u8, u64),
    Bytes(Vec<u8>),
}

/// Why a scan ends before its format does.
#[derive(PartialEq)]
pub(super) enum Failure {
    NoInput,
    NoMatch,
}

impl<C: Caller> Scanner<'_, '_, C> {
    /// Takes the places to fill from the arguments. Gives `scanf`'s result.
    pub fn scan(&mut self, format: &[u8]) -> Result<(u64, Option<Failure>), C::Error> {
        let mut filled = 0;
        for part in parts(format, true) {
            let failure = match part {
                Part::Text(bytes) => self.match_text(bytes)?,
                Part::Conversion(it) if it.letter == b'%' => self.match_text(b" %")?,
                Part::Conversion(it) => self.convert(&it, &mut filled)?,
            };
            match failure {
                None => {}
                Some(Failure::NoInput) if filled == 0 => return Ok((EOF, failure)),
                Some(_) => return Ok((filled, failure)),
            }
        }
        Ok((filled, None))
    }

    /// White space in the format stands for any amount of it, and any other byte for itself.
    fn match_text(&mut self, text: &[u8]) -> Result<Option<Failure>, C::Error> {
        for byte in text {
            if is_space(byte) {
                self.skip_space()?;
            } else if self.next_if(|next| next == byte)?.is_none() {
                return Ok(Some(self.peek()?.map_or(Failure::NoInput, |_| Failure::NoMatch)));
            }
        }
        Ok(None)
    }

    fn convert(
        &mut self,
        it: &Conversion<'_>,
        filled: &mut u64,
    ) -> Result<Option<Failure>, C::Error> {
        if !b"c[n".contains(&it.letter) {
            self.skip_space()?;
        }
        if it.letter != b'n' && self.peek()?.is_none() {
            return Ok(Some(Failure::NoInput));
        }
        let Some(item) = self.read(it)? else { return Ok(Some(Failure::NoMatch)) };
        if !it.has(b'*') {
            let place = self.caller.argument(CType::Pointer)?;
            match item {
                Item::Number(size, bits) => self.caller.store(place, 0, size, bits)?,
                Item::Bytes(bytes) => self.caller.store_bytes(place, &bytes)?,
            }
            *filled += u64::from(it.letter != b'n');
        }
        Ok(None)
    }

    fn read(&mut self, it: &Conversion<'_>) -> Result<Option<Item>, C::Error> {
        let size = if it.letter == b'p' { 8 } else { it.size.unwrap_or(4) };
        let width = match it.width {
            Some(Amount::Given(width @ 1..)) => width,
            _ if it.letter == b'c' => 1,
            _ => usize::MAX,
        };
        let number = |bits: Option<u64>| bits.map(|bits| Item::Number(size, bits));
        let text = |bytes: Vec<u8>, end: &[u8]| {
            let all = [&bytes, end].concat();
            let wide = || all.iter().flat_map(|&byte| [byte, 0, 0, 0]).collect();
            match it.is_wide() {
                _ if bytes.is_empty() => None,
                true => bytes.is_ascii().then(wide).map(Item::Bytes),
                false => Some(Item::Bytes(all)),
            }
        };
        Ok(match it.letter.to_ascii_lowercase() {
            b'd' => number(self.integer(10, true, width)?),
            b'i' => number(self.integer(0, true, width)?),
            b'u' => number(self.integer(10, false, width)?),
            b'o' => number(self.integer(8, false, width)?),
            b'p' if self.peek()? == Some(b'(') => {
                number(self.match_text(b"(nil)")?.is_none().then_some(0))
            }
            b'x' | b'p' => number(self.integer(16, false, width)?),
            b'f' | b'e' | b'g' | b'a' => number(self.float(size, width)?),
            b'n' => number(Some(self.taken)),
            b'c' => text(self.bytes(width, |_| true)?, b""),
            b's' => text(self.bytes(width, |byte| !is_space(byte))?, b"\0"),
            b'[' => {
                let set = byte_set(it.set);
                text(self.bytes(width, |&byte| set[usize::from(byte)])?, b"\0")
            }
            _ => return Err(unknown_conversion(it.letter).into()),
        })
    }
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
