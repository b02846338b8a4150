//! The part of the library that the engines supply: input, output and mathematics, as glibc has
//! them. The rest is compiled with the program.

mod math;
mod printf;
mod scanf;
mod scanner;
mod sysy;
mod timers;

use std::io::{Read, Write};

use self::scanner::Scanner;
use self::timers::Timers;
use super::fault::Cause;
use super::{Limit, Limits};
use crate::dialect::Dialect;
use crate::runtime::{Builtin, CType, LibraryFunction, Provider, library_function};
use crate::support::clock::Stopwatch;
use crate::support::text::printable;

const EOF: u64 = u32::MAX as u64;
/// What a program writes to standard error beyond this is dropped.
const MAX_ERROR_BYTES: usize = 1 << 20;
/// A stream is told by the two lowest bits of its `FILE *`.
const STANDARD_INPUT: u64 = 1;
const STANDARD_ERROR: u64 = 3;

/// The program, as a call sees it.
pub(super) trait Caller {
    type Error: From<Cause>;

    /// The bits of the next argument.
    fn argument(&mut self, ty: CType) -> Result<u64, Self::Error>;
    /// Accesses the `size` bytes that lie `offset` bytes after the pointer `start`.
    fn load(&mut self, start: u64, offset: u64, size: u8) -> Result<u64, Self::Error>;
    fn store(&mut self, start: u64, offset: u64, size: u8, bits: u64) -> Result<(), Self::Error>;

    /// The bytes before the first zero, but no more than `limit`.
    fn string(&mut self, address: u64, limit: usize) -> Result<Vec<u8>, Self::Error> {
        let bytes =
            (0..limit as u64).map(|index| self.load(address, index, 1).map(|byte| byte as u8));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    fn string_argument(&mut self) -> Result<Vec<u8>, Self::Error> {
        let address = self.argument(CType::Pointer)?;
        self.string(address, usize::MAX)
    }

    fn store_bytes(&mut self, address: u64, bytes: &[u8]) -> Result<(), Self::Error> {
        (0..).zip(bytes).try_for_each(|(index, &byte)| self.store(address, index, 1, byte.into()))
    }
}

/// A function that the engines have.
#[derive(Clone, Copy)]
pub(super) struct Native {
    pub function: &'static LibraryFunction,
    builtin: Option<(Builtin, Dialect)>,
}

impl Native {
    pub fn named(name: &str) -> Option<Native> {
        let function = library_function(name).filter(|it| it.provider == Provider::Engine)?;
        Some(Native { function, builtin: Builtin::from_link_name(name) })
    }
}

pub(super) enum Outcome<T = u64> {
    Returned(T),
    Exited(i32),
}

pub(super) struct Library<'a> {
    scanner: Scanner<'a>,
    pub timers: Timers,
    pub standard_error: Vec<u8>,
    /// Whether `getint` takes the end of its line too.
    is_buaa: bool,
    start: Stopwatch,
    printed: u64,
    max_output: u64,
}

impl<'a> Library<'a> {
    pub fn new(
        input: &'a mut dyn Read,
        output: &'a mut dyn Write,
        limits: &Limits,
        is_buaa: bool,
    ) -> Self {
        Library {
            scanner: Scanner::new(input, output),
            timers: Timers::new(limits.clock),
            standard_error: Vec::new(),
            is_buaa,
            start: limits.clock.start(),
            printed: 0,
            max_output: limits.max_output.unwrap_or(u64::MAX),
        }
    }

    pub fn call<C: Caller>(&mut self, native: Native, caller: &mut C) -> Result<Outcome, C::Error> {
        if let Some((builtin, dialect)) = native.builtin {
            return self.call_builtin(builtin, dialect, caller).map(Outcome::Returned);
        }
        Ok(Outcome::Returned(match native.function.plain_name() {
            name @ ("printf" | "fprintf" | "puts" | "putstr" | "putchar" | "fputc") => {
                self.write(name, caller)?
            }
            name @ ("sprintf" | "snprintf") => printf::to_memory(name == "snprintf", caller)?,
            name @ ("scanf" | "fscanf" | "getchar" | "ungetc" | "feof") => {
                self.read(name, caller)?
            }
            "sscanf" => {
                let text = caller.string_argument()?;
                scanf::scan(&mut Scanner::new(&mut &text[..], &mut std::io::sink()), caller)?
            }
            "input" => self.call_builtin(Builtin::GetInt, Dialect::CMinus, caller)?,
            name @ ("output" | "outputFloat") => {
                let builtin = if name == "output" { Builtin::PutInt } else { Builtin::PutFloat };
                self.call_builtin(builtin, Dialect::SysYF, caller)?;
                self.print(b"\n").map(|()| 0)?
            }
            "neg_idx_except" => {
                self.print(b"negative index exception\n")?;
                return Ok(Outcome::Exited(0));
            }
            "fflush" => self.flush().map(|()| 0)?,
            "exit" => return Ok(Outcome::Exited(caller.argument(CType::Int)? as i32)),
            "abort" => return Err(Cause::Program("the program called `abort`".into()).into()),
            "clock" => self.start.elapsed().as_micros() as u64,
            // The epoch is the start of the run, so that a program does the same each time.
            "time" => {
                let (place, seconds) =
                    (caller.argument(CType::Pointer)?, self.start.elapsed().as_secs());
                if place != 0 {
                    caller.store(place, 0, 8, seconds)?;
                }
                seconds
            }
            _ => math::call(native.function, caller)?,
        }))
    }

    fn write<C: Caller>(&mut self, name: &str, caller: &mut C) -> Result<u64, C::Error> {
        let mut stream = if name == "fprintf" { caller.argument(CType::Pointer)? } else { 0 };
        let bytes = match name {
            "printf" | "fprintf" => printf::format(caller)?,
            "puts" => [&caller.string_argument()?[..], b"\n"].concat(),
            "putstr" => caller.string_argument()?,
            _ => vec![caller.argument(CType::Int)? as u8],
        };
        if name == "fputc" {
            stream = caller.argument(CType::Pointer)?;
        }
        match stream & 3 {
            STANDARD_INPUT => return Ok(EOF),
            STANDARD_ERROR => self
                .standard_error
                .extend(bytes.iter().take(MAX_ERROR_BYTES - self.standard_error.len())),
            _ => self.print(&bytes)?,
        }
        Ok(if matches!(name, "putchar" | "fputc") { bytes[0].into() } else { bytes.len() as u64 })
    }

    fn read<C: Caller>(&mut self, name: &str, caller: &mut C) -> Result<u64, C::Error> {
        let given_back = if name == "ungetc" { caller.argument(CType::Int)? } else { EOF };
        if !matches!(name, "scanf" | "getchar")
            && caller.argument(CType::Pointer)? & 3 != STANDARD_INPUT
        {
            return Ok(if name == "feof" { 0 } else { EOF });
        }
        Ok(match name {
            "getchar" => self.scanner.byte()?.map_or(EOF, u64::from),
            "feof" => self.scanner.has_met_end.into(),
            "ungetc" if given_back == EOF => EOF,
            "ungetc" => self.scanner.give_back(given_back as u8).into(),
            _ => scanf::scan(&mut self.scanner, caller)?,
        })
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

fn unknown_conversion(letter: u8) -> Cause {
    Cause::Program(format!("the format has `%{}`, which is no conversion", printable([letter])))
}
