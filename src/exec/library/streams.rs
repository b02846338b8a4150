//! The streams that a program reads and writes. A `FILE *` is the number of one.

use std::io::{self, Read, Write};

use crate::exec::fault::Cause;
use crate::exec::{Limit, Limits};

pub(super) const STDIN: usize = 1;
pub(super) const STDOUT: usize = 2;
const STDERR: usize = 3;
/// On the GPU the address of the program's memory is added to a pointer. It is a multiple of this.
const MAX_STREAMS: usize = 256;
const BUFFER_BYTES: usize = 4096;
/// What is kept of standard error, if it is not shown as it is written.
const MAX_ERROR_BYTES: usize = 1 << 20;

#[derive(Default)]
enum Device {
    #[default]
    Closed,
    Input,
    Output,
    Errors,
}

#[derive(Default)]
pub(super) struct Stream {
    device: Device,
    /// What has been fetched or given back, and not yet read. The next byte is the last.
    unread: Vec<u8>,
    pub is_at_end: bool,
    pub has_failed: bool,
}

pub(super) struct Streams<'a> {
    input: &'a mut dyn Read,
    output: &'a mut dyn Write,
    show_error: Option<fn(&[u8]) -> io::Result<()>>,
    pub standard_error: Vec<u8>,
    /// By their numbers. There is no stream 0.
    pub all: Vec<Stream>,
    printed: u64,
    max_output: u64,
}

impl<'a> Streams<'a> {
    pub fn new(input: &'a mut dyn Read, output: &'a mut dyn Write, limits: &Limits) -> Self {
        let devices = [Device::Closed, Device::Input, Device::Output, Device::Errors];
        Streams {
            input,
            output,
            show_error: limits.host.show_error,
            standard_error: Vec::new(),
            all: devices.map(|device| Stream { device, ..Stream::default() }).into(),
            printed: 0,
            max_output: limits.max_output.unwrap_or(u64::MAX),
        }
    }

    /// The number of the stream that a `FILE *` stands for.
    pub fn find(&self, pointer: u64) -> Result<usize, Cause> {
        let number = pointer as usize % MAX_STREAMS;
        let complaint = match self.all.get(number).map(|stream| &stream.device) {
            _ if pointer == 0 => "a null pointer is used as a stream; has `fopen` failed?",
            _ if (STDIN..=STDERR).contains(&number) => return Ok(number),
            None | Some(Device::Closed) => "a pointer is used as a stream, but is no open one",
            Some(_) => return Ok(number),
        };
        Err(Cause::Program(complaint.into()))
    }

    #[inline]
    pub fn peek(&mut self, number: usize) -> Result<Option<u8>, Cause> {
        if self.all[number].unread.is_empty() && !self.all[number].is_at_end {
            self.fetch(number)?;
        }
        Ok(self.all[number].unread.last().copied())
    }

    /// Takes the byte that [`Streams::peek`] has given.
    #[inline]
    pub fn advance(&mut self, number: usize) {
        self.all[number].unread.pop();
    }

    pub fn give_back(&mut self, number: usize, byte: u8) {
        self.all[number].unread.push(byte);
        self.all[number].is_at_end = false;
    }

    fn fetch(&mut self, number: usize) -> Result<(), Cause> {
        let (stream, mut buffer) = (&mut self.all[number], [0; BUFFER_BYTES]);
        let count = match &mut stream.device {
            Device::Input => {
                // A prompt must appear before the program waits for the answer.
                self.output.flush()?;
                Ok(self.input.read(&mut buffer)?)
            }
            _ => Err(()),
        };
        stream.is_at_end = matches!(count, Ok(0));
        stream.has_failed |= count.is_err();
        stream.unread.extend(buffer[..count.unwrap_or(0)].iter().rev());
        Ok(())
    }

    /// Returns whether the stream has taken the bytes.
    pub fn write(&mut self, number: usize, bytes: &[u8]) -> Result<bool, Cause> {
        match (&self.all[number].device, self.show_error) {
            (Device::Output, _) => {
                self.count_printed(bytes)?;
                self.output.write_all(bytes)?;
            }
            (Device::Errors, Some(show)) => {
                self.count_printed(bytes)?;
                self.output.flush().and_then(|()| show(bytes))?;
            }
            (Device::Errors, None) => {
                let room = MAX_ERROR_BYTES - self.standard_error.len();
                self.standard_error.extend(bytes.iter().take(room));
            }
            _ => {
                self.all[number].has_failed = true;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn count_printed(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        self.printed += bytes.len() as u64;
        if self.printed > self.max_output {
            return Err(Cause::Limit(Limit::Output, self.max_output));
        }
        Ok(())
    }

    pub fn flush_all(&mut self) -> Result<(), Cause> {
        Ok(self.output.flush()?)
    }
}
