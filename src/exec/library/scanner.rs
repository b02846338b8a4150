//! Reads numbers and words as `scanf` does.

use super::Caller;
use super::streams::Streams;
use crate::support::hex_float;

pub(super) enum Input<'s, 'a> {
    Stream(&'s mut Streams<'a>, usize),
    /// At this address. It is read only as far as it is needed, since it may be very long.
    String(u64),
}

pub(super) struct Scanner<'s, 'a, C> {
    pub caller: &'s mut C,
    input: Input<'s, 'a>,
    /// How many bytes have been read.
    pub taken: u64,
    /// The text of the number being read, in lower case, and how much longer it may get.
    token: String,
    room: usize,
}

pub(super) fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'s, 'a, C: Caller> Scanner<'s, 'a, C> {
    pub fn new(input: Input<'s, 'a>, caller: &'s mut C) -> Self {
        Scanner { caller, input, taken: 0, token: String::new(), room: 0 }
    }

    pub fn byte(&mut self) -> Result<Option<u8>, C::Error> {
        self.next_if(|_| true)
    }

    pub fn bytes(
        &mut self,
        limit: usize,
        accept: impl Fn(&u8) -> bool,
    ) -> Result<Vec<u8>, C::Error> {
        std::iter::from_fn(|| self.next_if(&accept).transpose()).take(limit).collect()
    }

    pub fn skip_space(&mut self) -> Result<(), C::Error> {
        while self.next_if(is_space)?.is_some() {}
        Ok(())
    }

    /// In base 0 the number's prefix decides. Too large a number is clamped to 64 bits.
    pub fn integer(
        &mut self,
        mut base: u32,
        is_signed: bool,
        width: usize,
    ) -> Result<Option<u64>, C::Error> {
        let is_negative = self.start_number(width)?;
        if matches!(base, 0 | 16) && self.take_one(b"0")? {
            base = if self.take_one(b"x")? { 16 } else { base.max(8) };
        }
        base = if base == 0 { 10 } else { base };
        while self.take_if(|&byte| char::from(byte).is_digit(base))? {}
        let digits = self.token.chars().filter_map(|c| c.to_digit(base)).map(i128::from);
        let size = digits.reduce(|sum, digit| (sum * i128::from(base) + digit).min(1 << 64));
        Ok(size.map(|size| match if is_negative { -size } else { size } {
            value if is_signed => value.clamp(i64::MIN.into(), i64::MAX.into()) as u64,
            _ if size > u64::MAX.into() => u64::MAX,
            value => value as u64,
        }))
    }

    /// The bits of a `float`, or with a `size` of 8 those of a `double`.
    pub fn float(&mut self, size: u8, width: usize) -> Result<Option<u64>, C::Error> {
        let is_negative = self.start_number(width)?;
        if self.take_one(b"in")? {
            self.infinity_or_nan()?
        } else if self.take_one(b"0")? && self.take_one(b"x")? {
            self.digits_and_exponent(u8::is_ascii_hexdigit, b'p')?
        } else {
            self.digits_and_exponent(u8::is_ascii_digit, b'e')?
        };
        let (text, hexadecimal) = (&self.token, self.token.strip_prefix("0x"));
        let bits = match size {
            8 => hexadecimal.map_or(text.parse().ok(), hex_float::parse_double).map(f64::to_bits),
            _ => hexadecimal
                .map_or(text.parse().ok(), hex_float::parse)
                .map(|it| it.to_bits().into()),
        };
        Ok(bits.map(|bits| bits | u64::from(is_negative) << if size == 8 { 63 } else { 31 }))
    }

    /// Skips white space and a sign. Returns whether that was a minus.
    fn start_number(&mut self, width: usize) -> Result<bool, C::Error> {
        self.skip_space()?;
        self.room = width;
        let is_negative = self.take_one(b"+-")? && self.token.ends_with('-');
        self.token.clear();
        Ok(is_negative)
    }

    fn infinity_or_nan(&mut self) -> Result<(), C::Error> {
        let rest: &[u8] = if self.token == "i" { b"nfinity" } else { b"an" };
        for &letter in rest {
            if !self.take_one(&[letter])? {
                // `inf` is complete. Elsewhere glibc does not put the wrong letter back.
                if self.token != "inf" {
                    self.byte()?;
                }
                break;
            }
        }
        Ok(())
    }

    fn digits_and_exponent(
        &mut self,
        is_digit: fn(&u8) -> bool,
        marker: u8,
    ) -> Result<(), C::Error> {
        self.take_all(is_digit)?;
        if self.take_one(b".")? {
            self.take_all(is_digit)?;
        }
        let mantissa_end = self.token.len();
        if self.token.trim_start_matches("0x").bytes().any(|byte| is_digit(&byte))
            && self.take_one(&[marker])?
        {
            self.take_one(b"+-")?;
            if self.take_all(u8::is_ascii_digit)? == 0 {
                self.token.truncate(mantissa_end);
            }
        }
        Ok(())
    }

    fn take_one(&mut self, choices: &[u8]) -> Result<bool, C::Error> {
        self.take_if(|byte| choices.contains(&byte.to_ascii_lowercase()))
    }

    fn take_all(&mut self, accept: fn(&u8) -> bool) -> Result<usize, C::Error> {
        let start = self.token.len();
        while self.take_if(accept)? {}
        Ok(self.token.len() - start)
    }

    fn take_if(&mut self, accept: impl Fn(&u8) -> bool) -> Result<bool, C::Error> {
        let byte = if self.room > 0 { self.next_if(accept)? } else { None };
        self.token.extend(byte.map(|byte| char::from(byte.to_ascii_lowercase())));
        self.room -= usize::from(byte.is_some());
        Ok(byte.is_some())
    }

    pub fn peek(&mut self) -> Result<Option<u8>, C::Error> {
        match &mut self.input {
            Input::Stream(streams, number) => Ok(streams.peek(*number)?),
            Input::String(start) => {
                Ok(Some(self.caller.load(*start, self.taken, 1)? as u8).filter(|&byte| byte != 0))
            }
        }
    }

    pub fn next_if(&mut self, accept: impl Fn(&u8) -> bool) -> Result<Option<u8>, C::Error> {
        let byte = self.peek()?.filter(accept);
        if let (Some(_), Input::Stream(streams, number)) = (byte, &mut self.input) {
            streams.advance(*number);
        }
        self.taken += u64::from(byte.is_some());
        Ok(byte)
    }
}
