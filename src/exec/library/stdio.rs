//! The functions of `stdio.h` that read and write.

use super::errno::Errno;
use super::scanf::Failure;
use super::scanner::{Input, Scanner};
use super::streams::{STDIN, STDOUT};
use super::va_list::Further;
use super::{Caller, EOF, Library, printf};
use crate::runtime::CType;

impl Library<'_> {
    /// Takes a `FILE *` from the arguments.
    pub(super) fn stream<C: Caller>(&self, caller: &mut C) -> Result<usize, C::Error> {
        Ok(self.streams.find(caller.argument(CType::Pointer)?)?)
    }

    /// `printf`, `fprintf`, `sprintf` and `snprintf`, and their forms with a `va_list`.
    pub(super) fn printf<C: Caller>(
        &mut self,
        name: &str,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let (has_list, name) = (name.starts_with('v'), name.trim_start_matches('v'));
        let stream = if name == "fprintf" { self.stream(caller)? } else { STDOUT };
        let buffer = name.starts_with('s').then(|| caller.argument(CType::Pointer)).transpose()?;
        let limit = if name == "snprintf" { caller.argument(CType::Long)? } else { u64::MAX };
        let format = caller.string_argument()?;
        self.has_printed_address |= printf::prints_address(&format);
        let (text, mut is_whole) = printf::format(&format, &mut Further::new(caller, has_list)?)?;
        self.streams.failure = (!is_whole).then_some(Errno::BadCharacter);
        match (buffer, limit.checked_sub(1)) {
            (None, _) => is_whole &= self.streams.write(stream, &text)?,
            (Some(buffer), Some(room)) => {
                let fitting = &text[..room.min(text.len() as u64) as usize];
                caller.store_bytes(buffer, &[fitting, &[0]].concat())?
            }
            (Some(_), None) => {}
        }
        Ok(if is_whole { text.len() as u64 } else { EOF })
    }

    /// `scanf`, `fscanf` and `sscanf`, and their forms with a `va_list`.
    pub(super) fn scanf<C: Caller>(&mut self, name: &str, caller: &mut C) -> Result<u64, C::Error> {
        let (has_list, name) = (name.starts_with('v'), name.trim_start_matches('v'));
        let input = match name {
            "sscanf" => Input::String(caller.argument(CType::Pointer)?),
            _ => {
                let stream = if name == "fscanf" { self.stream(caller)? } else { STDIN };
                Input::Stream(&mut self.streams, stream)
            }
        };
        let format = caller.string_argument()?;
        let (result, failure) =
            Scanner::new(input, &mut Further::new(caller, has_list)?).scan(&format)?;
        self.input_has_run_out |= name != "sscanf" && failure == Some(Failure::NoInput);
        Ok(result)
    }

    /// `putchar`, `fputc`, `puts`, `fputs`, and BUAA's `putstr`.
    pub(super) fn put<C: Caller>(&mut self, name: &str, caller: &mut C) -> Result<u64, C::Error> {
        let is_byte = matches!(name, "putchar" | "fputc");
        let mut bytes = match is_byte {
            true => vec![caller.argument(CType::Int)? as u8],
            false => caller.string_argument()?,
        };
        bytes.extend((name == "puts").then_some(b'\n'));
        let stream = if name.starts_with('f') { self.stream(caller)? } else { STDOUT };
        Ok(match self.streams.write(stream, &bytes)? {
            false => EOF,
            true if is_byte => bytes[0].into(),
            true if name == "fputs" => 1,
            true => bytes.len() as u64,
        })
    }

    pub(super) fn get_byte<C: Caller>(
        &mut self,
        stream: usize,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let byte = Scanner::new(Input::Stream(&mut self.streams, stream), caller).byte()?;
        self.input_has_run_out |= byte.is_none();
        Ok(byte.map_or(EOF, u64::from))
    }

    pub(super) fn ungetc<C: Caller>(&mut self, caller: &mut C) -> Result<u64, C::Error> {
        let (code, stream) = (caller.argument(CType::Int)?, self.stream(caller)?);
        if code == EOF {
            return Ok(EOF);
        }
        self.streams.give_back(stream, code as u8);
        Ok(code & 0xff)
    }
}
