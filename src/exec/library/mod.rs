//! The runtime library for programs that toyc runs itself: `runtime.c` on glibc, in Rust.

mod scan;
mod timers;

use std::io::{Read, Write};

use self::scan::Scanner;
use self::timers::Timers;
use super::fault::Cause;
use crate::hex_float;
use crate::runtime::{Builtin, Dialect};

/// The array that a call was given.
pub(super) trait Array {
    fn get(&mut self, index: u32) -> Result<u32, Cause>;
    fn set(&mut self, index: u32, bits: u32) -> Result<(), Cause>;
}

pub(super) struct Library<'a> {
    scanner: Scanner<'a>,
    pub timers: Timers,
}

impl<'a> Library<'a> {
    pub fn new(input: &'a mut dyn Read, output: &'a mut dyn Write) -> Self {
        Library { scanner: Scanner::new(input, output), timers: Timers::new() }
    }

    /// Calls `builtin` with the bits of its number argument, if it has one. Returns the result's.
    pub fn call(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        number: u32,
        array: &mut dyn Array,
    ) -> Result<u32, Cause> {
        match builtin {
            Builtin::GetInt => return Ok(self.scanner.int()? as u32),
            Builtin::GetFloat => return Ok(self.scanner.float()?.to_bits()),
            Builtin::GetChar => return Ok(self.scanner.byte()?.map_or(u32::MAX, u32::from)),
            Builtin::GetIntArray => return self.get_array(Builtin::GetInt, dialect, array),
            Builtin::GetFloatArray => return self.get_array(Builtin::GetFloat, dialect, array),
            Builtin::PutInt => write!(self.scanner.output, "{}", number as i32)?,
            Builtin::PutFloat => self
                .scanner
                .output
                .write_all(format_float(f32::from_bits(number), dialect).as_bytes())?,
            Builtin::PutChar => self.scanner.output.write_all(&[number as u8])?,
            Builtin::PutIntArray => {
                self.put_array(Builtin::PutInt, dialect, number as i32, array)?
            }
            Builtin::PutFloatArray => {
                self.put_array(Builtin::PutFloat, dialect, number as i32, array)?
            }
            Builtin::StartTime => self.timers.start(number as i32),
            Builtin::StopTime => self.timers.stop(number as i32),
        }
        Ok(0)
    }

    pub fn flush(&mut self) -> Result<(), Cause> {
        Ok(self.scanner.output.flush()?)
    }

    fn get_array(
        &mut self,
        get: Builtin,
        dialect: Dialect,
        array: &mut dyn Array,
    ) -> Result<u32, Cause> {
        let length = self.scanner.int()?;
        for index in 0..length.max(0) as u32 {
            let bits = self.call(get, dialect, 0, array)?;
            array.set(index, bits)?;
        }
        Ok(length as u32)
    }

    fn put_array(
        &mut self,
        put: Builtin,
        dialect: Dialect,
        length: i32,
        array: &mut dyn Array,
    ) -> Result<(), Cause> {
        write!(self.scanner.output, "{length}:")?;
        for index in 0..length.max(0) as u32 {
            self.scanner.output.write_all(b" ")?;
            self.call(put, dialect, array.get(index)?, array)?;
        }
        Ok(self.scanner.output.write_all(b"\n")?)
    }
}

/// As `%a` in SysY and `%f` in SysYF.
fn format_float(value: f32, dialect: Dialect) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match dialect {
        _ if value.is_nan() => format!("{sign}nan"),
        _ if value.is_infinite() => format!("{sign}inf"),
        Dialect::SysY => hex_float::format(value),
        Dialect::SysYF => format!("{value:.6}"),
    }
}
