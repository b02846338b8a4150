//! The streams that a program reads and writes. A `FILE *` is the number of one.

use std::io::{Read, SeekFrom, Write};

use super::errno::Errno;
use crate::exec::fault::Cause;
use crate::exec::host::{File, Mode, ShowError};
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
pub(super) enum Device {
    #[default]
    Closed,
    Input,
    Output,
    Errors,
    File(Box<dyn File>, Mode),
}

#[derive(Default)]
pub(super) struct Stream {
    device: Device,
    /// What has been fetched or given back, and not yet read. The next byte is the last.
    unread: Vec<u8>,
    /// What has not yet been passed on to a file.
    unwritten: Vec<u8>,
    pub is_at_end: bool,
    pub has_failed: bool,
}

impl Stream {
    pub fn new(device: Device) -> Stream {
        Stream { device, ..Stream::default() }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.device, Device::Closed)
    }

    pub fn is_file(&self) -> bool {
        matches!(self.device, Device::File(..))
    }

    pub fn flush(&mut self) -> Result<(), Errno> {
        let Device::File(file, _) = &mut self.device else { return Ok(()) };
        let written = file.write_all(&self.unwritten);
        self.unwritten.clear();
        self.has_failed |= written.is_err();
        Ok(written?)
    }

    /// Leaves the stream closed, even if the last bytes cannot be written.
    pub fn close(&mut self) -> Result<(), Errno> {
        std::mem::take(self).flush()
    }

    pub fn position(&mut self) -> Result<u64, Errno> {
        self.flush()?;
        let Device::File(file, _) = &mut self.device else { return Err(Errno::NotSeekable) };
        Ok(file.stream_position()?.saturating_sub(self.unread.len() as u64))
    }

    pub fn seek(&mut self, place: SeekFrom) -> Result<(), Errno> {
        self.flush()?;
        let Device::File(file, _) = &mut self.device else { return Err(Errno::NotSeekable) };
        file.seek(match place {
            SeekFrom::Current(offset) => {
                SeekFrom::Current(offset.saturating_sub(self.unread.len() as i64))
            }
            _ => place,
        })?;
        self.unread.clear();
        self.is_at_end = false;
        Ok(())
    }

    fn write_to_file(&mut self, bytes: &[u8]) -> Result<(), Errno> {
        if !self.unread.is_empty() {
            self.seek(SeekFrom::Current(0))?;
        }
        self.unwritten.extend(bytes);
        if self.unwritten.len() > BUFFER_BYTES { self.flush() } else { Ok(()) }
    }
}

pub(super) struct Streams<'a> {
    input: &'a mut dyn Read,
    output: &'a mut dyn Write,
    show_error: Option<ShowError>,
    input_may_go_on: bool,
    pub standard_error: Vec<u8>,
    /// By their numbers. There is no stream 0.
    pub all: Vec<Stream>,
    /// Why the current call has failed, if it has.
    pub failure: Option<Errno>,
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
            input_may_go_on: limits.host.input_may_go_on,
            standard_error: Vec::new(),
            all: devices.map(Stream::new).into(),
            failure: None,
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

    /// A number for a new stream. Numbers are used again as late as they can be, so that the use of
    /// a closed stream is noticed.
    pub fn free_number(&mut self) -> Result<usize, Errno> {
        if self.all.len() < MAX_STREAMS {
            self.all.push(Stream::default());
            return Ok(self.all.len() - 1);
        }
        (STDERR + 1..MAX_STREAMS).find(|&it| self.all[it].is_closed()).ok_or(Errno::TooManyFiles)
    }

    /// Keeps the reason for a failure, for `errno`.
    pub fn noting<T>(&mut self, result: Result<T, Errno>) -> Option<T> {
        result.inspect_err(|&errno| self.failure = Some(errno)).ok()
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
        let flushed = stream.flush();
        let count = match &mut stream.device {
            Device::Input => {
                // A prompt must appear before the program waits for the answer.
                self.output.flush()?;
                match self.input.read(&mut buffer)? {
                    0 if self.input_may_go_on => return Err(Cause::WaitsForInput),
                    count => Ok(count),
                }
            }
            Device::File(file, mode) if mode.reads => {
                flushed.and_then(|()| Ok(file.read(&mut buffer)?))
            }
            _ => Err(Errno::BadStream),
        };
        stream.is_at_end = matches!(count, Ok(0));
        stream.has_failed |= count.is_err();
        stream.unread.extend(buffer[..count.unwrap_or(0)].iter().rev());
        self.noting(count);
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
            (device, _) => {
                let written = match device {
                    Device::File(_, mode) if mode.writes => self.all[number].write_to_file(bytes),
                    _ => Err(Errno::BadStream),
                };
                self.all[number].has_failed |= written.is_err();
                return Ok(self.noting(written).is_some());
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

    /// Flushes one stream, or all. Returns whether the files have taken their bytes.
    pub fn flush(&mut self, only: Option<usize>) -> Result<bool, Cause> {
        let mut is_written = true;
        for number in only.map_or(0..self.all.len(), |number| number..number + 1) {
            let flushed = self.all[number].flush();
            is_written &= self.noting(flushed).is_some();
        }
        Ok(self.output.flush().map(|()| is_written)?)
    }
}
