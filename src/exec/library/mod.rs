//! The part of the library that the engines supply: input, output, files and mathematics, as glibc has
//! them. The rest is compiled with the program.

mod errno;
mod files;
mod math;
mod printf;
mod private_files;
mod scanf;
mod scanner;
mod stdio;
mod streams;
mod sysy;
mod timers;
mod va_list;

use std::io::{Read, Write};
use std::time::Duration;

pub(super) use self::errno::Errno;
use self::private_files::PrivateFiles;
use self::streams::{STDIN, STDOUT, Streams};
use self::timers::Timers;
use super::fault::{Cause, Fault};
use super::host::Host;
use super::{Limits, Run};
use crate::dialect::Dialect;
use crate::runtime::{Builtin, CType, LibraryFunction, Provider, libc, library_function};
use crate::support::clock::Stopwatch;
use crate::support::text::printable;

const EOF: u64 = u32::MAX as u64;

/// The program, as a call sees it.
pub(crate) trait Caller {
    type Error: From<Cause>;

    /// The bits of the next argument.
    fn argument(&mut self, ty: CType) -> Result<u64, Self::Error>;
    /// Accesses the `size` bytes that lie `offset` bytes after the pointer `start`.
    fn load(&mut self, start: u64, offset: u64, size: u8) -> Result<u64, Self::Error>;
    fn store(&mut self, start: u64, offset: u64, size: u8, bits: u64) -> Result<(), Self::Error>;

    /// What is added to a pointer in the program's memory to give the address that it stands for.
    fn pointer_base(&self) -> u64;

    fn load_byte(&mut self, start: u64, offset: u64) -> Result<u8, Self::Error> {
        self.load(start, offset, 1).map(|byte| byte as u8)
    }

    /// The same for a byte that is only passed on, and so need not be initialised.
    fn copy_byte(&mut self, start: u64, offset: u64) -> Result<u8, Self::Error> {
        self.load_byte(start, offset)
    }

    /// The characters of `size` bytes before the first zero, but no more than `limit`. One that does
    /// not fit a byte becomes 255.
    fn string(&mut self, start: u64, size: u8, limit: usize) -> Result<Vec<u8>, Self::Error> {
        let load =
            |index| self.load(start, index * u64::from(size), size).map(|it| it.min(255) as u8);
        (0..limit as u64).map(load).take_while(|byte| !matches!(byte, Ok(0))).collect()
    }

    fn string_argument(&mut self) -> Result<Vec<u8>, Self::Error> {
        let address = self.argument(CType::Pointer)?;
        self.string(address, 1, usize::MAX)
    }

    fn store_bytes(&mut self, address: u64, bytes: &[u8]) -> Result<(), Self::Error> {
        (0..).zip(bytes).try_for_each(|(index, &byte)| self.store(address, index, 1, byte.into()))
    }
}

/// A function that the engines have.
#[derive(Clone, Copy)]
pub(crate) struct Native {
    pub function: &'static LibraryFunction,
    builtin: Option<(Builtin, Dialect)>,
}

impl Native {
    pub fn named(name: &str) -> Option<Native> {
        let function = library_function(name).filter(|it| it.provider == Provider::Engine)?;
        Some(Native { function, builtin: Builtin::from_link_name(name) })
    }
}

pub(crate) enum Outcome<T = u64> {
    Returned(T),
    Exited(i32),
}

pub(crate) struct Library<'a> {
    streams: Streams<'a>,
    host: Host,
    private_files: PrivateFiles,
    /// The names and addresses of the variables that the program shares with the library.
    variables: &'a [(&'static str, u64)],
    timers: Timers,
    /// Whether a read has found nothing left to read.
    pub input_has_run_out: bool,
    has_printed_address: bool,
    /// Whether `getint` takes the end of its line too.
    is_buaa: bool,
    start: Stopwatch,
    /// Since 1970.
    start_time: Duration,
}

impl<'a> Library<'a> {
    pub fn new(
        input: &'a mut dyn Read,
        output: &'a mut dyn Write,
        limits: &Limits,
        is_buaa: bool,
        variables: &'a [(&'static str, u64)],
    ) -> Self {
        Library {
            streams: Streams::new(input, output, limits),
            host: limits.host.clone(),
            private_files: PrivateFiles::default(),
            variables,
            timers: Timers::new(limits.clock),
            input_has_run_out: false,
            has_printed_address: false,
            is_buaa,
            start: limits.clock.start(),
            start_time: limits.host.start_time.unwrap_or_else(|| limits.clock.now()),
        }
    }

    /// Gives a program that has room for them its arguments and its environment.
    pub fn start<C: Caller>(&self, caller: &mut C) -> Result<(), C::Error> {
        for &(name, start) in self.variables {
            let strings = match name {
                libc::ARGUMENTS => &self.host.arguments,
                libc::ENVIRONMENT => &self.host.environment,
                _ => continue,
            };
            let mut offset = 8 * (strings.len() as u64 + 1);
            for (index, string) in (0..).zip(strings) {
                if offset + string.len() as u64 >= libc::LIST_BYTES {
                    let complaint = "the arguments or the environment are larger than 1 MiB";
                    return Err(Cause::Program(complaint.into()).into());
                }
                caller.store(start, 8 * index, 8, start + offset - caller.pointer_base())?;
                caller.store_bytes(start + offset, string)?;
                offset += string.len() as u64 + 1;
            }
        }
        Ok(())
    }

    pub(super) fn set_errno<C: Caller>(
        &self,
        errno: Errno,
        caller: &mut C,
    ) -> Result<(), C::Error> {
        let variable = self.variables.iter().find(|&&(name, _)| name == libc::ERRNO);
        variable.map_or(Ok(()), |&(_, address)| caller.store(address, 0, 4, errno as u64))
    }

    pub fn call<C: Caller>(&mut self, native: Native, caller: &mut C) -> Result<Outcome, C::Error> {
        if let Some((builtin, dialect)) = native.builtin {
            return self.call_builtin(builtin, dialect, caller).map(Outcome::Returned);
        }
        let result = match native.function.plain_name() {
            name if name.ends_with("printf") => self.printf(name, caller)?,
            name if name.ends_with("scanf") => self.scanf(name, caller)?,
            name @ ("putchar" | "fputc" | "puts" | "fputs" | "putstr") => self.put(name, caller)?,
            "getchar" => self.get_byte(STDIN, caller)?,
            "ungetc" => self.ungetc(caller)?,
            name @ ("fopen" | "freopen" | "tmpfile") => self.open(name, caller)?,
            name @ ("remove" | "rename") => self.change_name(name, caller)?,
            name @ ("fread" | "fwrite") => self.transfer(name, caller)?,
            name @ ("fgetc" | "feof" | "ferror" | "clearerr" | "fflush" | "fclose" | "fseek"
            | "ftell") => self.on_stream(name, caller)?,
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
            "exit" | "_Exit" => return Ok(Outcome::Exited(caller.argument(CType::Int)? as i32)),
            "abort" => return Err(Cause::Program("the program called `abort`".into()).into()),
            "clock" => self.start.elapsed().as_micros() as u64,
            "time" => {
                let (place, seconds) = (
                    caller.argument(CType::Pointer)?,
                    (self.start_time + self.start.elapsed()).as_secs(),
                );
                if place != 0 {
                    caller.store(place, 0, 8, seconds)?;
                }
                seconds
            }
            _ => {
                let result;
                (result, self.streams.failure) = math::call(native.function, caller)?;
                result
            }
        };
        if let Some(errno) = self.streams.failure.take() {
            self.set_errno(errno, caller)?;
        }
        Ok(Outcome::Returned(result))
    }

    fn print(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        self.streams.write(STDOUT, bytes).map(drop)
    }

    pub fn flush(&mut self) -> Result<(), Cause> {
        self.streams.flush(None).map(drop)
    }

    /// What the library knows of a run that has ended. The engine adds what it has counted.
    pub fn finish(&mut self, result: Result<i32, Fault>) -> Run {
        Run {
            result,
            stats: Default::default(),
            opcodes: Default::default(),
            standard_error: std::mem::take(&mut self.streams.standard_error),
            has_printed_address: self.has_printed_address,
            timer_report: self.timers.report(),
        }
    }
}

fn unknown_conversion(letter: u8) -> Cause {
    Cause::Program(format!("the format has `%{}`, which is no conversion", printable([letter])))
}
