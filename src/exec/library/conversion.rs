//! What follows a `%` in the format of `printf` or `scanf`.

use crate::exec::fault::Cause;
use crate::support::text::printable;

/// A width or precision may be no larger.
pub(super) const MAX_AMOUNT: usize = 1 << 24;

#[derive(Clone, Copy, Default)]
pub(super) struct Conversion<'a> {
    pub flags: &'a [u8],
    pub width: Option<usize>,
    pub precision: Option<usize>,
    /// The bytes that `hh`, `h`, `l` and the like ask for.
    pub size: Option<u8>,
    pub letter: u8,
}

pub(super) fn take_while<'a>(format: &mut &'a [u8], accept: impl Fn(&u8) -> bool) -> &'a [u8] {
    let count = format.iter().take_while(|byte| accept(byte)).count();
    format.split_off(..count).unwrap_or_default()
}

pub(super) fn take(format: &mut &[u8], byte: u8) -> bool {
    (format.first() == Some(&byte)).then(|| format.split_off_first()).is_some()
}

pub(super) fn take_number(format: &mut &[u8]) -> Option<usize> {
    let digits =
        take_while(format, u8::is_ascii_digit).iter().map(|digit| usize::from(digit - b'0'));
    digits.reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit))
}

impl Conversion<'_> {
    pub fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// Reads the size and the letter.
    pub fn finish(mut self, format: &mut &[u8]) -> Self {
        self.size = match take_while(format, |byte| b"hljztqL".contains(byte)) {
            [] => None,
            b"hh" => Some(1),
            b"h" => Some(2),
            _ => Some(8),
        };
        self.letter = format.split_off_first().copied().unwrap_or(b' ');
        self
    }

    pub fn unknown(&self) -> Cause {
        Cause::Program(format!(
            "the format has `%{}`, which is no conversion",
            printable([self.letter])
        ))
    }
}
