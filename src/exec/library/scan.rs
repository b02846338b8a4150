//! Reads numbers as `scanf` does. Where there is none, the result is zero.

use std::io::{BufRead, BufReader, Read, Result, Write};

use crate::support::hex_float;

pub(super) struct Scanner<'a> {
    input: BufReader<&'a mut dyn Read>,
    /// Flushed before waiting for input, so that a prompt appears.
    pub output: &'a mut dyn Write,
    /// The text of the number being read, in lower case.
    token: String,
}

impl<'a> Scanner<'a> {
    pub fn new(input: &'a mut dyn Read, output: &'a mut dyn Write) -> Self {
        Scanner { input: BufReader::new(input), output, token: String::new() }
    }

    pub fn byte(&mut self) -> Result<Option<u8>> {
        self.next_if(|_| true)
    }

    /// Too large a number is clamped to 64 bits and then cut to 32, as in glibc.
    pub fn int(&mut self) -> Result<i32> {
        let sign = if self.start_number()? { -1 } else { 1 };
        self.take_all(u8::is_ascii_digit)?;
        let append = |value: i64, digit: u8| {
            value.saturating_mul(10).saturating_add(sign * i64::from(digit - b'0'))
        };
        Ok(self.token.bytes().fold(0, append) as i32)
    }

    pub fn float(&mut self) -> Result<f32> {
        let is_negative = self.start_number()?;
        let magnitude = if self.take_one(b"in")? {
            self.infinity_or_nan()?
        } else if self.take_one(b"0")? && self.take_one(b"x")? {
            self.digits_and_exponent(u8::is_ascii_hexdigit, b'p')?;
            hex_float::parse(&self.token["0x".len()..])
        } else {
            self.digits_and_exponent(u8::is_ascii_digit, b'e')?;
            self.token.parse().ok()
        };
        Ok(magnitude.map_or(0.0, |magnitude| if is_negative { -magnitude } else { magnitude }))
    }

    /// Skips white space and a sign. Returns whether that was a minus.
    fn start_number(&mut self) -> Result<bool> {
        self.token.clear();
        while self.next_if(|byte| matches!(byte, b' ' | b'\t'..=b'\r'))?.is_some() {}
        Ok(self.next_if(|byte| b"+-".contains(byte))? == Some(b'-'))
    }

    fn infinity_or_nan(&mut self) -> Result<Option<f32>> {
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
        Ok(self.token.parse().ok())
    }

    fn digits_and_exponent(&mut self, is_digit: fn(&u8) -> bool, marker: u8) -> Result<()> {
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

    fn take_one(&mut self, choices: &[u8]) -> Result<bool> {
        self.take_if(|byte| choices.contains(&byte.to_ascii_lowercase()))
    }

    fn take_all(&mut self, accept: fn(&u8) -> bool) -> Result<usize> {
        let start = self.token.len();
        while self.take_if(accept)? {}
        Ok(self.token.len() - start)
    }

    fn take_if(&mut self, accept: impl Fn(&u8) -> bool) -> Result<bool> {
        let byte = self.next_if(accept)?;
        self.token.extend(byte.map(|byte| char::from(byte.to_ascii_lowercase())));
        Ok(byte.is_some())
    }

    fn next_if(&mut self, accept: impl Fn(&u8) -> bool) -> Result<Option<u8>> {
        if self.input.buffer().is_empty() {
            self.output.flush()?;
        }
        let byte = self.input.fill_buf()?.first().copied().filter(accept);
        self.input.consume(usize::from(byte.is_some()));
        Ok(byte)
    }
}
