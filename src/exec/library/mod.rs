//! The runtime library for programs that toyc runs itself: `runtime.c` on glibc, in Rust.

mod scan;
mod timers;

use std::io::{Read, Write};

use self::scan::Scanner;
use self::timers::Timers;
use super::fault::Cause;
use super::{Limit, Limits};
use crate::runtime::{Builtin, Dialect};
use crate::support::hex_float;

/// The array that a call was given.
pub(super) trait Array {
    type Error: From<Cause>;

    fn get(&mut self, index: u32) -> Result<u32, Self::Error>;
    fn set(&mut self, index: u32, bits: u32) -> Result<(), Self::Error>;
}

pub(super) struct Library<'a> {
    scanner: Scanner<'a>,
    pub timers: Timers,
    printed: u64,
    max_output: u64,
}

impl<'a> Library<'a> {
    pub fn new(input: &'a mut dyn Read, output: &'a mut dyn Write, limits: &Limits) -> Self {
        let max_output = limits.max_output.unwrap_or(u64::MAX);
        Library {
            scanner: Scanner::new(input, output),
            timers: Timers::new(limits.clock),
            printed: 0,
            max_output,
        }
    }

    /// Calls `builtin` with the bits of its number argument, if it has one. Returns the result's.
    pub fn call<A: Array>(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        number: u32,
        array: &mut A,
    ) -> Result<u32, A::Error> {
        let element = match builtin {
            Builtin::GetIntArray => Builtin::GetInt,
            Builtin::GetFloatArray => Builtin::GetFloat,
            Builtin::PutIntArray => Builtin::PutInt,
            Builtin::PutFloatArray => Builtin::PutFloat,
            _ => return Ok(self.call_on_number(builtin, dialect, number)?),
        };
        if builtin.result().is_some() {
            let length = self.call_on_number(Builtin::GetInt, dialect, 0)?;
            for index in 0..(length as i32).max(0) as u32 {
                array.set(index, self.call_on_number(element, dialect, 0)?)?;
            }
            return Ok(length);
        }
        self.print(format!("{}:", number as i32).as_bytes())?;
        for index in 0..(number as i32).max(0) as u32 {
            self.print(b" ")?;
            self.call_on_number(element, dialect, array.get(index)?)?;
        }
        self.print(b"\n")?;
        Ok(0)
    }

    fn call_on_number(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        number: u32,
    ) -> Result<u32, Cause> {
        match builtin {
            Builtin::GetInt => return Ok(self.scanner.int()? as u32),
            Builtin::GetFloat => return Ok(self.scanner.float()?.to_bits()),
            Builtin::GetChar => return Ok(self.scanner.byte()?.map_or(u32::MAX, u32::from)),
            Builtin::PutInt => self.print((number as i32).to_string().as_bytes())?,
            Builtin::PutFloat => {
                self.print(format_float(f32::from_bits(number), dialect).as_bytes())?
            }
            Builtin::PutChar => self.print(&[number as u8])?,
            Builtin::StartTime => self.timers.start(number as i32),
            Builtin::StopTime => self.timers.stop(number as i32),
            _ => unreachable!("{builtin:?} takes an array"),
        }
        Ok(0)
    }

    fn print(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        self.printed += bytes.len() as u64;
        if self.printed > self.max_output {
            return Err(Cause::Limit(Limit::Output, self.max_output));
        }
        Ok(self.scanner.output.write_all(bytes)?)
    }

    pub fn flush(&mut self) -> Result<(), Cause> {
        Ok(self.scanner.output.flush()?)
    }
}

/// As `%a` in SysY and `%f` in SysYF.
fn format_float(value: f32, dialect: Dialect) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match dialect {
        _ if value.is_nan() => format!("{sign}nan"),
        _ if value.is_infinite() => format!("{sign}inf"),
        Dialect::SysY | Dialect::Buaa | Dialect::C => hex_float::format(value),
        Dialect::SysYF => format!("{value:.6}"),
    }
}
